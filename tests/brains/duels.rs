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
    for (text, cause) in [
        ("time_limit = 0", "duel.toml:2: time_limit"),
        ("[rewards.attacker]\nstyle = 1", "duel.toml:3: unknown variant `style`"),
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
