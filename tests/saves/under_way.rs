//! What is under way at a save goes on after the load.

use serde_json::json;

use super::{ask, edit, load_patched};
use crate::{
    lua::project,
    support::{Play, Sandbox, assert_near, entity},
};

fn sparring() -> Sandbox {
    let project = Sandbox::from_template("third-person");
    let fighter = |name: &str, z: f32| {
        let components =
            json!({ "transform": { "position": [-5, 0, z] }, "fighter": { "team": name } });
        json!({ "id": name, "name": name, "prefab": "assets/prefabs/fighter.prefab.json", "components": components })
    };
    project.add(&[fighter("One", -5.0), fighter("Two", -3.6)]).clone()
}

/// What the two do and suffer in each of the next ticks, and which windows close.
fn course(play: &mut Play) -> Vec<String> {
    let mut course = Vec::new();
    for _ in 0..100 {
        play.run(1);
        for name in ["One", "Two"] {
            let it = play.game.fighter(play.entity(name)).unwrap();
            let mut events = play.events(name);
            events.retain(|it| {
                it.starts_with("window_closed")
                    || it.starts_with("action_ended")
                    || it.starts_with("hurt")
            });
            course.push(format!(
                "{name} {:?} {} {:.3} {} {events:?}",
                it.action, it.health, it.stamina, it.is_invulnerable
            ));
        }
    }
    course
}

#[test]
fn an_action_goes_on_from_any_of_its_ticks_as_it_would_have() {
    let project = sparring();
    for order in [
        "combat.act(one, 'attack')",
        "combat.act(one, 'roll', vec3(1, 0, 0))",
        "combat.hold(two, 'guard', true) combat.act(one, 'attack')",
    ] {
        for ticks in (0..44).step_by(4) {
            let mut play = project.play_saving();
            play.run(10).game.evaluate(&format!(
                "local one, two = world.find('One'), world.find('Two') {order}"
            ));
            play.run(ticks).game.save("a").unwrap();
            ["One", "Two"].into_iter().for_each(|name| drop(play.events(name)));
            let expected = course(&mut play);
            let (mut loaded, unrestored) = load_patched(&project);
            assert_eq!(
                (course(&mut loaded), &*unrestored),
                (expected, ""),
                "{order}, after {ticks}"
            );
            assert_near(loaded.position("One"), play.position("One"), 0.1);
        }
    }
}

#[test]
fn an_action_that_a_script_defines_goes_on_too() {
    let project = sparring();
    let dive = "combat.define_action('dive', { kind = 'roll', state = 'roll' })";
    project.script("a.lua", &format!("function M:start(loaded) if not loaded then {dive} end end"));
    let mut play = project.add(&[crate::lua::scripted("A", "a.lua")]).play_saving();
    play.run(5).game.evaluate("combat.act(world.find('One'), 'dive')");
    play.run(8).game.save("a").unwrap();
    let (mut play, unrestored) = load_patched(&project);
    assert_eq!(
        (&*ask(play.run(1), "combat.status(world.find('One')).action"), &*unrestored),
        ("\"dive\"", "")
    );
}

#[test]
fn a_tween_goes_on_with_the_fields_that_it_still_moves() {
    let project = project(
        "function M:start(loaded)
            if loaded then return end
            self.entity:set('point_light', { intensity = 0 })
            tween.to(self.entity, { position = vec3(6, 0, 0), rotation = quat.yaw(1), point_light = { intensity = 9 } }, 1)
            tween.to(self.entity, { position = vec3(0, 4, 0) }, 0.7, 'out')
        end",
    );
    let mut play = project.play_saving();
    play.run(12).game.save("a").unwrap();
    let mut loaded = load_patched(&project).0;
    let question = "local it = world.find('A') return it.position, it.rotation, it:get('point_light').intensity";
    for _ in 0..6 {
        assert_eq!(ask(loaded.run(10), question), ask(play.run(10), question));
    }
    assert_near(loaded.position("A"), [0.0, 4.0, 0.0], 0.0);
}

#[test]
fn a_tween_ends_at_its_place_in_the_world_under_a_new_parent() {
    let project = project(
        "function M:start(loaded) if not loaded then tween.to(self.entity, { position = vec3(0, 3, 0) }, 1) end end",
    );
    project.play_saving().run(20).game.save("a").unwrap();
    project.add(&[entity(
        "Group",
        [5.0, 0.0, 0.0],
        json!({ "transform": { "rotation": [0, 1, 0, 0] } }),
    )]);
    edit(&project, "A", |it| {
        it["parent"] = "Group".into();
        it["components"]["transform"]["position"] = json!([5, 0, 0]);
    });
    assert_near(load_patched(&project).0.run(50).position("A"), [0.0, 3.0, 0.0], 1e-4);
}
