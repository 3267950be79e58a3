//! Sculpts, paints and plants a terrain wherever the pointer is dragged.

use egui::{Key, Ui};
use egui_phosphor::regular as icons;
use glam::{Vec2, Vec3, Vec3Swizzles};
use riposte_documents::{Gesture, scene::presets};
use riposte_terrain::{Brush, Ground, Stroke};
use riposte_world::Entity;

use super::{Stage, Tool, ToolKind, setting};
use crate::{
    theme,
    viewport::overlay::ring,
    widgets,
    workspace::{PLAIN, Workspace},
};

pub(super) const TOOL: ToolKind = ToolKind::of::<TerrainTool>(
    icons::MOUNTAINS,
    "Terrain",
    &[(PLAIN, Key::Y)],
    "Drag over the terrain.    Shift: lower, fill or erase    [ and ]: the brush's size",
);

const SCULPTING: [(Stroke, &str, &str); 5] = [
    (Stroke::Raise, icons::ARROW_FAT_UP, "Raise"),
    (Stroke::Smooth, icons::WAVE_SINE, "Smooth"),
    (Stroke::Flatten(0.0), icons::ARROW_LINE_DOWN, "Flatten"),
    (Stroke::Erode, icons::CLOUD_RAIN, "Erode"),
    (Stroke::Hole, icons::CIRCLE_DASHED, "Cut holes"),
];
const RADII: std::ops::RangeInclusive<f32> = 0.25..=500.0;
/// How many dabs a second a brush makes while it is held still.
const PACE: f32 = 8.0;

struct TerrainTool {
    stroke: Stroke,
    radius: f32,
    strength: f32,
    /// The selection's revision when the stroke last followed it.
    selection: u64,
    /// While the button is down: where the latest dab was, and the height at which the stroke began.
    held: Option<(Vec2, f32)>,
    /// Of the ground that the pointer was last over. Over a hole, the brush stays at that.
    height: f32,
}

impl Default for TerrainTool {
    fn default() -> Self {
        Self {
            stroke: Stroke::Raise,
            radius: 15.0,
            strength: 0.5,
            selection: 0,
            held: None,
            height: 0.0,
        }
    }
}

/// Its layers and its foliage, each with the stroke that paints it.
fn paints(ground: &Ground) -> Vec<(Stroke, Entity)> {
    let layers = ground
        .layers
        .iter()
        .enumerate()
        .filter_map(|(index, it)| Some((Stroke::Layer(index), it.entity?)));
    layers
        .chain(
            ground
                .plantings
                .iter()
                .enumerate()
                .map(|(index, it)| (Stroke::Foliage(index), it.entity)),
        )
        .collect()
}

impl TerrainTool {
    /// Where the pointer is on the ground, in that one's own space.
    fn aim(&mut self, stage: &Stage, ground: &Ground) -> Option<Vec3> {
        let (from, direction) = stage.lens.ray(stage.pointer()?);
        let level = (ground.grid.origin.y + self.height - from.y) / direction.y;
        let distance = ground
            .cast_ray(from, direction, 1e6)
            .map(|it| it.0)
            .or(Some(level).filter(|it| (0.0..1e5).contains(it)))?;
        let point = ground.grid.from_world(from + direction * distance);
        self.height = point.y;
        Some(point)
    }

    fn drag(&mut self, stage: &Stage, workspace: &mut Workspace, spot: Vec2) {
        let Some((last, level)) = self.held else { return };
        let stroke =
            if let Stroke::Flatten(_) = self.stroke { Stroke::Flatten(level) } else { self.stroke };
        // By distance and by time, so that a stroke comes out alike at any rate of frames.
        let (moves, time) = (
            3.0 * last.distance(spot) / self.radius,
            stage.ui.input(|it| it.stable_dt.min(0.25)) * PACE,
        );
        let (worth, count) = (
            moves.max(time).max(f32::from(stage.pressed().is_some())),
            moves.ceil().clamp(1.0, 64.0),
        );
        for dab in 1..=count as u8 {
            let (spot, strength) =
                (last.lerp(spot, f32::from(dab) / count), (self.strength * worth / count).min(1.0));
            let brush = Brush {
                stroke,
                spot,
                radius: self.radius,
                strength,
                is_reversed: stage.is_erasing(),
            };
            workspace.attempt(|it| it.dab(&brush, Gesture::of("terrain")));
        }
        self.held = Some((spot, level));
        stage.ui.ctx().request_repaint();
    }
}

impl Tool for TerrainTool {
    fn show_options(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let Some(ground) = workspace.current_ground() else {
            if widgets::button(ui, icons::PLUS, "Add a terrain").clicked() {
                presets::all()
                    .iter()
                    .filter(|it| it.name == "Terrain")
                    .for_each(|it| workspace.add_preset(it, Vec3::ZERO));
            }
            return;
        };
        let (paints, selected) =
            (paints(&ground), workspace.selection.primary().and_then(|id| workspace.entity(id)));
        if std::mem::replace(&mut self.selection, workspace.selection.revision) != self.selection {
            self.stroke =
                paints.iter().find(|it| Some(it.1) == selected).map_or(self.stroke, |it| it.0);
        }
        ui.horizontal_wrapped(|ui| {
            for (stroke, icon, label) in SCULPTING {
                if widgets::tool(ui, icon, label, self.stroke == stroke).clicked() {
                    self.stroke = stroke;
                }
            }
            for (is_layer, title, name, component) in
                [(true, "Paint", "Layer", "terrain_layer"), (false, "Plant", "Foliage", "foliage")]
            {
                let world = &workspace.preview.sim.world;
                let own = paints.iter().filter(|it| matches!(it.0, Stroke::Layer(_)) == is_layer);
                let named =
                    Vec::from_iter(own.map(|it| (world.name(it.1).unwrap_or_default(), Some(*it))));
                let chosen = named
                    .iter()
                    .find(|it| it.1.is_some_and(|it| it.0 == self.stroke))
                    .map_or(title.into(), |it| it.0.clone());
                let options = named
                    .into_iter()
                    .chain([(format!("New {}", name.to_lowercase()), None)])
                    .collect();
                match widgets::drop_down(ui, title, &chosen, 90.0, |ui| {
                    widgets::choices(ui, &chosen, options)
                })
                .1
                {
                    Some(Some((stroke, entity))) => {
                        self.stroke = stroke;
                        let id = world.id(entity);
                        workspace.selection.set(id);
                    }
                    Some(None) => workspace.add_to_terrain(name, component),
                    None => {}
                }
            }
            setting(ui, "Radius", &mut self.radius, RADII, " m");
            setting(ui, "Strength", &mut self.strength, 0.01..=1.0, "");
        });
    }

    fn show(&mut self, stage: &Stage, workspace: &mut Workspace) -> bool {
        let Some(ground) = workspace.current_ground() else { return false };
        if let Some(point) = self.aim(stage, &ground) {
            for (key, factor) in [(Key::OpenBracket, 0.8), (Key::CloseBracket, 1.25)] {
                if widgets::take_key(stage.ui, key) {
                    self.radius = ((self.radius * factor * 20.0).round() / 20.0)
                        .clamp(*RADII.start(), *RADII.end());
                }
            }
            let on_ground = |way: Vec2| {
                let spot = point.xz() + way * self.radius;
                ground.grid.to_world(spot.extend(ground.height_at(spot).unwrap_or(point.y)).xzy())
            };
            let color = if stage.is_erasing() { theme::ERROR } else { theme::ACCENT };
            stage.draw(ring(64, on_ground), egui::Stroke::new(1.5, color));
            if stage.pressed().is_some() {
                self.held = Some((point.xz(), point.y));
            }
            self.drag(stage, workspace, point.xz());
        }
        self.held = self.held.filter(|_| stage.is_held());
        true
    }
}
