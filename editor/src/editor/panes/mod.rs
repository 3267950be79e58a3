//! The docked panes. Each has its own state, and shares the rest through the workspace.

mod assets;
mod balance;
mod code;
mod combat;
mod console;
mod dialogue;
mod duel;
mod effect;
mod fields;
mod graph;
mod hierarchy;
mod inspector;
mod panning;
mod profiler;
mod test_runner;
mod timeline;
mod tree;

use egui::{Context, Id, Ui, WidgetText};
use egui_dock::{DockState, NodeIndex, TabViewer};
use egui_phosphor::regular as icons;
use riposte_world::EntityId;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use console::styled;

use super::{
    files::{FileKind, file_name},
    history::UndoTarget,
    viewport::Viewport,
    workspace::Workspace,
};

/// A project file that is being dragged.
pub(crate) struct DraggedFile(pub(crate) String);

/// An entity that is being dragged, with the whole selection if it is part of that.
pub(crate) struct DraggedEntity(EntityId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Pane {
    Viewport,
    Hierarchy,
    Inspector,
    Assets,
    Console,
    Code,
    Graph,
    Timeline,
    Combat,
    Balance,
    Tests,
    Profiler,
    Dialogue,
    Tree,
    Duel,
    Effect,
}

impl Pane {
    pub(crate) const ALL: [Self; 16] = {
        use Pane::*;
        [
            Viewport, Hierarchy, Inspector, Assets, Console, Code, Graph, Timeline, Combat,
            Balance, Tests, Profiler, Dialogue, Tree, Duel, Effect,
        ]
    };

    pub(crate) fn icon(self) -> &'static str {
        match self {
            Self::Viewport => icons::CUBE,
            Self::Hierarchy => icons::TREE_VIEW,
            Self::Inspector => icons::SLIDERS_HORIZONTAL,
            Self::Assets => icons::FOLDER,
            Self::Console => icons::TERMINAL,
            Self::Code => icons::CODE,
            Self::Graph => icons::FLOW_ARROW,
            Self::Timeline => icons::FILM_STRIP,
            Self::Combat => icons::SWORD,
            Self::Balance => icons::SCALES,
            Self::Tests => icons::FLASK,
            Self::Profiler => icons::CHART_BAR,
            Self::Dialogue => icons::CHATS,
            Self::Tree => icons::TREE_STRUCTURE,
            Self::Duel => icons::TROPHY,
            Self::Effect => icons::SPARKLE,
        }
    }

    pub(crate) fn shows_the_scene(self) -> bool {
        matches!(self, Self::Viewport | Self::Hierarchy | Self::Inspector)
    }

    fn undo_target(self) -> Option<UndoTarget> {
        match self {
            Self::Code | Self::Balance | Self::Dialogue => Some(UndoTarget::Text),
            Self::Graph => Some(UndoTarget::Graph),
            Self::Tree => Some(UndoTarget::Tree),
            Self::Effect => Some(UndoTarget::Effect),
            Self::Timeline => Some(UndoTarget::Notes),
            _ => self.shows_the_scene().then_some(UndoTarget::Scene),
        }
    }
}

pub(super) fn layout() -> DockState<Pane> {
    use Pane::*;
    let mut dock = DockState::new(vec![Viewport, Code, Dialogue]);
    let tree = dock.main_surface_mut();
    let [rest, _] = tree.split_right(NodeIndex::root(), 0.775, vec![Inspector, Balance, Effect]);
    let [above, _] = tree.split_below(
        rest,
        0.68,
        vec![Assets, Console, Graph, Timeline, Combat, Tree, Duel, Tests, Profiler],
    );
    tree.split_left(above, 0.21, vec![Hierarchy]);
    dock
}

/// A remembered layout, if it is whole. A pane that it does not know joins its usual neighbour.
pub(super) fn restore(stored: &Value) -> DockState<Pane> {
    let complete = |mut dock: DockState<Pane>| {
        let usual = layout();
        for (_, leaf) in usual.iter_leaves() {
            let missing =
                Vec::from_iter(leaf.tabs.iter().copied().filter(|it| dock.find_tab(it).is_none()));
            let place = leaf.tabs.iter().chain(&Pane::ALL).find_map(|it| dock.find_tab(it))?;
            dock[place.surface][place.node].get_leaf_mut()?.tabs.extend(missing);
        }
        let is_whole = dock.iter_all_tabs().count() == Pane::ALL.len()
            && dock.iter_leaves().all(|(_, leaf)| leaf.active.0 < leaf.tabs.len());
        is_whole.then_some(dock)
    };
    DockState::deserialize(stored).ok().and_then(complete).unwrap_or_else(layout)
}

#[derive(Default)]
pub(crate) struct Panes {
    pub(crate) viewport: Viewport,
    pub(crate) assets: assets::AssetsPane,
    hierarchy: hierarchy::Hierarchy,
    inspector: inspector::Inspector,
    console: console::Console,
    code: code::CodePane,
    graph: graph::GraphPane,
    timeline: timeline::Timeline,
    combat: combat::CombatPane,
    balance: balance::BalancePane,
    tests: test_runner::TestRunner,
    dialogue: dialogue::DialoguePane,
    tree: tree::TreePane,
    duel: duel::DuelPane,
    effect: effect::EffectPane,
    /// Since the layout was last remembered.
    pub(crate) have_been_shown: bool,
}

pub(super) struct Viewer<'a> {
    pub(super) panes: &'a mut Panes,
    pub(super) workspace: &'a mut Workspace,
}

impl TabViewer for Viewer<'_> {
    type Tab = Pane;

    fn id(&mut self, pane: &mut Pane) -> Id {
        Id::new(*pane)
    }

    fn title(&mut self, pane: &mut Pane) -> WidgetText {
        let errors = self.workspace.log.errors().filter(|_| *pane == Pane::Console).count();
        match errors {
            0 => format!("{} {pane:?}", pane.icon()).into(),
            _ => egui::RichText::new(format!("{} {pane:?} ({errors})", icons::WARNING_CIRCLE))
                .color(super::theme::ERROR)
                .into(),
        }
    }

    fn on_tab_button(&mut self, pane: &mut Pane, button: &egui::Response) {
        if super::widgets::named(button.clone(), &format!("{pane:?} pane")).clicked() {
            self.workspace.focus_on(*pane);
        }
    }

    fn ui(&mut self, ui: &mut Ui, pane: &mut Pane) {
        let Self { panes, workspace } = self;
        panes.have_been_shown = true;
        if ui.input(|input| input.pointer.any_pressed()) && ui.rect_contains_pointer(ui.clip_rect())
        {
            workspace.focus_on(*pane);
        }
        match pane {
            Pane::Viewport => panes.viewport.show(ui, workspace),
            Pane::Hierarchy => panes.hierarchy.show(ui, workspace),
            Pane::Inspector => panes.inspector.show(ui, workspace),
            Pane::Assets => panes.assets.show(ui, workspace),
            Pane::Console => panes.console.show(ui, workspace),
            Pane::Code => panes.code.show(ui, workspace),
            Pane::Graph => panes.graph.show(ui, workspace),
            Pane::Timeline => panes.timeline.show(ui, workspace),
            Pane::Combat => panes.combat.show(ui, workspace),
            Pane::Balance => panes.balance.show(ui, workspace),
            Pane::Tests => panes.tests.show(ui, workspace),
            Pane::Profiler => profiler::show(ui, workspace),
            Pane::Dialogue => panes.dialogue.show(ui, workspace),
            Pane::Tree => panes.tree.show(ui, workspace),
            Pane::Duel => panes.duel.show(ui, workspace),
            Pane::Effect => panes.effect.show(ui, workspace),
        }
    }

    fn is_closeable(&self, _: &Pane) -> bool {
        false
    }

    fn scroll_bars(&self, pane: &Pane) -> [bool; 2] {
        [false, matches!(pane, Pane::Inspector | Pane::Balance | Pane::Effect)]
    }
}

impl Workspace {
    pub(crate) fn focus_on(&mut self, pane: Pane) {
        (self.focus, self.undo_target) = (pane, pane.undo_target().unwrap_or(self.undo_target));
    }

    /// Whether a pane may take plain keys such as Delete.
    fn has_keys(&self, ui: &Ui, pane: Pane) -> bool {
        self.focus == pane
            && !self.is_asking()
            && !ui.ctx().text_edit_focused()
            && !ui.ctx().any_popup_open()
    }
}

pub(super) fn show_what_is_dragged(context: &Context, workspace: &Workspace) {
    let file = egui::DragAndDrop::payload::<DraggedFile>(context)
        .map(|it| format!("{} {}", FileKind::of(&it.0).icon(), file_name(&it.0)));
    let entity = egui::DragAndDrop::payload::<DraggedEntity>(context)
        .and_then(|it| Some(workspace.record(&it.0)?.label().to_owned()));
    if let Some((label, pointer)) = file.or(entity).zip(context.pointer_latest_pos()) {
        let area = egui::Area::new("dragged".into())
            .order(egui::Order::Tooltip)
            .interactable(false)
            .fixed_pos(pointer + egui::vec2(16.0, 10.0));
        area.show(context, |ui| {
            egui::Frame::popup(ui.style()).show(ui, |ui| ui.add(egui::Label::new(label).extend()))
        });
    }
}
