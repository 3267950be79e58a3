use std::f32::consts::PI;

use glam::Vec3;
use riposte_render::{DebugView, Quality};
use riposte_world::Transform;
use serde_json::json;

use super::{dark_room, looking, solid, white_floor};
use crate::support::{Picture, Studio, assert_close, entity, overhead};

#[test]
fn clusters_give_the_picture_of_a_plain_loop_and_visit_far_fewer_lights() {
    let (mut random, mut things) = (fastrand::Rng::with_seed(1), vec![white_floor()]);
    for index in 0..200 {
        let [x, y, z, size] = [(); 4].map(|()| random.f32());
        let place = [x * 20.0 - 10.0, y * 1.5 + 0.1, z * 20.0 - 10.0];
        let light = json!({ "color": [x, y, z], "intensity": 0.6, "range": if index == 7 { 60.0 } else { 0.3 + size * 2.0 } });
        let turn = Transform::default().looking_along(Vec3::new(size - 0.5, -0.5, y - 0.5));
        things.push(match index % 4 {
            0 => solid(&index.to_string(), place, [size; 3], json!({ "roughness": x })),
            1 => {
                entity(&index.to_string(), place, json!({ "spot_light": light, "transform": turn }))
            }
            _ => entity(&index.to_string(), place, json!({ "point_light": light })),
        });
    }
    let (mut play, mut studio) = (dark_room().add(&things).play(), Studio::new(Quality::Low));
    for view in [
        overhead(10.0),
        looking([1.0, 0.4, 2.0], [-3.0, 0.0, -9.0]),
        looking([12.0, 9.0, 14.0], [0.0; 3]),
    ] {
        let mut pair = |debug| {
            [false, true].map(|is_plain| {
                (studio.aids.without_clusters, studio.aids.debug) = (is_plain, debug);
                studio.shoot(&mut play, view)
            })
        };
        let ([clustered, plain], counts) = (pair(None), pair(Some(DebugView::LightCounts)));
        assert!(plain.rgba.chunks(4).filter(|it| it[2] > 40).count() > 2000);
        assert_eq!(clustered.difference(&plain), 0);
        let crowded =
            counts.map(|it| it.rgba.chunks(4).filter(|it| it[0] > 100 && it[1] == 0).count());
        assert!(crowded[0] * 10 < crowded[1], "{crowded:?}");
    }
}

#[test]
fn a_spot_light_is_in_candela_and_fades_between_its_angles() {
    let spot =
        json!({ "color": [1, 1, 1], "intensity": 8, "range": 1000, "angle": 45, "softness": 0.5 });
    let down = Transform::default().looking_along(Vec3::NEG_Y);
    let lamp = entity("Lamp", [0.0, 2.0, 0.0], json!({ "spot_light": spot, "transform": down }));
    let picture = Picture::of(&mut dark_room().add(&[white_floor(), lamp]).play(), overhead(2.5));
    for degrees in [0.0_f32, 20.0, 32.0, 47.0] {
        let ([inner, outer], angle) =
            ([22.5_f32, 45.0].map(|it| it.to_radians().cos()), degrees.to_radians());
        let cone = ((angle.cos() - outer) / (inner - outer)).clamp(0.0, 1.0).powi(2);
        assert_close(
            picture.light_at([2.0 * angle.tan(), 0.0, 0.0]).x,
            2.0 * angle.cos().powi(3) * cone / PI,
            0.02,
        );
    }
}
