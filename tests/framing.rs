//! A follow camera keeps the hero, and its foes, in sight.

use glam::{Quat, Vec3};
use riposte_assets::{Assets, Project};
use riposte_game::{Game, Setup, TestOptions, run_tests};
use riposte_physics::Character;
use riposte_sim::FollowCamera;
use riposte_world::{Camera, Entity, Fades, World, nearest_on_segment};
use serde_json::{Value, json};

use crate::support::{Play, Sandbox, assert_close, entity, models, repository};

fn opacity(world: &World, entity: Entity) -> f32 {
    world.resources.get::<Fades>().and_then(|fades| fades.0.get(&entity).copied()).unwrap_or(1.0)
}

/// Whether a point is in a picture of 16 by 9.
fn is_shown(world: &World, point: Vec3) -> bool {
    let (eye, lens) = Camera::displayed_view(world).unwrap();
    let seen = eye.rotation.inverse() * (point - eye.position);
    let half = -seen.z * (lens.field_of_view.to_radians() / 2.0).tan();
    seen.y.abs() < half && seen.x.abs() < half * 16.0 / 9.0
}

fn arena(foe: &str, others: &[Value]) -> Play {
    let placed = |name: &str, prefab: &str, z| {
        let mut placed = entity(name, [0.0, 0.0, z], json!({ "fighter": { "max_health": 1e5 } }));
        placed["prefab"] = format!("assets/prefabs/{prefab}.prefab.json").into();
        placed
    };
    let camera = entity("Camera", [0.0; 3], json!({ "camera": {}, "follow_camera": {} }));
    let cast = [models::floor(), camera, placed("Hero", "hero", 0.0), placed("Foe", foe, -5.0)];
    Sandbox::from_template("action-rpg").play_scene("a", &[&cast, others].concat())
}

/// What is amiss with the picture of a fight, which is 4 by 3.
fn fault(play: &Play) -> Option<&'static str> {
    let (world, hero) = (play.game.world(), play.position("Hero"));
    let (eye, lens) = Camera::view(&world).unwrap();
    let height = |name| world.ecs.get::<&Character>(play.entity(name)).unwrap().height;
    let at = |name, share: f32| play.position(name) + Vec3::Y * height(name) * share;
    let is_in_picture = |point: Vec3| {
        let seen = eye.rotation.inverse() * (point - eye.position);
        let half = -seen.z * (lens.field_of_view.to_radians() / 2.0).tan();
        seen.y.abs() < half && seen.x.abs() < half * 4.0 / 3.0
    };
    let sight = [eye.position, at("Foe", 0.6)];
    let is_covered = |up: u8| {
        let point = hero + Vec3::Y * (0.4 + 0.2 * f32::from(up));
        nearest_on_segment(sight, point).distance(point) < 0.3
    };
    if !["Hero", "Foe"]
        .iter()
        .all(|name| is_in_picture(at(name, 0.3)) && is_in_picture(at(name, 0.9)))
    {
        Some("out of the picture")
    } else {
        (0..7).any(is_covered).then_some("behind the hero")
    }
}

#[test]
fn both_fighters_stay_in_sight_however_the_hero_moves() {
    let mut random = fastrand::Rng::with_seed(1);
    for foe in ["guard", "beast", "boss", "archer"] {
        let mut play = arena(foe, &[]);
        play.run(2).game.evaluate("ai.alert(world.find('Foe'), world.find('Hero'))");
        play.hold(&["c"]).run(1).hold(&[]).run(60);
        let (mut faults, mut locked) = (Vec::new(), 0);
        for tick in 0..1800 {
            if tick % 40 == 0 {
                let ways = [
                    ["w", "w", "a", "d", "s"][random.usize(..5)],
                    ["j", "space", "shift", "z"][random.usize(..4)],
                ];
                play.hold(&ways);
            }
            play.run(1).game.present(1.0);
            if play.game.fighter(play.entity("Hero")).unwrap().target.is_some() {
                locked += 1;
                let is_seen_through = opacity(&play.game.world(), play.entity("Hero")) < 1.0;
                faults.extend(fault(&play).map(|fault| (tick, fault, is_seen_through)));
            }
        }
        // The view cannot turn as fast as a roll past the foe would need. The hero then fades.
        assert!(faults.len() < locked / 50 && locked > 900, "{foe}, {locked} ticks: {faults:?}");
        assert!(faults.iter().all(|it| it.1 == "behind the hero" && it.2), "{foe}: {faults:?}");
    }
}

#[test]
fn a_wall_at_the_hero_s_back_raises_the_camera_and_a_low_roof_fades_the_hero() {
    let wall = models::block("Wall", [0.0, 2.0, 0.7], [9.0, 4.0, 0.5]);
    for (roof, is_raised) in [(9.0, true), (2.0, false)] {
        let mut play = arena(
            "guard",
            &[wall.clone(), models::block("Roof", [0.0, roof, 0.0], [3.0, 0.2, 3.0])],
        );
        play.run(30).game.present(1.0);
        assert_eq!(play.position("Camera").y > 2.2, is_raised);
        let world = play.game.world();
        assert!(is_raised || opacity(&world, play.entity("Hero")) == 0.0);
        assert_eq!(opacity(&world, play.entity("Shield")), opacity(&world, play.entity("Hero")));
    }
}

#[test]
fn a_camera_that_its_shoulder_presses_to_a_wall_still_rises_clear_of_the_head() {
    let mut play = arena("guard", &[models::block("Wall", [0.0, 3.0, 1.1], [40.0, 6.0, 0.5])]);
    play.set("Foe", "brain", json!({ "enabled": false }));
    play.set(
        "Camera",
        "follow_camera",
        json!({ "shoulder": 0.8, "height": 1.75, "orbit_speed": 40 }),
    );
    for tick in 0..540 {
        let apart = play.run(1).position("Camera").distance(play.position("Hero") + Vec3::Y * 1.5);
        assert!(apart > 1.0, "{apart} m at tick {tick}");
    }
}

#[test]
fn a_raised_camera_looks_down_at_the_hero_and_keeps_its_own_pitch() {
    let mut play = arena("guard", &[models::block("Wall", [0.0, 3.0, 0.7], [40.0, 6.0, 0.5])]);
    play.set("Foe", "brain", json!({ "enabled": false }));
    play.run(30).game.present(1.0);
    let head = play.position("Hero") + Vec3::Y * 1.5;
    assert!(is_shown(&play.game.world(), head));
    assert_eq!(Camera::view(&play.game.world()).unwrap().0.rotation, Quat::IDENTITY);

    play.game.evaluate("world.find('Camera'):remove('follow_camera')");
    play.run(2).game.present(1.0);
    assert!(!is_shown(&play.game.world(), head));
}

#[test]
fn a_fight_with_the_hero_s_back_to_a_wall_is_seen_along_that() {
    let mut play = arena("guard", &[models::block("Wall", [0.0, 3.0, 0.75], [40.0, 6.0, 0.5])]);
    play.run(2).hold(&["c"]).run(1).hold(&[]).run(90);
    for _ in 0..300 {
        assert_eq!(fault(play.run(1)), None);
    }
}

#[test]
fn what_hides_a_near_foe_fades_without_a_lock_unless_it_is_a_wall_between_the_two() {
    for (is_solid, is_foe) in [(false, true), (false, false), (true, true)] {
        let mut screen = models::block("Screen", [0.0, 1.5, -3.5], [3.0, 3.0, 0.1]);
        screen["components"]["shape"] = json!({});
        if !is_solid {
            screen["components"].as_object_mut().unwrap().remove("collider");
        }
        let mut play = arena("guard", &[screen]);
        play.set("Foe", "brain", json!({ "enabled": is_foe }));

        play.run(3).game.present(1.0);
        let world = play.game.world();
        for hider in ["Screen", "Hero"] {
            let is_faded = opacity(&world, play.entity(hider)) < 1.0;
            assert_eq!(is_faded, is_foe && !is_solid, "{hider}, {is_solid}, {is_foe}");
        }
    }
}

#[test]
fn the_shoulder_and_aiming_move_the_camera_aside() {
    let mut play = arena("guard", &[]);
    play.set("Foe", "brain", json!({ "enabled": false })).set(
        "Camera",
        "follow_camera",
        json!({ "shoulder": 0.5 }),
    );
    assert_close(play.run(30).position("Camera").x, 0.5, 0.01);
    play.hold(&["tab"]).run(2).hold(&[]).run(2).hold(&["tab"]).run(2).hold(&["r"]).run(120);
    assert_close(play.position("Camera").x, 1.0, 0.01);
    assert_close(play.position("Camera").z, 3.0, 0.01);
    assert_close(play.hold(&[]).run(180).position("Camera").z, 6.0, 0.01);
}

#[test]
fn on_the_demo_s_main_route_the_camera_shows_the_hero_s_head_and_is_never_near_it() {
    let (assets, mut setup, mut inputs) =
        (Assets::new(Project::open(repository()).unwrap()), Setup::default(), Vec::new());
    let options = TestOptions { filter: "a kept promise opens".into(), ..TestOptions::default() };
    run_tests(&assets, &setup, &options, |outcome| inputs = outcome.inputs);
    setup.scene_file = assets.project().start_scene().into();
    let mut game =
        Game::start(assets.clone(), &assets.required(&setup.scene_file).unwrap(), setup).unwrap();
    let (mut followed, mut unseen) = (0, Vec::new());
    for (tick, input) in inputs.iter().enumerate() {
        game.step(input);
        game.present(1.0);
        let world = game.world();
        let camera = Camera::active(&world).and_then(|it| world.ecs.get::<&FollowCamera>(it).ok());
        let Some(hero) = camera.and_then(|it| world.entity(it.target.as_ref()?)) else { continue };
        let head = riposte_animation::Animation::joint(&world, hero, "head")
            .unwrap()
            .transform_point3(Vec3::Y * 0.25);
        let apart = Camera::view(&world).unwrap().0.position.distance(head);
        assert!(apart > 0.8, "at tick {tick}, {apart} m");
        followed += 1;
        unseen.extend((!is_shown(&world, head)).then_some(tick));
    }
    // The view eases down, so the head may be out of it for less than a quarter of a second.
    assert!(unseen.windows(15).all(|it| it[14] - it[0] > 14), "{unseen:?}");

    assert!(followed > 3000, "{followed}");
}
