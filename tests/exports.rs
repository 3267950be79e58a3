//! `riposte pack`, and the games that it writes.

use std::{
    fs,
    io::Write,
    path::Path,
    process::{Command, Stdio},
};

use serde_json::{Value, json};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use crate::{
    commands::player,
    support::{
        Outcome, Sandbox, assert_contains, entity, models, repository, riposte, wait_until,
        xvfb::Xvfb,
    },
};

/// A stand-in for the player, whose debug build takes long to compress.
const PLAYER: &str = "../player";

fn template() -> Sandbox {
    let project = Sandbox::from_template("third-person");
    project.write(PLAYER, "first");
    project
}

fn pack(project: &Sandbox, more: &[&str]) -> Outcome {
    project.command(&[&["pack", "-o", "../out", "--json", "--player", PLAYER], more].concat())
}

fn has(list: &Value, path: &str) -> bool {
    list.as_array().unwrap().iter().any(|it| it == path)
}

/// The text of a file in the export's folder.
fn exported(project: &Sandbox, path: &str) -> Option<String> {
    fs::read_to_string(project.root.join("../out").join(path)).ok()
}

fn names_in(folder: &Path) -> Vec<String> {
    let names = folder.read_dir().unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let mut names = Vec::from_iter(names);
    names.sort();
    names
}

/// There is the export, its archive, and nothing else.
#[track_caller]
fn assert_tidy(project: &Sandbox) {
    assert_eq!(names_in(&project.root.join("../out")), ["game", "icon.png", "licences", "내-게임"]);
    assert_eq!(names_in(&project.root.join("..")), ["out", "out.zip", "player", "내 게임"]);
}

fn add_script(project: &Sandbox, path: &str, body: &str) {
    let components = json!({ "script": { "path": path } });
    project.script(path, body).add(&[entity("Scripted", [0.0; 3], components)]);
}

/// An export as format version 1 has it, which took the project's `run` for a file in use.
fn with_version_1_export() -> Sandbox {
    let project = template();
    add_script(project.write("run", "hunter2"), "scripts/a.lua", "local action = 'run'");
    let mut zip = ZipWriter::new(fs::File::create(project.root.join("../out.zip")).unwrap());
    zip.set_comment("Exported by Riposte").unwrap();
    for (path, text) in [
        ("game/export.json", r#"{ "version": 1, "executable": "old-name" }"#),
        ("game/run", "hunter2"),
        ("game/scripts/a.lua", "return {}"),
        ("game/scripts/gone.lua", "return {}"),
        ("icon.png", "An icon"),
        ("licences/third-party.txt", "Notices"),
        ("old-name", "A player"),
    ] {
        project.write(&format!("../out/{path}"), text);
        zip.start_file(format!("내-게임/{path}"), SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    project.write("../out/game/scripts/mod.lua", "Mine").write("../out/licences/font.txt", "Mine");
    project
}

#[track_caller]
fn assert_keeps_what_was_added(project: &Sandbox) {
    for path in ["game/scripts/mod.lua", "licences/font.txt"] {
        assert_eq!(exported(project, path).as_deref(), Some("Mine"), "{path}");
    }
}

#[test]
fn the_exported_demo_plays_as_the_project_did_with_that_gone() {
    let project = Sandbox::from_template("demo");
    project.write(PLAYER, "");
    let scenes = ["title", "house", "harbour", "yard", "island", "ending"];
    let scenes = scenes.map(|it| format!("assets/scenes/{it}.scene.json"));
    let flags = |scene| ["--headless", "--ticks", "100", "--json", "--scene", scene];
    let play = |scene| project.command(&[&["run"][..], &flags(scene)].concat()).json();
    let expected = Vec::from_iter(scenes.iter().map(|it| play(it.as_str())));

    let export = pack(&project, &[]).json();
    assert!(has(&export["left_out"], "scripts/journey/journey_test.lua"));
    assert!(has(&export["left_out"], "assets/brains/defensive-rl.onnx"));
    let executable = Path::new(export["executable"].as_str().unwrap());
    fs::remove_file(executable).unwrap();
    let player = Path::new(env!("CARGO_BIN_EXE_riposte")).with_file_name("riposte-player");
    // Through `cp`, since a file that this process has open for writing cannot be run.
    assert!(Command::new("cp").arg(player).arg(executable).status().unwrap().success());
    fs::remove_dir_all(&project.root).unwrap();
    for (scene, expected) in scenes.iter().zip(expected) {
        let mut command = Command::new(executable);
        command.args(flags(scene)).current_dir("/").env_clear();
        assert_eq!(Outcome::of(&mut command).json(), expected, "{scene}");
    }
}

#[test]
fn what_scripts_load_is_taken_and_the_rest_is_left() {
    let project = template();
    let sound = riposte_art::wav(8000, 0.1, |_| 0.0);
    for name in ["named", "steps/1", "steps/2", "unused"] {
        project.write(&format!("assets/{name}.wav"), &sound);
    }
    project
        .script("scripts/noise.lua", "require('tools.feet') audio.play('assets/named.wav')")
        .write("scripts/tools/feet.lua", "audio.play('assets/steps/' .. 1 .. '.wav')")
        .write("LICENSE.txt", "Mine")
        .add(&[entity("Noise", [0.0; 3], json!({ "script": { "path": "scripts/noise.lua" } }))]);
    let export = pack(&project, &[]).json();
    for path in ["assets/named.wav", "assets/steps/2.wav", "assets/models/adventurer.anim.json"] {
        assert!(has(&export["files"], path), "{path}");
    }
    assert!(has(&export["left_out"], "assets/unused.wav"));
    for path in ["icon.png", "licences/LICENSE.txt", "licences/third-party.txt"] {
        assert!(project.root.join("../out").join(path).is_file(), "{path}");
    }
    assert!(has(&pack(&project, &["--all"]).json()["files"], "assets/unused.wav"));
}

#[test]
fn a_failed_export_leaves_the_earlier_one_and_a_good_one_replaces_it() {
    let project = template();
    let export = pack(&project, &[]).json();
    let read = |name: &str| fs::read(export[name].as_str().unwrap()).unwrap();
    let archive = read("archive");
    project.write(PLAYER, "second").write("../out/notes.txt", "Mine");
    project.write("scripts/broken.lua", "local = 1");
    pack(&project, &[]).assert_refused(&["nothing was exported", "scripts/broken.lua:1"]);
    assert_eq!((read("executable"), read("archive")), (b"first".into(), archive));

    project.write("scripts/broken.lua", "return {}");
    pack(&project, &[]).json();
    assert_eq!(read("executable"), b"second");
    assert!(project.root.join("../out/notes.txt").is_file());
}

#[test]
fn the_user_s_own_files_are_never_replaced() {
    for path in ["../out/game/novel.txt", "../out.zip"] {
        let project = template();
        project.write(path, "Mine");
        pack(&project, &[]).assert_refused(&["is in the way"]);
        assert_eq!(fs::read(project.root.join(path)).unwrap(), b"Mine");
    }
    let arguments = ["pack", "-o", "assets/out", "--player", PLAYER];
    template().command(&arguments).assert_refused(&["among the project's own files"]);
}

#[test]
fn a_word_names_no_file_outside_assets_and_scripts() {
    let project = template();
    let private =
        ["run", ".env", "notes.txt", ".git/config", "assets/.env", "keys.json", "deploy.sh"];
    let others = ["run.lua", "license.key", "LICENSE-KEY.txt", "notice.sh"];
    for path in private.iter().chain(&others) {
        project.write(path, "-- hunter2");
    }
    project.write("keys.json", r#"{ "version": 1, "key": "hunter2" }"#);
    let sound = riposte_art::wav(8000, 0.1, |_| 0.0);
    project.write("click.wav", sound).write("tools.lua", "return {}").write("LICENSE-MIT", "");
    project.data("level.json", json!({ "entities": [] }));
    let uses = "local tools, sound, level = require('tools'), 'click.wav', 'level.json'";
    add_script(&project, "boot", "");
    let body = format!("{uses} local words = {{ '{}' }}", private.join("', '"));
    project.script("main.lua", &body).add(&[entity(
        "Main",
        [0.0; 3],
        json!({ "script": { "path": "main.lua" } }),
    )]);
    let export = pack(&project, &[]).json();
    let files = export["files"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
    let outside = files.filter(|it| !it.starts_with("assets/") && !it.starts_with("scripts/"));
    let expected = ["boot", "click.wav", "level.json", "main.lua", "riposte.toml", "tools.lua"];
    assert_eq!(Vec::from_iter(outside), expected);
    assert!(!has(&export["files"], "assets/.env"));
    let licences = names_in(&project.root.join("../out/licences"));
    assert_eq!(licences, ["LICENSE-MIT", "riposte.txt", "third-party.txt"]);
}

#[test]
fn a_module_at_the_top_is_taken_if_its_name_can_reach_require() {
    let project = template();
    project.write("tools.lua", "return {}");
    add_script(
        &project,
        "scripts/a.lua",
        "for _, name in ipairs({ 'tools' }) do require(name) end",
    );
    assert!(has(&pack(&project, &[]).json()["files"], "tools.lua"));
}

#[test]
fn a_key_in_a_voice_s_url_stops_the_export_and_is_not_printed() {
    for path in ["assets/dialogue.toml", "assets/miller.character.toml"] {
        let project = template();
        add_script(&project, "scripts/a.lua", "local speaker = 'miller'");
        let name = if path.contains("miller") { "name = 'Miller'" } else { "" };
        let card = |url: &str| format!("version = 1\n{name}\n[voice]\nurl = '{url}'");
        let outcome = pack(project.write(path, card("https://a.test/v1?key=hunter2")), &[]);
        outcome.assert_refused(&[&format!("{path}:4")]);
        assert!(!format!("{}{}", outcome.stdout, outcome.stderr).contains("hunter2"));
        assert!(!project.root.join("../out").exists());
        let export = pack(project.write(path, card("https://a.test/v1")), &[]).json();
        assert!(has(&export["files"], path));
    }
}

#[test]
fn exporting_again_removes_only_what_was_exported() {
    let project = template();
    add_script(&project, "scripts/a.lua", "require('old.b')");
    pack(project.write("scripts/old/b.lua", "return {}"), &[]).json();
    project.write("../out/game/scripts/mod.lua", "Mine").write("../out/licences/font.txt", "Mine");
    pack(project.script("scripts/a.lua", ""), &[]).json();
    assert_keeps_what_was_added(&project);
    assert!(!project.root.join("../out/game/scripts/old").exists());
    assert_tidy(&project);
    let archive = ZipArchive::new(fs::File::open(project.root.join("../out.zip")).unwrap());
    assert!(archive.unwrap().index_for_name("내-게임/licences/font.txt").is_none());

    project.write("../out/icon.png", "Mine").write("../out/licences/LICENSE/a.txt", "Mine");
    let outcome = pack(project.write("LICENSE", "The project's"), &[]);
    assert_contains(&outcome.stderr, "replaced_files/1/icon.png");
    assert_eq!(exported(&project, "licences/LICENSE").unwrap(), "The project's");
    for path in ["replaced_files/1/icon.png", "replaced_files/1/licences/LICENSE/a.txt"] {
        assert_eq!(exported(&project, path).unwrap(), "Mine");
    }
}

#[test]
fn an_export_of_version_1_is_replaced_with_or_without_its_archive() {
    let project = with_version_1_export();
    pack(&project, &[]).json();
    assert_keeps_what_was_added(&project);
    assert_eq!(
        ["game/run", "game/scripts/gone.lua"].map(|it| exported(&project, it)),
        [None, None]
    );
    assert_tidy(&project);

    let project = with_version_1_export();
    fs::remove_file(project.root.join("../out.zip")).unwrap();
    pack(&project, &[]).json();
    assert_keeps_what_was_added(&project);
    assert_eq!(["game/run", "old-name"].map(|it| exported(&project, it)), [None, None]);
    assert_contains(exported(&project, "game/scripts/a.lua").unwrap(), "local action");
    assert_eq!(exported(&project, "replaced_files/1/game/scripts/a.lua").unwrap(), "return {}");
}

#[test]
fn what_a_killed_export_of_version_1_has_hidden_is_restored_or_removed() {
    let order = ["game", "licences", "icon.png", "old-name"];
    for moved in 0..=order.len() {
        let project = with_version_1_export();
        let (out, archive) = (project.root.join("../out"), project.root.join("../out.zip"));
        project.write("../out/.tmpAb12Cd/new/game/riposte.toml", "");
        project.write("../.tmpEf34Gh", &fs::read(archive).unwrap()[..100]);
        fs::create_dir(out.join(".tmpAb12Cd/old")).unwrap();
        for name in &order[..moved] {
            fs::rename(out.join(name), out.join(".tmpAb12Cd/old").join(name)).unwrap();
        }
        pack(&project, &[]).json();
        assert_keeps_what_was_added(&project);
        assert_tidy(&project);
    }
}

#[test]
fn a_killed_export_leaves_the_earlier_one_and_does_not_block_the_next() {
    let project = template();
    pack(&project, &[]).json();
    let unfinished = project.root.join("../out/unfinished_export/new");
    // It may finish before it is seen at work.
    wait_until("an export has been killed half-way", || {
        let mut command = riposte();
        command.args(["pack", "-o", "../out", "--player", PLAYER]).current_dir(&project.root);
        let mut program = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while !unfinished.exists() && program.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        program.kill().unwrap();
        program.wait().unwrap();
        unfinished.exists()
    });
    assert!(!names_in(&project.root.join("../out")).iter().any(|it| it.starts_with('.')));
    pack(project.write(PLAYER, "second"), &[]).json();
    assert_eq!(exported(&project, "내-게임").unwrap(), "second");
    assert_tidy(&project);
}

#[test]
fn two_exports_do_not_write_to_one_folder_at_once() {
    let project = template();
    project.write("../out/unfinished_export/lock", "");
    let lock = fs::File::open(project.root.join("../out/unfinished_export/lock")).unwrap();
    lock.lock().unwrap();
    pack(&project, &[]).assert_refused(&["another export is being written here"]);
}

#[test]
fn the_player_gives_keys_with_ctrl_to_the_game() {
    let (project, server) = (template(), Xvfb::start());
    let witness = "function M:update()
        if self.has_parried and input.key_pressed('c') then print('got both') game.quit() end
        self.has_parried = self.has_parried or input.key_pressed('q')
    end";
    add_script(&project, "scripts/witness.lua", witness);
    let mut command = player();
    command.args(["--size", "160x100", "--ticks", "10000"]).env("DISPLAY", &server.display);
    let mut program = command.current_dir(&project.root).stderr(Stdio::piped()).spawn().unwrap();
    let xdotool = |line: &str| {
        Outcome::of(Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &server.display))
    };
    let search = format!("search --onlyvisible --pid {}", program.id());
    wait_until("the game has ended", || {
        xdotool(&format!("windowfocus {}", xdotool(&search).stdout.trim()));
        xdotool("key ctrl+q ctrl+c");
        program.try_wait().unwrap().is_some()
    });
    let output = program.wait_with_output().unwrap();
    assert_contains(String::from_utf8(output.stderr).unwrap(), "got both");
}

#[test]
fn the_notices_name_the_versions_that_are_built() {
    let read = |path| fs::read_to_string(repository().join(path)).unwrap();
    let (notices, lock) = (read("runtime/third-party.txt"), read("Cargo.lock"));
    assert_contains(&notices, "Lua.org, PUC-Rio");
    for line in notices.lines().skip(2).take_while(|it| !it.is_empty()) {
        let (name, version) = line.split_once(':').unwrap().0.split_once(" v").unwrap();
        assert!(
            lock.contains(&format!("name = \"{name}\"\nversion = \"{version}\"")),
            "run: python3 runtime/notices.py > runtime/third-party.txt"
        );
    }
}

#[test]
fn an_export_has_what_loading_an_old_save_needs() {
    let project = Sandbox::from_template("empty");
    let settings = fs::read_to_string(project.root.join("riposte.toml")).unwrap();
    project.write(
        "riposte.toml",
        settings + "save_version = 2\nsave_migration = 'scripts/migrate.lua'\n",
    );
    project.write("scripts/migrate.lua", "return { [2] = require('steps') }");
    project
        .write("scripts/steps/init.lua", "return function() end")
        .write("scripts/unused.lua", "");
    let renames =
        serde_json::json!({ "renames": [{ "from": "scripts/a.lua", "to": "scripts/unused.lua" }] });
    project.data("assets/renames.json", renames);
    let result = project.command(&["pack", "-o", "../out", "--json"]).json();
    let files = result["files"].as_array().unwrap();
    let wanted = [
        "assets/renames.json",
        "scripts/migrate.lua",
        "scripts/steps/init.lua",
        "scripts/unused.lua",
    ];
    assert_eq!(wanted.map(|file| files.contains(&file.into())), [true, true, true, false]);
}

#[test]
fn an_export_has_a_required_folder_outside_scripts_and_none_that_a_word_spells() {
    let project = Sandbox::from_template("empty");
    project
        .write("scripts/main.lua", "require('lib') return { name = 'notes' }")
        .write("lib/init.lua", "return 1")
        .write("notes/init.lua", "return 2");
    let result = project.command(&["pack", "--all", "-o", "../out", "--json"]).json();
    let files = result["files"].as_array().unwrap();
    let has = |file: &str| files.contains(&file.into());
    assert_eq!([has("lib/init.lua"), has("notes/init.lua")], [true, false]);
}

#[test]
fn an_export_has_every_shader_that_its_scenes_draw_with() {
    let (project, server) = (Sandbox::from_template("demo"), Xvfb::start());
    pack(project.write(PLAYER, ""), &[]).json();
    let translated = |scene: &str, quality: &str| {
        let (mut command, cache) = (player(), tempfile::tempdir().unwrap());
        command
            .arg(project.root.join("../out/game"))
            .env("DISPLAY", &server.display)
            .env("XDG_CACHE_HOME", cache.path());
        command.args([
            "--size",
            "160x90",
            "--ticks",
            "20",
            "--quality",
            quality,
            "--json",
            "--scene",
        ]);
        Outcome::of(command.arg(format!("assets/scenes/{scene}.scene.json"))).json()["shaders_translated"].as_u64().unwrap()
    };
    assert_eq!(
        [translated("house", "medium"), translated("island", "medium"), translated("title", "low")],
        [0; 3]
    );
    let path = project.root.join("../out/game/export.shaders");
    let mut damaged = fs::read(&path).unwrap();
    damaged[1000] ^= 1;
    fs::write(path, damaged).unwrap();
    assert!(translated("title", "low") > 20);
}

#[test]
fn a_player_for_macos_becomes_an_application_that_finds_its_game() {
    let project = template();
    let settings = fs::read_to_string(project.root.join("riposte.toml")).unwrap();
    project
        .write("riposte.toml", settings.replace("name = \"내 게임\"", "name = \"Salt & <Steel>\""));
    let export = [1, 2].map(|_| pack(project.write(PLAYER, [0xcf, 0xfa, 0xed, 0xfe]), &[]).json());
    let contents = project.root.join("../out/salt-steel.app/Contents");
    assert_eq!(names_in(&contents), ["Info.plist", "MacOS", "Resources", "game", "licences"]);
    let list = fs::read_to_string(contents.join("Info.plist")).unwrap();
    assert_contains(&list, "<key>CFBundleExecutable</key><string>salt-steel</string>");
    assert_contains(&list, "<string>Salt &amp; &lt;Steel&gt;</string>");
    let icon = fs::read(contents.join("Resources/icon.icns")).unwrap();
    assert_eq!(icon[..8], [*b"icns", (icon.len() as u32).to_be_bytes()].concat());
    assert_eq!(image::load_from_memory(&icon[16..]).unwrap().width(), 512);
    let mut zip =
        ZipArchive::new(fs::File::open(project.root.join("../out.zip")).unwrap()).unwrap();
    assert_eq!(
        zip.by_name("salt-steel.app/Contents/MacOS/salt-steel").unwrap().unix_mode(),
        Some(0o100755)
    );

    let executable = export[1]["executable"].as_str().unwrap();
    assert!(
        Command::new("cp").arg(player().get_program()).arg(executable).status().unwrap().success()
    );
    let played = Outcome::of(
        Command::new(executable).args(["--headless", "--ticks", "3", "--json"]).current_dir("/"),
    );
    assert_eq!(played.json()["ticks"], 3);
}

#[test]
fn an_export_has_an_override_s_file_and_nothing_that_a_name_or_a_label_spells() {
    let project = template();
    for name in ["named", "shown", "given"] {
        project.model(&format!("assets/{name}.glb"), &models::sliders());
    }
    let components = json!({
        "model": { "path": "assets/models/adventurer.glb" },
        "animator": { "clip": "Idle", "clips": { "Idle": "assets/used.glb#Run" } },
    });
    project
        .write("assets/used.glb", models::ADVENTURER)
        .data("assets/used.import.json", json!({ "scale": 2 }));
    project.add(&[
        entity("assets/named.glb", [0.0; 3], components),
        entity("Sign", [0.0; 3], json!({ "widget": { "text": "assets/shown.glb" } })),
        entity("Maker", [0.0; 3], json!({ "script": { "path": "scripts/maker.lua", "properties": { "what": "assets/given.glb" } } })),
    ]);
    project.script("scripts/maker.lua", "M.properties = { what = '' }");
    let export = pack(&project, &[]).json();
    for (file, list) in [
        ("used.glb", "files"),
        ("used.import.json", "files"),
        ("given.glb", "files"),
        ("named.glb", "left_out"),
        ("shown.glb", "left_out"),
    ] {
        assert!(
            export[list].as_array().unwrap().contains(&format!("assets/{file}").into()),
            "{file}"
        );
    }
}
