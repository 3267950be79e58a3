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

#[test]
fn a_large_lua_state_is_hashed_now_and_then_and_at_the_end() {
    let hoard = |late: u32| {
        format!(
            "function M:start() self.all = {{}} for i = 1, 30000 do self.all[i] = {{ i }} end
            wait({late} / 60) self.all[7][1] = 0 end"
        )
    };
    let project = Sandbox::new();
    project.script("hoard.lua", &hoard(500)).add(&[scripted("Hoard", "hoard.lua")]);
    run(&project, &["--ticks", "70", "--record", "run.json"]).json();
    let text = std::fs::read_to_string(project.root.join("run.json")).unwrap();
    let hashes = serde_json::from_str::<Value>(&text).unwrap()["hashes"].take();
    let whole = hashes.as_array().unwrap().iter().filter(|it| it.as_str().unwrap().len() == 16);
    assert_eq!(whole.count(), 4);
    run(&project, &["--replay", "run.json"]).json();

    let late = "function M:update() if world.time() > 1.12 then self.all[7][1] = 0 end end";
    let diverged =
        run(project.script("hoard.lua", &(hoard(500) + " " + late)), &["--replay", "run.json"]);
    diverged.assert_refused(&["diverges at tick"]);
}

#[test]
fn lua_s_mathematics_is_libm_s_on_every_processor() {
    let code = r#"for i = 1, 2000 do
        local x = i / 7
        print(("%.17g %.17g %.17g"):format(math.sin(x), math.exp(x / 9), x ^ 1.7))
    end print(0 / 0, -(0 / 0), math.log(8, 2), math.atan(1, -1) / math.pi)"#;
    let printed = play(code).run(1).printed();
    for (line, i) in printed.iter().zip(1..=2000) {
        let x = f64::from(i) / 7.0;
        let found = Vec::from_iter(line.split(' ').map(|it| it.parse::<f64>().unwrap()));
        assert_eq!(found, [libm::sin(x), libm::exp(x / 9.0), libm::pow(x, 1.7)]);
    }
    assert_eq!(printed[2000], "nan\tnan\t3.0\t0.75");
}
