use std::{
    collections::{HashMap, HashSet, hash_map::Entry},
    sync::Arc,
};

use riposte_world::{Result, fail};

use super::{
    Checked, MISSING,
    accessor::Reader,
    convert_each, item, known,
    nodes::Order,
    schema::{self, animation},
};
use crate::{Clip, Interpolation, Node, Property, Track, decoding::Progress};

pub(super) fn read(
    reader: &Reader,
    order: &Order,
    nodes: &[Node],
    progress: &Progress,
) -> Result<Vec<Clip>> {
    let mut tracks = Tracks { reader, order, nodes, shared: HashMap::new() };
    convert_each(&reader.document.animations, "animation", |_, raw| {
        let read = convert_each(&raw.channels, "channel", |_, channel| tracks.read(raw, channel))?;
        let mut seen = HashSet::new();
        let distinct =
            read.into_iter().flatten().filter(|track| seen.insert((track.node, track.property)));
        let tracks: Vec<Track> = distinct.collect();
        let duration = tracks
            .iter()
            .flat_map(|track| track.times.last())
            .fold(0.0, |end, &time| time.max(end));
        progress.advance();
        Ok(Clip { name: raw.name.clone().unwrap_or_default(), duration, tracks })
    })
}

struct Tracks<'a> {
    reader: &'a Reader<'a>,
    order: &'a Order,
    nodes: &'a [Node],
    /// Accessors read so far, by index and width. Most tracks of a clip share their times.
    shared: HashMap<(usize, usize), Arc<[f32]>>,
}

impl Tracks<'_> {
    fn floats(&mut self, accessor: usize, width: usize) -> Result<Arc<[f32]>> {
        Ok(match self.shared.entry((accessor, width)) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(self.reader.floats(accessor, width)?.into()).clone(),
        })
    }

    /// None for a channel that targets nothing that a pose holds.
    fn read(
        &mut self,
        animation: &schema::Animation,
        channel: &animation::Channel,
    ) -> Result<Option<Track>> {
        let (Checked::Valid(path), node @ ..MISSING) =
            (channel.target.path, channel.target.node.value())
        else {
            return Ok(None);
        };
        let node = self.order.place(node)?;
        let targets = self.nodes[node].weights.len();
        let (property, accessor_width, width) = match path {
            animation::Property::Translation => (Property::Position, 3, 3),
            animation::Property::Rotation => (Property::Rotation, 4, 4),
            animation::Property::Scale => (Property::Scale, 3, 3),
            animation::Property::MorphTargetWeights if targets == 0 => return Ok(None),
            animation::Property::MorphTargetWeights => (Property::Weights, 1, targets),
        };
        let sampler = item(&animation.samplers, channel.sampler.value(), "sampler")?;
        let interpolation = match known(sampler.interpolation, "interpolation")? {
            animation::Interpolation::Step => Interpolation::Step,
            animation::Interpolation::Linear => Interpolation::Linear,
            animation::Interpolation::CubicSpline => Interpolation::CubicSpline,
        };
        let times = self.floats(sampler.input.value(), 1)?;
        let values = self.floats(sampler.output.value(), accessor_width)?;
        if times.is_empty() || !times.is_sorted() {
            fail!("its key times are missing or out of order");
        }
        let wanted = times.len() * width * interpolation.values_per_key();
        if values.len() != wanted {
            fail!("has {} numbers where its {} keys need {wanted}", values.len(), times.len());
        }
        // Playback keeps its own copy of each track, padded to four lanes.
        self.reader.budget.charge(values.len(), 4 * size_of::<f32>())?;
        Ok(Some(Track { node, property, interpolation, times, values }))
    }
}
