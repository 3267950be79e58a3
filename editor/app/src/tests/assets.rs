use super::*;

const MODEL: &str = "assets/models/adventurer.glb";

#[derive(Debug)]
struct FromDesktop(PathBuf);

impl egui::DroppedFile for FromDesktop {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_model_is_imported_placed_equipped_saved_and_there_after_reopening() {
    let sandbox = Sandbox::new();
    let mut driver = sandbox.write("../기사 1.glb", &riposte_art::files()[0].1).open();
    driver.click("Import…").type_line(sandbox.file("../기사 1.glb").to_str().unwrap());
    driver.drag(driver.at("기사 1.glb"), driver.on_screen([3.0, 0.0, 1.0]));
    driver.click("Add component").type_line("collider");
    driver.drag(driver.at("player.lua"), driver.on_screen([3.0, 1.2, 1.0])).save();

    let reopened = sandbox.open();
    let added = reopened.components("기사 1");
    assert_eq!(
        added.as_object().unwrap().keys().collect::<Vec<_>>(),
        ["transform", "model", "collider", "script"]
    );
    assert_eq!(added["model"]["path"], "assets/models/기사 1.glb");
    assert_near(reopened.place_of("기사 1").position, [3.0, 0.0, 1.0], 0.02);
    assert_eq!(reopened.console(), "");
}

#[test]
fn files_and_folders_dropped_from_the_desktop_are_imported_and_overwrite_nothing() {
    let (sandbox, picture) = (Sandbox::new(), include_bytes!("../../../../assets/icon.png"));
    sandbox
        .write("../kit/props/statue.glb", &riposte_art::files()[0].1)
        .write("../kit/skin.png", picture)
        .write("../textures/bricks.png", picture)
        .write("../player.lua", "return {}")
        .write("../notes.docx", "");
    let (mut driver, player) = (sandbox.open(), sandbox.read("scripts/player.lua"));
    for path in ["../kit", "../textures", "../player.lua", "../notes.docx"] {
        driver
            .ui
            .input_mut()
            .dropped_files
            .push(std::sync::Arc::new(FromDesktop(sandbox.file(path))));
    }
    driver.settle().sees("statue.glb").sees("player-2.lua");
    assert!(
        sandbox.file("assets/images/bricks.png").exists()
            && !sandbox.file("assets/images/skin.png").exists()
    );
    assert_eq!(sandbox.read("scripts/player.lua"), player);
    assert!(driver.errors().contains("notes.docx: is no model"));
    assert!(!driver.fill("Search files", "stat").words().contains("adventurer.glb"));
}

#[test]
fn moving_a_file_mends_open_and_closed_scenes_and_scripts_and_is_undone() {
    let sandbox = Sandbox::new();
    let (original, closed, script) =
        (sandbox.read(SCENE), "assets/scenes/closed.scene.json", "scripts/spawn.lua");
    sandbox
        .write(closed, &original)
        .write(script, format!("return {{ model = '{MODEL}' }}\r\n"))
        .write("assets/models/adventurer.anim.json", r#"{"version":1}"#);
    let mut driver = sandbox.open();
    driver
        .click("Crate")
        .fill("Mass", "7")
        .click("adventurer.glb")
        .press(PLAIN, Key::F2)
        .fill("File name", "assets/heroes/영웅.glb");

    let mended = original.replace(MODEL, "assets/heroes/영웅.glb");
    assert_eq!([sandbox.read(SCENE), sandbox.read(closed)], [mended.clone(), mended]);
    assert_eq!(sandbox.read(script), "return { model = 'assets/heroes/영웅.glb' }\r\n");
    assert!(sandbox.file("assets/heroes/영웅.anim.json").exists());
    assert_eq!(
        (driver.components("Crate")["rigid_body"]["mass"].as_f64(), driver.errors()),
        (Some(7.0), String::new())
    );
    assert_eq!(driver.components("Player")["model"]["path"], "assets/heroes/영웅.glb");

    driver.undo();
    assert_eq!([sandbox.read(SCENE), sandbox.read(closed)], [original.clone(), original]);
    assert!(sandbox.file(MODEL).exists() && !sandbox.file("assets/heroes").exists());
}

#[test]
fn a_scene_dragged_to_a_folder_stays_the_first_scene_and_no_move_overwrites() {
    let mut driver = Driver::new();
    driver.drag_onto("main.scene.json", "assets/models");
    assert_eq!(
        Project::open(&driver.sandbox.file("")).unwrap().start_scene(),
        "assets/models/main.scene.json"
    );
    driver
        .click("player.lua")
        .press(PLAIN, Key::F2)
        .type_line("Pressure_Plate")
        .sees("scripts/pressure_plate.lua: already exists");
    driver.fill("File name", "../player.lua").sees("cannot be empty, or start with a dot");
}

#[test]
fn deleting_lists_the_users_first_and_is_undone() {
    let mut driver = Driver::new();
    let (file, bytes) =
        (driver.sandbox.file(MODEL), std::fs::read(driver.sandbox.file(MODEL)).unwrap());
    assert!(
        driver
            .click("adventurer.glb")
            .press(PLAIN, Key::Delete)
            .sees(SCENE)
            .click("Cancel")
            .sandbox
            .file(MODEL)
            .exists()
    );
    driver.right_click("adventurer.glb").click("Delete…").click("Delete");
    assert!(!file.exists() && driver.errors().contains(MODEL));
    driver.undo();
    assert_eq!(std::fs::read(file).unwrap(), bytes);
}

#[test]
fn a_character_is_fitted_to_its_height_and_its_settings_follow_a_rename_and_undo() {
    const SETTINGS: &str = "assets/models/adventurer.import.json";
    let sandbox = Sandbox::new();
    let mut driver = sandbox.write(SETTINGS, r#"{ "version": 1, "scale": 3 }"#).open();
    driver.click("Player").click("Fit to 1.8 m").awaits("1.80 m tall");
    assert_eq!(driver.undo().awaits("Fit to 1.8 m").errors(), "");

    driver
        .click("Import settings…")
        .fill("Height", "1")
        .click("Fit to")
        .click("Collider")
        .click("convex");
    driver.click("Apply").awaits("1.00 m tall");
    assert_eq!(sandbox.json(SETTINGS)["collider"], "convex");
    sandbox.workspace().move_file(MODEL, "assets/hero.glb").unwrap();
    assert!(sandbox.file("assets/hero.import.json").exists());
}

#[test]
fn an_fbx_is_not_parted_from_its_texture() {
    let sandbox = Sandbox::new();
    sandbox.write("assets/flag/flag.fbx", include_str!("../../../../tests/support/flag.fbx"));
    let mut workspace = sandbox
        .write("assets/flag/arms.png", include_bytes!("../../../../assets/icon.png"))
        .workspace();
    for file in ["flag.fbx", "arms.png"] {
        let error = workspace
            .move_file(&format!("assets/flag/{file}"), &format!("assets/{file}"))
            .unwrap_err();
        assert!(error.to_string().contains("would no longer find assets/flag/arms.png"), "{error}");
    }
    assert!(
        workspace
            .users_of(&["assets/flag/arms.png".into()])
            .unwrap()
            .contains("assets/flag/flag.fbx")
    );
    workspace.move_file("assets/flag/flag.fbx", "assets/flag/banner.fbx").unwrap();
    workspace.move_file("assets/flag", "assets/props/flag").unwrap();
}
