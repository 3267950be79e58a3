//! What the renderer keeps, skins ahead or leaves out never shows.

use glam::{Quat, Vec3};
use riposte_assets::{Shape, ShapeKind};
use riposte_navigation::RandomLevel;
use riposte_render::{Quality, View};
use riposte_world::Transform;
use serde_json::json;

use super::{furnace, looking, solid, sun, white_floor};
use crate::support::{Picture, Play, Sandbox, Studio, entity, models};

struct Pair {
    quick: Studio,
    plain: Studio,
}

impl Pair {
    fn new(quality: Quality, side: u32) -> Self {
        let (mut quick, mut plain) = (Studio::new(quality), Studio::new(quality));
        (quick.side, plain.side, plain.aids.without_shortcuts) = (side, side, true);
        Self { quick, plain }
    }

    #[track_caller]
    fn shoot(&mut self, play: &mut Play, view: View) -> [Picture; 2] {
        self.plain.aids.hidden.clone_from(&self.quick.aids.hidden);
        let [quick, plain] = [&mut self.quick, &mut self.plain].map(|it| it.shoot(play, view));
        let difference = quick.difference(&plain);
        let differing = || {
            let pixels = quick.rgba.as_chunks::<4>().0.iter().zip(plain.rgba.as_chunks::<4>().0);
            Vec::from_iter(pixels.enumerate().filter(|(_, (a, b))| a != b).take(20))
        };
        assert!(
            difference <= 3 && !riposte_gpu::validation_failed(),
            "{difference} on tick {}, in {:?}",
            play.game.ticks(),
            differing()
        );
        [quick, plain]
    }
}

#[test]
fn a_random_level_looks_the_same_while_things_move_come_go_and_rest() {
    let sandbox = Sandbox::new();
    let hero = json!({ "model": { "path": "m.glb" }, "animator": { "clip": "Run" } });
    sandbox.write("m.glb", models::ADVENTURER).add(&[
        sun([0.4, -1.0, 0.3], 2.0),
        entity(
            "Lamp",
            [1.0, 2.5, 3.0],
            json!({ "point_light": { "shadows": true, "intensity": 30 } }),
        ),
        entity("Hero", [0.0, 0.0, 2.0], hero),
        entity("Stain", [0.0, 0.0, 1.0], json!({ "decal": { "size": [3, 1, 3] } })),
    ]);
    let (mut play, mut pair, mut random) =
        (sandbox.play(), Pair::new(Quality::Medium, 64), fastrand::Rng::with_seed(4));
    RandomLevel::spawn(&mut play.game.world_mut(), 4, 2);
    let place = |random: &mut fastrand::Rng| {
        let position =
            Vec3::new(random.f32() * 12.0 - 6.0, 0.3 + random.f32(), random.f32() * 12.0 - 6.0);
        Transform {
            position,
            rotation: Quat::from_rotation_x(random.f32()),
            scale: Vec3::splat(0.2 + random.f32() / 2.0),
        }
    };
    let mut props = Vec::new();
    for step in 0..100 {
        for _ in 0..if step % 45 == 0 { 150 } else { 0 } {
            let (mut world, mut shape) = (play.game.world_mut(), Shape::default());
            shape.kind = if props.len() % 9 == 0 { ShapeKind::Sphere } else { ShapeKind::Box };
            props.push(world.spawn("Prop", place(&mut random)));
            world.insert(props[props.len() - 1], shape);
        }
        let prop = props[random.usize(..props.len())];
        match step % 5 {
            0 => play.game.world_mut().despawn(prop),
            1 => pair.quick.aids.hidden = [prop].into(),
            2 => {}
            _ => play.game.world_mut().insert(prop, place(&mut random)),
        }
        // Never along an axis: a seam of the floor could lie on a row of samples, where two faces
        // have one depth and the order of drawing decides.
        let eye = Quat::from_rotation_y((1 + step / 12) as f32)
            * Vec3::new(0.0, 1.7 + (step / 12 % 3) as f32, 7.0);
        let view = looking(eye.into(), [0.0, 0.5, 0.0]);
        if step % 4 == 3 {
            let [quick, plain] = pair.shoot(play.run(1), view).map(|it| it.statistics);
            assert!(quick.still > 100 && plain.still == 0, "{quick:?}");
        } else {
            pair.quick.shoot(play.run(1), view);
        }
    }
}

#[test]
fn shadows_are_drawn_again_only_where_something_moves() {
    let boxes = (0..25).map(|it| {
        solid(
            &format!("Box {it}"),
            [(it % 5 - 2) as f32 * 2.0, 0.5, (it / 5 - 2) as f32 * 2.0],
            [0.5; 3],
            json!({}),
        )
    });
    let mut play = furnace(0.2)
        .add(&Vec::from_iter(boxes))
        .add(&[white_floor(), sun([0.2, -1.0, 0.1], 1.0)])
        .play();
    let mut pair = Pair::new(Quality::Low, 100);
    let mut shoot =
        |play: &mut Play, x| pair.shoot(play, looking([x, 9.0, 6.0], [x, 0.0, 0.0]))[0].statistics;
    assert_eq!(shoot(&mut play, 0.0).shadow_casters, 26);
    assert_eq!(shoot(&mut play, 0.01).shadow_casters, 0);
    play.set("Box 12", "transform", json!({ "position": [0.2, 1, 0] }));
    let moved = shoot(&mut play, 0.01);
    assert_eq!((moved.shadow_casters, moved.still), (2, 25));
    let rested = (0..70).map(|_| shoot(&mut play, 0.01)).last().unwrap();
    assert_eq!((rested.shadow_casters, rested.still), (0, 26));
}

#[test]
fn what_is_wholly_behind_a_wall_is_left_out_and_nothing_else() {
    let mut pair = Pair::new(Quality::Low, 200);
    let mut left_out = |walls: &[serde_json::Value]| {
        let red = solid("Red", [0.0, 0.0, -5.0], [1.0; 3], json!({ "color": [1, 0, 0] }));
        let mut play = furnace(0.5).add(walls).add(&[red]).play();
        let [quick, plain] = pair.shoot(&mut play, looking([0.0, 0.0, 5.0], [0.0; 3]));
        plain.statistics.visible - quick.statistics.visible
    };
    let wall = |name, x, width| solid(name, [x, 0.0, 0.0], [width, 3.0, 0.2], json!({}));
    let sheet = |turn: f32, x: f32| {
        let mut sheet = solid("Sheet", [0.0; 3], [3.0 * x, 1.0, 3.0], json!({ "kind": "plane" }));
        sheet["components"]["transform"]["rotation"] =
            json!(Quat::from_rotation_x(turn.to_radians()));
        sheet
    };
    assert_eq!([left_out(&[wall("A", 0.0, 3.0)]), left_out(&[wall("A", 0.0, -3.0)])], [1, 1]);
    assert_eq!([left_out(&[sheet(90.0, 1.0)]), left_out(&[sheet(90.0, -1.0)])], [1, 1]);
    // It is seen past an edge, through a slit, through a face's back, and past the near plane.
    assert_eq!(left_out(&[wall("A", 1.3, 3.0)]), 0);
    assert_eq!(left_out(&[wall("A", -1.02, 2.0), wall("B", 1.02, 2.0)]), 0);
    assert_eq!([left_out(&[sheet(-90.0, 1.0)]), left_out(&[sheet(-90.0, -1.0)])], [0, 0]);
    assert_eq!(left_out(&[solid("Near", [0.0, 0.0, 4.95], [3.0, 3.0, 0.02], json!({}))]), 0);
}

#[test]
fn characters_that_are_skinned_once_look_as_when_skinned_in_each_view() {
    let sandbox = furnace(0.2);
    sandbox.write("hero.glb", models::ADVENTURER).model("ribbon.glb", &models::ribbon(16, 12, 1.0));
    let posed = |name, position, path, clip, start: f32| {
        entity(
            name,
            position,
            json!({ "model": { "path": path }, "animator": { "clip": clip, "start": start } }),
        )
    };
    sandbox.add(&[
        white_floor(),
        sun([0.5, -1.0, -0.3], 1.0),
        posed("A", [-1.0, 0.0, 0.0], "hero.glb", "Run", 0.1),
        posed("B", [-0.5, 0.5, 1.0], "ribbon.glb", "curl", 0.9),
        posed("C", [1.0, 0.0, 0.0], "hero.glb", "Run", 0.6),
    ]);
    let mut play = sandbox.play();
    let [quick, plain] = Pair::new(Quality::Medium, 160)
        .shoot(play.run(1), looking([0.0, 2.0, 4.0], [0.0, 0.8, 0.0]));
    let vertices = |path| {
        play.assets
            .model(path)
            .unwrap()
            .primitives
            .iter()
            .map(|it| it.positions.len())
            .sum::<usize>()
    };
    assert_eq!(
        [quick, plain].map(|it| it.statistics.skinned_ahead),
        [2 * vertices("hero.glb") + vertices("ribbon.glb"), 0]
    );
}
