//! Choosing entities by clicking them, or by dragging a box around them.

use std::collections::{HashMap, HashSet};

use egui::{Painter, PointerButton, Pos2, Rect, Response, Stroke, StrokeKind};
use riposte_documents::scene::{
    Borrowed,
    picking::{self, Ruler},
};
use riposte_world::{Entity, EntityId, World};

use super::{
    Lens,
    overlay::{ICON_RADIUS, Icon},
};
use crate::{theme, workspace::Workspace};

#[derive(Default)]
pub(super) struct Selector {
    /// Where the box began.
    corner: Option<Pos2>,
}

impl Workspace {
    fn out_of_reach(&self, world: &World) -> HashSet<Entity> {
        picking::subtrees(
            world,
            self.view
                .locked
                .iter()
                .chain(self.view.hidden.iter().filter(|_| self.has_own_camera())),
        )
    }

    /// What is inside a prefab stands for the whole.
    pub(super) fn whole(&self, id: EntityId) -> EntityId {
        self.placer_of(&id).map_or(id, |placer| placer.id.clone())
    }

    /// The entity whose icon, or else whose surface, is under the pointer.
    pub(super) fn pick(&self, lens: &Lens, icons: &[Icon], pointer: Pos2) -> Option<EntityId> {
        self.with_world(|world| {
            let ignored = self.out_of_reach(world);
            let mut icons = icons
                .iter()
                .rev()
                .filter(|it| it.place.distance(pointer) <= ICON_RADIUS)
                .map(|it| it.entity);
            let surface = || {
                picking::nearest_surface(world, lens.ray(pointer), |it| !ignored.contains(&it))
                    .map(|it| it.entity)
            };
            world.id(Borrowed::owner(
                world,
                icons.find(|it| !ignored.contains(it)).or_else(surface)?,
            ))
        })
    }

    /// Those that lie wholly within a box on the screen, so that it does not catch the floor.
    fn enclosed(&self, lens: &Lens, icons: &[Icon], area: Rect) -> Vec<EntityId> {
        self.with_world(|world| {
            let (ignored, mut ruler) = (self.out_of_reach(world), Ruler::default());
            let icons: HashMap<_, _> = icons.iter().map(|it| (it.entity, it.place)).collect();
            let mut found = indexmap::IndexMap::new();
            for entity in world
                .in_order::<()>()
                .into_iter()
                .filter(|it| !ignored.contains(it) && !world.ecs.satisfies::<&Borrowed>(*it))
            {
                let (own, place) = (ruler.own(world, entity), world.displayed(entity));
                let is_inside = match icons.get(&entity) {
                    Some(&icon) => area.contains(icon),
                    None if own.is_empty() => continue,
                    None => own.corners().iter().all(|&it| {
                        lens.point(place.transform_point3(it)).is_some_and(|it| area.contains(it))
                    }),
                };
                world
                    .id(entity)
                    .into_iter()
                    .for_each(|id| *found.entry(self.whole(id)).or_insert(true) &= is_inside);
            }
            found.into_iter().filter(|(_, is_inside)| *is_inside).map(|(id, _)| id).collect()
        })
    }
}

impl Selector {
    pub(super) fn show(
        &mut self,
        painter: &Painter,
        response: &Response,
        lens: &Lens,
        icons: &[Icon],
        workspace: &mut Workspace,
    ) {
        let (keys, origin, pointer) = response.ctx.input(|input| {
            (input.modifiers, input.pointer.press_origin(), input.pointer.latest_pos())
        });
        let (Some(pointer), adds) = (pointer, keys.shift || keys.command) else { return };
        if response.drag_started_by(PointerButton::Primary) && !keys.alt {
            self.corner = origin;
        }
        if let Some(area) = self.corner.map(|corner| Rect::from_two_pos(corner, pointer)) {
            painter.rect(
                area,
                0.0,
                theme::ACCENT.gamma_multiply(0.12),
                Stroke::new(1.0, theme::ACCENT),
                StrokeKind::Inside,
            );
            if self.corner.take_if(|_| !response.dragged()).is_some() {
                let found = workspace.enclosed(lens, icons, area);
                if adds {
                    workspace.selection.extend(found)
                } else {
                    workspace.selection.set(found)
                }
            }
        } else if response.clicked() {
            let picked = workspace.pick(lens, icons, pointer);
            let goes_inside = |id: &EntityId| {
                response.double_clicked()
                    && workspace.selection.contains(&workspace.whole(id.clone()))
            };
            match (picked.map(|id| if goes_inside(&id) { id } else { workspace.whole(id) }), adds) {
                (picked, false) => workspace.selection.set(picked),
                (Some(id), true) => workspace.selection.toggle(id),
                (None, true) => {}
            }
        }
    }
}
