//! A game among the other parts of a desktop: keyboards, other programs, Wayland and a sound server.

use std::{
    fs,
    path::Path,
    process::{Child, Command, Stdio},
};

use serde_json::json;
use x11rb::{
    CURRENT_TIME, NONE,
    connection::Connection,
    protocol::xproto::{ConnectionExt, EventMask, GrabMode, GrabStatus},
};

use crate::{
    commands::player,
    lua::{project, scripted},
    support::{Outcome, Sandbox, assert_contains, entity, wait_until, window::Window, xvfb::Xvfb},
};

/// A program that is stopped when the test ends.
struct Running(Child);

impl Running {
    fn start(command: &mut Command) -> Self {
        Self(
            command
                .spawn()
                .unwrap_or_else(|_| panic!("{command:?} is missing; `./run test` installs it")),
        )
    }

    fn has_ended(&mut self) -> bool {
        self.0.try_wait().unwrap().is_some()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// With files of its own.
fn small_player(project: &Sandbox) -> Command {
    let mut command = player();
    command.current_dir(&project.root).env("XDG_DATA_HOME", project.root.join("home"));
    command.args(["--size", "200x120"]);
    command
}

#[test]
fn prompts_go_by_the_layout_and_keys_by_their_place_and_the_run_replays() {
    let project = project(
        "function M:start() self.labels = { input.label('move_forward'), input.label('parry') } print(table.concat(self.labels)) end
        function M:update()
            if input.key_pressed('mouse_4') then print('back') end
            if input.key_pressed('mouse_5') then print('forth') end
            if input.pressed('move_forward') then game.quit() end
        end",
    );
    let (server, mut command) = (Xvfb::start(), small_player(&project));
    assert!(
        Command::new("setxkbmap")
            .args(["-display", &server.display, "fr"])
            .status()
            .unwrap()
            .success()
    );
    command.args(["--record", "run.json"]);
    let mut window = Window::open_on(server, command, project);
    wait_until("the game runs", || window.log().contains("ZA\n"));
    window.xdotool(&format!("mousemove --window {} 50 50 click 8 click 9", window.id));
    wait_until("both buttons count", || {
        window.log().contains("back") && window.log().contains("forth")
    });
    // By its code, which is that of the key above S.
    window.xdotool("key 25");
    window.assert_exits_cleanly();
    let replayed = window.project.command(&["run", "--headless", "--replay", "run.json"]);
    assert_eq!((replayed.status, replayed.stderr.lines().next()), (Some(0), Some("ZA")));
}

#[test]
fn a_window_opens_where_it_was_closed() {
    let project = project(
        "function M:start() print('runs') end function M:update() if input.key_pressed('q') then game.quit() end end",
    );
    let mut first = Window::open(small_player(&project), project.clone());
    first
        .xdotool(&format!("windowmove --sync {0} 310 220 windowsize --sync {0} 260 180", first.id));
    wait_until("the game runs", || first.log().contains("runs"));
    first.xdotool("key q");
    first.assert_exits_cleanly();
    let mut command = player();
    command.env("XDG_DATA_HOME", project.root.join("home"));
    let second = Window::open(command, project);
    let geometry = second.xdotool(&format!("getwindowgeometry {}", second.id));
    ["310,220", "260x180"].iter().for_each(|part| assert_contains(&geometry, part));
}

#[test]
fn the_cursor_is_taken_once_another_program_lets_go_of_it() {
    let project =
        project("function M:start() input.capture_cursor(true) wait(0.5) print('has tried') end");
    let server = Xvfb::start();
    let (other, screen) = x11rb::connect(Some(&server.display)).unwrap();
    let grab = || {
        let (root, mode) = (other.setup().roots[screen].root, GrabMode::ASYNC);
        let asked = other.grab_pointer(
            false,
            root,
            EventMask::NO_EVENT,
            mode,
            mode,
            NONE,
            NONE,
            CURRENT_TIME,
        );
        asked.unwrap().reply().unwrap().status
    };
    assert_eq!(grab(), GrabStatus::SUCCESS);
    let window = Window::open_on(server, small_player(&project), project);
    wait_until("the game has tried", || window.log().contains("has tried"));
    wait_until("the game has the cursor", || {
        other.ungrab_pointer(CURRENT_TIME).unwrap().check().unwrap();
        std::thread::sleep(std::time::Duration::from_millis(200));
        grab() == GrabStatus::ALREADY_GRABBED
    });
}

#[test]
fn what_stops_a_game_is_in_its_log() {
    let project = Sandbox::new();
    project.add(&[entity("Lost", [0.0; 3], json!({ "model": { "path": "gone.glb" } }))]);
    let server = Xvfb::start();
    Outcome::of(small_player(&project).env("DISPLAY", &server.display))
        .assert_refused(&["gone.glb"]);
    let log =
        fs::read_to_string(project.root.join("home/riposte/logs/riposte-player.log")).unwrap();
    assert!(
        log.starts_with("error: ") && log.contains("gone.glb") && log.lines().count() == 1,
        "{log}"
    );
}

/// Starts Weston, and a game in it that writes to the project's `log`.
fn under_weston(project: &Sandbox, weston: &mut Command, folder: &Path) -> [Running; 2] {
    weston.args(["--socket=test", "--no-config", "--use-pixman", "--width=400", "--height=300"]);
    let weston = Running::start(weston.env("XDG_RUNTIME_DIR", folder).stderr(Stdio::null()));
    wait_until("Weston listens", || folder.join("test").exists());
    let (mut command, log) =
        (small_player(project), fs::File::create(project.root.join("log")).unwrap());
    command.env("XDG_RUNTIME_DIR", folder).env("WAYLAND_DISPLAY", "test").env_remove("DISPLAY");
    [Running::start(command.env("WAYLAND_DEBUG", "client").stderr(log)), weston]
}

#[test]
fn under_wayland_a_game_has_a_frame_and_goes_on_while_it_is_hidden() {
    let project = project("function M:start() wait(5) print('late') wait(1) game.quit() end");
    let (folder, mut weston) = (tempfile::tempdir().unwrap(), Command::new("weston"));
    // Once it is idle, it shows nothing and asks for no frames.
    let [mut game, _weston] = under_weston(
        &project,
        weston.args(["--backend=headless-backend.so", "--idle-time=1"]),
        folder.path(),
    );
    wait_until("the game has ended", || game.has_ended());
    let log = fs::read_to_string(project.root.join("log")).unwrap();
    assert!(game.0.wait().unwrap().success(), "{}", log.lines().last().unwrap());
    let (early, late) = log.split_once("late\n").unwrap();
    assert!(early.contains(".get_subsurface(") && early.contains(".frame("));
    assert!(!late.contains(".frame("), "it was not hidden");
}

#[test]
fn under_wayland_the_pointer_is_locked_and_still_turns_the_view() {
    let project = project(
        "function M:start() input.capture_cursor(true) self.turned = 0 end
        function M:update()
            self.turned = self.turned + math.max(input.mouse_motion(), 0)
            if self.turned > 600 then game.quit() end
        end",
    );
    let (folder, server, mut weston) =
        (tempfile::tempdir().unwrap(), Xvfb::start(), Command::new("weston"));
    // With no display it has no pointer. This shell fills the screen with the game.
    weston
        .args(["--backend=x11-backend.so", "--shell=kiosk-shell.so"])
        .env("DISPLAY", &server.display);
    let [mut game, _weston] = under_weston(&project, &mut weston, folder.path());
    let log = || fs::read_to_string(project.root.join("log")).unwrap();
    let xdotool = |line: &str| {
        Outcome::of(Command::new("xdotool").args(line.split(' ')).env("DISPLAY", &server.display))
    };
    wait_until("the pointer is locked", || {
        xdotool("mousemove 200 150 click 1 mousemove_relative 1 1");
        log().contains(".locked()")
    });
    wait_until("the view has turned", || {
        xdotool("mousemove_relative 50 0 sleep 0.2 mousemove_relative -- -50 0");
        game.has_ended()
    });
    assert!(game.0.wait().unwrap().success());
}

#[test]
fn sound_begins_when_a_device_comes_and_returns_when_it_does() {
    let (project, home, server) = (Sandbox::new(), tempfile::tempdir().unwrap(), Xvfb::start());
    project.write("tone.wav", riposte_art::wav(8000, 1.0, |time| (time * 2000.0).sin() / 2.0));
    project.script(
        "a.lua",
        "function M:start() audio.music('tone.wav', { fade = 0 }) wait(1) print('plays') end",
    );
    project.add(&[scripted("A", "a.lua")]);
    let (socket, heard) = (home.path().join("socket"), home.path().join("heard"));
    fs::write(home.path().join(".asoundrc"), "pcm.!default { type pulse }").unwrap();
    let private = |mut command: Command| {
        command.env("HOME", home.path()).env("XDG_RUNTIME_DIR", home.path());
        command.env("PULSE_SERVER", format!("unix:{}", socket.display()));
        command
    };
    let mut window = Window::open_on(server, private(small_player(&project)), project);
    wait_until("the game runs", || window.log().contains("plays"));
    for _ in 0..2 {
        let mut command = private(Command::new("pulseaudio"));
        command.args([
            "-n",
            "--exit-idle-time=-1",
            "--use-pid-file=no",
            "--disable-shm",
            "-L",
            "module-null-sink",
            "-L",
        ]);
        command.arg(format!(
            "module-native-protocol-unix auth-anonymous=1 socket={}",
            socket.display()
        ));
        let _server = Running::start(command.stderr(Stdio::null()));
        wait_until("the server listens", || socket.exists());
        let mut command = private(Command::new("parec"));
        command
            .args(["--device=null.monitor", "--latency-msec=100"])
            .stdout(fs::File::create(&heard).unwrap());
        let _recorder = Running::start(command.stderr(Stdio::null()));
        wait_until("the music is heard", || {
            fs::read(&heard).unwrap().iter().filter(|it| **it != 0).count() > 5000
        });
        fs::remove_file(&socket).unwrap();
    }
    assert!(
        window.program.try_wait().unwrap().is_none() && window.log() == "plays\n",
        "{}",
        window.log()
    );
}
