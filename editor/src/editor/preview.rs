use riposte_animation::Animation;
use riposte_assets::Loading;
use riposte_script::{Message, Stage};
use riposte_world::World;

use super::document::Document;

/// The document as a world that can be drawn. No script runs in it, and no time passes.
pub(super) struct Preview {
    pub(super) stage: Stage,
    /// Grows whenever the world changes.
    pub(super) revision: u64,
    asset_generation: u64,
}

impl Preview {
    pub(super) fn new(stage: Stage) -> Self {
        Self { stage, revision: 0, asset_generation: 0 }
    }

    /// Catches up with the document and the assets, and returns what is wrong with the changes.
    pub(super) fn follow(&mut self, document: &mut Document) -> Vec<Message> {
        let (mut changes, stage) = (document.take_changes(), &mut self.stage);
        let generation = stage.assets.generation();
        if changes.hierarchy || !changes.entities.is_empty() || generation != self.asset_generation
        {
            changes.hierarchy |= document.scene().entities.iter().any(|it| it.prefab.is_some());
            document.path().clone_into(&mut stage.scene_file);
            // The old world lives until the new one has taken up the same shapes.
            let _old = changes.hierarchy.then(|| std::mem::take::<World>(&mut stage.world));
            let mut problems = Vec::new();
            if changes.hierarchy {
                let scene;
                (scene, problems) = stage.expand(document.scene());
                problems.extend(scene.spawn(&mut stage.world, &stage.registry));
            }
            for id in changes.entities.iter().filter(|_| !changes.hierarchy) {
                if let Some((record, entity)) = document.entity(id).zip(stage.world.entity(id)) {
                    problems.extend(record.apply(&mut stage.world, entity, &stage.registry));
                    // With no time passing, a fade to a new clip would never show it.
                    stage.animation.stop(&mut stage.world, entity);
                }
            }
            stage.report(problems);
            stage.follow_components(Loading::InBackground);
            stage.animation.settle(&mut stage.world, &());
            Animation::present(&mut stage.world, 1.0);
            stage.world.events.clear();
            (self.revision, self.asset_generation) = (self.revision + 1, generation);
        }
        stage.report([]);
        std::mem::take(&mut stage.messages)
    }
}
