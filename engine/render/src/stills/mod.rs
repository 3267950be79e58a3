//! Keeps what stands still on the GPU, so that a picture costs only what has changed.
//!
//! A group is uploaded once and never written. An entity that changes is struck out of its group, and
//! is loose: it is read for each picture until it has rested, and then joins a new group. A group takes
//! in those before it that are not much larger, so there are few, and no small change rebuilds a large one.

mod group;
mod tree;

use std::collections::{HashSet, hash_map::Entry};

use glam::Vec3;
use riposte_assets::{Model, Visual};
use riposte_gpu::{Frame, Result};
use riposte_world::{Bounds, ChangeCursor, Entity, Fades, World, hecs::ViewBorrow};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Aids,
    batches::Batch,
    culling::{Acuity, Overlap},
    gpu_model::GpuModels,
    occluders::Sight,
    scene::{Drawable, Item, Runs},
};
use group::Group;
pub(crate) use tree::Tree;

/// For how many pictures an entity must not change, and how often those that have not are gathered.
const REST: u64 = 32;
/// So many new entities are gathered at once.
const CROWD: usize = 256;

pub(crate) type Drawables<'w> = ViewBorrow<'w, Drawable<'static>>;

struct Loose {
    /// The picture in which it came loose.
    since: u64,
    /// That from which it counts as having rested.
    rested_at: u64,
}

#[derive(Default)]
pub(crate) struct Stills {
    changes: ChangeCursor,
    /// The entities that the latest picture hid, outlined and faded.
    marked: [HashSet<Entity>; 3],
    groups: Vec<Group>,
    loose: Vec<Entity>,
    states: FxHashMap<Entity, Loose>,
    picture: u64,
    /// How many entities have appeared since any were last gathered.
    arrivals: usize,
    /// Where casters of shadows have come and gone in this picture. None if that may be anywhere.
    pub(crate) disturbed: Option<Vec<Bounds>>,
}

/// Joints, morph weights and lights are read for each picture.
fn is_plain(model: &Model) -> bool {
    model.skins.is_empty() && model.rest_pose.weights.is_empty() && model.lights.is_empty()
}

/// What is seen through must be sorted for each picture, and what sways casts a shadow that moves.
fn can_rest(item: &Item) -> bool {
    item.material.traits.is_solid() && !item.material.traits.displaces()
}

impl Stills {
    /// Begins a picture, by loosening what has changed.
    pub(crate) fn follow(&mut self, world: &World, aids: &Aids) {
        let changed = world.ecs.changed_in_any_order::<Drawable>(&mut self.changes);
        let mut changed = match changed.filter(|_| !aids.without_shortcuts) {
            Some(changed) => {
                self.disturbed = Some(Vec::new());
                changed
            }
            None => {
                *self = Self { changes: self.changes, arrivals: CROWD, ..Self::default() };
                world.in_order::<&Visual>()
            }
        };
        self.picture += 1;
        let faded = world
            .resources
            .get::<Fades>()
            .into_iter()
            .flat_map(|it| it.0.keys().copied())
            .collect();
        for (known, now) in self.marked.iter_mut().zip([&aids.hidden, &aids.outlined, &faded]) {
            if known != now {
                changed.extend(known.symmetric_difference(now));
                known.clone_from(now);
            }
        }
        for entity in changed {
            self.loosen(entity);
        }
        self.groups.retain(|group| group.live > 0);
    }

    fn loosen(&mut self, entity: Entity) {
        let now = self.picture;
        match self.states.entry(entity) {
            Entry::Occupied(known) if known.get().since == now => {}
            Entry::Occupied(known) => known.into_mut().rested_at = now + REST,
            Entry::Vacant(new) => {
                let disturbed = self.disturbed.as_mut();
                let left = self.groups.iter_mut().find_map(|group| group.remove(entity));
                // Most things never move, so a new one is taken to be still.
                new.insert(Loose {
                    since: now,
                    rested_at: if left.is_some() { now + REST } else { 0 },
                });
                self.arrivals += usize::from(left.is_none());
                self.loose.push(entity);
                if let Some((disturbed, left)) = disturbed.zip(left) {
                    disturbed.push(left);
                }
            }
        }
    }

    /// The loose entities that are to be drawn. It forgets the others, until they change again.
    pub(crate) fn loose<'v>(&mut self, all: &'v Drawables) -> Vec<Drawable<'v>> {
        let mut found = Vec::with_capacity(self.loose.len());
        self.loose.retain(|entity| {
            let drawable = all.get(*entity).filter(|_| !self.marked[0].contains(entity));
            if drawable.is_none() {
                self.states.remove(entity);
            }
            found.extend(drawable);
            drawable.is_some()
        });
        found
    }

    /// From time to time, moves those of the loose entities that have rested into a group.
    pub(crate) fn settle(
        &mut self,
        frame: &mut Frame,
        models: &GpuModels,
        all: &Drawables,
        loose: &mut Vec<Drawable>,
    ) -> Result<()> {
        if self.arrivals < CROWD && !self.picture.is_multiple_of(REST) {
            return Ok(());
        }
        self.arrivals = 0;
        let has_rested = |(entity, visual, _, pose, _): &Drawable| {
            pose.is_none()
                && is_plain(visual.model())
                && self.states[entity].rested_at <= self.picture
                && self.marked[1..].iter().all(|marked| !marked.contains(entity))
        };
        let rested = Vec::from_iter(loose.iter().copied().filter(has_rested));
        let mut items = Runs::of(&rested).read(models, &mut []).items;
        let restless =
            FxHashSet::from_iter(items.iter().filter(|it| !can_rest(it)).map(|it| it.entity));
        items.retain(|item| !restless.contains(&item.entity));
        if items.is_empty() {
            return Ok(());
        }
        for item in &items {
            self.states.remove(&item.entity);
        }
        self.loose.retain(|entity| self.states.contains_key(entity));
        loose.retain(|it| self.states.contains_key(&it.0));
        if let Some(disturbed) = &mut self.disturbed {
            disturbed.extend(items.iter().filter(|it| it.casts_shadow).map(|it| it.bounds));
        }
        while let Some(small) = self.groups.pop_if(|group| group.live <= 2 * items.len()) {
            let members = Vec::from_iter(small.members().filter_map(|entity| all.get(entity)));
            items.extend(Runs::of(&members).read(models, &mut []).items);
        }
        self.groups.push(Group::new(frame, items)?);
        Ok(())
    }

    /// How many primitives it holds.
    pub(crate) fn count(&self) -> usize {
        self.groups.iter().map(|group| group.live).sum()
    }

    /// A box around all that casts a shadow.
    pub(crate) fn casters(&self) -> Bounds {
        self.groups.iter().fold(Bounds::EMPTY, |all, group| all.union(group.casters))
    }

    pub(crate) fn add_occluders(&self, sight: &mut Sight) {
        for group in &self.groups {
            group.add_occluders(sight);
        }
    }

    /// Adds draws of the wanted kinds of thing, for all that is in a region and for a little more.
    /// `forward` is the direction of view.
    pub(crate) fn add_batches<'a>(
        &'a self,
        (is_wanted, region): (impl Fn(&Tree) -> bool, impl Fn(Bounds) -> Overlap),
        (acuity, forward): (&Acuity, Vec3),
        batches: &mut Vec<Batch<'a>>,
    ) {
        for group in self.groups.iter().filter(|group| region(group.bounds) != Overlap::Nothing) {
            for tree in group.trees.iter().flatten().filter(|tree| is_wanted(tree)) {
                tree.add_batches(&region, (acuity, forward), &group.buffer, batches);
            }
        }
    }
}
