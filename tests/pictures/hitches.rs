//! What would hold up a frame is done while a scene loads.

use riposte_assets::{Assets, Project};
use riposte_game::{Game, Replay, Setup};
use riposte_gpu::{Attachment, Counters, Format, Image, UiPainter};
use riposte_render::{Quality, Renderer, View};
use serde_json::json;

use super::{sun, white_floor};
use crate::support::{Sandbox, Studio, entity, models, repository};

struct Screen {
    painter: UiPainter,
    context: egui::Context,
    target: Image,
    studio: Studio,
}

impl Screen {
    fn new(quality: Quality) -> Self {
        let mut studio = Studio::new(quality);
        let device = studio.gpu.device();
        studio.renderer = Renderer::for_play(device, quality, &Default::default()).unwrap();
        let target = Image::target(device, "test", [96, 54], Format::SRGB, 1).unwrap();
        Self {
            painter: UiPainter::new(device).unwrap(),
            context: Default::default(),
            target,
            studio,
        }
    }

    /// Each size of text needs new glyphs.
    fn show(&mut self, game: &mut Game) -> Counters {
        let Self { painter, context, target, studio: Studio { renderer, gpu, .. } } = self;
        game.present(1.0);
        let text = egui::RichText::new("Parried").size(10.0 + (game.ticks() % 17) as f32);
        let output = context.run_ui(Default::default(), |ui| _ = ui.label(text.clone()));
        painter.update_textures(output.textures_delta);
        let mut frame = gpu.begin_frame().unwrap();
        renderer.draw(&mut frame, &game.world(), &View::of(&game.world()), target).unwrap();
        let shapes = context.tessellate(output.shapes, 1.0);
        painter.paint(&mut frame, Attachment::Keep(target), [None; 2], 1.0, shapes).unwrap();
        frame.submit().unwrap();
        gpu.device().counters()
    }
}

#[test]
fn a_replayed_fight_makes_no_pipeline_never_idles_and_writes_few_descriptors() {
    for quality in [Quality::Low, Quality::Medium] {
        replay_a_fight(quality);
    }
}

fn replay_a_fight(quality: Quality) {
    let replay = Replay::load(&repository().join("tests/golden/cove.replay.json")).unwrap();
    let (assets, mut setup) = (Assets::new(Project::open(repository()).unwrap()), Setup::default());
    (setup.seed, setup.scene_file) = (replay.seed, replay.scene.clone());
    let scene = assets.required(&replay.scene).unwrap();
    let (mut game, mut screen) =
        (Game::start(assets, &scene, setup).unwrap(), Screen::new(quality));
    let mut counts = Vec::new();
    while game.ticks() < replay.ticks() {
        replay.run_commands(&mut game);
        game.step(&replay.input(game.ticks() + 1));
        // Until then, the replay is changing its scene and bringing the player to the cove.
        if game.ticks() > 30 && game.ticks() % 24 == 1 {
            counts.push(screen.show(&mut game));
        }
    }
    replay.verify(&game).unwrap();
    let (first, last) = (counts[0], counts[counts.len() - 1]);
    assert_eq!((last.pipelines, last.idle_waits), (first.pipelines, 0));
    let sets =
        Vec::from_iter(counts.windows(2).map(|it| it[1].descriptor_sets - it[0].descriptor_sets));
    assert!(sets.len() > 10 && sets.iter().all(|count| *count < 60), "{sets:?}");
}

#[test]
fn what_a_script_brings_into_a_bare_scene_makes_no_pipeline() {
    let sandbox = Sandbox::new();
    let mut hairy = models::ribbon(16, 12, 1.0);
    models::primitive(&mut hairy)["material"] = 0.into();
    hairy.add("materials", json!({ "alphaMode": "MASK" }));
    sandbox.write("m.glb", models::ADVENTURER).model("hairy.glb", &hairy);
    sandbox.add(&[
        white_floor(),
        sun([1.0, -1.0, 0.0], 1.0),
        entity("Late", [0.0; 3], json!({ "environment": {} })),
        entity("Later", [0.0; 3], json!({})),
    ]);
    for file in ["vault.probes", "house-1.hdr"] {
        sandbox.write(file, std::fs::read(repository().join("assets/probes").join(file)).unwrap());
    }
    let (mut play, mut screen) = (sandbox.play(), Screen::new(Quality::Medium));
    let before = screen.show(&mut play.game);
    play.set("Late", "light_volume", json!({ "file": "vault.probes" }));
    play.set("Late", "environment", json!({ "fog": 0.1, "vignette": 0.5 }));
    play.set("Late", "model", json!({ "path": "m.glb" }));
    play.set("Later", "model", json!({ "path": "hairy.glb" }));
    for component in ["point_light", "particles", "decal"] {
        play.set("Late", component, json!({}));
    }
    let after = screen.show(&mut play.run(20).game);
    let statistics = screen.studio.renderer.statistics();
    assert!(statistics.lights == 1 && statistics.models == 3, "{statistics:?}");
    assert_eq!(after.pipelines, before.pipelines);

    // The first probe needs the filter for its picture, and no mesh's pipeline.
    play.set("Late", "probe", json!({ "file": "house-1.hdr" }));
    assert_eq!(screen.show(&mut play.run(2).game).pipelines, before.pipelines + 1);
}
