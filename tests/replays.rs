//! The same project, seed and input give the same states.

use riposte_game::Replay;
use serde_json::{Value, json};

use crate::{
    lua::{play, scripted},
    support::{Outcome, Sandbox, entity, riposte},
};

/// Moves by all that could differ between processes.
const FICKLE: &str = r#"function M:start()
    local keys, order = {}, ""
    for i = 1, 40 do
        keys["key" .. i], keys[{}], keys[function() return i end], keys[world.spawn("E")] = i, i, i, i
    end
    for _, i in pairs(keys) do order = order .. i end
    local ties = {}
    for i = 1, 500 do ties[i] = { i } end
    table.sort(ties, function(a, b) return a[1] % 3 < b[1] % 3 end)
    print(order, next(keys), tostring({}), ("%s 1%%p"):format(keys), pcall(string.format, "%p", "x"), ties[250][1])
end
function M:update() self.entity.position = vec3(math.random(), math.random(9), 0) end"#;

pub(crate) fn busy_project() -> Sandbox {
    let project = Sandbox::from_template("third-person");
    let stone = |index: u8| {
        let place = [3.0 + f32::from(index % 3) * 0.4, 1.0 + f32::from(index) * 1.1, 0.0];
        entity(&format!("Stone {index}"), place, json!({ "collider": {}, "rigid_body": {} }))
    };
    project.script("fickle.lua", FICKLE).add(&[scripted("Fickle", "fickle.lua")]);
    project.add(&(0..20).map(stone).collect::<Vec<_>>()).clone()
}

fn run(project: &Sandbox, arguments: &[&str]) -> Outcome {
    project.command(&[&["run", "--headless", "--json"], arguments].concat())
}

#[test]
fn processes_and_thread_counts_agree_whether_or_not_they_record() {
    let project = busy_project();
    let first = run(&project, &["--ticks", "120", "--record", "run.json"]);
    for threads in ["1", "2", "7"] {
        let mut command = riposte();
        command.env("RAYON_NUM_THREADS", threads).args([
            "run",
            "--headless",
            "--json",
            "--ticks",
            "120",
        ]);
        let other = Outcome::of(command.arg(&project.root));
        assert_eq!((other.json(), &other.stderr), (first.json(), &first.stderr));
    }
    assert_eq!(run(&project, &["--replay", "run.json"]).json(), first.json());
}

#[test]
fn the_hash_covers_all_that_scripts_hold() {
    for template in [
        "function M:start() self.deep = { { N } } end",
        "local hidden = N function M:update() return hidden end",
        "game.data.x = N",
        "function M:start() local x = N wait(9) return x end",
        "timer.after(N, print)",
        "for _ = 1, N do math.random() end",
    ] {
        let hash = |number| play(&template.replace('N', number)).run(2).game.state_hash();
        assert!(hash("1") == hash("1") && hash("1") != hash("2"), "{template}");
    }
}

#[test]
fn a_replay_holds_the_input_and_names_the_first_tick_that_differs() {
    let project = busy_project();
    let late =
        |value| format!("function M:update() if world.time() > 0.99 then self.x = {value} end end");
    let mut play = project.script("late.lua", &late(1)).add(&[scripted("Late", "late.lua")]).play();
    let mut replay = Replay::new("assets/scenes/main.scene.json", 0, &Default::default());
    for keys in [&["w"][..], &["w", "shift", "space"], &["mouse_right", "a"]] {
        play.hold(keys).input.move_mouse([30.0, 4.0].into());
        for _ in 0..40 {
            let input = play.input.clone();
            replay.record(&play.run(1).game, &input);
        }
    }
    replay.save(&project.root.join("run.json")).unwrap();
    let result = run(&project, &["--replay", "run.json"]).json();
    assert_eq!(result["state_hash"], format!("{:016x}", play.game.state_hash()));

    let diverged = run(project.script("late.lua", &late(2)), &["--replay", "run.json"]);
    diverged.assert_refused(&["run.json: the replay diverges at tick 61"]);
    assert_eq!(serde_json::from_str::<Value>(&diverged.stdout).unwrap()["diverged_at"], 61);
}

#[test]
fn reseeding_with_no_seed_follows_the_run_s() {
    let project = Sandbox::new();
    let dice =
        "for _ = 1, 2 do math.randomseed(7) math.randomseed() print(math.random(1 << 40)) end";
    project.script("a.lua", dice).add(&[scripted("A", "a.lua")]);
    let [first, again, other] =
        ["1", "1", "2"].map(|seed| run(&project, &["--ticks", "1", "--seed", seed]).stderr);
    assert!(first == again && first != other, "{first} {again} {other}");
    assert_ne!(first.lines().next(), first.lines().last());
}

#[test]
fn a_damaged_or_newer_replay_is_refused() {
    let project = Sandbox::from_template("empty");
    for (text, cause) in [("{\"version\": 1", "JSON"), ("{\"version\": 7}", "format version 7")] {
        run(project.write("run.json", text), &["--replay", "run.json"])
            .assert_refused(&["run.json", cause]);
    }
}
