use riposte_effects::Effects;
use serde_json::json;

use super::Driver;

/// The most green in what the preview's particles give.
fn greenest(editor: &Driver) -> f32 {
    let sprites =
        Effects::sprites(&editor.workspace().preview.sim.world, &Default::default(), |_| true);
    sprites.iter().flat_map(|it| &it.corners).map(|it| it.color.y).fold(0.0, f32::max)
}

#[test]
fn an_effect_is_previewed_as_it_is_edited_before_it_is_saved() {
    let mut editor = Driver::new();
    editor.command("New effect").type_line("torch").ui.run_steps(20);
    assert!((0.01..10.0).contains(&greenest(&editor)));
    editor.fill("Glow", "5000").ui.run_steps(20);
    assert!(greenest(&editor) > 20.0);
    let saved = editor.click("Add emitter").save().sandbox.json("assets/effects/torch.effect.json");
    assert_eq!(
        [&saved["emitters"][0]["glow"], &saved["emitters"][3]],
        [&json!(5000.0), &json!({ "rate": 20 })]
    );
    assert_eq!(editor.errors(), "");
}

#[test]
fn a_sword_that_is_moved_by_an_edit_leaves_no_trail() {
    let mut editor = Driver::new();
    editor.drag(editor.at("foe.prefab.json"), editor.on_screen([3.0, 0.0, 1.0]));
    editor.drag(editor.on_screen([3.0, 0.0, 1.0]), editor.on_screen([2.0, 0.0, 1.0]));
    assert!(editor.place_of("Foe").position.x < 2.5);
    assert_eq!(greenest(&editor), 0.0);
}

#[test]
fn baking_gives_a_probe_and_its_copy_a_file_each() {
    let mut editor = Driver::new();
    editor
        .click("Add")
        .click("Probe")
        .command("bake probes")
        .awaits("Baked assets/probes/main-1.hdr");
    editor
        .command("duplicate")
        .click("Shading")
        .click("Bake probes")
        .awaits("main-1.hdr, assets/probes/main-2.hdr");
    assert_eq!(editor.components("Probe 2")["probe"]["file"], "assets/probes/main-2.hdr");
    assert!(editor.sandbox.file("assets/probes/main-2.hdr").exists());
    assert_eq!(editor.errors(), "");
}

#[test]
fn a_new_shader_goes_onto_its_entity_and_compiles() {
    let mut editor = Driver::new();
    editor.click("Crate").click("Add component").type_line("shader");
    editor.click("Create a new shader").press(super::PLAIN, egui::Key::Enter).poll();
    assert_eq!(editor.components("Crate")["shader"]["path"], "assets/shaders/crate.wgsl");
    assert_eq!(editor.errors(), "");
}
