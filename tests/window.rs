//! The real window on a private X server, driven with xdotool.

use std::process::Command;

use serde_json::json;

use crate::{
    commands::player,
    replays::busy_project,
    support::{
        Outcome, Sandbox, assert_contains, entity, models, riposte, wait_until, window::Window,
        xvfb::Xvfb,
    },
};

/// Reports what the player does, as it comes about.
const WITNESS: &str = r#"function M:update()
    if input.key_pressed("q") then game.quit() end
    local player = world.find("Player")
    local news = { "clip " .. tostring((animator.clip(player))), player.position.z < 1.5 and "has walked" or "at the start" }
    for index, line in ipairs(news) do
        if self[index] ~= line then print(line) end
        self[index] = line
    end
end"#;

#[test]
fn keys_drive_the_player_in_a_resized_and_hidden_window_and_the_run_replays_without_one() {
    let project = busy_project();
    project.script("witness.lua", WITNESS).add(&[entity(
        "Witness",
        [0.0; 3],
        json!({ "script": { "path": "witness.lua" } }),
    )]);
    let mut command = player();
    command.args(["--size", "320x200", "--record", "run.json"]);
    let mut window = Window::open(command, project);
    wait_until("the game runs", || window.log().contains("clip Idle"));

    window.xdotool("keydown w");
    wait_until("the player has walked", || window.log().contains("has walked"));
    assert_contains(window.log(), "clip Walk");
    window.xdotool("keyup w");
    window.wait_for_line("clip Idle");

    let id = window.id.clone();
    window.xdotool(&format!("windowsize --sync {id} 1 1 sleep 0.3 windowunmap --sync {id} sleep 0.3 windowmap --sync {id}"));
    window.xdotool(&format!(
        "windowsize --sync {id} 400 300 windowfocus --sync {id} keydown shift keydown s"
    ));
    window.wait_for_line("clip Run");
    window.xdotool("keyup s keyup shift key q");
    window.assert_exits_cleanly();
    let replayed =
        window.project.command(&["run", "--headless", "--replay", "run.json", "--json"]).json();
    assert_contains(window.log(), replayed["state_hash"].as_str().unwrap());
}

#[test]
fn each_launch_rolls_other_dice_and_its_save_has_a_picture_and_the_time() {
    let script = r#"function M:update()
        if world.time() < 0.1 then return end
        print("rolled", math.random(1 << 40))
        game.save("a")
        game.change_scene("dark.scene.json")
    end
    events.on("saved", function() print("at", game.save_info("a").time) game.quit() end)"#;
    let project = Sandbox::from_template("third-person");
    project.script("a.lua", script);
    project.data("dark.scene.json", json!({})).add(&[crate::lua::scripted("A", "a.lua")]);
    let now = || std::time::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let said = |log: &str, word: &str| -> u64 {
        log.lines().find_map(|line| line.strip_prefix(word)).unwrap().trim().parse().unwrap()
    };
    let rolls = [(); 2].map(|()| {
        let (mut command, started) = (player(), now());
        command.args(["--size", "320x200", "--saves", "saves", "--record", "run.json"]);
        let server = Xvfb::start();
        let outcome =
            Outcome::of(command.current_dir(&project.root).env("DISPLAY", &server.display));
        assert_eq!(outcome.status, Some(0), "{}", outcome.stderr);
        assert!((started - 2..=now() + 2).contains(&said(&outcome.stderr, "at")));
        let replayed = project.command(&["run", "--headless", "--replay", "run.json"]);
        assert_eq!((replayed.status, &replayed.stdout), (Some(0), &outcome.stdout));
        assert_eq!(said(&replayed.stderr, "at"), said(&outcome.stderr, "at"));
        said(&outcome.stderr, "rolled")
    });
    assert_ne!(rolls[0], rolls[1]);
    // It shows the scene that was saved, though the game left that in the same tick.
    let picture = image::open(project.root.join("saves/a.save.png")).unwrap().into_rgb8();
    let colours = std::collections::HashSet::<_>::from_iter(picture.pixels().map(|it| it.0));
    assert!(
        picture.dimensions() == (384, 216) && colours.len() > 1000,
        "{} colours",
        colours.len()
    );
}

#[test]
fn the_editor_imports_plays_and_quits_by_its_shortcuts() {
    let project = Sandbox::from_template("third-person");
    let before = project.model("../loose.glb", &models::sliders()).scene_text();
    // A relative path would start from wherever an earlier try had left the dialog.
    let loose = project.root.with_file_name("loose.glb").display().to_string();
    let mut editor = riposte();
    editor.env("XDG_DATA_HOME", project.root.join("home"));
    let mut window = Window::open(editor, project);
    let imported = window.project.root.join("assets/models/loose.glb");
    // Nothing outside shows when the dialog has opened, so the path is typed until it takes.
    wait_until("the model is imported", || {
        assert!(window.program.try_wait().unwrap().is_none(), "{}", window.log());
        window.xdotool(&format!("key Escape sleep 0.5 key ctrl+i sleep 1 key ctrl+a type {loose}"));
        window.xdotool("key Return sleep 1");
        imported.exists()
    });
    window
        .xdotool("key Escape sleep 0.5 key F5 keydown w sleep 2 keyup w key F5 sleep 1 key ctrl+s");
    wait_until("the editor has quit", || {
        window.xdotool("sleep 1 key ctrl+q");
        window.program.try_wait().unwrap().is_some()
    });
    window.assert_exits_cleanly();
    assert_eq!(window.project.scene_text(), before);
}

#[test]
fn a_crate_is_clicked_in_the_real_viewport_renamed_and_saved() {
    let (mut editor, project) = (riposte(), Sandbox::from_template("third-person"));
    editor.env("XDG_DATA_HOME", project.root.join("home"));
    let mut window = Window::open(editor, project);
    wait_until("the new name is saved", || {
        // The first view has the crate in its middle, which lies here in the first layout.
        window.xdotool(&format!("key Escape mousemove --window {} 703 333 sleep 0.5 click 1 sleep 1 key F2 sleep 1 type Barrel", window.id));
        window.xdotool("key Return sleep 0.5 key ctrl+s sleep 1");
        window.project.scene_text().contains("\"id\": \"crate\",\n      \"name\": \"Barrel\"")
    });
    wait_until("the editor has quit", || {
        window.xdotool("key ctrl+q sleep 1");
        window.program.try_wait().unwrap().is_some()
    });
    window.assert_exits_cleanly();
}

#[test]
fn unsaved_work_outlives_a_gpu_that_runs_out_of_memory() {
    let (mut editor, project) = (riposte(), Sandbox::from_template("third-person"));
    editor.env("XDG_DATA_HOME", project.root.join("home")).env("RIPOSTE_GPU_MEMORY", "120");
    let mut window = Window::open(editor, project);
    let id = window.id.clone();
    wait_until("there is unsaved work", || {
        window.xdotool(&format!("key Escape mousemove --window {id} 703 333 sleep 0.5 click 1 sleep 1 key F2 sleep 1 type Barrel"));
        window.xdotool(&format!("key Return sleep 1 getwindowname {id}")).contains('*')
    });
    window.xdotool(&format!("windowsize {id} 6000 5000"));
    wait_until("the editor has ended", || window.program.try_wait().unwrap().is_some());
    assert_eq!(window.program.wait().unwrap().code(), Some(1));
    assert_contains(window.log(), "the GPU has run out of memory");
    assert_contains(window.log(), "Unsaved work will be offered");
    let kept =
        Command::new("grep").args(["-rq", "Barrel"]).arg(window.project.root.join("home")).status();
    assert!(kept.unwrap().success());
}
