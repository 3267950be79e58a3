use glam::{Affine3A, Quat, Vec3};
use riposte_documents::Gesture;
use riposte_world::{EntityId, Transform};

use crate::workspace::Workspace;

/// The selection as it stood when a drag began, to be moved as one about its pivot.
#[derive(Clone)]
pub(super) struct Group {
    /// In the world, with no scale. It is turned as the last one chosen is.
    pub(super) pivot: Transform,
    pub(super) ids: Vec<EntityId>,
    /// For each, its own transform and its parent's space.
    places: Vec<(Transform, Affine3A)>,
}

impl Group {
    pub(super) fn of_selection(workspace: &Workspace) -> Option<Self> {
        let (ids, places): (Vec<_>, Vec<_>) = workspace.with_world(|world| {
            let roots = workspace.selection.roots(world).into_iter();
            let placed = roots.filter_map(|id| Some((world.entity(&id)?, id)));
            placed.map(|(it, id)| (id, (world.transform(it), world.parent_space(it)))).unzip()
        });
        let (last, space) = places.last()?;
        let position =
            places.iter().map(|(own, space)| space.transform_point3(own.position)).sum::<Vec3>()
                / places.len() as f32;
        let rotation = Transform::from_matrix(space).rotation * last.rotation;
        Some(Self { pivot: Transform { rotation, ..Transform::at(position) }, ids, places })
            .filter(|it| it.pivot.to_matrix().is_finite())
    }

    /// Does to each what would take the pivot to a new transform. Scale stays local, so that a
    /// mirrored entity keeps its signs.
    pub(super) fn follow(
        &self,
        workspace: &mut Workspace,
        label: &str,
        gesture: egui::Id,
        pivot: Transform,
    ) {
        let change = pivot.to_matrix() * self.pivot.to_matrix().inverse();
        let turn = Some(pivot.rotation * self.pivot.rotation.inverse())
            .filter(|it| !it.abs_diff_eq(Quat::IDENTITY, 1e-6));
        let settle = |old: Vec3, new: Vec3| {
            Vec3::select((new - old).abs().cmplt(Vec3::splat(1e-4)), old, (new * 1e4).round() / 1e4)
        };
        let moved = self.ids.iter().zip(&self.places).map(|(id, (own, space))| {
            let outer = Transform::from_matrix(space).rotation;
            let position = (space.inverse() * change * *space).transform_point3(own.position);
            let new = Transform {
                position: settle(own.position, position),
                rotation: turn
                    .map_or(own.rotation, |turn| outer.inverse() * turn * outer * own.rotation),
                scale: settle(own.scale, own.scale * pivot.scale),
            };
            (id, *own, new)
        });
        if !workspace.is_editing() {
            return moved.for_each(|(id, old, new)| workspace.tune_transform(id, old, new));
        }
        workspace.edit(label, Some(Gesture::of(gesture)), |draft, workspace| {
            let world = &workspace.preview.sim.world;
            for (id, _, new) in moved {
                world
                    .entity(id)
                    .into_iter()
                    .for_each(|entity| draft.transform(id, world.transform(entity), new));
            }
        });
    }
}
