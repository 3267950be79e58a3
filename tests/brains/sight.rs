use glam::Vec3;
use serde_json::json;

use super::{TREE, block, fighter, project, running};
use crate::support::{Play, assert_near};

fn move_to(play: &mut Play, [x, z]: [f32; 2]) -> &mut Play {
    play.set("Thief", "transform", json!({ "position": [x, 0.0, z] })).run(8)
}

fn last_seen(play: &Play) -> Option<Vec3> {
    play.game.ai().target(play.entity("Guard")).map(|it| it.1)
}

fn watch(file: &str) -> Play {
    let project = project();
    project.data(TREE, json!({ "reaction_time": [0.3, 0.3], "root": { "type": "wait" } })).add(&[
        fighter(
            "Guard",
            [0.0; 2],
            json!({ "brain": { "file": file, "memory": 6 }, "fighter": { "team": "town" } }),
        ),
        fighter("Friend", [-1.0, 3.0], json!({ "fighter": { "team": "town" } })),
        fighter("Thief", [0.0, -5.0], json!({})),
        block("Wall", [4.0, 1.5, 5.0], [4.0, 3.0, 0.5]),
    ]);
    project.play()
}

#[test]
fn a_brain_sees_foes_ahead_in_range_and_not_behind_walls_and_remembers_for_a_time() {
    let mut play = watch(TREE);
    for hidden in [[0.0, -5.0], [0.0, 13.0], [6.0, 8.0]] {
        assert_eq!(last_seen(move_to(&mut play, hidden)), None, "{hidden:?}");
    }
    assert_near(last_seen(move_to(&mut play, [0.0, 8.0])).unwrap(), [0.0, 0.0, 8.0], 0.05);
    let remembered = last_seen(move_to(&mut play, [6.0, 8.0]));
    assert!(
        remembered.is_some() && last_seen(move_to(&mut play, [7.0, 9.0]).run(300)) == remembered
    );
    assert_eq!(last_seen(play.run(60)), None);
    let news =
        Vec::from_iter(play.events("Guard").into_iter().filter(|it| it.starts_with("target")));
    assert_eq!(news, ["target_found Thief", "target_lost Thief"]);
    assert!(last_seen(move_to(&mut play, [0.0, -1.5])).is_some());
}

#[test]
fn an_attack_is_noticed_only_after_the_reaction_time() {
    let mut play = watch(TREE);
    move_to(&mut play, [0.0, 2.5]).run(30);
    play.game.with_fighter(play.entity("Thief"), |gate| gate.act("attack", None).unwrap()).unwrap();
    let is_noticed = |play: &Play| {
        play.game.ai().get(play.entity("Guard"), "target_attacking")
            == Ok(Some(riposte_ai::Note::Number(1.0)))
    };
    assert_eq!((1..60).find(|_| is_noticed(play.run(1))), Some(19));
}

#[test]
fn one_who_is_hurt_from_afar_goes_to_look_and_then_wanders() {
    let mut play = watch("aggressive");
    let (guard, thief) = (play.entity("Guard"), play.entity("Thief"));
    move_to(&mut play, [-9.0, -12.0])
        .game
        .with_fighter(guard, |gate| gate.hurt(1.0, "arrow", Some(thief)).unwrap())
        .unwrap();
    play.run(1);
    move_to(&mut play, [25.0, 25.0]);
    assert!(running(&play, "Guard").ends_with("Search > search"), "{}", running(&play, "Guard"));
    assert!(play.run(300).position("Guard").distance(Vec3::new(-9.0, 0.0, -12.0)) < 6.0);
    assert!(running(play.run(70), "Guard").contains("Search > sequence"));
}

#[test]
fn a_brain_takes_the_nearest_foe_in_a_crowd_wherever_that_stands() {
    let project = project();
    let mut random = fastrand::Rng::with_seed(1);
    let places =
        Vec::from_iter((0..64).map(|cell| {
            [cell % 8, cell / 8].map(|it| (it as f32 - 4.0) * 7.0 + random.f32() * 5.0)
        }));
    let team = |index: usize| ["red", "blue", "green"][index % 3];
    project.data(TREE, json!({ "root": { "type": "wait" } }));
    project.add(&Vec::from_iter(places.iter().enumerate().map(|(index, place)| {
        let brain = json!({ "file": TREE, "sight": 6.5, "field_of_view": 360 });
        fighter(
            &index.to_string(),
            *place,
            json!({ "brain": brain, "fighter": { "team": team(index) } }),
        )
    })));
    let (play, mut found) = (project.play(), 0);
    for (index, place) in places.iter().enumerate() {
        let apart = |other: &usize| glam::Vec2::from(places[*other]).distance((*place).into());
        let foes = (0..places.len()).filter(|it| team(*it) != team(index) && apart(it) <= 6.5);
        let nearest = foes.min_by(|a, b| apart(a).total_cmp(&apart(b)));
        let target = play.game.ai().target(play.entity(&index.to_string())).map(|it| it.0);
        assert_eq!(target, nearest.map(|it| play.entity(&it.to_string())), "{index}");
        found += usize::from(target.is_some());
    }
    assert!((16..60).contains(&found), "{found}");
}

#[test]
fn a_foe_that_a_leaf_has_moved_is_seen_in_the_same_tick() {
    let project = project();
    let summon = "function M.summon() world.find('Thief').position = vec3(0, 0, 4) return true end";
    let steps = json!([
        { "type": "refresh" },
        { "type": "lua", "script": "leaves.lua", "function": "summon" },
        { "type": "refresh" },
        { "type": "check", "key": "sees_target" },
        { "type": "wait" },
    ]);
    project.script("leaves.lua", summon);
    project.data(TREE, json!({ "root": { "type": "sequence", "children": steps } })).add(&[
        fighter("Guard", [0.0; 2], json!({ "brain": { "file": TREE } })),
        fighter("Thief", [25.0, 25.0], json!({})),
    ]);
    assert_eq!(running(project.play().run(1), "Guard"), "sequence > wait");
}
