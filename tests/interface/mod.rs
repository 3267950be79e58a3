//! Widgets, languages, written stories, items and quests.

mod controls;
mod goods;
mod languages;
mod layout;
mod stories;

use egui::{Pos2, Rect, Shape, pos2, vec2};
use riposte_shell::{Hud, Showing};
use serde_json::json;

use crate::support::{Play, Sandbox, assert_contains, entity};

/// Runs some Lua as a test of the project's, with rollbacks.
fn passes(sandbox: &Sandbox, body: &str) {
    sandbox.write("scripts/a_test.lua", format!("test('a', function() {body}\nend)"));
    let mut outcomes = Vec::new();
    let options = riposte_game::TestOptions { rollback: Some(3), ..Default::default() };
    riposte_game::run_tests(&sandbox.assets(), &Default::default(), &options, |it| {
        outcomes.push(it.failure)
    });
    assert_eq!(outcomes, [None]);
}

fn lua(play: &mut Play, code: &str) -> Vec<String> {
    play.game.evaluate(code);
    play.run(1).printed()
}

/// An interface that is drawn with no GPU.
#[derive(Default)]
struct Screen {
    hud: Hud,
    context: egui::Context,
    language: &'static str,
    /// Each vertex of the latest picture.
    vertices: Vec<egui::epaint::Vertex>,
}

impl Screen {
    fn draw(&mut self, play: &mut Play, size: [f32; 2]) -> &mut Self {
        play.game.present(1.0);
        let (sim, area) = (&*play.game.simulation(), Rect::from_min_size(Pos2::ZERO, size.into()));
        let world_to_clip = riposte_render::View::of(&sim.world).world_to_clip(area.aspect_ratio());
        let showing = Showing {
            sim,
            area,
            world_to_clip,
            prompts: &[],
            forced: &[],
            language: Some(self.language),
        };
        let input = egui::RawInput { screen_rect: Some(area), ..Default::default() };
        let output = self.context.run_ui(input, |ui| self.hud.paint(ui.painter(), &showing));
        let meshes = output
            .shapes
            .iter()
            .filter_map(|it| if let Shape::Mesh(mesh) = &it.shape { Some(mesh) } else { None });
        self.vertices = meshes.flat_map(|mesh| mesh.vertices.clone()).collect();
        output.drop_without_applying_deltas();
        assert_eq!(self.hud.take_problems(), []);
        self
    }

    fn rect(&self, play: &Play, name: &str) -> Rect {
        self.hud.placed().find(|it| it.entity == play.entity(name)).unwrap().rect
    }
}

/// Defines `add(name, fields, parent)`.
const ADD: &str = "function add(name, fields, parent) local it = ui.add(fields, parent) it.name = name return it end ";
