//! Lends a clip as it is to a model with the same skeleton, humanoid or not.
//!
//! Skeletons are the same if their bones have the same names and offsets. Rotations at rest say
//! nothing, since a clip's file is often saved in some frame of the clip.

use glam::{Quat, Vec3};
use riposte_assets::{Clip, Model, Property, Track};
use riposte_world::Transform;
use rustc_hash::FxHashMap;

use crate::rigging::{arc, lineage};

/// Without the namespace that Maya and Mixamo put in front, which differs between files.
fn bare_name(model: &Model, node: usize) -> &str {
    model.nodes[node].name.rsplit(':').next().unwrap_or_default()
}

fn nodes_by_name(model: &Model) -> FxHashMap<&str, Vec<usize>> {
    let mut found = FxHashMap::<_, Vec<_>>::default();
    for node in 0..model.nodes.len() {
        found.entry(bare_name(model, node)).or_default().push(node);
    }
    found
}

/// For each node of the source, its namesake in the target. Their parents tell apart those of one name.
pub(super) fn pair_nodes(source: &Model, target: &Model) -> Vec<Option<usize>> {
    let (own, mut free) = (nodes_by_name(source), nodes_by_name(target));
    let parent_name = |model, node| lineage(model, node).nth(1).map(|it| bare_name(model, it));
    let mut pairs: Vec<Option<usize>> = Vec::new();
    for (node, raw) in source.nodes.iter().enumerate() {
        let (name, above) = (bare_name(source, node), raw.parent.and_then(|parent| pairs[parent]));
        let others = free.entry(name).or_default();
        let is_sibling = |&other: &usize| above.is_some() && target.nodes[other].parent == above;
        let is_alike = |&other: &usize| parent_name(target, other) == parent_name(source, node);
        // A skinned mesh often has the name of a joint, and its place moves nothing.
        let is_movable =
            |&other: &usize| !target.parts.iter().any(|it| it.node == other && it.skin.is_some());
        let place = others.iter().position(is_sibling).or_else(|| match own[name].len() {
            _ if name.is_empty() => None,
            1 => others.iter().position(is_alike).or(others.iter().position(is_movable)),
            _ => others.iter().position(is_alike),
        });
        pairs.push(place.map(|place| others.remove(place)));
    }
    pairs
}

fn varies(track: &Track) -> bool {
    let width = track.values.len() / track.times.len();
    let size = track.values.iter().fold(0.0, |most: f32, it| most.max(it.abs()));
    let differs =
        |(index, value): (usize, &f32)| (value - track.values[index % width]).abs() > 0.02 * size;
    track.values.iter().enumerate().any(differs)
}

/// How many paired nodes lie at or below each node of the source, skinned meshes aside.
fn paired_below(source: &Model, target: &Model, pairs: &[Option<usize>]) -> Vec<usize> {
    let is_mesh = |node| target.parts.iter().any(|it| it.node == node && it.skin.is_some());
    let mut counts =
        Vec::from_iter(pairs.iter().map(|it| usize::from(it.is_some_and(|it| !is_mesh(it)))));
    for (node, raw) in source.nodes.iter().enumerate().rev() {
        if let Some(parent) = raw.parent {
            counts[parent] += counts[node];
        }
    }
    counts
}

fn is_same(clip: &Clip, source: &Model, target: &Model, pairs: &[Option<usize>]) -> bool {
    let below = paired_below(source, target, pairs);
    let roots = source.nodes.iter().zip(&below).filter(|(node, _)| node.parent.is_none());
    let all: usize = roots.map(|(_, count)| count).sum();
    let (mut matters, mut slides) = (vec![false; pairs.len()], vec![false; pairs.len()]);
    for track in &clip.tracks {
        if pairs[track.node].is_none() && below[track.node] > 0 && varies(track) {
            return false;
        }
        slides[track.node] |= track.property == Property::Position && varies(track);
        lineage(source, track.node).for_each(|node| matters[node] = true);
    }
    let longest = target.nodes.iter().map(|it| it.rest.position.length()).fold(0.0, f32::max);
    let agrees = |(node, other): (usize, usize)| {
        let (own, theirs) = (&source.nodes[node], &target.nodes[other]);
        let slack = 0.02 * theirs.rest.position.length() + 1e-4 * longest;
        let is_close = own.rest.position.distance(theirs.rest.position) <= slack;
        let hangs_alike =
            own.parent.and_then(|it| pairs[it]).is_none_or(|it| Some(it) == theirs.parent);
        // Those that carry most of the skeleton, as the hips do, may have been left anywhere.
        below[node] * 2 > all
            || ((is_close || slides[node]) && hangs_alike)
            || source.rest_pose.nodes[node].abs_diff_eq(target.rest_pose.nodes[other], 1e-3)
    };
    let paired = clip.tracks.iter().filter(|track| pairs[track.node].is_some()).count();
    let bones = pairs.iter().enumerate().filter(|it| matters[it.0]);
    paired * 2 >= clip.tracks.len()
        && bones.filter_map(|(node, other)| Some((node, (*other)?))).all(agrees)
}

/// Each program puts its own axes and units into the nodes above a skeleton. This is the turn and the
/// factor that bring a node just below those from the source's into the target's.
fn change_of_space(source: &Model, node: usize, target: &Model, other: usize) -> (Quat, f32) {
    let up = |model: &Model, node: usize| match model.nodes[node].parent {
        Some(parent) => {
            Transform::from_matrix(&model.rest_pose.nodes[parent]).rotation.inverse() * Vec3::Y
        }
        None => Vec3::Y,
    };
    let (from, to) = (up(source, node), up(target, other));
    let factor = target.nodes[other].rest.scale.x / source.nodes[node].rest.scale.x;
    let has_other_units = factor.is_normal() && !(0.1..10.0).contains(&factor.abs());
    (
        if from.dot(to) < 0.5 { arc(from, to) } else { Quat::IDENTITY },
        if has_other_units { factor } else { 1.0 },
    )
}

fn converted(track: &Track, turn: Quat, factor: f32) -> Track {
    let vectors = track.values.as_chunks().0.iter().map(|&value| Vec3::from_array(value) * factor);
    let rotations = track.values.as_chunks().0.iter().map(|&value| turn * Quat::from_array(value));
    let values = match track.property {
        Property::Position => vectors.flat_map(|it| (turn * it).to_array()).collect(),
        Property::Scale => vectors.flat_map(|it| it.to_array()).collect(),
        Property::Rotation => rotations.flat_map(|it| it.to_array()).collect(),
        Property::Weights => track.values.clone(),
    };
    Track { values, ..track.clone() }
}

/// None if the skeletons differ. Tracks of nodes that the target lacks, such as fingers, are left out.
pub(crate) fn copy_tracks(clip: &Clip, source: &Model, target: &Model) -> Option<Vec<Track>> {
    let pairs = pair_nodes(source, target);
    if !is_same(clip, source, target, &pairs) {
        return None;
    }
    let mut hides_axes = vec![false; target.nodes.len()];
    let skinned = target.skins.iter().flat_map(|skin| skin.joints.iter().copied());
    for node in skinned.chain(clip.tracks.iter().filter_map(|track| pairs[track.node])) {
        hides_axes[node] = true;
    }
    let copy = |track: &Track| {
        let node = pairs[track.node]?;
        let has_same_targets =
            source.nodes[track.node].weights.len() == target.nodes[node].weights.len();
        if track.property == Property::Weights && !has_same_targets {
            return None;
        }
        let is_top =
            !target.skins.is_empty() && lineage(target, node).skip(1).all(|it| !hides_axes[it]);
        let (turn, factor) = change_of_space(source, track.node, target, node);
        Some(Track { node, ..if is_top { converted(track, turn, factor) } else { track.clone() } })
    };
    Some(clip.tracks.iter().filter_map(copy).collect())
}
