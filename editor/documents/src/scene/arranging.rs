//! Aligning, repeating and replacing the selection.

use glam::{Affine3A, Quat, UVec3, Vec3};
use riposte_world::{Bounds, Entity, EntityId, Result, Route, Transform, World, fail};

use super::{
    clipboard::Copies,
    names::Names,
    operations::set_transform,
    picking::{self, Ruler},
    pieces::Piece,
};
use crate::{Gesture, OpenProject};

/// How many entities one step may add.
pub(super) const MOST_ADDED: usize = 50_000;

/// Which part of things' boxes lines up.
#[derive(Clone, Copy, PartialEq)]
pub enum Edge {
    Low,
    Middle,
    High,
}

/// An entity's own transform, once it has been turned and moved in the world.
fn moved(world: &World, entity: Entity, change: Affine3A) -> Transform {
    let (own, space) = (world.transform(entity), world.parent_space(entity));
    let (outer, turn) =
        (Transform::from_matrix(&space).rotation, Transform::from_matrix(&change).rotation);
    let position = (space.inverse() * change * space).transform_point3(own.position);
    let rotation = if turn.abs_diff_eq(Quat::IDENTITY, 1e-6) {
        own.rotation
    } else {
        outer.inverse() * turn * outer * own.rotation
    };
    if position.is_finite() {
        Transform { position: (position * 1e4).round() / 1e4, rotation, ..own }
    } else {
        own
    }
}

fn without_scale(world: &World, entity: Entity) -> Affine3A {
    let outer = Transform::from_matrix(&world.parent_space(entity)).rotation;
    Affine3A::from_rotation_translation(
        outer * world.transform(entity).rotation,
        world.world_transform(entity).translation.into(),
    )
}

impl OpenProject {
    /// The box around what the selection draws.
    pub fn selection_bounds(&self) -> Bounds {
        picking::extent(&self.preview.sim.world, &self.selected_roots())
    }

    /// Moves some entities in the world, each by its own way.
    pub fn shift(&mut self, label: &str, gesture: Option<Gesture>, ways: Vec<(EntityId, Vec3)>) {
        self.edit(label, gesture, |draft, project| {
            let world = &project.preview.sim.world;
            for (id, way) in ways.iter().filter(|it| it.1.abs().max_element() > 1e-5) {
                if let Some(entity) = world.entity(id) {
                    draft.transform(
                        id,
                        world.transform(entity),
                        moved(world, entity, Affine3A::from_translation(*way)),
                    );
                }
            }
        });
    }

    fn selected_boxes(&self) -> Vec<(EntityId, Bounds)> {
        let measure = |id: EntityId| (id.clone(), picking::extent(&self.preview.sim.world, &[id]));
        self.selected_roots().into_iter().map(measure).collect()
    }

    /// Lines the selection up along an axis with the one that was chosen last.
    pub fn align(&mut self, axis: usize, edge: Edge) {
        let place = |bounds: &Bounds| match edge { Edge::Low => bounds.min, Edge::Middle => bounds.center(), Edge::High => bounds.max }[axis];
        let boxes = self.selected_boxes();
        let Some(wanted) = boxes.last().map(|it| place(&it.1)) else { return };
        self.shift(
            "Align",
            None,
            boxes
                .into_iter()
                .map(|(id, bounds)| (id, Vec3::AXES[axis] * (wanted - place(&bounds))))
                .collect(),
        );
    }

    /// Spaces the selection's middles evenly along an axis, between the outermost two.
    pub fn distribute(&mut self, axis: usize) {
        let mut places = Vec::from_iter(
            self.selected_boxes().into_iter().map(|(id, bounds)| (id, bounds.center()[axis])),
        );
        places.sort_by(|a, b| a.1.total_cmp(&b.1));
        let [(_, first), .., (_, last)] = places[..] else { return };
        let step = (last - first) / (places.len() - 1) as f32;
        let way = |(index, (id, place)): (usize, (EntityId, f32))| {
            (id, Vec3::AXES[axis] * (first + step * index as f32 - place))
        };
        self.shift("Distribute", None, places.into_iter().enumerate().map(way).collect());
    }

    /// A copy of the selection for each of some turns and moves in the world.
    fn moved_copies(
        &mut self,
        changes: impl ExactSizeIterator<Item = Affine3A>,
    ) -> Result<Vec<Copies>> {
        self.stop_scrubbing();
        let (records, world, mut names) =
            (self.records_of(&self.selected_roots()), &self.preview.sim.world, Names::default());
        if changes.len().saturating_mul(records.len().max(1)) > MOST_ADDED {
            fail!("One step can add {MOST_ADDED} entities at most.");
        }
        let copy = |change| {
            let mut copies = self.copies_of(records.clone(), &mut names);
            for (place, original) in &copies.roots {
                if let Some(entity) = world.entity(original) {
                    set_transform(&mut copies.records[*place], moved(world, entity, change));
                }
            }
            copies
        };
        Ok(changes.map(copy).collect())
    }

    /// Copies the selection into rows along each axis. The counts include the selection itself.
    pub fn make_array(&mut self, counts: UVec3, step: Vec3) -> Result<()> {
        let [x, y, z] = counts.to_array().map(|count| count.clamp(1, 100_000) as usize);
        let place = |index: usize| {
            Affine3A::from_translation(
                step * Vec3::from([index % x, index / x % y, index / x / y].map(|it| it as f32)),
            )
        };
        let copies = self.moved_copies((1..x * y * z).map(place))?;
        self.add_copies("Array", copies);
        Ok(())
    }

    /// Duplicates the selection as far on as the latest duplicate has been moved and turned from its
    /// original. Failing that, the copy goes beside it.
    pub fn duplicate_again(&mut self) -> Result<()> {
        let (world, Some(last)) = (&self.preview.sim.world, self.selected_roots().pop()) else {
            return Ok(());
        };
        let repeated =
            self.repeat.as_ref().filter(|(_, copy)| self.selection.contains(copy)).and_then(
                |(original, copy)| {
                    Some(
                        without_scale(world, world.entity(copy)?)
                            * without_scale(world, world.entity(original)?).inverse(),
                    )
                },
            );
        let beside = || {
            Affine3A::from_translation(
                Vec3::X
                    * Some(self.selection_bounds().size().x).filter(|it| *it > 0.0).unwrap_or(1.0),
            )
        };
        let change =
            repeated.filter(|it| !it.abs_diff_eq(Affine3A::IDENTITY, 1e-5)).unwrap_or_else(beside);
        let copies = self.moved_copies([change].into_iter())?;
        self.repeat = copies[0].new_ids.get(&last).map(|copy| (last, copy.clone()));
        self.add_copies("Duplicate again", copies);
        Ok(())
    }

    /// Lays copies of the selection end to end along a path, as a fence. With no spacing, that is their
    /// own length. It is evened out so that a whole number of them fit.
    pub fn repeat_along(&mut self, path: &EntityId, spacing: Option<f32>) -> Result<()> {
        let Some(route) = self
            .entity(path)
            .map(|path| Route::of(&self.preview.sim.world, path))
            .filter(|it| it.length() > 0.0)
        else {
            fail!("The path needs two points.")
        };
        let bounds = self.selection_bounds();
        let (size, foot) = (bounds.size(), bounds.center().with_y(bounds.min.y));
        let lengthwise = if size.x >= size.z { Vec3::X } else { Vec3::Z };
        let count =
            (route.length() / spacing.unwrap_or(size.dot(lengthwise)).max(0.01)).round().max(1.0);
        let place = |index: usize| {
            let [from, to] =
                [index, index + 1].map(|it| route.at(route.length() * it as f32 / count));
            let ahead = to - from;
            let turn =
                Quat::from_rotation_y(ahead.x.atan2(ahead.z) - lengthwise.x.atan2(lengthwise.z));
            Affine3A::from_rotation_translation(turn, from.midpoint(to))
                * Affine3A::from_translation(-foot)
        };
        let copies = self.moved_copies((0..count as usize).map(place))?;
        self.add_copies("Repeat along the path", copies);
        Ok(())
    }

    /// Puts a model or a prefab in the place of each selected entity. Ids stay, and so do references to them.
    pub fn replace_selection(&mut self, path: &str) -> Result<()> {
        let (new, roots) =
            (self.record_for(&Piece::File(path.into()), false)?, self.movable_roots());
        let (mut names, foot) = (Names::default(), self.measure(path)?.min.y);
        self.edit("Replace", None, |draft, project| {
            let world = &project.preview.sim.world;
            // The members of a prefab go with it. What was below one moves up to its root.
            let target = |id: &EntityId| match project
                .placer_of(id)
                .filter(|placer| project.is_member(id) && roots.contains(&placer.id))
            {
                Some(placer) => Some(placer.id.clone()),
                None => Some(id.clone()),
            };
            draft.redirect(&project.registry, target);
            for id in &roots {
                let (Some(entity), Some(record)) = (world.entity(id), draft.record(id)) else {
                    continue;
                };
                let mut place = world.transform(entity);
                // A shape's scale is its size, which means nothing for a model.
                if record.components.shift_remove("shape").is_some() {
                    // Its origin is its middle, and a model's is usually at its foot.
                    let bottom = Ruler::default().own(world, entity).min.y * place.scale.y;
                    place.position += place.rotation
                        * Vec3::Y
                        * Some(bottom - foot).filter(|it| it.is_finite()).unwrap_or(0.0);
                    place.scale = Vec3::ONE;
                }
                if record.prefab.is_some() || new.prefab.is_some() {
                    record.components.clear();
                }
                let of_old_model = ["hidden_nodes", "materials"];
                if let Some(model) =
                    record.components.get_mut("model").and_then(|it| it.as_object_mut())
                {
                    model.retain(|field, _| !of_old_model.contains(&&**field));
                }
                record.overlay(&new.components, &project.registry);
                (record.prefab, record.name) = (new.prefab.clone(), names.unused(world, &new.name));
                record.overrides.clear();
                set_transform(record, place);
            }
        });
        Ok(())
    }
}
