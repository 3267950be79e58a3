//! The command line's contract.

use std::{fs, path::Path, process::Command};

use serde_json::json;

use crate::support::{Outcome, Sandbox, assert_contains, assert_near, entity, models, riposte};

pub(crate) fn player() -> Command {
    let mut command =
        Command::new(Path::new(env!("CARGO_BIN_EXE_riposte")).with_file_name("riposte-player"));
    command.env("RIPOSTE_VALIDATION", "1").env_remove("WAYLAND_DISPLAY");
    command.env("XDG_DATA_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

#[test]
fn each_template_runs_and_the_player_reaches_the_same_state() {
    for template in ["empty", "third-person"] {
        let project = Sandbox::from_template(template);
        let result = project
            .command(&[
                "run",
                "--headless",
                "--ticks",
                "90",
                "--screenshot",
                "그림 1.png",
                "--size",
                "160x90",
                "--json",
            ])
            .json();
        assert_eq!(result["ticks"], 90);
        assert_eq!(
            Outcome::of(player().arg(&project.root).args([
                "--headless",
                "--ticks",
                "90",
                "--json"
            ]))
            .json(),
            result
        );
        let picture = image::open(project.root.join("그림 1.png")).unwrap().into_rgb8();
        let (sky, ground) = (picture[(80, 1)], picture[(20, 85)]);
        assert!(
            picture.dimensions() == (160, 90) && sky[2] > sky[1] && ground[2] < 200,
            "{sky:?} over {ground:?}"
        );
    }
}

#[test]
fn new_leaves_a_folder_with_files_alone() {
    let project = Sandbox::from_template("empty");
    let before = project.scene_text();
    project.command(&["new", "."]).assert_refused(&["is not empty"]);
    assert_eq!(project.scene_text(), before);
}

#[test]
fn the_seed_decides_random_numbers_and_prints_stay_off_standard_output() {
    let project = Sandbox::new();
    project.script(
        "s.lua",
        "function M:start() print('hello') self.entity.position = vec3(math.random(), 0, 0) end",
    );
    project.data(
        "other.scene.json",
        json!({ "entities": [entity("E", [0.0; 3], json!({ "script": { "path": "s.lua" } }))] }),
    );
    let run = |seed| {
        project.command(&[
            "run",
            "--scene",
            "other.scene.json",
            "--headless",
            "--ticks",
            "1",
            "--seed",
            seed,
            "--json",
        ])
    };
    assert_eq!(run("1").json(), run("1").json());
    assert_ne!(run("1").json(), run("2").json());
    assert_eq!(run("1").stderr, "hello\n");
}

#[test]
fn a_missing_or_damaged_file_is_named_with_status_1() {
    let (scene, model, script) =
        ("assets/scenes/main.scene.json", "assets/models/adventurer.glb", "scripts/player.lua");
    for (file, content, cause) in [
        (scene, None, "no such file"),
        (model, None, "no such file"),
        (script, None, "no such file"),
        (scene, Some("{\"version\": 1,\n\"entities\": [}"), ":2: is not valid JSON"),
        (
            scene,
            Some(
                r#"{"version": 1, "entities": [{"id": "a", "components": {"follow_camera": {"target": "b"}}}]}"#,
            ),
            "no entity has the id `b`",
        ),
        (model, Some("glTF"), "is cut short"),
        (script, Some("local x = 1\nx = = 2"), ":2: unexpected symbol"),
        (script, Some("function update() end"), "must return a table"),
        (
            script,
            Some("return {\nupdate = function() error('oops') end }"),
            ":2: oops (in entity `Player`)",
        ),
        ("riposte.toml", Some("version = 1\nname = Test"), ":2: "),
        ("riposte.toml", Some("version = 9"), "has format version 9"),
    ] {
        let project = Sandbox::from_template("third-person");
        match content {
            Some(content) => drop(project.write(file, content)),
            None => fs::remove_file(project.root.join(file)).unwrap(),
        }
        project.command(&["run", "--headless", "--ticks", "2"]).assert_refused(&[file, cause]);
    }
}

#[test]
fn wrong_usage_has_status_2() {
    for arguments in [
        "run --ticks many",
        "render m.glb",
        "render m.glb -o a.png --size 0x9",
        "inspect m.glb --time 1",
        "new x --template none",
        "bench crowd",
    ] {
        assert_eq!(
            Outcome::of(riposte().args(arguments.split(' '))).status,
            Some(2),
            "{arguments}"
        );
    }
}

#[test]
fn inspect_poses_without_looping() {
    let project = Sandbox::new();
    project.model("m.glb", &models::ribbon(2, 1, 1.0));
    let vector =
        |value: &serde_json::Value| serde_json::from_value::<[f32; 3]>(value.clone()).unwrap();
    for (time, far_corner) in [("0", [2.0, 0.0, 0.15]), ("7.5", [1.15, 0.0, 0.15])] {
        let found =
            project.command(&["inspect", "m.glb", "--clip", "0", "--time", time, "--json"]).json();
        assert_near(vector(&found["nodes"]["3"]), [1.0, 0.0, 0.0], 1e-6);
        assert_near(vector(&found["bounds"][1]), far_corner, 1e-5);
    }
    assert_contains(project.command(&["inspect", "m.glb"]).stdout, "Clip 0: curl (1.00 s)");
    project
        .command(&["inspect", "m.glb", "--clip", "3"])
        .assert_refused(&["m.glb: has no clip 3; it has 1"]);
}

#[test]
fn render_frames_the_posed_model_and_can_leave_the_rest_clear() {
    let project = Sandbox::new();
    project.write("m.glb", models::ADVENTURER);
    let render = |extra: &[&str]| {
        project
            .command(
                &[&["render", "m.glb", "-o", "o.png", "--size", "120x160", "--json"], extra]
                    .concat(),
            )
            .json();
        image::open(project.root.join("o.png")).unwrap().into_rgba8()
    };
    assert!(render(&[]).pixels().all(|pixel| pixel[3] == 255));
    let cut_out = render(&["--transparent"]);
    let rows: Vec<u32> =
        cut_out.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0).map(|(_, y, _)| y).collect();
    assert!(
        (1..20).contains(&rows[0])
            && (140..159).contains(rows.last().unwrap())
            && rows.len() < 120 * 160 / 3
    );
    assert_ne!(render(&["--transparent", "--clip", "2", "--time", "0.15"]), cut_out);
}

#[test]
fn render_can_look_through_a_model_s_own_camera() {
    let mut gltf = models::square(json!({}));
    let camera = gltf.add("cameras", json!({ "type": "orthographic", "orthographic": { "xmag": 2, "ymag": 2, "znear": 0.1, "zfar": 9 } }));
    gltf.node(None, json!({ "camera": camera, "translation": [0, 5, 0], "rotation": glam::Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2) }));
    let project = Sandbox::new();
    project
        .model("m.glb", &gltf)
        .command(&[
            "render",
            "m.glb",
            "-o",
            "o.png",
            "--size",
            "40x40",
            "--camera",
            "0",
            "--transparent",
            "--json",
        ])
        .json();
    assert_eq!(
        image::open(project.root.join("o.png"))
            .unwrap()
            .into_rgba8()
            .pixels()
            .filter(|pixel| pixel[3] > 0)
            .count(),
        20 * 20
    );
}

#[test]
fn a_missing_driver_adapter_or_display_is_explained() {
    let project = Sandbox::from_template("third-person");
    let render = |name: &str, value: &str| {
        let mut command = riposte();
        command
            .args(["render", "assets/models/adventurer.glb", "-o", "o.png"])
            .env_remove("VK_DRIVER_FILES");
        Outcome::of(command.env(name, value).current_dir(&project.root))
    };
    render("VK_ICD_FILENAMES", "absent.json")
        .assert_refused(&["no Vulkan 1.3 driver", "mesa-vulkan-drivers"]);
    render("RIPOSTE_GPU", "abacus").assert_refused(&["RIPOSTE_GPU=abacus matches no adapter"]);
    project.command(&[]).assert_refused(&["cannot open a window"]);
}

#[test]
fn a_series_of_screenshots_shows_each_nth_tick() {
    let project = Sandbox::from_template("third-person");
    project.script("count.lua", "function M:start() local it = ui.add({ text_size = 200 }) for n = 1, 99 do it:set('widget', { text = tostring(n) }) wait() end end");
    project.add(&[crate::lua::scripted("Count", "count.lua")]);
    let series = "run --headless --ticks 20 --size 96x54 --screenshot a.png --screenshot-every 10";
    assert_eq!(project.command(&Vec::from_iter(series.split(' '))).status, Some(0));
    let picture = |name| image::open(project.root.join(name)).unwrap().into_rgb8();
    assert!(picture("a-000010.png") != picture("a-000020.png"));
    assert!(picture("a-000020.png") == picture("a.png"));
    assert_eq!(project.command(&["run", "--screenshot-every", "10"]).status, Some(2));
}
