//! The tree of entities. Only the rows in sight cost anything.

mod row;

use std::{
    collections::{BTreeSet, HashMap},
    iter::successors,
};

use egui::{Key, ScrollArea, Sense, Ui};
use egui_phosphor::regular as icons;
use riposte_assets::Visual;
use riposte_documents::{
    documents::UndoTarget,
    scene::{
        Place,
        nodes::{FreeNode, free_nodes},
    },
};
use riposte_world::{Entity, EntityId, World};

use crate::{
    dragging::{DraggedEntity, DraggedFile},
    menu, widgets,
    workspace::{Errand, Pane, PaneKind, PaneUi, Region, Workspace},
};

pub(super) const PANE: PaneKind =
    PaneKind::of::<Hierarchy>(Pane::HIERARCHY, icons::TREE_VIEW, Region::Left)
        .editing(UndoTarget::Scene, &[]);

const ROW_HEIGHT: f32 = 21.0;
/// While a game runs, the rows follow it after this many ticks.
const TICKS_PER_LISTING: u64 = 15;

#[derive(Clone)]
struct Row {
    id: EntityId,
    depth: usize,
    has_children: bool,
    /// For a node of the entity's model that has no entity of its own yet: its name.
    node: Option<String>,
}

/// All that the rows depend on.
#[derive(PartialEq)]
struct Occasion {
    world: (u64, Option<u64>),
    /// A model that arrives brings its nodes.
    models: u64,
    query: String,
    expanded: BTreeSet<EntityId>,
}

#[derive(Default)]
pub(crate) struct Hierarchy {
    query: String,
    rows: Vec<Row>,
    occasion: Option<Occasion>,
    /// The selection's revision that has been brought into sight.
    revealed: u64,
    renaming: Option<(EntityId, String)>,
    /// Where a Shift-click counts from.
    anchor: Option<EntityId>,
}

/// Each entity directly after its parent or its elder sibling's subtree or, in a search, the matches alone.
fn list(world: &World, workspace: &Workspace, query: &str) -> Vec<Row> {
    let place =
        |id: &EntityId| workspace.scene().and_then(|it| it.owner(id)).map(|(place, _)| place);
    let all = world
        .in_order::<riposte_world::hecs::Without<(), &riposte_documents::scene::Borrowed>>()
        .into_iter()
        .filter_map(|entity| world.id(entity).map(|id| (place(&id), entity, id)));
    // What has no record while editing is the editor's own, such as the lamp over a prefab.
    let mut all: Vec<_> =
        all.filter(|(place, ..)| place.is_some() || !workspace.is_editing()).collect();
    all.sort_by_key(|(place, ..)| place.unwrap_or(usize::MAX));
    if !query.trim().is_empty() {
        let matches = widgets::matcher(query);
        let words = |entity: Entity| {
            let components = workspace
                .registry
                .types()
                .iter()
                .filter(|it| it.name() != "transform" && it.is_on(world, entity));
            components
                .map(|it| it.name())
                .fold(world.name(entity).unwrap_or_default(), |all, it| all + " " + it)
                + " "
                + &world.tags(entity).join(" ")
        };
        return all
            .into_iter()
            .filter(|it| matches(&words(it.1)))
            .map(|(.., id)| Row { id, depth: 0, has_children: false, node: None })
            .collect();
    }
    let mut children: HashMap<Option<Entity>, Vec<(Entity, EntityId)>> = HashMap::new();
    all.into_iter().rev().for_each(|(_, entity, id)| {
        children.entry(world.parent(entity)).or_default().push((entity, id))
    });
    let (mut rows, mut pending) = (
        Vec::new(),
        Vec::from_iter(children.remove(&None).into_iter().flatten().map(|it| (it, 0))),
    );
    while let Some(((entity, id), depth)) = pending.pop() {
        let below = children.remove(&Some(entity));
        let is_open = workspace.view.expanded.contains(&id);
        let has_nodes = workspace.is_editing()
            && world.ecs.get::<&Visual>(entity).is_ok_and(|it| {
                let nodes = &it.model().nodes;
                nodes.len() > 1 && nodes.iter().any(|node| node.parent == it.origin())
            });
        rows.push(Row {
            id: id.clone(),
            depth,
            has_children: below.is_some() || has_nodes,
            node: None,
        });
        for FreeNode { name, depth: within } in
            if has_nodes && is_open { free_nodes(world, entity) } else { Vec::new() }
        {
            rows.push(Row {
                id: id.clone(),
                depth: depth + 1 + within,
                has_children: false,
                node: Some(name),
            });
        }
        pending.extend(below.filter(|_| is_open).into_iter().flatten().map(|it| (it, depth + 1)));
    }
    rows
}

impl Workspace {
    fn drop_entity(&mut self, DraggedEntity(id): &DraggedEntity, place: Place) {
        if !self.selection.contains(id) {
            self.selection.set([id.clone()]);
        }
        self.reparent(place);
    }
}

impl Hierarchy {
    fn follow(&mut self, workspace: &Workspace) {
        let edits = if self.query.is_empty() {
            workspace.preview.structure
        } else {
            workspace.preview.revision
        };
        let ticks = workspace.play.as_ref().map(|it| {
            if it.is_paused { u64::MAX - it.revision } else { it.tick() / TICKS_PER_LISTING }
        });
        let now = Some(Occasion {
            world: (edits, ticks),
            models: workspace.preview.visuals,
            query: self.query.clone(),
            expanded: workspace.view.expanded.clone(),
        });
        if std::mem::replace(&mut self.occasion, now) != self.occasion {
            self.rows = workspace.with_world(|world| list(world, workspace, &self.query));
        }
    }

    fn place_of(&self, id: Option<&EntityId>) -> Option<usize> {
        id.and_then(|id| self.rows.iter().position(|row| row.id == *id && row.node.is_none()))
    }

    fn handle_keys(&mut self, ui: &Ui, workspace: &mut Workspace) {
        let Some(id) = workspace
            .selection
            .primary()
            .cloned()
            .filter(|_| workspace.has_keys(ui, Pane::HIERARCHY) && workspace.is_editing())
        else {
            return;
        };
        for (key, step) in [(Key::ArrowDown, 1), (Key::ArrowUp, -1)] {
            if widgets::take_key(ui, key)
                && let Some(row) = self.place_of(Some(&id)).and_then(|place| {
                    successors(Some(place), |it| it.checked_add_signed(step))
                        .skip(1)
                        .map_while(|it| self.rows.get(it))
                        .find(|it| it.node.is_none())
                })
            {
                workspace.selection.set([row.id.clone()]);
            }
        }
        if widgets::take_key(ui, Key::ArrowLeft) {
            workspace.view.expanded.remove(&id);
        } else if widgets::take_key(ui, Key::ArrowRight) {
            workspace.view.expanded.insert(id);
        }
    }
}

impl PaneUi for Hierarchy {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.horizontal(|ui| {
            let can_add = workspace.is_editing() && workspace.scene().is_some();
            let add = ui.add_enabled_ui(can_add, |ui| {
                ui.menu_button(icons::PLUS, |ui| menu::presets(ui, workspace, None))
            });
            widgets::named(add.inner.response, "Add an entity");
            let search =
                widgets::line(ui, &mut self.query, "Name, tag or component", f32::INFINITY);
            workspace.release_search(&search, Pane::HIERARCHY);

            if workspace.focus == Pane::HIERARCHY
                && workspace.errand.take_if(|it| *it == Errand::Find).is_some()
            {
                widgets::select_text(ui.ctx(), search.id, 0..self.query.chars().count());
            }
        });
        self.handle_keys(ui, workspace);
        let renames = workspace.errand.take_if(|it| *it == Errand::Rename).is_some();
        let is_new = std::mem::replace(&mut self.revealed, workspace.selection.revision)
            != self.revealed
            || renames;
        if let Some(id) = workspace.selection.primary().filter(|_| is_new) {
            let above = |world: &World| {
                Vec::from_iter(
                    world
                        .entity(id)
                        .into_iter()
                        .flat_map(|it| world.lineage(it).skip(1))
                        .filter_map(|it| world.id(it)),
                )
            };
            let above = workspace.with_world(above);
            workspace.view.expanded.extend(above);
        }
        self.follow(workspace);
        if renames {
            self.start_renaming(ui, workspace);
        }

        if self.rows.is_empty() && !self.query.is_empty() {
            return widgets::hint(ui, "Nothing matches the search.");
        }
        let background =
            ui.interact(ui.available_rect_before_wrap(), ui.id().with("background"), Sense::CLICK);
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).animated(false).show_rows(
            ui,
            ROW_HEIGHT,
            self.rows.len(),
            |ui, shown| {
                if let Some(place) = self.place_of(workspace.selection.primary().filter(|_| is_new))
                {
                    let top = ui.cursor().top() + (place as f32 - shown.start as f32) * ROW_HEIGHT;
                    ui.scroll_to_rect(
                        egui::Rect::from_x_y_ranges(
                            ui.max_rect().x_range(),
                            top..=top + ROW_HEIGHT,
                        ),
                        None,
                    );
                }
                for place in shown {
                    self.show_row(ui, workspace, place);
                }
            },
        );
        if let Some(dragged) = widgets::dropped::<DraggedEntity>(&background) {
            workspace.drop_entity(&dragged, Place::Top);
        } else if let Some(file) = widgets::dropped::<DraggedFile>(&background) {
            workspace.use_file_in_view(&file.0, None);
        } else if background.clicked() {
            workspace.selection.set([]);
        }
    }
}
