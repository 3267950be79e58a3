//! Paints floors, walls and props on a grid.

use egui::{Key, Stroke, Ui};
use egui_phosphor::regular as icons;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use riposte_documents::scene::{
    kit::{Kit, Role, Spot},
    pieces::Piece,
};
use riposte_world::{Bounds, EntityId};

use super::{Stage, Tool, ToolKind, setting};
use crate::{
    theme, widgets,
    workspace::{PLAIN, Pane, Workspace},
};

pub(super) const TOOL: ToolKind = ToolKind::of::<KitTool>(
    icons::WALL,
    "Paint a kit",
    &[(PLAIN, Key::B)],
    "Click a piece in Assets, and drag.    Shift: erase    Space: turn    PageUp, PageDown: storey",
);

/// More outlines than this would only be a blur, so one is drawn round them all.
const MOST_SHOWN: usize = 600;
/// How many cells of the grid are drawn each way from the pointer.
const GRID_REACH: i8 = 4;

#[derive(Clone, Copy, Default, PartialEq)]
enum Figure {
    #[default]
    Rectangle,
    Line,
    Stroke,
}

struct Drag {
    start: Vec2,
    latest: Vec2,
    passed: Vec<Spot>,
}

#[derive(Default)]
struct KitTool {
    kit: Kit,
    figure: Figure,
    erases: bool,
    drag: Option<Drag>,
    /// The storeys above, which it has hidden.
    hidden: Vec<EntityId>,
    /// The storey that it has hidden those for.
    uncovered: Option<i32>,
}

impl KitTool {
    fn take_up(&mut self, piece: Piece, workspace: &mut Workspace) {
        let Piece::File(path) = &piece else { return self.kit.piece = piece };
        let bounds = workspace.measure(path);
        if let Some(bounds) = workspace.log.check(bounds) {
            self.kit.take_up(path, bounds);
            self.kit.quarter_turns = 0;
        }
    }

    /// Where a point of the picture lies on the storey's floor.
    fn on_floor(&self, stage: &Stage, pointer: egui::Pos2, level: f32) -> Option<Vec2> {
        let (origin, direction) = stage.lens.ray(pointer);
        let distance = (level - origin.y) / direction.y;
        (0.0..2000.0).contains(&distance).then(|| (origin + direction * distance).xz())
    }

    fn spots(&self, Drag { start, latest, passed }: &Drag) -> Vec<Spot> {
        match self.figure {
            // A click puts down one wall, and not a cell's four.
            _ if start.distance(*latest) < self.kit.cell / 8.0 && passed.len() <= 1 => {
                vec![self.kit.spot_at(*start)]
            }
            Figure::Rectangle => self.kit.rectangle(*start, *latest),
            Figure::Line => self.kit.line(*start, *latest),
            Figure::Stroke => passed.clone(),
        }
    }

    fn paint(&self, stage: &Stage, (point, level): (Vec2, f32), spots: &[Spot], erases: bool) {
        let (cell, reach) = (self.kit.cell, f32::from(GRID_REACH) * self.kit.cell);
        let corner = (point / cell).round() * cell;
        let middle = Vec3::new(corner.x, level, corner.y);
        let lines = (-GRID_REACH..=GRID_REACH).flat_map(|step| {
            [[Vec3::X, Vec3::Z], [Vec3::Z, Vec3::X]].map(|[across, along]| {
                [-reach, reach].map(|end| middle + across * f32::from(step) * cell + along * end)
            })
        });
        stage.draw(lines, Stroke::new(1.0, theme::TEXT.gamma_multiply(0.35)));
        let stroke = Stroke::new(1.5, if erases { theme::ERROR } else { theme::ACCENT });
        let places = spots.iter().map(|spot| self.kit.place(*spot, level).to_matrix());
        if spots.len() > MOST_SHOWN {
            let whole = places
                .map(|place| self.kit.extent().transformed(&place))
                .fold(Bounds::EMPTY, Bounds::union);
            return stage.draw(whole.edges(Affine3A::IDENTITY), stroke);
        }
        for place in places {
            stage.draw(self.kit.extent().edges(place), stroke);
            if self.kit.role() == Role::Prop && !erases {
                // Its front.
                let (middle, reach) =
                    (self.kit.extent().center().with_y(0.0), Vec3::Z * cell * 0.3);
                let front = middle.with_z(self.kit.extent().max.z);
                stage.draw(
                    [Vec3::X, Vec3::NEG_X].map(|side| {
                        [front + side * cell * 0.15, front + reach]
                            .map(|it| place.transform_point3(it))
                    }),
                    stroke,
                );
            }
        }
    }
}

impl Tool for KitTool {
    fn show_options(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let mut piece = workspace.chosen_piece.take().map(Piece::File);
        ui.horizontal_wrapped(|ui| {
            let list = |ui: &mut Ui| {
                let plain = [Piece::Floor, Piece::Wall].map(|it| (it.name().to_owned(), it));
                widgets::choices(
                    ui,
                    "",
                    plain
                        .into_iter()
                        .chain(
                            workspace
                                .pieces()
                                .map(|path| (path.clone(), Piece::File(path.clone()))),
                        )
                        .collect(),
                )
            };
            piece = widgets::drop_down(ui, "Piece", self.kit.piece.name(), 140.0, list)
                .1
                .or(piece.take());
            for (figure, icon, label) in [
                (Figure::Rectangle, icons::RECTANGLE, "Rectangle"),
                (Figure::Line, icons::LINE_SEGMENT, "Line"),
                (Figure::Stroke, icons::SCRIBBLE, "Stroke"),
            ] {
                if widgets::tool(ui, icon, label, self.figure == figure).clicked() {
                    self.figure = figure;
                }
            }
            widgets::toggle(ui, icons::ERASER, "Erase", &mut self.erases);
            let has_keys =
                [Pane::VIEWPORT, Pane::ASSETS].into_iter().any(|pane| workspace.has_keys(ui, pane));
            let is_asked = |ui: &mut Ui, icon, label, key| {
                widgets::tool(ui, icon, label, false).clicked()
                    || (has_keys && widgets::take_key(ui, key))
            };
            self.kit.quarter_turns = (self.kit.quarter_turns
                + u8::from(is_asked(ui, icons::ARROW_CLOCKWISE, "Turn", Key::Space)))
                % 4;
            ui.separator();
            self.kit.storey -=
                i32::from(is_asked(ui, icons::CARET_DOWN, "Storey down", Key::PageDown));
            ui.label(format!("Storey {}", self.kit.storey));
            self.kit.storey += i32::from(is_asked(ui, icons::CARET_UP, "Storey up", Key::PageUp));
            setting(ui, "Cell", &mut self.kit.cell, 0.05..=1000.0, " m");
            setting(ui, "Height", &mut self.kit.storey_height, 0.05..=1000.0, " m");
        });
        if let Some(piece) = piece {
            self.take_up(piece, workspace);
        }
        if self.uncovered != Some(self.kit.storey) {
            self.leave(workspace);
            let above = workspace.storeys_above(self.kit.storey).into_iter();
            self.hidden = above.filter(|id| workspace.view.hidden.insert(id.clone())).collect();
            self.uncovered = Some(self.kit.storey);
        }
    }

    fn show(&mut self, stage: &Stage, workspace: &mut Workspace) -> bool {
        let (level, erases) =
            (workspace.storey_level(&self.kit), self.erases != stage.is_erasing());
        if let Some(start) = stage.pressed().and_then(|it| self.on_floor(stage, it, level)) {
            self.drag = Some(Drag { start, latest: start, passed: Vec::new() });
        }
        let point = stage.pointer().and_then(|it| self.on_floor(stage, it, level));
        if let Some((drag, point)) = self.drag.as_mut().zip(point) {
            drag.passed.extend(self.kit.stroke(std::mem::replace(&mut drag.latest, point), point));
            drag.passed.dedup_by_key(|spot| spot.at);
        }
        self.drag.take_if(|_| stage.ui.input(|input| input.key_pressed(Key::Escape)));
        let spots = self.drag.as_ref().map_or_else(
            || Vec::from_iter(point.map(|it| self.kit.spot_at(it))),
            |drag| self.spots(drag),
        );
        if let Some(point) = point {
            self.paint(stage, (point, level), &spots, erases);
        }
        match self.drag.take_if(|_| !stage.is_held()) {
            Some(_) if erases => workspace.erase_kit(&self.kit, &spots),
            Some(_) => workspace.attempt(|it| it.paint_kit(&self.kit, &spots)),
            None => {}
        }
        true
    }

    fn leave(&mut self, workspace: &mut Workspace) {
        self.hidden.drain(..).for_each(|id| _ = workspace.view.hidden.remove(&id));
        (self.drag, self.uncovered) = (None, None);
    }
}
