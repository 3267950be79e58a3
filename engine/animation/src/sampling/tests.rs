//! Seeded property tests: the packed, four-lane sampler against glTF's formulas in double precision.
#![expect(clippy::disallowed_methods, reason = "the reference need not be exact")]

use fastrand::Rng;
use glam::{Affine3A, Vec4};
use riposte_art::Gltf;
use riposte_assets::{Interpolation, Model, Pose, Property, Track};
use serde_json::json;

use super::{LocalPose, PackedClip, local_pose::rows_of, sample_transforms};

fn random_model(random: &mut Rng) -> Model {
    let mut gltf = Gltf::default();
    let shared_times: Vec<f32> = (0..5).map(|key| key as f32 * 0.4).collect();
    for node in 0..random.usize(1..14) {
        gltf.node(random.choice(0..node), json!({ "translation": [random.f32(), 0.5, 0.0] }));
        for (path, width) in [("translation", 3), ("rotation", 4), ("scale", 3)] {
            if node > 0 && random.u8(..4) == 0 {
                continue;
            }
            let mut times: Vec<f32> = (0..random.usize(1..6)).map(|_| random.f32() * 2.0).collect();
            times.sort_by(f32::total_cmp);
            let times = if random.bool() { &shared_times } else { &times };
            let (interpolation, per_key) = random
                .choice([("STEP", 1), ("LINEAR", 1), ("LINEAR", 1), ("CUBICSPLINE", 3)])
                .unwrap();
            let is_constant = random.u8(..5) == 0;
            let values: Vec<f32> = (0..times.len() * per_key * width)
                .map(|_| if is_constant { 0.5 } else { random.f32() * 2.0 - 1.0 })
                .collect();
            gltf.track("clip", node, path, interpolation, times, &values);
        }
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, gltf.to_glb()).unwrap();
    Model::load(file.path()).unwrap()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn unit(vector: Vec<f64>) -> Vec<f64> {
    vector.iter().map(|number| number / dot(&vector, &vector).sqrt()).collect()
}

/// Appendix C of the glTF 2.0 specification.
fn specified(track: &Track, time: f32) -> Vec<f64> {
    let (width, times) = (rows_of(track.property).len(), &track.times);
    let slot = |slot: usize| -> Vec<f64> {
        track.values[slot * width..][..width].iter().map(|&it| it.into()).collect()
    };
    let value = |key: usize| {
        slot(if track.interpolation == Interpolation::CubicSpline { 3 * key + 1 } else { key })
    };
    let sum = |terms: &[(f64, Vec<f64>)]| {
        (0..width).map(|i| terms.iter().map(|(factor, it)| factor * it[i]).sum()).collect()
    };
    let Some(key) =
        (1..times.len()).position(|next| (times[next - 1]..times[next]).contains(&time))
    else {
        return value(if time < times[0] { 0 } else { times.len() - 1 });
    };
    let seconds = f64::from(times[key + 1] - times[key]);
    let t = f64::from(time - times[key]) / seconds;
    match (track.interpolation, track.property) {
        (Interpolation::Step, _) => value(key),
        (Interpolation::Linear, Property::Rotation) => {
            let (a, b) = (unit(value(key)), unit(value(key + 1)));
            let (angle, sign) = (dot(&a, &b).abs().min(1.0).acos().max(1e-9), dot(&a, &b).signum());
            sum(&[
                ((angle * (1.0 - t)).sin() / angle.sin(), a),
                (sign * (angle * t).sin() / angle.sin(), b),
            ])
        }
        (Interpolation::Linear, _) => sum(&[(1.0 - t, value(key)), (t, value(key + 1))]),
        (Interpolation::CubicSpline, _) => sum(&[
            (2.0 * t.powi(3) - 3.0 * t * t + 1.0, value(key)),
            (seconds * (t.powi(3) - 2.0 * t * t + t), slot(3 * key + 2)),
            (-2.0 * t.powi(3) + 3.0 * t * t, value(key + 1)),
            (seconds * (t.powi(3) - t * t), slot(3 * key + 3)),
        ]),
    }
}

#[test]
fn both_samplers_follow_the_specification() {
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        let model = random_model(random);
        let tracks = &model.clips[0].tracks;
        let (packed, mut pose) = (PackedClip::new(&model, tracks), LocalPose::default());
        for time in
            [-1.0, 0.0, 0.4, 0.8, 9.0].into_iter().chain((0..12).map(|_| random.f32() * 2.0))
        {
            packed.sample(time, &mut pose);
            let scalar = sample_transforms(&model, tracks, time);
            for track in tracks {
                let wanted = specified(track, time);
                let wanted =
                    if track.property == Property::Rotation { unit(wanted) } else { wanted };
                let wanted =
                    Vec4::from(std::array::from_fn(|i| wanted.get(i).map_or(0.0, |&it| it as f32)));
                for found in [pose.get(track.node), scalar[track.node]] {
                    let error = match track.property {
                        Property::Position => wanted.distance(found.position.extend(0.0)),
                        Property::Scale => wanted.distance(found.scale.extend(0.0)),
                        _ => wanted
                            .distance(found.rotation.into())
                            .min(wanted.distance((-found.rotation).into())),
                    };
                    assert!(error < 5e-5, "seed {seed}, time {time}: off by {error} in {track:?}");
                }
            }
        }
    }
}

#[test]
fn resolving_a_pose_multiplies_down_the_hierarchy() {
    for seed in 0..100 {
        let random = &mut Rng::with_seed(seed);
        let (model, time) = (random_model(random), random.f32() * 2.0);
        let (mut local, mut pose) = (LocalPose::default(), Pose::default());
        PackedClip::new(&model, &model.clips[0].tracks).sample(time, &mut local);
        let parents: Vec<u32> =
            model.nodes.iter().map(|node| node.parent.map_or(u32::MAX, |it| it as u32)).collect();
        let place = Affine3A::from_rotation_x(1.0);
        local.resolve(&parents, &place, &mut pose);
        for (index, transform) in
            sample_transforms(&model, &model.clips[0].tracks, time).iter().enumerate()
        {
            let above = model.nodes[index].parent.map_or(place, |parent| pose.nodes[parent]);
            assert!(
                pose.nodes[index].abs_diff_eq(above * transform.to_matrix(), 1e-3),
                "seed {seed}"
            );
        }
    }
}
