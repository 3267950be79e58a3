//! Saves at random ticks of a fight, under random edits to the scene.

use std::collections::BTreeMap;

use glam::Vec3;
use serde_json::{Value, json};

use super::{ask, edit, load_patched};
use crate::{
    lua::scripted,
    support::{Play, Sandbox, assert_near, entity},
};

const FOE: &str = "assets/prefabs/foe.prefab.json";
const PROPS: usize = 12;
const FIGHTERS: [&str; 4] = ["Red 0", "Blue 1", "Red 2", "Late"];

/// Counts blows, and now and then changes a prop, takes one away or brings in a fighter.
const STEWARD: &str = r#"M.saved = { blows = 0, age = 0 }
function M:start() events.on("hurt", function() self.blows = self.blows + 1 end) end
function M:update()
    self.age = self.age + 1
    local prop = world.find("Prop " .. math.random(0, 11))
    if self.age == 20 then
        local late = world.instantiate("assets/prefabs/foe.prefab.json", vec3(0, 0, -3))
        late.name = "Late"
    elseif prop and self.age % 70 == 0 then
        prop:despawn()
    elseif prop and self.age % 25 == 0 then
        prop:set("shape", { glow = self.age })
    end
end"#;

fn arena() -> Sandbox {
    let project = Sandbox::from_template("third-person");
    let floor = entity(
        "Floor",
        [0.0, -0.5, 0.0],
        json!({ "collider": { "shape": "box", "size": [99, 1, 99] } }),
    );
    project.data("assets/scenes/main.scene.json", json!({ "entities": [floor] }));
    for (index, name) in FIGHTERS[..3].iter().enumerate() {
        let components = json!({ "transform": { "position": [index as f32 * 1.8 - 1.8, 0, 0] }, "fighter": { "team": &name[..3] } });
        project
            .add(&[json!({ "id": name, "name": name, "prefab": FOE, "components": components })]);
    }
    let prop =
        |index| entity(&format!("Prop {index}"), [index as f32, 0.0, 30.0], json!({ "shape": {} }));
    project.script("steward.lua", STEWARD).add(&[scripted("Steward", "steward.lua")]);
    project.add(&Vec::from_iter((0..PROPS).map(prop))).clone()
}

fn shape(play: &Play, name: &str) -> Option<Value> {
    let world = play.game.world();
    Some(riposte_game::registry().get("shape").unwrap().read(&world, world.find(name)?)?.into())
}

#[test]
fn a_patched_save_has_both_the_edits_and_the_progress() {
    let rounds = std::env::var("RIPOSTE_PATCHES").map_or(12, |it| it.parse().unwrap());
    let (project, mut wounds) = (arena(), 0);
    let (scene, prefab) = (project.scene_text(), std::fs::read(project.root.join(FOE)).unwrap());
    for seed in 0..rounds {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut before = project
            .write("assets/scenes/main.scene.json", &scene)
            .write(FOE, &prefab)
            .play_saving();
        before.game.evaluate(&format!("math.randomseed({seed})"));
        before.run(random.u32(30..500)).game.save("a").unwrap();

        let (mut places, mut colours, mut removed) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        for index in 0..PROPS {
            let (name, place) =
                (format!("Prop {index}"), Vec3::new(random.f32(), random.f32(), 40.0));
            match random.u8(..5) {
                0 => {
                    edit(&project, &name, |it| {
                        it["components"]["transform"]["position"] = json!(place)
                    });
                    places.insert(name, place);
                }
                1 => {
                    edit(&project, &name, |it| {
                        it["components"]["shape"]["color"] = json!([1.0, 0.5, 0.25])
                    });
                    colours.insert(name, json!([1.0, 0.5, 0.25]));
                }
                2 => {
                    project.add(&[entity(
                        &format!("New {index}"),
                        place.into(),
                        json!({ "shape": {} }),
                    )]);
                    places.insert(format!("New {index}"), place);
                }
                3 => {
                    project.edit("assets/scenes/main.scene.json", |scene| {
                        scene["entities"].as_array_mut().unwrap().retain(|it| it["id"] != name)
                    });
                    removed.push(name);
                }
                _ => {}
            }
        }
        project.edit("assets/scenes/main.scene.json", |it| {
            random.shuffle(it["entities"].as_array_mut().unwrap())
        });
        let max_health = f64::from(random.u8(71..));
        project.edit(FOE, |it| {
            it["entities"][0]["components"]["fighter"]["max_health"] = max_health.into()
        });

        let (mut after, unrestored) = load_patched(&project);
        for name in (0..PROPS).flat_map(|index| [format!("Prop {index}"), format!("New {index}")]) {
            let was = shape(&before, &name);
            let is_there = if name.starts_with("New") {
                places.contains_key(&name)
            } else {
                was.is_some() && !removed.contains(&name)
            };
            assert_eq!(shape(&after, &name).is_some(), is_there, "{name}, with the seed {seed}");
            let glow = was.as_ref().map_or(json!(0.0), |it| it["glow"].clone());
            let is_lost = removed.contains(&name) && (glow != 0.0 || was.is_none());
            assert_eq!(
                unrestored.contains(&format!("`{name}`")),
                is_lost,
                "{name}, with the seed {seed}: {unrestored}"
            );
            let Some(now) = shape(&after, &name) else { continue };
            assert_eq!(now["glow"], glow, "{name}, with the seed {seed}");
            assert!(
                colours.get(&name).is_none_or(|it| *it == now["color"]),
                "{name}, with the seed {seed}"
            );
            assert_near(
                after.position(&name),
                places.get(&name).copied().unwrap_or_else(|| before.position(&name)),
                0.0,
            );
        }
        for name in FIGHTERS {
            let [was, now] = [&before, &after].map(|it| it.game.fighter(it.entity(name)).unwrap());
            wounds += usize::from(was.health < 70.0);
            let health = if was.health < 70.0 { was.health } else { max_health };
            assert_eq!(
                (
                    now.health,
                    now.max_health,
                    now.stamina,
                    now.action,
                    now.is_invulnerable,
                    now.is_guarding
                ),
                (health, max_health, was.stamina, was.action, was.is_invulnerable, was.is_guarding),
                "{name}, with the seed {seed}"
            );
            assert_near(after.position(name), before.position(name), 0.0);
        }
        let question = "local it = world.find('Steward'):script() return it.blows, it.age, world.time(), math.random(1000)";
        assert_eq!(ask(&mut after, question), ask(&mut before, question), "with the seed {seed}");
        after.run(60);
    }
    assert!(wounds > 0, "nobody has fought");
}
