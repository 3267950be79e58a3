use std::path::PathBuf;

use riposte_game::Replay;

use super::*;
use crate::support::window::Window;

const FUSE: &str = "return { update = function(self)
  self.n = (self.n or 0) + 1
  if self.n == 1 then print('ready') end
  if input.key_pressed('k') then self.lit = self.n print('lit') end
  if self.lit and self.n == self.lit + 20 then error('boom') end
end }";

fn reports_in(sandbox: &Sandbox) -> Vec<PathBuf> {
    let mut all = Vec::from_iter(
        std::fs::read_dir(sandbox.root.join("reports"))
            .into_iter()
            .flatten()
            .map(|it| it.unwrap().path()),
    );
    all.retain(|path| path.to_string_lossy().ends_with(".replay.json"));
    all.sort();
    all
}

fn open(sandbox: &Sandbox) -> Window {
    let mut command = riposte();
    command.args(["run", "--size", "160x90", "--reports", "reports", "--saves", "saves"]);
    let window = Window::open(command, sandbox.clone());
    wait_until("it plays", || window.log().contains("ready"));
    window
}

#[test]
fn an_error_the_key_and_a_kill_each_leave_a_report_that_replays() {
    let sandbox = scripted(FUSE, &["Fuse"]);
    let window = open(&sandbox);
    window.xdotool("key k");
    wait_until("the error is reported", || reports_in(&sandbox).len() == 1);
    window.xdotool("key F12");
    wait_until("the key is reported", || reports_in(&sandbox).len() == 2);
    drop(window);
    sandbox
        .command(&["run", "--headless", "--ticks", "1", "--reports", "reports", "--json"])
        .json();

    let files = reports_in(&sandbox);
    assert_eq!(
        (files.len(), std::fs::read_dir(sandbox.root.join("reports")).unwrap().count()),
        (3, 3)
    );
    for (file, reason) in
        files.iter().zip(["a.lua:5: boom", "asked for a report", "crashed, or was killed"])
    {
        let report = Replay::load(file).unwrap().report.unwrap();
        assert_contains(&report.reason, reason);
        assert_contains(report.log.join("\n"), "] lit");
        let again =
            sandbox.command(&["run", "--headless", "--json", "--replay", file.to_str().unwrap()]);
        again.assert_refused(&["boom"]);
        assert_eq!(parsed(&again.stdout)["diverged_at"], Value::Null);
    }
    let ticks = (Replay::load(&files[0]).unwrap().ticks() - 1).to_string();
    sandbox
        .command(&[
            "run",
            "--headless",
            "--json",
            "--ticks",
            &ticks,
            "--replay",
            files[0].to_str().unwrap(),
        ])
        .json();
}

#[test]
fn a_panic_leaves_one_with_its_own_tick() {
    #[derive(clap::Parser)]
    struct Arguments {
        #[command(flatten)]
        run: riposte_shell::RunArgs,
    }
    let sandbox = scripted(FUSE, &["Fuse"]);
    let [project, reports] =
        [sandbox.root.clone(), sandbox.root.join("reports")].map(PathBuf::into_os_string);
    let words = ["player".into(), project, "--headless".into(), "--reports".into(), reports];
    let arguments: Arguments = clap::Parser::parse_from(words);
    let prepare = |game: &mut Game| game.add_simulation_system(|sim| assert!(sim.ticks < 41));
    let run = || riposte_shell::run_with(&arguments.run, false, riposte_game::registry(), prepare);
    assert!(std::thread::scope(|scope| scope.spawn(run).join().is_err()));
    let replay = Replay::load(&reports_in(&sandbox)[0]).unwrap();
    assert_eq!((replay.ticks(), replay.report.unwrap().reason.trim()), (42, "The game crashed."));
}
