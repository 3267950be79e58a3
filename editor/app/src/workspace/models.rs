//! The models behind entities, for lists of their clips, nodes and materials.

use std::sync::Arc;

use riposte_animation::Animator;
use riposte_assets::{Loading, Model, ModelFile, Visual, split_model_path};
use riposte_kinds::FileKind;
use riposte_world::EntityId;

use super::Workspace;

impl Workspace {
    /// The project's models and prefabs.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = &String> {
        self.files
            .iter()
            .filter(|path| matches!(FileKind::of(path), FileKind::Model | FileKind::Prefab))
    }

    pub(crate) fn model_of(&self, id: &EntityId) -> Option<Arc<Model>> {
        self.with_world(|world| {
            Some(world.ecs.get::<&Visual>(world.entity(id)?).ok()?.model().clone())
        })
    }

    /// The models whose clips an entity can play, each with its path. Its library comes first.
    pub(crate) fn clip_sources(&self, id: &EntityId) -> Vec<(Arc<str>, Arc<Model>)> {
        let paths = self.with_world(|world| {
            let holder = world.ecs.entity(world.entity(id)?).ok()?;
            Some([
                holder.get::<&Animator>().map(|it| it.library.clone()),
                holder.get::<&ModelFile>().map(|it| it.path.clone()),
            ])
        });
        let load = |path: Arc<str>| {
            Some((path.clone(), self.assets.request_model(&path, Loading::InBackground)?.ok()?))
        };
        paths
            .into_iter()
            .flatten()
            .flatten()
            .filter(|path| !path.is_empty())
            .filter_map(load)
            .collect()
    }

    /// An entity's clips, then those in the file that `current` is from, and then every model's file.
    pub(crate) fn clip_choices(&self, id: &EntityId, current: &str) -> Vec<String> {
        let (mut choices, file) =
            (self.clip_names(id), split_model_path(current).map_or(current, |it| it.0));
        if Model::is_file(file)
            && let Some(Ok(model)) = self.assets.request_model(file, Loading::InBackground)
        {
            choices.extend(model.clips.iter().map(|clip| format!("{file}#{}", clip.name)));
        }
        choices.extend(self.files.iter().filter(|path| Model::is_file(path)).cloned());
        choices
    }

    pub(crate) fn clip_names(&self, id: &EntityId) -> Vec<String> {
        let sources = self.clip_sources(id);
        let names: indexmap::IndexSet<_> = sources
            .iter()
            .flat_map(|(_, model)| &model.clips)
            .map(|clip| clip.name.clone())
            .collect();
        names.into_iter().collect()
    }
}
