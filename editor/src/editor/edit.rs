use riposte_world::{EntityId, Scene, SceneEntity};

/// A change to a scene. Applying one gives its inverse.
#[derive(Clone, Debug)]
pub(super) enum Edit {
    /// Puts an entity at a place in the list.
    Insert(usize, SceneEntity),
    /// Takes one entity out, but not those below it.
    Remove(EntityId),
    /// Replaces the entity with the same id.
    Replace(SceneEntity),
    /// Several, in order.
    Group(Vec<Edit>),
}

/// What edits have touched, so that the preview can follow cheaply.
#[derive(Debug, Default)]
pub(super) struct Changes {
    pub(super) hierarchy: bool,
    pub(super) entities: Vec<EntityId>,
}

impl Edit {
    pub(super) fn apply(self, scene: &mut Scene, changes: &mut Changes) -> Self {
        let position = |scene: &Scene, id: &EntityId| {
            scene.entities.iter().position(|entity| entity.id == *id)
        };
        let nothing = Self::Group(Vec::new());
        match self {
            Self::Insert(index, entity) => {
                changes.hierarchy = true;
                let inverse = Self::Remove(entity.id.clone());
                scene.entities.insert(index.min(scene.entities.len()), entity);
                inverse
            }
            Self::Remove(id) => {
                changes.hierarchy = true;
                position(scene, &id)
                    .map_or(nothing, |index| Self::Insert(index, scene.entities.remove(index)))
            }
            Self::Replace(entity) => position(scene, &entity.id).map_or(nothing, |index| {
                changes.hierarchy |= entity.parent != scene.entities[index].parent;
                changes.entities.push(entity.id.clone());
                Self::Replace(std::mem::replace(&mut scene.entities[index], entity))
            }),
            Self::Group(edits) => {
                let mut inverses: Vec<_> =
                    edits.into_iter().map(|edit| edit.apply(scene, changes)).collect();
                inverses.reverse();
                Self::Group(inverses)
            }
        }
    }
}
