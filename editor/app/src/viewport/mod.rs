//! The pane that shows the scene, or the game.

mod bars;
mod camera;
mod fighters;
mod gizmo;
mod group;
mod inset;
mod interface;
mod knobs;
mod links;
mod navigation;
mod overlay;
mod playtest;
mod selecting;
mod tools;

use std::cell::OnceCell;

use egui::{
    Align2, Painter, Pos2, Response, Sense, Stroke, StrokeKind, Ui, emath::GuiRounding, vec2,
};
use egui_phosphor::regular as icons;
use glam::Vec3;
use riposte_documents::{documents::UndoTarget, scene::picking};
use riposte_kinds::FileKind;
use riposte_render::{Aids, DebugView, Quality, View};
use riposte_shell::{PICTURE_TEXTURE, Picture, Placement};

use crate::{
    actions,
    dragging::DraggedFile,
    menu, tab_bar, theme, widgets,
    workspace::{Pane, PaneKind, PaneUi, Region, Workspace, describe_stop},
};
use group::Group;
use overlay::{Icon, Overlay};
pub(crate) use riposte_shell::Lens;

pub(crate) const PANE: PaneKind =
    PaneKind::of::<Viewport>(Pane::VIEWPORT, icons::CUBE, Region::Middle)
        .editing(UndoTarget::Scene, &[FileKind::Scene, FileKind::Prefab]);

pub(crate) use overlay::{bones, symbol};
pub(crate) use tools::actions as tool_actions;

const EDIT_HINT: &str =
    "Right-drag + WASD: fly    Middle- or Alt-drag: orbit, with Shift: pan    F: focus";
const FLAT_HINT: &str = "Right-drag: pan    Middle- or Alt-drag: back to perspective    F: focus";
const PLAY_HINT: &str = "Esc: free the cursor    F6: pause    F5: stop";
/// After these, it gives way to the game's own text.
const PLAY_HINT_TICKS: u64 = 240;
const PAUSE_HINT: &str = "Paused. Click an entity to tune it, or drag the bar below to rewind.";
const LOOP_HINT: &str =
    "Looping. Tune an entity, or save a file, and compare with the ghost.    F3: end the loop";

fn snaps(ui: &Ui, workspace: &Workspace) -> bool {
    workspace.preferences.snaps != ui.input(|input| input.modifiers.command)
}

/// All that a [`Dressing`] depends on.
#[derive(Clone, PartialEq)]
struct Occasion {
    world: (u64, Option<u64>),
    selection: u64,
    hidden: std::collections::BTreeSet<riposte_world::EntityId>,
    switches: [bool; 6],
    grid_step: f32,
    debug_view: Option<DebugView>,
    quality: Option<Quality>,
}

/// What the editor adds to the world's picture. It is worked out only when that changes.
#[derive(Default)]
struct Dressing {
    aids: Aids,
    overlay: Overlay,
    links: links::Links,
    group: Option<Group>,
    knobs: Vec<knobs::Knob>,
    /// Only the tool that needs them measures the selection.
    face_knobs: OnceCell<Vec<knobs::Knob>>,
}

impl Dressing {
    fn new(workspace: &Workspace, eye: Vec3) -> Self {
        let (mut aids, preferences, is_editing) =
            (Aids::default(), &workspace.preferences, workspace.is_editing());
        (aids.hidden, aids.debug) = (workspace.hidden_entities(), workspace.debug_view);
        aids.grid = (preferences.shows_grid && is_editing).then_some(preferences.grid_step);
        let overlay = workspace.with_world(|world| {
            aids.outlined = picking::subtrees(
                world,
                workspace.selection.ids().filter(|_| workspace.is_inspectable()),
            );
            Overlay::new(
                world,
                eye,
                &aids.outlined,
                &aids.hidden,
                preferences,
                workspace.is_inspectable(),
            )
        });
        let group = workspace.is_inspectable().then(|| Group::of_selection(workspace)).flatten();
        let knobs = if is_editing { knobs::of_selection(workspace) } else { Vec::new() };
        let links = if is_editing && preferences.shows_icons {
            links::Links::new(&workspace.preview.sim.world, &aids)
        } else {
            links::Links::default()
        };
        Self { aids, overlay, links, group, knobs, face_knobs: OnceCell::new() }
    }
}

/// The picture's size, and whether something is being dragged.
type Pixels = ([u32; 2], bool);

#[derive(Default)]
struct Viewport {
    navigation: navigation::NavigationOverlay,

    /// If it is on show in this frame.
    pixels: Option<Pixels>,
    occasion: Option<Occasion>,
    dressing: Dressing,
    tools: tools::Toolbox,
    inset: inset::Inset,
    interface: interface::Interface,
    selector: selecting::Selector,
    /// Where the context menu was opened.
    menu_place: Vec3,
    /// What the texture holds. Drawing the same again would be wasted.
    drawn: Option<(Occasion, View, Pixels, u64)>,
}

impl Viewport {
    fn dress(&mut self, workspace: &Workspace) -> Occasion {
        let preferences = &workspace.preferences;
        let now = Occasion {
            world: workspace.revision(),
            selection: workspace.selection.revision,
            hidden: workspace.view.hidden.clone(),

            switches: [
                preferences.shows_grid,
                preferences.shows_icons,
                preferences.shows_physics,
                preferences.shows_skeletons,
                workspace.is_inspectable(),
                workspace.has_own_camera(),
            ],
            grid_step: preferences.grid_step,
            debug_view: workspace.debug_view,
            quality: preferences.quality.parse().ok(),
        };
        if self.occasion.replace(now.clone()).as_ref() != Some(&now) {
            self.dressing = Dressing::new(workspace, workspace.shown_view().eye.position);
        }
        now
    }

    /// Returns whether the pointer belongs to a handle.
    fn edit(
        &mut self,
        ui: &Ui,
        painter: &Painter,
        response: &Response,
        lens: &Lens,
        icons: &[Icon],
        workspace: &mut Workspace,
    ) -> bool {
        let stage = tools::Stage {
            ui,
            painter,
            response,
            lens,
            icons,
            dressing: &self.dressing,
            interface: &self.interface,
        };
        let is_taken = self.tools.show(&stage, workspace);
        if !workspace.is_editing() {
            return is_taken;
        }
        let pointer = ui.input(|input| input.pointer.latest_pos()).unwrap_or(lens.area.center());
        if let Some(file) = widgets::dropped::<DraggedFile>(response) {
            let widget = self
                .interface
                .rects()
                .rfind(|it| it.1.contains(pointer))
                .and_then(|it| workspace.preview.sim.world.id(it.0));
            match widget.filter(|_| {
                !matches!(
                    FileKind::of(&file.0),
                    FileKind::Model | FileKind::Prefab | FileKind::Material
                )
            }) {
                Some(widget) => workspace.use_file(&file.0, Vec3::ZERO, Some(&widget)),
                None => drop_file(&file.0, lens, (icons, pointer), workspace),
            }
            workspace.focus = Pane::VIEWPORT;
        } else if response.dnd_hover_payload::<DraggedFile>().is_some() {
            painter.circle_stroke(pointer, 9.0, Stroke::new(2.0, theme::ACCENT));
        }
        if response.secondary_clicked() {
            self.menu_place = workspace.drop_point(lens.ray(pointer));
        }
        response.context_menu(|ui| {
            ui.menu_button("Add here", |ui| menu::presets(ui, workspace, Some(self.menu_place)));
            ui.separator();
            menu::items(ui, workspace, &[actions::CLIPBOARD, actions::ARRANGING]);
        });
        is_taken
    }
}

impl PaneUi for Viewport {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        tab_bar::show(ui, workspace, |it| &it.scenes)
            .into_iter()
            .for_each(|path| workspace.open(&path));
        if workspace.scene().is_none() {
            return widgets::hint(
                ui,
                "No scene is open. Double-click one in Assets, or choose File > New scene.",
            );
        }
        bars::tools(ui, workspace, &self.tools);

        if !workspace.is_editing() {
            egui::Panel::bottom("rewind")
                .frame(
                    egui::Frame::new().outer_margin(egui::Margin { top: 4, ..Default::default() }),
                )
                .show_separator_line(false)
                .show(ui, |ui| bars::rewind(ui, workspace));
        }
        let area = ui
            .available_rect_before_wrap()
            .intersect(ui.clip_rect())
            .round_to_pixels(ui.pixels_per_point());
        if area.size().min_elem() < 1.0 {
            return;
        }
        workspace.picture_area = area;
        self.pixels = Some((
            [area.width(), area.height()]
                .map(|side| (side * ui.pixels_per_point()).round().max(1.0) as u32),
            workspace.is_inspectable()
                && ui.input(|it| it.pointer.any_down() && it.pointer.is_decidedly_dragging()),
        ));
        let (response, painter) = (
            ui.interact(area, ui.id().with("picture"), Sense::CLICK | Sense::DRAG),
            ui.painter_at(area),
        );
        widgets::paint_texture(&painter, PICTURE_TEXTURE, area);
        if workspace.has_own_camera() && workspace.is_inspectable() {
            camera::steer(&mut workspace.view.camera, ui, &response);
        }
        self.dress(workspace);
        let lens = Lens::new(workspace.shown_view(), area);
        self.dressing.links.paint(&painter, &lens);
        let icons = self.dressing.overlay.paint(&painter, &lens, &self.dressing.aids.outlined);
        playtest::paint(&painter, &lens, workspace);
        if workspace.preferences.shows_navigation {
            self.navigation.paint(&painter, &lens, workspace);
        }
        if workspace.preferences.shows_blades {
            fighters::paint(&painter, &lens, workspace);
        }
        self.interface.paint(&painter, &lens, workspace);
        let is_taken = workspace.is_inspectable()
            && self.edit(ui, &painter, &response, &lens, &icons, workspace);
        if workspace.is_inspectable() && !is_taken {
            self.selector.show(&painter, &response, &lens, &icons, workspace);
        }
        self.inset.show(ui, &painter, area, workspace);
        self.tools.show_options(ui, area, workspace);
        paint_frame(&painter, &lens, self.tools.hint(), workspace);
    }

    fn picture(&mut self, workspace: &Workspace, draw: &mut dyn FnMut(Picture)) {
        let Some(pixels) = self.pixels.take() else { return };
        let (occasion, view) = (self.dress(workspace), workspace.shown_view());
        let (quality, now) =
            (occasion.quality, (occasion, view, pixels, workspace.rehearsal.ticks));
        let is_stale = self.drawn.as_ref() != Some(&now) || workspace.profile.times_passes();
        // A renderer draws one picture in a frame.
        if !self.inset.draw(workspace, (quality, is_stale), draw) && is_stale {
            self.drawn = Some(now);
            workspace.with_world(|world| {
                draw(
                    Picture::new(world, view, Placement::Texture(pixels.0))
                        .fleeting(pixels.1)
                        .with(&self.dressing.aids)
                        .at(quality),
                )
            });
        }
    }
}

fn drop_file(
    path: &str,
    lens: &Lens,
    (icons, pointer): (&[Icon], Pos2),
    workspace: &mut Workspace,
) {
    let (picked, ray, world) =
        (workspace.pick(lens, icons, pointer), lens.ray(pointer), &workspace.preview.sim.world);
    // A material is for the very surface, also within a prefab.
    if let (FileKind::Material | FileKind::Image, Some(id)) = (FileKind::of(path), &picked) {
        let slot = world.entity(id).and_then(|entity| picking::material_at(world, entity, ray));
        return workspace.paint(path, id, slot.as_deref());
    }
    let (point, target) = (workspace.drop_point(ray), picked.map(|id| workspace.whole(id)));
    workspace.use_file(path, point, target.as_ref());
}

/// The game's interface and border, and a hint about the controls.
fn paint_frame(painter: &Painter, lens: &Lens, tool_hint: &str, workspace: &mut Workspace) {
    let (area, stop) = (lens.area, workspace.stop_of_game().map(describe_stop));
    let hint = match &mut workspace.play {
        None if workspace.open.preview.scrub.as_ref().is_some_and(|it| it.is_recording) => {
            painter.rect_stroke(area, 0.0, Stroke::new(2.0, theme::ERROR), StrokeKind::Inside);
            "Recording: what you move or set becomes a key of the sequence"
        }
        None if !tool_hint.is_empty() => tool_hint,
        None if workspace.open.view.camera.is_flat => FLAT_HINT,
        None => EDIT_HINT,
        Some(session) => {
            if let Some(looping) = &session.looping {
                looping.ghost.paint(painter, lens, session.tick());
            }
            if session.has_free_camera {
                session.playing.paint_drawing(painter, lens);
            } else {
                session.playing.paint(painter, area);
            }
            let (color, hint) = if session.is_paused {
                (theme::ACCENT, stop.as_deref().unwrap_or(PAUSE_HINT))
            } else if session.looping.is_some() {
                (theme::PREFAB, LOOP_HINT)
            } else {
                (theme::PLAYING, PLAY_HINT)
            };
            painter.rect_stroke(area, 0.0, Stroke::new(2.0, color), StrokeKind::Inside);
            if hint == PLAY_HINT && session.tick() > PLAY_HINT_TICKS {
                return;
            }
            hint
        }
    };
    widgets::caption(
        painter,
        area.left_bottom() + vec2(10.0, -8.0),
        Align2::LEFT_BOTTOM,
        hint.into(),
        theme::TEXT,
    );
}
