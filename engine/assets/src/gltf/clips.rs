use std::{
    collections::{HashMap, HashSet, hash_map::Entry},
    sync::Arc,
};

use riposte_world::{Result, fail};

use super::{Progress, accessor::Reader, convert_each, item, nodes::Order, schema};
use crate::{Clip, Node, Property, Track};

pub(super) fn read(
    reader: &Reader,
    order: &Order,
    nodes: &[Node],
    progress: &Progress,
) -> Result<Vec<Clip>> {
    let mut tracks = Tracks { reader, order, nodes, shared: HashMap::new() };
    let mut names = HashSet::new();
    convert_each(&reader.document.animations, "animation", |index, raw| {
        let read = convert_each(&raw.channels, "channel", |_, channel| tracks.read(raw, channel))?;
        let mut seen = HashSet::new();
        let distinct =
            read.into_iter().flatten().filter(|track| seen.insert((track.node, track.property)));
        let tracks: Vec<Track> = distinct.collect();
        let duration = tracks
            .iter()
            .flat_map(|track| track.times.last())
            .fold(0.0, |end, &time| time.max(end));

        let mut name =
            if raw.name.is_empty() { format!("Animation {index}") } else { raw.name.clone() };
        while !names.insert(name.clone()) {
            name = format!("{name} {index}");
        }
        progress.advance();
        Ok(Clip { name, duration, tracks })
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
        channel: &schema::Channel,
    ) -> Result<Option<Track>> {
        let Some(node) = channel.target.node.map(|node| self.order.place(node)).transpose()? else {
            return Ok(None);
        };
        let targets = self.nodes[node].weights.len();
        let (property, accessor_width, width) = match channel.target.path.as_str() {
            "translation" => (Property::Position, 3, 3),
            "rotation" => (Property::Rotation, 4, 4),
            "scale" => (Property::Scale, 3, 3),
            "weights" if targets > 0 => (Property::Weights, 1, targets),
            _ => return Ok(None),
        };
        let sampler = item(&animation.samplers, channel.sampler, "sampler")?;
        let (times, values) =
            (self.floats(sampler.input, 1)?, self.floats(sampler.output, accessor_width)?);
        if times.is_empty() || !times.is_sorted() {
            fail!("its key times are missing or out of order");
        }
        let wanted = times.len() * width * sampler.interpolation.values_per_key();
        if values.len() != wanted {
            fail!("has {} numbers where its {} keys need {wanted}", values.len(), times.len());
        }
        // Playback keeps its own copy of each track, padded to four lanes.
        self.reader.budget.charge(values.len(), 4 * size_of::<f32>())?;
        Ok(Some(Track { node, property, interpolation: sampler.interpolation, times, values }))
    }
}
