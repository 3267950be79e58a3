use std::{collections::HashMap, fs};

use riposte_game::{Arena, Game};
use serde_json::{Value, json};

use super::project;
use crate::support::{Outcome, Sandbox, assert_contains, repository, riposte};

fn in_the_demo(a: &str, b: &str) -> Value {
    Outcome::of(riposte().args(["duel", a, b, "--json", "--project"]).arg(repository())).json()
}

#[test]
fn the_defensive_tree_beats_both_baselines() {
    for baseline in ["random", "spam"] {
        let wins = in_the_demo("defensive", baseline)["wins"].as_u64().unwrap();
        assert!(wins >= 80, "{wins} against {baseline}");
    }
}

#[test]
fn the_shipped_attacker_beats_the_defensive_tree_cleanly() {
    let result = in_the_demo("aggressive-rl", "defensive");
    let [wins, attacks, hits, into_guard] =
        ["wins", "attacks", "hits", "attacks_into_guard"].map(|it| result[it].as_f64().unwrap());
    assert!(wins >= 95.0 && hits >= 0.6 * attacks && into_guard <= 0.017 * attacks, "{result}");
}

#[test]
fn the_shipped_defender_beats_every_built_in_tree_and_seldom_draws_with_the_attacker() {
    let result = in_the_demo("defensive-rl", "aggressive,defensive,random,spam,aggressive-rl");
    let (other, trees) = result["pairs"].as_array().unwrap().split_last().unwrap();
    for pair in trees {
        assert!(pair["summary"]["wins"].as_u64() >= Some(85), "{pair}");
    }
    assert!(other["summary"]["draws"].as_u64() < Some(20), "{other}");
}

#[test]
fn a_policy_sees_an_attack_as_late_as_its_difficulty_says() {
    let project = Sandbox::from_template("third-person");
    let policy = fs::read(repository().join("assets/brains/aggressive-rl.onnx")).unwrap();
    project.write("assets/a.onnx", policy);
    let lag = |difficulty: &str| {
        let mut arena = Arena::of(&project.assets()).unwrap();
        arena.difficulty = serde_json::from_value(json!(difficulty)).unwrap();
        let (scene, setup) = arena.staging(["assets/a.onnx", "spam"], 0);
        let mut game = Game::start(project.assets(), &scene, setup).unwrap();
        let [a, b] = ["A", "B"].map(|name| game.world().find(name).unwrap());
        let mut first = [None; 2];
        for tick in 0..600 {
            game.step(&Default::default());
            let is_seen = game.ai().get(a, "target_attacking").unwrap()
                == Some(riposte_ai::Note::Number(1.0));
            first[0] = first[0].or(game.ai().percept(b).unwrap().is_attacking.then_some(tick));
            first[1] = first[1].or(is_seen.then_some(tick));
        }
        first[1].unwrap() - first[0].unwrap()
    };
    assert_eq!(["easy", "normal", "hard", "instant"].map(lag), [22, 15, 7, 0]);
}

#[test]
fn a_learner_has_the_delay_and_the_project_s_own_actions() {
    let project = project();
    project.write(
        "assets/balance.toml",
        "version = 1\n[actions.lunge]\nkind = 'attack'\nstate = 'attack'\ncost = 60",
    );
    project.write(
        Arena::FILE,
        "version = 1\nskills = ['lunge']\nticks_per_decision = 1\nreaction_time = [0.5, 0.5]",
    );
    let arena = Arena::of(&project.assets()).unwrap();
    let (mut episode, interface) =
        (arena.start(["", ""], 0).unwrap(), arena.interface(true).unwrap().into());
    (0..2).for_each(|side| episode.train(side, &interface).unwrap());
    let mut command = |skill| {
        episode
            .advance([Some([0, skill].into()), None])
            .map(|_| [0, 1].map(|side| episode.observe(side).unwrap()))
    };
    (0..40).for_each(|_| assert_eq!(command(0).unwrap()[0].1, [true; 7]));
    assert!(!command(1).unwrap()[0].1[6]);
    let target_attacking = 14;
    let unseen = (1..100).find(|_| command(0).unwrap()[1].0[target_attacking] == 1.0);
    assert_eq!(unseen, Some(30));
    assert_contains(command(2).unwrap_err(), "a skill from 0 to 1");
}

#[test]
fn varied_episodes_draw_obstacles_and_fighters_by_their_seeds() {
    let project = project();
    let prefabs = ["assets/prefabs/fighter.prefab.json", "assets/prefabs/foe.prefab.json"];
    project.write(Arena::FILE, format!("version = 1\n[variety]\nfighters = {prefabs:?}"));
    let mut arena = Arena::of(&project.assets()).unwrap();
    let drawn = |arena: &Arena| {
        let scenes =
            Vec::from_iter((0..20).map(|seed| arena.staging(["spam"; 2], seed).0.to_text()));
        ["Obstacle", prefabs[1]].map(|word| scenes.iter().filter(|it| it.contains(word)).count())
    };
    assert_eq!(drawn(&arena), [0, 0]);
    arena.is_varied = true;
    assert!(drawn(&arena).iter().all(|count| (4..20).contains(count)), "{:?}", drawn(&arena));
    assert_eq!(
        project.command(&["duel", "spam", "spam", "--varied", "--episodes", "10", "--json"]).json()
            ["episodes"],
        10
    );
}

#[test]
fn a_sweep_gives_what_editing_the_file_would() {
    let project = project();
    let duel = |more: &[&str]| {
        project.command(
            &[&["duel", "aggressive", "defensive", "--episodes", "4", "--json"], more].concat(),
        )
    };
    let costs =
        duel(&["--sweep", "stamina.maximum=15:115:50", "--csv", "d.csv", "--report", "r.html"])
            .json();
    let blows = duel(&["--sweep", "weapons.Sword.damage=50,1"]).json();
    let points = costs["sweep"]["points"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(points.iter().map(|it| it["value"].as_f64().unwrap())),
        [15.0, 65.0, 115.0]
    );
    assert!(points.iter().all(|it| it["low"].as_f64() <= it["win_rate"].as_f64()
        && it["low"].as_f64() < it["high"].as_f64()));
    assert_eq!(rows(&project)[4]["value"], "65.0");
    assert_contains(fs::read_to_string(project.root.join("r.html")).unwrap(), "<polygon");
    assert_eq!(blows["pairs"][0]["summary"]["draws"], 4);
    assert_eq!(blows["pairs"][1]["summary"]["draws"], 0);

    duel(&["--sweep", "actions.rol.cost=1"]).assert_refused(&["no number `actions.rol.cost`"]);
    duel(&["--sweep", "weapons.sword.damage=-1"]).assert_refused(&["must be from 0"]);
    assert_eq!(duel(&["--sweep", "stamina.maximum=1:1e9:1"]).status, Some(2));
    project.write("assets/balance.toml", "version = 1\n[stamina]\nmaximum = 15");
    assert_eq!(duel(&[]).json()["pairs"][0], costs["pairs"][0]);
    assert_ne!(costs["pairs"][0], costs["pairs"][2]);
}

fn rows(project: &Sandbox) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(project.root.join("d.csv"))
        .unwrap()
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn rows_add_up_stand_alone_and_never_exceed_the_health_lost() {
    let project = project();
    let duel = |more: &[&str]| {
        project
            .command(
                &[&["duel", "Aggressive", "random", "--csv", "d.csv", "--json"], more].concat(),
            )
            .json()
    };
    let (summary, all) = (duel(&["--episodes", "8", "--seed", "5"]), rows(&project));
    let number = |row: &HashMap<String, String>, column: &str| row[column].parse::<f64>().unwrap();
    for row in &all {
        let (dealt, taken) = (number(row, "damage_dealt"), number(row, "damage_taken"));
        assert_eq!((dealt, taken), (number(row, "b_damage_taken"), number(row, "b_damage_dealt")));
        assert!(
            dealt.max(taken) <= 100.0
                && number(row, "hits") <= number(row, "attacks")
                && number(row, "duration") <= 60.0
        );
        assert_eq!(row["outcome"] == "win", dealt == 100.0 && taken < 100.0, "{row:?}");
    }
    for column in ["attacks", "hits", "attacks_into_guard"] {
        assert_eq!(summary[column].as_f64(), Some(all.iter().map(|it| number(it, column)).sum()));
    }
    assert_ne!(all[0]["duration"], all[1]["duration"]);
    duel(&["--episodes", "1", "--seed", "11"]);
    let mut alone = rows(&project).remove(0);
    alone.insert("episode".into(), "7".into());
    assert_eq!(alone, all[6]);
}

#[test]
fn threads_that_load_a_model_at_once_share_one_copy() {
    let project = project();
    let (assets, line) = (project.assets(), std::sync::Barrier::new(4));
    let load = || {
        line.wait();
        assets.model("assets/models/adventurer.glb").unwrap()
    };
    let models = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(load)).map(|it| it.join().unwrap())
    });
    assert!(models.iter().all(|it| std::sync::Arc::ptr_eq(it, &models[0])));
    assert_eq!((assets.models_read(), assets.generation()), (1, 0));
}

#[test]
fn a_policy_fights_alike_whatever_has_been_loaded_before_or_is_edited_meanwhile() {
    let project = Sandbox::from_template("third-person");
    let policy = fs::read(repository().join("assets/brains/aggressive-rl.onnx")).unwrap();
    let fighter = |name: &str, z: f32, brain: &str| {
        let components = json!({ "transform": { "position": [-5, 0, z] }, "fighter": { "team": name }, "brain": { "file": brain } });
        json!({ "id": name, "prefab": "assets/prefabs/foe.prefab.json", "components": components })
    };
    project
        .write("assets/a.onnx", policy)
        .add(&[fighter("a", 0.0, "assets/a.onnx"), fighter("b", 3.0, "defensive")]);
    let hash = |is_disturbed: bool| {
        let mut play = project.play();
        for round in 0..20 {
            play.run(7);
            if is_disturbed {
                let model = format!("assets/{round}.glb");
                project.write(&model, crate::support::models::ADVENTURER);
                play.assets.model(&model).unwrap();
                project.write(
                    "assets/b.scene.json",
                    format!("{{\"version\": 1{}}}", " ".repeat(round)),
                );
                play.assets.reload_changed();
                play.assets.required::<riposte_world::Scene>("assets/b.scene.json").unwrap();
            }
        }
        play.game.state_hash()
    };
    assert_eq!(hash(false), hash(true));
}

#[test]
fn an_episode_is_the_game_that_its_scene_and_seed_give() {
    let (project, brains) = (project(), ["spam", "defensive"]);
    let arena = Arena::of(&project.assets()).unwrap();
    let (record, (scene, setup)) = (arena.play(brains, 3).unwrap(), arena.staging(brains, 3));
    let mut game = Game::start(project.assets(), &scene, setup).unwrap();
    (0..record.ticks).for_each(|_| game.step(&Default::default()));
    let lost = ["A", "B"]
        .map(|name| game.world().find(name).unwrap())
        .map(|it| 100.0 - game.fighter(it).unwrap().health);
    assert_eq!(lost, record.tallies.map(|it| it.damage_taken));
    assert!(lost.contains(&100.0));
}

#[test]
fn a_time_out_is_a_draw_and_names_stay_text_in_the_sheet_and_the_report() {
    let project = project();
    project.data("assets/=<b>.tree.json", json!({ "root": { "type": "hold", "action": "guard" } }));
    project.write(Arena::FILE, "version = 1\ntime_limit = 4\nstart_distance = [2, 2]");
    let result = project
        .command(&[
            "duel",
            "spam,=<b>",
            "=<b>,random",
            "--episodes",
            "2",
            "--csv",
            "d.csv",
            "--report",
            "r.html",
            "--json",
        ])
        .json();
    let (spam, idle) = (&result["pairs"][0]["summary"], &result["pairs"][2]["summary"]);
    assert_eq!([&idle["draws"], &idle["ticks"], &idle["attacks"]], [2, 480, 0]);
    assert!(spam["attacks_into_guard"].as_u64() >= Some(6), "{spam}");
    assert_eq!(rows(&project)[0]["b"], "'=<b>");
    let page = fs::read_to_string(project.root.join("r.html")).unwrap();
    assert_contains(&page, "<th>=&lt;b&gt;</th><th>random</th>");
    assert_eq!(
        (page.matches("<svg").count(), page.matches("<td style").count(), page.contains("<b>")),
        (4, 4, false)
    );
}

#[test]
fn what_is_wrong_with_a_duel_is_named() {
    let project = project();
    project.write("assets/junk.onnx", "not a network");
    project
        .command(&["duel", "timid", "spam"])
        .assert_refused(&["no brain called `timid`", "aggressive"]);
    project
        .command(&["duel", "junk", "spam"])
        .assert_refused(&["assets/junk.onnx", "is no ONNX policy"]);
    project.command(&["train", "--name", "../up"]).assert_refused(&["cannot be a policy's name"]);
    let scene = fs::read_to_string(repository().join("assets/scenes/arena.scene.json")).unwrap();
    project.write(
        "kin.scene.json",
        scene.replace("\"brain\":", "\"fighter\": { \"team\": \"kin\" }, \"brain\":"),
    );
    Sandbox::new()
        .command(&["duel", "spam", "spam"])
        .assert_refused(&["name a scene of your own as `arena`"]);
    for (text, cause) in [
        ("arena = 'kin.scene.json'", "both of the team `kin`"),
        ("time_limit = 0", "duel.toml:2: time_limit"),
        ("[rewards.attacker]\nstyle = 1", "duel.toml:3: unknown variant `style`"),
        ("reaction_time = [0.3, 0.1]", "duel.toml:2: reaction_time"),
        ("skills = []", "duel.toml:2: skills"),
        ("[variety]\nfighters = ['gone.json']", "gone.json"),
        ("[training]\nbatch = 0.5", "whole number"),
        ("extra_observations = ['luck']", "no observation called `luck`"),
        ("arena = 'assets/scenes/main.scene.json'", "has no fighter named A"),
    ] {
        project
            .write(Arena::FILE, format!("version = 1\n{text}"))
            .command(&["duel", "spam", "spam"])
            .assert_refused(&[cause]);
    }
}
