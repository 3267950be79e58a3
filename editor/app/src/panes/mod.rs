//! The docked panes. Each has its own state, and shares the rest through the workspace.
//!
//! A new one is a file or a folder here, and a line in [`ALL`].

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
mod json_form;
mod material;
mod panning;
mod playtest;
mod profiler;
mod project;
mod sequence;
mod test_runner;
mod themes;
mod time_scale;
mod timeline;
mod toml_fields;
mod training;
mod tree;

use egui::{Id, RichText, Ui, WidgetText};
use egui_dock::{DockState, NodeIndex, TabViewer};
use egui_phosphor::regular as icons;
use riposte_shell::Picture;
use serde::Deserialize;
use serde_json::Value;

pub(crate) use console::styled;

use crate::{
    theme, viewport, widgets,
    workspace::{Pane, PaneKind, PaneUi, Region, Workspace},
};

/// In the order of their tabs.
pub(crate) const ALL: &[PaneKind] = &[
    viewport::PANE,
    code::PANE,
    dialogue::PANE,
    hierarchy::PANE,
    inspector::PANE,
    balance::PANE,
    effect::PANE,
    material::PANE,
    project::PANE,
    assets::PANE,
    console::PANE,
    graph::PANE,
    timeline::PANE,
    sequence::PANE,
    themes::PANE,
    combat::PANE,
    tree::PANE,
    duel::PANE,
    training::PANE,
    test_runner::PANE,
    playtest::PANE,
    profiler::PANE,
];

fn index_of(pane: Pane) -> usize {
    ALL.iter().position(|kind| kind.id == pane).unwrap_or_default()
}

pub(crate) fn layout() -> DockState<Pane> {
    let at = |place| ALL.iter().filter(|kind| kind.place == place).map(|kind| kind.id).collect();
    let mut dock = DockState::new(at(Region::Middle));
    let tree = dock.main_surface_mut();
    let [rest, _] = tree.split_right(NodeIndex::root(), 0.775, at(Region::Right));
    let [above, _] = tree.split_below(rest, 0.68, at(Region::Bottom));
    tree.split_left(above, 0.21, at(Region::Left));
    dock
}

pub(crate) fn stored(dock: &DockState<Pane>) -> Value {
    serde_json::to_value(dock.map_tabs(|pane| pane.0)).unwrap_or_default()
}

/// A remembered layout, if it is whole. A pane that it does not know joins its usual neighbour.
pub(crate) fn restore(stored: &Value) -> DockState<Pane> {
    let complete = |names: DockState<String>| {
        let mut dock = names
            .filter_map_tabs(|name| ALL.iter().map(|kind| kind.id).find(|pane| pane.0 == name));
        for (_, leaf) in layout().iter_leaves() {
            let missing =
                Vec::from_iter(leaf.tabs.iter().copied().filter(|it| dock.find_tab(it).is_none()));
            let place = leaf
                .tabs
                .iter()
                .chain(ALL.iter().map(|kind| &kind.id))
                .find_map(|it| dock.find_tab(it))?;
            dock[place.surface][place.node].get_leaf_mut()?.tabs.extend(missing);
        }
        let is_whole = dock.iter_all_tabs().count() == ALL.len()
            && dock.iter_leaves().all(|(_, leaf)| leaf.active.0 < leaf.tabs.len());
        is_whole.then_some(dock)
    };
    DockState::deserialize(stored).ok().and_then(complete).unwrap_or_else(layout)
}

pub(crate) struct Panes {
    /// In the order of [`ALL`].
    states: Vec<Box<dyn PaneUi>>,
    /// Since the layout was last remembered.
    pub(crate) have_been_shown: bool,
}

impl Default for Panes {
    fn default() -> Self {
        Self { states: ALL.iter().map(|kind| (kind.new)()).collect(), have_been_shown: false }
    }
}

impl Panes {
    pub(crate) fn picture(&mut self, workspace: &Workspace, draw: &mut dyn FnMut(Picture)) {
        self.states.iter_mut().for_each(|pane| pane.picture(workspace, draw));
    }
}

pub(crate) struct Viewer<'a> {
    pub(crate) panes: &'a mut Panes,
    pub(crate) workspace: &'a mut Workspace,
}

impl TabViewer for Viewer<'_> {
    type Tab = Pane;

    fn id(&mut self, pane: &mut Pane) -> Id {
        Id::new(*pane)
    }

    fn title(&mut self, pane: &mut Pane) -> WidgetText {
        match self.workspace.log.errors().filter(|_| *pane == Pane::CONSOLE).count() {
            0 => format!("{} {}", ALL[index_of(*pane)].icon, pane.0).into(),
            errors => RichText::new(format!("{} {} ({errors})", icons::WARNING_CIRCLE, pane.0))
                .color(theme::ERROR)
                .into(),
        }
    }

    fn on_tab_button(&mut self, pane: &mut Pane, button: &egui::Response) {
        if widgets::named(button.clone(), &format!("{} pane", pane.0)).clicked() {
            self.workspace.focus_on(*pane);
        }
    }

    fn ui(&mut self, ui: &mut Ui, pane: &mut Pane) {
        self.panes.have_been_shown = true;
        if ui.input(|input| input.pointer.any_pressed()) && ui.rect_contains_pointer(ui.clip_rect())
        {
            self.workspace.focus_on(*pane);
        }
        self.panes.states[index_of(*pane)].show(ui, self.workspace);
    }

    fn is_closeable(&self, _: &Pane) -> bool {
        false
    }

    fn scroll_bars(&self, pane: &Pane) -> [bool; 2] {
        [false, ALL[index_of(*pane)].place == Region::Right]
    }
}
