//! Moves, sizes and anchors widgets, as they will lie on the player's screen.

use egui::{Align, Align2, Key, Pos2, Rect, Stroke, StrokeKind, Ui, Vec2, vec2};
use egui_phosphor::regular as icons;
use riposte_documents::{Gesture, scene::widgets::presets};
use riposte_ui::{Language, alignment};
use riposte_world::{Entity, EntityId, Widget, WidgetAnchor, WidgetKind};

use super::{Stage, Tool, ToolKind};
use crate::{
    theme,
    viewport::snaps,
    widgets,
    workspace::{PLAIN, Workspace},
};

pub(super) const TOOL: ToolKind = ToolKind {
    claims: |workspace| {
        workspace
            .selection
            .primary()
            .and_then(|id| workspace.widget(id))
            .is_some_and(|it| it.anchor != WidgetAnchor::World)
    },
    ..ToolKind::of::<WidgetTool>(
        icons::LAYOUT,
        "Lay out widgets",
        &[(PLAIN, Key::U)],
        "Drag a widget to move it, and its handles to size it.    In a row, column or grid, drag it onto another",
    )
};

const SHAPES: [(&str, f32); 5] = [
    ("16:9", 16.0 / 9.0),
    ("16:10", 1.6),
    ("21:9", 21.0 / 9.0),
    ("4:3", 4.0 / 3.0),
    ("9:16", 9.0 / 16.0),
];
#[rustfmt::skip]
const ANCHORS: [(WidgetAnchor, &str, &str); 9] = [
    (WidgetAnchor::TopLeft, icons::ARROW_UP_LEFT, "top left"), (WidgetAnchor::Top, icons::ARROW_UP, "top"),
    (WidgetAnchor::TopRight, icons::ARROW_UP_RIGHT, "top right"), (WidgetAnchor::Left, icons::ARROW_LEFT, "left"),
    (WidgetAnchor::Center, icons::DOT_OUTLINE, "middle"), (WidgetAnchor::Right, icons::ARROW_RIGHT, "right"),
    (WidgetAnchor::BottomLeft, icons::ARROW_DOWN_LEFT, "bottom left"), (WidgetAnchor::Bottom, icons::ARROW_DOWN, "bottom"),
    (WidgetAnchor::BottomRight, icons::ARROW_DOWN_RIGHT, "bottom right"),
];
/// In widgets' pixels.
const SNAP: f32 = 8.0;
/// How near a handle the pointer must be, in points.
const REACH: f32 = 6.0;

/// A widget as it lies in the picture.
#[derive(Clone)]
struct Held {
    id: EntityId,
    widget: Widget,
    rect: Rect,
    /// What its anchor refers to. None if the widget above it arranges it.
    space: Option<Rect>,
}

struct Drag {
    held: Held,
    start: Pos2,
    /// With none, it is moved.
    handle: Option<Align2>,
}

#[derive(Default)]
struct WidgetTool {
    drag: Option<Drag>,
    /// The selection, and the scale, as of the latest picture.
    selected: Option<(Held, f32)>,
}

/// From 0 at the left or top to 1.
fn shares(align: Align2) -> Vec2 {
    vec2(align.x().to_factor(), align.y().to_factor())
}

fn handles() -> impl Iterator<Item = Align2> {
    ANCHORS.into_iter().map(|it| alignment(it.0)).filter(|it| *it != Align2::CENTER_CENTER)
}

fn hold(stage: &Stage, workspace: &Workspace, entity: Entity) -> Option<Held> {
    let (world, rect_of) = (&workspace.preview.sim.world, |entity| {
        Some(stage.interface.rects().find(|it| it.0 == entity)?.1)
    });
    let (id, above) =
        (world.id(entity)?, world.parent(entity).filter(|_| !Widget::is_root(world, entity)));
    let space = match above {
        Some(above) if Widget::kind_of(world, above).is_some_and(WidgetKind::arranges) => None,
        Some(above) => rect_of(above),
        None => Some(stage.interface.screen()),
    };
    Some(Held { widget: workspace.widget(&id)?, id, rect: rect_of(entity)?, space })
}

impl Drag {
    /// Its fields once the pointer has gone some way, in widgets' pixels. The side across from a handle stays.
    fn numbers(&self, way: Vec2, scale: f32, step: f32) -> Vec<(&'static str, f32)> {
        let (Held { widget, rect, space, .. }, mut numbers) = (&self.held, Vec::new());
        let snapped = |number: f32| (number / step).round() * step;
        for (axis, [offset, side]) in [["x", "width"], ["y", "height"]].into_iter().enumerate() {
            let (place, size) = ([widget.x, widget.y][axis], rect.size()[axis] / scale);
            match self.handle {
                None => numbers.push((offset, snapped(place + way[axis]))),
                Some(handle) if handle[axis] == Align::Center => {}
                Some(handle) => {
                    let new =
                        snapped(size + way[axis] * handle[axis].to_sign()).clamp(1.0, 10_000.0);
                    numbers.push((side, new));
                    let pull =
                        shares(alignment(widget.anchor))[axis] - (1.0 - shares(handle)[axis]);
                    numbers.extend(space.map(|_| (offset, place + (new - size) * pull)));
                }
            }
        }
        numbers
    }
}

fn show_anchors(
    ui: &mut Ui,
    workspace: &mut Workspace,
    Held { id, widget, rect, space }: &Held,
    scale: f32,
) {
    for (anchor, icon, name) in ANCHORS {
        if widgets::tool(ui, icon, &format!("Anchor at the {name}"), anchor == widget.anchor)
            .clicked()
        {
            // It stays where it is, and only follows another part of its space from now on.
            let shift = space.map_or(Vec2::ZERO, |space| {
                (space.size() - rect.size())
                    * (shares(alignment(widget.anchor)) - shares(alignment(anchor)))
                    / scale
            });
            workspace.place_widget(
                id,
                &[("x", widget.x + shift.x), ("y", widget.y + shift.y)],
                Some(anchor),
                None,
            );
        }
    }
}

impl Tool for WidgetTool {
    fn show_options(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.horizontal_wrapped(|ui| {
            let kinds = |ui: &mut Ui| {
                widgets::choices(
                    ui,
                    "",
                    presets().into_iter().map(|it| (it.0.to_owned(), it)).collect(),
                )
            };
            if let Some((name, fields)) =
                widgets::drop_down(ui, "Add a widget", "Add a widget", 120.0, kinds).1
            {
                workspace.add_widget(name, fields);
            }
            let shown =
                SHAPES.iter().find(|it| it.1 == workspace.screen.shape).map_or("", |it| it.0);
            let shapes = |ui: &mut Ui| {
                widgets::choices(ui, shown, SHAPES.map(|it| (it.0.to_owned(), it.1)).into())
            };
            workspace.screen.shape = widgets::drop_down(ui, "Screen", shown, 70.0, shapes)
                .1
                .unwrap_or(workspace.screen.shape);
            let shown = Some(&*workspace.screen.language)
                .filter(|it| !it.is_empty())
                .unwrap_or("As written");
            let codes =
                Language::all(&workspace.files).into_iter().map(|it| (it.code.clone(), it.code));
            let languages = |ui: &mut Ui| {
                widgets::choices(
                    ui,
                    shown,
                    [("As written".into(), String::new())].into_iter().chain(codes).collect(),
                )
            };
            if let Some(code) = widgets::drop_down(ui, "Language", shown, 100.0, languages).1 {
                workspace.screen.language = code;
            }
            self.selected
                .iter()
                .for_each(|(held, scale)| show_anchors(ui, workspace, held, *scale));
        });
    }

    fn show(&mut self, stage: &Stage, workspace: &mut Workspace) -> bool {
        workspace.screen.is_hidden = false;
        let (scale, under) = (stage.interface.scale(), |point| {
            Some(stage.interface.rects().rfind(|it| it.1.contains(point))?.0)
        });
        let selected = workspace
            .selection
            .primary()
            .and_then(|id| hold(stage, workspace, workspace.entity(id)?));
        if let Some(start) = stage.pressed() {
            let handle = selected.as_ref().and_then(|held| {
                // The handles of a small widget would cover all of it, and leave no way to move it.
                let reach = REACH.min(held.rect.center().distance(start));
                handles().find(|it| it.pos_in_rect(&held.rect).distance(start) < reach)
            });
            let held = if handle.is_some() {
                selected.clone()
            } else {
                under(start).and_then(|it| hold(stage, workspace, it))
            };
            held.iter().for_each(|held| workspace.selection.set([held.id.clone()]));
            self.drag = held.map(|held| Drag { held, start, handle });
        }
        let (is_taken, is_dragged) =
            (self.drag.is_some(), stage.response.dragged() || stage.response.drag_stopped());
        if let Some((drag, pointer)) =
            self.drag.as_ref().zip(stage.pointer()).filter(|_| is_dragged)
        {
            if drag.handle.is_some() || drag.held.space.is_some() {
                let numbers = drag.numbers(
                    (pointer - drag.start) / scale,
                    scale,
                    if snaps(stage.ui, workspace) { SNAP } else { 1.0 },
                );
                workspace.place_widget(&drag.held.id, &numbers, None, Some(Gesture::of("widget")));
            } else {
                let world = &workspace.preview.sim.world;
                let above = workspace.entity(&drag.held.id).and_then(|it| world.parent(it));
                let other = stage
                    .interface
                    .rects()
                    .rfind(|it| it.1.contains(pointer) && world.parent(it.0) == above);
                other.iter().for_each(|it| {
                    _ = stage.painter.rect_stroke(
                        it.1,
                        0.0,
                        Stroke::new(2.0, theme::PREFAB),
                        StrokeKind::Outside,
                    )
                });
                if let Some(other) = other
                    .and_then(|it| world.id(it.0))
                    .filter(|it| !stage.is_held() && *it != drag.held.id)
                {
                    workspace.reorder_widget(&drag.held.id, &other);
                }
            }
        }
        self.drag.take_if(|_| !stage.is_held());
        if let Some(Held { widget, rect, space, .. }) = &selected {
            let (stroke, anchor) = (Stroke::new(1.5, theme::ACCENT), alignment(widget.anchor));
            stage.painter.rect_stroke(*rect, 0.0, stroke, StrokeKind::Outside);
            handles().for_each(|it| {
                _ = stage.painter.rect_filled(
                    Rect::from_center_size(it.pos_in_rect(rect), Vec2::splat(6.0)),
                    0.0,
                    theme::ACCENT,
                )
            });
            if let Some(point) = space.map(|it| anchor.pos_in_rect(&it)) {
                stage.painter.extend(egui::Shape::dashed_line(
                    &[point, anchor.pos_in_rect(rect)],
                    stroke,
                    4.0,
                    4.0,
                ));
                stage.painter.circle_stroke(point, 4.0, stroke);
            }
        }
        self.selected = selected.map(|held| (held, scale));
        is_taken
    }
}
