//! What a large scene costs the editor's CPU. No picture is drawn.

use std::time::Instant;

use anyhow::ensure;
use glam::Vec3;
use riposte_assets::{Project, Shape};
use riposte_documents::memory::Home;
use riposte_physics::Collider;
use riposte_shell::{App, print_line};
use riposte_tools::{
    bench::{percentiles, process},
    rounded,
};
use riposte_world::{EntityId, PointLight, Scene, SceneEntity, Transform};
use serde_json::json;

use crate::editor::Editor;

const SCENE: &str = "assets/large.scene.json";
const PER_GROUP: u32 = 100;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many entities
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(10..=400_000))]
    count: u32,
    /// How many frames to measure, of each kind
    #[arg(long, value_name = "F", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    frames: u32,
}

fn id(index: u32) -> EntityId {
    format!("e{index}").as_str().into()
}

/// Groups of solid boxes, with a light for every nine.
fn entity(index: u32) -> SceneEntity {
    let (group, within) = (index / PER_GROUP, index % PER_GROUP);
    let grid = |cell: u32| Vec3::new((cell % 10) as f32, 0.0, -((cell / 10) as f32));
    let mut record = SceneEntity::new(id(index), &format!("Entity {index}"));
    if within == 0 {
        return record.with(Transform::at(grid(group) * 20.0));
    }
    record.parent = Some(id(group * PER_GROUP));
    let record = record.with(Transform::at(grid(within) * 2.0));
    if within % 10 == 0 {
        record.with(PointLight::default())
    } else {
        record.with(Shape::default()).with(Collider::default())
    }
}

fn milliseconds<R>(work: impl FnOnce() -> R) -> (f64, R) {
    let (started, outcome) = (Instant::now(), work());
    (rounded(started.elapsed().as_secs_f64() * 1e3), outcome)
}

/// Lays out and tessellates the whole interface, as the pointer crosses it.
fn frame(context: &egui::Context, editor: &mut Editor) {
    let (screen, step) = (
        egui::Rect::from_min_size(egui::Pos2::ZERO, [1920.0, 1080.0].into()),
        context.cumulative_frame_nr() % 100,
    );
    let events = vec![egui::Event::PointerMoved(screen.lerp_inside([step as f32 / 100.0, 0.3]))];
    let mut output = context
        .run_ui(egui::RawInput { screen_rect: Some(screen), events, ..Default::default() }, |ui| {
            editor.update(ui)
        });
    editor.picture(&mut |_| ());
    output.textures_delta.clear();
    std::hint::black_box(context.tessellate(output.shapes, output.pixels_per_point));
}

pub(super) fn run(&Args { count, frames }: &Args) -> anyhow::Result<()> {
    let (folder, context) = (tempfile::tempdir()?, egui::Context::default());
    let root = folder.path().join("game");
    Scene::of((0..count).map(entity).collect()).save(&root.join(SCENE))?;
    Project::create(&root, "Large", SCENE)?;
    let (open, editor) = milliseconds(|| {
        let mut editor = Editor::new(Project::open(&root)?, Home(folder.path().join("home")));
        frame(&context, &mut editor);
        anyhow::Ok(editor)
    });
    let mut editor = editor?;
    editor.workspace.view.expanded.extend((0..count).step_by(PER_GROUP as usize).map(id));
    let mut measure = |selected: std::ops::Range<u32>, moves: bool| {
        editor.workspace.selection.set(selected.map(id));
        let mut one = |step: u32| {
            if moves {
                let field = ["transform", "position"].map(str::to_owned);
                editor.workspace.set_field("Move", None, &field, |_| {
                    json!([0.0, f64::from(step + 1) / 100.0, 0.0])
                });
            }
            frame(&context, &mut editor);
        };
        percentiles((0..frames).map(|step| milliseconds(|| one(step)).0).collect())
    };
    let ([median, p95], [all_selected, _], [moving, _]) =
        (measure(1..2, false), measure(0..count, false), measure(1..2, true));
    let (save, is_saved) = milliseconds(|| editor.workspace.save_where(|_| true));
    ensure!(
        is_saved && editor.workspace.with_world(|world| world.ecs.len()) == count,
        "the scene was not opened and saved whole"
    );
    print_line(json!({
        "count": count, "open_ms": open, "median_ms": median, "p95_ms": p95, "all_selected_ms": all_selected,
        "moving_ms": moving, "save_ms": save, "peak_rss_mb": process::peak_rss_mb().map(rounded),
    }));
    Ok(())
}
