//! Bakes each take, with its layers, pivots and Euler curves, into linear tracks.

use glam::FloatExt;
use riposte_world::{Result, fail};
use ufbx::BakedVec3;

use super::{describe, limited, morphs, real, rotation, vector};
use crate::{
    Clip, Interpolation, Model, Property, Track,
    decoding::{Budget, Progress, check_finite},
};

/// For curves whose own keys are sparse.
const KEYS_PER_SECOND: f64 = 60.0;
/// Between two keys of a curve.
const MOST_KEYS: usize = 1024;

/// A take that moves nothing is left out. Mixamo puts one in every file.
pub(super) fn read(
    scene: &ufbx::Scene,
    model: &Model,
    budget: &Budget,
    progress: &Progress,
) -> Result<Vec<Clip>> {
    let mut clips = Vec::new();
    for take in &scene.anim_stacks {
        let name = &*take.element.name;
        let clip = read_take(scene, take, model, budget)
            .map_err(|error| error.within(format_args!("clip `{name}`")))?;
        if !clip.tracks.is_empty() {
            clips.push(clip);
        }
        progress.advance();
    }
    Ok(clips)
}

fn read_take(
    scene: &ufbx::Scene,
    take: &ufbx::AnimStack,
    model: &Model,
    budget: &Budget,
) -> Result<Clip> {
    let options = ufbx::BakeOpts {
        temp_allocator: limited(),
        result_allocator: limited(),
        resample_rate: KEYS_PER_SECOND,
        max_keyframe_segments: MOST_KEYS,
        ..Default::default()
    };
    let baked = ufbx::bake_anim(scene, &take.anim, options).map_err(describe)?;
    let (start, end) = match take.time_end > take.time_begin {
        true => (take.time_begin, take.time_end),
        false => (baked.key_time_min, baked.key_time_max),
    };
    let mut tracks = Vec::new();
    let mut add = |node, property, times: Vec<f64>, values: Vec<f32>| -> Result<()> {
        let times = Vec::from_iter(times.iter().map(|time| real(time - start)));
        // Playback keeps its own copy of each track, padded to four lanes.
        budget.charge(values.len(), 5 * size_of::<f32>())?;
        check_finite(&times)?;
        check_finite(&values)?;
        if !times.is_sorted() {
            fail!("its key times are out of order");
        }
        if !times.is_empty() {
            let (times, values) = (times.into(), values.into());
            tracks.push(Track {
                node,
                property,
                interpolation: Interpolation::Linear,
                times,
                values,
            });
        }
        Ok(())
    };
    for keys in baked.nodes.iter() {
        let node = keys.typed_id as usize;
        for (property, keys) in
            [(Property::Position, &keys.translation_keys), (Property::Scale, &keys.scale_keys)]
        {
            let values = keys.iter().flat_map(|key| vector(key.value).to_array()).collect();
            add(node, property, keys.iter().map(|key| key.time).collect(), values)?;
        }
        let keys = &keys.rotation_keys;
        let values = keys.iter().flat_map(|key| rotation(key.value).to_array()).collect();
        add(node, Property::Rotation, keys.iter().map(|key| key.time).collect(), values)?;
    }
    for (index, node) in scene.nodes.iter().enumerate() {
        let curves = Vec::from_iter(morphs::channels(node).map(|it| percent_keys(&baked, it)));
        let mut times = Vec::from_iter(curves.iter().copied().flatten().map(|key| key.time));
        times.sort_by(f64::total_cmp);
        times.dedup();
        budget.charge(times.len(), curves.len() * size_of::<f32>())?;
        let at_rest = &model.rest_pose.weights[model.nodes[index].weights.clone()];
        let weights_at = |&time: &f64| {
            let weight =
                move |(keys, &rest): (&&[BakedVec3], &f32)| weight_at(keys, time).unwrap_or(rest);
            curves.iter().zip(at_rest).map(weight)
        };
        let values = times.iter().flat_map(weights_at).collect();
        add(index, Property::Weights, times, values)?;
    }
    let duration = real(end - start).max(0.0);
    check_finite(&[duration])?;
    Ok(Clip { name: take.element.name.to_string(), duration, tracks })
}

fn percent_keys<'a>(baked: &'a ufbx::BakedAnim, channel: &ufbx::BlendChannel) -> &'a [BakedVec3] {
    let own = baked.elements.iter().filter(|it| it.element_id == channel.element.element_id);
    let percent = own.flat_map(|it| it.props.iter()).find(|it| it.name == "DeformPercent");
    percent.map_or(&[], |it| &it.keys)
}

fn weight_at(keys: &[BakedVec3], time: f64) -> Option<f32> {
    let next = keys.partition_point(|key| key.time <= time);
    let before = keys.get(next.saturating_sub(1))?;
    let after = keys.get(next).unwrap_or(before);
    let seconds = after.time - before.time;
    let amount = if seconds > 0.0 { (time - before.time) / seconds } else { 0.0 };
    Some(real(before.value.x / 100.0).lerp(real(after.value.x / 100.0), amount as f32))
}
