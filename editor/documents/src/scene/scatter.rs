//! Strewing copies of a piece over surfaces.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};
use riposte_world::{Bounds, EntityId, Result, Transform};

use super::{names::Names, operations::set_transform, picking, pieces::Piece};
use crate::{Gesture, OpenProject};

/// How many places one dab tries.
const TRIES: usize = 8;
const TAG: &str = "scattered";

#[derive(Clone)]
pub struct Brush {
    /// A model or a prefab.
    pub path: String,
    /// In metres.
    pub radius: f32,
    /// The least distance between two copies, in metres.
    pub spacing: f32,
    /// How far a copy's size may be from its own, as a share of that.
    pub size_spread: f32,
    pub leans: bool,
    pub is_solid: bool,
}

impl Default for Brush {
    fn default() -> Self {
        Self {
            path: String::new(),
            radius: 2.0,
            spacing: 1.0,
            size_spread: 0.2,
            leans: false,
            is_solid: false,
        }
    }
}

impl Brush {
    /// Takes up a model or a prefab, with room enough that its copies do not overlap.
    pub fn take_up(&mut self, path: String, bounds: Bounds) {
        let width = bounds.size().x.max(bounds.size().z);
        if path != self.path && width > 0.0 {
            self.spacing = (width * (1.0 + self.size_spread) * 10.0).ceil() / 10.0;
            self.radius = self.spacing.max(Self::default().radius);
        }
        self.path = path;
    }
}

impl OpenProject {
    /// All that has been scattered, each with its place.
    fn scattered(&self) -> Vec<(EntityId, Vec3)> {
        let (world, group) = (&self.preview.sim.world, self.tagged_child(None, TAG));
        let ids = group.iter().flat_map(|it| self.children_of(&it.id));
        ids.filter_map(|id| {
            Some((id.clone(), world.world_transform(world.entity(&id)?).translation.into()))
        })
        .collect()
    }

    /// One dab, round a point of a surface. Each copy is turned at random.
    pub fn scatter(
        &mut self,
        brush: &Brush,
        (middle, normal): (Vec3, Vec3),
        gesture: Option<Gesture>,
    ) -> Result<()> {
        let (world, others) = (&self.preview.sim.world, self.scattered());
        let ignored =
            picking::subtrees(world, others.iter().map(|it| &it.0).chain(&self.view.hidden));
        let (mut taken, mut new) = (Vec::from_iter(others.iter().map(|it| it.1)), Vec::new());
        for _ in 0..TRIES {
            let (off, (across, along)) = (
                Vec2::from_angle(fastrand::f32() * TAU) * fastrand::f32().sqrt() * brush.radius,
                normal.any_orthonormal_pair(),
            );
            let guess = middle + across * off.x + along * off.y;
            let is_free =
                |point: Vec3| taken.iter().all(|other| other.distance(point) >= brush.spacing);
            if !is_free(guess) {
                continue;
            }
            let ray = (guess + normal * brush.radius.min(1.0), -normal);
            let hit = picking::nearest_surface(world, ray, |it| !ignored.contains(&it));
            let Some(hit) =
                hit.filter(|hit| hit.point.distance(guess) <= brush.radius && is_free(hit.point))
            else {
                continue;
            };
            let lean = if brush.leans && hit.normal.is_normalized() {
                Quat::from_rotation_arc(Vec3::Y, hit.normal)
            } else {
                Quat::IDENTITY
            };
            let size = 1.0 + (fastrand::f32() * 2.0 - 1.0) * brush.size_spread;
            let place = Transform {
                position: hit.point,
                rotation: lean * Quat::from_rotation_y(fastrand::f32() * TAU),
                scale: Vec3::splat((size * 100.0).round() / 100.0),
            };
            taken.push(hit.point);
            new.push((self.record_for(&Piece::File(brush.path.clone()), brush.is_solid)?, place));
        }
        if !new.is_empty() {
            self.edit("Scatter", gesture, |draft, project| {
                let (group, mut names) =
                    (project.holder(draft, None, [TAG, "Scattered"], Vec3::ZERO), Names::default());
                for (mut record, place) in new {
                    (record.name, record.parent) = (
                        names.unused(&project.preview.sim.world, &record.name),
                        Some(group.id.clone()),
                    );
                    set_transform(
                        &mut record,
                        Transform::from_matrix(&(group.space.inverse() * place.to_matrix())),
                    );
                    draft.add(record, None);
                }
            });
        }
        Ok(())
    }

    /// Takes away what has been scattered near a point.
    pub fn unscatter(&mut self, middle: Vec3, radius: f32, gesture: Option<Gesture>) {
        let near = self
            .scattered()
            .into_iter()
            .filter(|(id, place)| place.distance(middle) <= radius && !self.is_member(id));
        let doomed = Vec::from_iter(near.map(|it| it.0));
        self.edit("Erase", gesture, |draft, project| project.remove_subtrees(draft, &doomed));
    }

    /// What the brush looks through, to find the surface that it paints on.
    pub fn scatter_group(&self) -> Option<EntityId> {
        self.tagged_child(None, TAG).map(|it| it.id)
    }
}
