//! The widgets' trees as they were last laid out and drawn. Only those in which something has changed are done again.

use std::collections::{HashMap, HashSet};

use riposte_ui::{BoundValues, Node};
use riposte_world::{ChangeCursor, Entity, Parent, Widget, WidgetAnchor, World};

use super::{
    canvas::Drawing,
    painting::{Moods, Placed},
};

pub(super) struct Tree {
    /// None until it has been laid out.
    pub(super) node: Option<Node>,
    /// None until it has been drawn.
    pub(super) drawing: Option<Drawing>,
    pub(super) placed: Vec<Placed>,
    pub(super) is_in_world: bool,
    /// When it came to be shown, in seconds.
    pub(super) since: f64,
}

#[derive(Default)]
pub(super) struct Trees {
    changes: ChangeCursor,
    /// Those that are shown, by their roots.
    pub(super) all: HashMap<Entity, Tree>,
    /// Their roots, from the bottom up. Those in the world come first.
    pub(super) order: Vec<Entity>,
    /// The root that each widget had when it was last looked at.
    roots: HashMap<Entity, Entity>,
    /// Whether the trees in the window are no longer what they were last drawn as.
    pub(super) is_stale: bool,
}

fn root_of(world: &World, entity: Entity) -> Option<Entity> {
    world
        .ecs
        .satisfies::<&Widget>(entity)
        .then(|| world.lineage(entity).find(|it| Widget::is_root(world, *it)))?
}

impl Trees {
    /// Has a widget's tree drawn again.
    pub(super) fn repaint(&mut self, widget: Entity) {
        if let Some(tree) = self.roots.get(&widget).and_then(|root| self.all.get_mut(root)) {
            tree.drawing = None;
            self.is_stale |= !tree.is_in_world;
        }
    }

    /// Has all of them laid out again.
    pub(super) fn outdate(&mut self) {
        self.all.values_mut().for_each(|tree| (tree.node, tree.drawing) = (None, None));
        (self.changes, self.is_stale) = (ChangeCursor::default(), true);
    }

    /// The node of a widget that has been laid out.
    pub(super) fn node(&self, widget: Entity) -> Option<&Node> {
        let root = self.all.get(self.roots.get(&widget)?)?.node.as_ref()?;
        root.flattened().into_iter().map(|it| it.0).find(|it| it.entity == widget)
    }

    /// Drops the work for what has changed. `forced` are shown even if they are hidden.
    pub(super) fn follow(&mut self, world: &World, moods: &mut Moods, forced: &[Entity]) {
        let changed =
            world.ecs.changed_in_any_order::<(&Widget, &Parent, &BoundValues)>(&mut self.changes);
        let mut changed = changed.unwrap_or_else(|| {
            world.in_order::<&Widget>().into_iter().chain(self.roots.keys().copied()).collect()
        });
        changed.retain(|it| self.roots.contains_key(it) || world.ecs.satisfies::<&Widget>(*it));
        // What floats in the world is hidden along with a widget above it.
        world.add_descendants(&mut changed);
        let mut touched = HashSet::new();
        for entity in changed {
            let root = root_of(world, entity).filter(|_| world.is_alive(entity));
            touched.extend(self.roots.remove(&entity).into_iter().chain(root));
            match root {
                Some(root) => _ = self.roots.insert(entity, root),
                None => moods.forget(entity),
            }
        }
        let mut is_reordered = false;
        for root in touched {
            let old = self.all.remove(&root);
            let is_in_world =
                world.ecs.get::<&Widget>(root).is_ok_and(|it| it.anchor == WidgetAnchor::World);
            let is_shown = Widget::is_root(world, root)
                && (Widget::is_shown(world, root) || forced.contains(&root));
            self.is_stale |=
                (is_shown && !is_in_world) || old.as_ref().is_some_and(|it| !it.is_in_world);
            is_reordered |=
                old.as_ref().map(|it| it.is_in_world) != is_shown.then_some(is_in_world);
            if is_shown {
                let since = old.map_or(moods.now, |it| it.since);
                self.all.insert(
                    root,
                    Tree { node: None, drawing: None, placed: Vec::new(), is_in_world, since },
                );
            }
        }
        if is_reordered {
            self.order = self.all.keys().copied().collect();
            self.order.sort_by_cached_key(|root| (!self.all[root].is_in_world, world.age(*root)));
        }
    }
}
