use std::{
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use serde_json::json;

use super::*;

fn changed_lines(old: &str, new: &str) -> usize {
    assert_eq!(old.lines().count(), new.lines().count());
    old.split('\n').zip(new.split('\n')).filter(|(old, new)| old != new).count()
}

#[test]
fn a_save_changes_only_what_was_edited_however_the_file_was_written() {
    let sandbox = Sandbox::new();
    sandbox.replace(SCENE, "\"version\": 1,", "\"version\": 1, \"author\": \"me\",").replace(
        SCENE,
        "adventurer.glb",
        "gone.glb",
    );
    sandbox
        .replace(
            SCENE,
            "\"mass\": 20.0",
            "\"mass\": 2e1, \"wobble\": 3}, \"from_a_plugin\": {\"a\": [1,2]",
        )
        .replace(SCENE, "\"id\": \"crate\",", "\"id\": \"crate\", \"note\": \"x\",");
    let original = sandbox.read(SCENE).replace("  ", "\t").replace('\n', "\r\n");
    let mut driver = sandbox.write(SCENE, &original).open();
    driver.click("Crate").sees("does not know this component").fill("Position X", "2").save();
    assert_eq!(changed_lines(&original, &sandbox.read(SCENE)), 1);
    assert_eq!(driver.undo().save().sandbox.read(SCENE), original);
}

#[test]
fn newer_and_half_merged_scenes_are_refused_and_left_alone() {
    for (old, new, message) in [
        ("\"version\": 1", "\"version\": 2", "update Riposte"),
        ("  \"entities\"", "<<<<<<< HEAD\n  \"entities\"", "main.scene.json:3: "),
    ] {
        let sandbox = Sandbox::new();
        let (text, mut driver) = (sandbox.replace(SCENE, old, new).read(SCENE), sandbox.open());
        assert!(driver.sees("No scene is open").errors().contains(message), "{}", driver.errors());
        assert_eq!(driver.save().press(CTRL, Key::Q).sandbox.read(SCENE), text);
    }
}

#[test]
fn closing_a_tab_or_the_editor_asks_first() {
    let mut driver = Driver::new();
    assert!(
        !driver
            .click("Crate")
            .press(PLAIN, Key::Delete)
            .press(CTRL, Key::Q)
            .click("Cancel")
            .is_saved()
    );
    assert!(
        driver
            .click("Close main.scene.json")
            .click("Discard changes")
            .double_click("main.scene.json")
            .has("Crate")
    );
    driver.click("Crate").press(PLAIN, Key::Delete).press(CTRL, Key::Q).click("Save changes");
    assert!(driver.ui.state().editor.is_none() && !driver.sandbox.open().has("Crate"));
}

#[test]
fn a_change_on_disk_is_followed_or_asked_about() {
    let mut driver = Driver::new();
    driver.sandbox.replace(SCENE, "\"Crate\"", "\"Barrel\"");
    assert!(driver.poll().has("Barrel") && driver.is_saved());

    driver.click("Barrel").press(PLAIN, Key::Delete).sandbox.replace(
        SCENE,
        "\"Ground\"",
        "\"Meadow land\"",
    );
    assert!(driver.save().sees("Changed on disk").sandbox.read(SCENE).contains("Barrel"));
    assert!(driver.click("Take theirs").has("Meadow land") && !driver.undo().has("Barrel"));

    driver.sandbox.replace(SCENE, "\"Sun\"", "\"Full moon\"");
    assert!(!driver.poll().click("Keep mine").save().sandbox.read(SCENE).contains("Barrel"));
}

#[test]
fn work_is_recovered_after_a_crash_and_only_then() {
    let sandbox = Sandbox::new();
    let (original, mut driver) = (sandbox.read(SCENE), sandbox.open());
    driver
        .click("Crate")
        .press(PLAIN, Key::Delete)
        .command("player.lua")
        .click("Code")
        .type_line("-- mine")
        .poll();
    let folder = sandbox.home().of_project(driver.workspace().assets.project()).join("unsaved");
    while !folder
        .read_dir()
        .unwrap()
        .any(|it| it.unwrap().path().extension().is_some_and(|it| it == "json"))
    {}
    assert!(!sandbox.open().words().contains("Recover"), "a running editor keeps its own");
    drop(driver);

    let mut next = sandbox.open();
    assert!(!next.sees("scripts/player.lua").click("Recover").has("Crate"));
    assert_eq!(sandbox.read(SCENE), original);
    next.press(CTRL, Key::Q).click("Save changes");
    assert!(
        sandbox.read("scripts/player.lua").contains("-- mine")
            && !sandbox.open().words().contains("Recover")
    );
}

#[test]
fn a_folder_that_cannot_be_written_gives_a_message_and_keeps_the_work() {
    let mut driver = Driver::new();
    let (folder, away) = (driver.sandbox.file("assets/scenes"), driver.sandbox.file("../away"));
    driver.click("Crate").press(PLAIN, Key::Delete);
    // Permissions do not hold a superuser back, and a file in the folder's place does.
    std::fs::rename(&folder, &away).unwrap();
    std::fs::write(&folder, "").unwrap();
    driver.press(CTRL, Key::Q).click("Save changes").sees("Not saved").sees(SCENE);
    std::fs::remove_file(&folder).and_then(|()| std::fs::rename(away, folder)).unwrap();
    assert!(!driver.click("Try again").sandbox.read(SCENE).contains("Crate"));
}

/// The folder of a sandbox, for a test that runs itself in another process.
const CHILD: &str = "RIPOSTE_TEST_SANDBOX";

pub(super) fn child_s_workspace() -> Option<Workspace> {
    let folder = PathBuf::from(std::env::var_os(CHILD)?);
    Some(
        Editor::new(Project::open(&folder.join("game")).unwrap(), Home(folder.join("home")))
            .workspace,
    )
}

pub(super) fn run_this_test_again(sandbox: &Sandbox, preparation: &str) -> std::process::Child {
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &format!("{preparation} exec \"$0\" \"$@\"")])
        .arg(std::env::current_exe().unwrap());
    shell.args([std::thread::current().name().unwrap(), "--exact", "--nocapture"]);
    shell.env(CHILD, sandbox.0.path()).stdout(Stdio::piped()).spawn().unwrap()
}

fn set_mass(workspace: &mut Workspace, mass: f64) {
    assert!(workspace.edit("Mass", None, |draft, _| draft.set(
        &"crate".into(),
        &["rigid_body", "mass"],
        Some(json!(mass))
    )));
}

#[cfg(unix)]
#[test]
fn a_full_disk_gives_a_message_and_keeps_both_the_file_and_the_work() {
    if let Some(mut workspace) = child_s_workspace() {
        set_mass(&mut workspace, 1.5);
        assert!(!workspace.save_where(|_| true) && workspace.documents.unsaved().count() == 1);
        assert!(workspace.is_asking());
        return println!("{}", workspace.log.errors().last().unwrap());
    }
    let sandbox = Sandbox::new();
    let (original, outcome) = (
        sandbox.read(SCENE),
        run_this_test_again(&sandbox, "trap '' XFSZ; ulimit -f 2;").wait_with_output().unwrap(),
    );
    assert!(
        outcome.status.success()
            && String::from_utf8_lossy(&outcome.stdout).contains("main.scene.json: cannot"),
        "{outcome:?}"
    );
    assert_eq!(
        (sandbox.read(SCENE), sandbox.file("assets/scenes").read_dir().unwrap().count()),
        (original, 1)
    );
}

/// `RIPOSTE_KILLS` sets how often.
#[cfg(unix)]
#[test]
fn a_kill_during_a_save_leaves_the_old_file_or_the_new() {
    if let Some(mut workspace) = child_s_workspace() {
        for mass in [1.5, 2.5, 20.0].into_iter().cycle() {
            // Whatever the file held, this is a change.
            set_mass(&mut workspace, 99.0);
            set_mass(&mut workspace, mass);
            println!("saving");
            assert!(workspace.save_where(|_| true));
        }
    }
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    // A long file spends most of a save in being written.
    sandbox
        .replace(SCENE, "adventurer.glb", "none.glb")
        .write(SCENE, sandbox.read(SCENE) + &" ".repeat(200_000));
    let whole = ["1.5", "2.5", "20.0"]
        .map(|mass| sandbox.read(SCENE).replace("\"mass\": 20.0", &format!("\"mass\": {mass}")));
    let mut seen = [0; 3];
    for _ in 0..std::env::var("RIPOSTE_KILLS").map_or(20, |it| it.parse().unwrap()) {
        let mut child = run_this_test_again(&sandbox, "");
        let mut saves = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap)
            .filter(|line| line.ends_with("saving"));
        saves.nth(random.usize(1..4)).unwrap();
        std::thread::sleep(std::time::Duration::from_micros(random.u64(..5000)));
        child.kill().and_then(|()| child.wait()).unwrap();
        seen[whole.iter().position(|it| *it == sandbox.read(SCENE)).expect("the file is whole")] +=
            1;
    }
    let halves = sandbox.file("assets/scenes").read_dir().unwrap().count() - 1;
    println!("each version was found {seen:?} times, and {halves} kills left a temporary file");
    assert!(seen.iter().filter(|count| **count > 0).count() > 1);
    assert_eq!(
        sandbox.workspace().files.iter().filter(|it| it.starts_with("assets/scenes")).count(),
        1
    );
}
