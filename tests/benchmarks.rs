//! That the benchmarks do the work that they report. Their speeds are not tested.

use serde_json::json;

use crate::support::{Sandbox, assert_close, assert_contains, models};

#[test]
fn the_crowd_benchmark_reports_what_it_did() {
    let project = Sandbox::new();
    project.write("m.glb", models::ADVENTURER);
    let bounds = &project.command(&["inspect", "m.glb", "--json"]).json()["bounds"];
    let height = bounds[1][1].as_f64().unwrap() - bounds[0][1].as_f64().unwrap();
    for mode in [&["sim"][..], &["render", "--size", "160x90", "--screenshot", "o.png"]] {
        let crowd = [
            "bench",
            "crowd",
            "--model",
            "m.glb",
            "--count",
            "5",
            "--frames",
            "3",
            "--threads",
            "2",
            "--mode",
        ];
        let result = project.command(&[&crowd, mode].concat()).json();
        assert_eq!((&result["threads"], &result["animated_nodes"]), (&json!(2), &json!(5 * 19)));
        assert_close((result["scale"].as_f64().unwrap() * height) as f32, 1.8, 1e-3);
        assert!(
            ["median_ms", "p95_ms", "cpu_ms", "first_frame_ms", "peak_rss_mb"]
                .iter()
                .all(|key| result[key].is_number())
        );
        assert_eq!(result["adapter"].is_string(), mode[0] == "render");
    }
    assert_eq!(
        image::open(project.root.join("o.png")).unwrap().into_rgb8()[(0, 0)].0.map(|it| it / 2),
        [26 / 2, 38 / 2, 76 / 2]
    );
}

#[test]
fn the_debugger_s_benchmark_steps_back_and_leaves_the_game_as_it_was() {
    let flags =
        ["bench", "debugger", "--scene", "assets/scenes/main.scene.json", "--ticks", "3600"];
    let result = Sandbox::from_template("third-person").command(&flags).json();
    assert!(result.as_object().unwrap().values().all(|time| time.as_f64() > Some(0.0)), "{result}");
}

#[test]
fn a_battle_is_fought_and_ends_alike_on_any_number_of_threads() {
    let project = Sandbox::from_template("third-person");
    let [one, four] = ["1", "4"].map(|threads| {
        let flags = ["--count", "130", "--ticks", "400", "--threads", threads];
        project.command(&[&["bench", "battle"], &flags[..]].concat()).json()
    });
    assert_eq!((&one["threads"], &four["threads"]), (&json!(1), &json!(4)));
    assert_eq!(one["state_hash"], four["state_hash"]);
    assert!(one["hits"].as_u64() > Some(130) && one["deaths"].as_u64() > Some(0), "{one}");
    for system in ["brains", "combat", "animation", "physics", "other"] {
        assert!(one["systems_ms"][system].as_f64() > Some(0.0), "{one}");
    }
}

#[test]
fn arrows_fly_and_hit_ragdolls_alike_on_any_number_of_threads() {
    let [one, four] = ["1", "4"].map(|threads| {
        let flags = [
            "bench",
            "ragdolls",
            "--count",
            "9",
            "--arrows",
            "100",
            "--ticks",
            "200",
            "--threads",
            threads,
        ];
        Sandbox::new().command(&flags).json()
    });
    assert_eq!(one["state_hash"], four["state_hash"]);
    assert!(
        one["hits"].as_u64() > Some(0) && one["mean_arrows_in_flight"].as_u64() > Some(95),
        "{one}"
    );
}

#[cfg(unix)]
#[test]
fn the_table_sets_a_peer_s_figures_beside_the_engine_s() {
    use std::{fs, os::unix::fs::PermissionsExt};

    let project = Sandbox::new();
    // It reports 9, 1 and 2 seconds.
    let peer = r#"#!/bin/sh
echo "$@" >>asked
echo "{\"median_ms\": $(echo 9000 1000 2000 | cut -d ' ' -f "$(wc -l <asked)")}""#;
    project.write("my fox.glb", models::ADVENTURER).write("peer", peer);
    fs::set_permissions(project.root.join("peer"), fs::Permissions::from_mode(0o755)).unwrap();
    let table = |peer: &str, filter: &str| {
        let models = ["bench", "table", "--fox", "my fox.glb", "--knight", "none.glb"];
        project.command(&[&models[..], &["--peer", peer, "--filter", filter]].concat())
    };
    let printed = table("./peer", "sim, 1,000 foxes").stdout;
    let row = Vec::from_iter(printed.lines().nth(2).unwrap().split(" | "));
    assert_eq!([row[0], row[1], row[3]], ["| sim, 1,000 foxes", "frame", "2000 ms (1000–9000)"]);
    let number = |cell: &str| cell.split([' ', '×']).next().unwrap().parse::<f32>().unwrap();
    assert!(number(row[2]) < 1000.0 && number(row[4]) > 1.0, "{printed}");
    assert_contains(
        fs::read_to_string(project.root.join("asked")).unwrap(),
        "--mode sim --count 1000 --frames 300 --threads 2 --model my fox.glb\n",
    );
    let godot = "#!/bin/sh\necho Godot Engine\necho \"$@\" >asked\necho '{\"median_ms\": 7000}'";
    project.write("peer", godot);
    let flags = ["--godot", "./peer", "--filter", "scripts", "--runs", "1"];
    let printed =
        project.command(&[&["bench", "table", "--fox", "a", "--knight", "b"], &flags[..]].concat());
    assert_contains(printed.stdout, " |  |  | 7000 ms | ");
    assert_contains(
        fs::read_to_string(project.root.join("asked")).unwrap(),
        "-- --mode scripts --count 5000",
    );
    table("./nobody", "sim").assert_refused(&["./nobody", "cannot be started"]);
    table("./peer", "badgers").assert_refused(&["no work has `badgers`"]);
}

#[test]
fn the_costs_are_tabled_beside_another_build_s() {
    let flags = ["--runs", "1", "--filter", "by each of 200", "--beside", "false"];
    let printed = Sandbox::new().command(&[&["bench", "costs"], &flags[..]].concat()).stdout;
    let rows = Vec::from_iter(printed.lines().skip(2));
    assert_eq!(rows.len(), 2, "{printed}");
    assert!(rows.iter().all(|row| row.ends_with(" ms a tick | fails |")), "{printed}");
}

#[test]
fn the_rewinds_that_are_timed_reach_the_very_states() {
    let scene =
        ["bench", "snapshots", "--scene", "assets/scenes/main.scene.json", "--ticks", "300"];
    let result = Sandbox::from_template("third-person").command(&scene).json();
    assert!(result["snapshot_and_restore_ms"].as_f64() > Some(0.0), "{result}");
    assert!(result["longest_rewind_ms"].as_f64() >= result["median_rewind_ms"].as_f64());
}

#[test]
fn the_benchmarks_of_levels_report_what_they_did() {
    let project = Sandbox::new();
    project.write("m.glb", models::ADVENTURER);
    let bench = |line: &str| project.command(&Vec::from_iter(line.split(' '))).json();
    assert_eq!(
        bench("bench crowd --model m.glb --count 9 --frames 30 --mode walk")["mode"],
        "walk"
    );
    let copies = bench("bench colliders --model m.glb --count 50");
    assert!(copies["count"] == 50 && copies["triangles"].as_u64() > Some(100), "{copies}");
    let props = bench("bench props --count 400 --frames 2 --quality low");
    assert!(
        props["still"] == 400 && props["draws"].as_u64() < props["visible"].as_u64(),
        "{props}"
    );
    let level = bench("bench navmesh --plots 1");
    assert!(level["side"] == 10.0 && level["polygons"].as_u64() > Some(10), "{level}");
}

#[test]
fn the_gpu_s_benchmark_needs_no_file_and_finds_the_demo_s_pictures_right() {
    let (folder, reference) = (tempfile::tempdir().unwrap(), "editor/tools/src/bench/demo.png");
    let mut command = crate::support::riposte();
    command.args("bench gpu --size 160x90 --count 4 --seconds 0".split(' ')).current_dir(&folder);
    let outcome = crate::support::Outcome::of(command.env("MALLOC_PERTURB_", "1"));
    assert!(
        outcome.status == Some(0),
        "{}\nIf the demo is meant to look otherwise now, run: ./run bench gpu --count 1 --screenshot {reference}",
        outcome.stderr
    );
    let result = outcome.json();
    for (part, pass) in [("demo", "bloom"), ("demo", "opaque"), ("crowd", "sun's shadows")] {
        assert!(result[part]["passes_ms"][pass].is_number(), "{result}");
    }
    assert!(result["demo"]["triangles"].as_u64() > Some(30_000), "{result}");
}

#[test]
fn the_world_is_walked_and_crossed_and_the_forest_is_drawn() {
    let project = Sandbox::new();
    let world = project
        .command(&[
            "bench",
            "world",
            "--blocks",
            "2",
            "--frames",
            "10",
            "--quality",
            "low",
            "--size",
            "64x36",
        ])
        .json();
    assert!(
        world["plants"].as_u64() > Some(2000) && world["walk"]["walked_m"].as_f64() > Some(165.0),
        "{world}"
    );
    assert!(world["run"]["most_entities"].as_u64() > world["props"].as_u64(), "{world}");
    let forest = project
        .command(&["bench", "forest", "--count", "400", "--frames", "1", "--size", "64x36"])
        .json();
    assert!(forest["trees"] == 400 && forest["triangles"].as_u64() > Some(0), "{forest}");
}
