//! Plays effects and shaders while a scene is edited, but only those being worked on, so that an idle editor sleeps.

use std::sync::Arc;

use egui::Context;
use glam::Affine3A;
use riposte_assets::Shader;
use riposte_effects::{Effect, Effects, Particles};
use riposte_game::Clock;
use riposte_kinds::FileKind;
use riposte_world::{Entity, hecs::Or};

use super::Workspace;

#[derive(Default)]
pub(crate) struct Rehearsal {
    /// The effect whose pane has been on show in this frame, as it is there.
    pub(crate) edited: Option<(String, Arc<Effect>)>,
    /// Grows with each tick that is played.
    pub(crate) ticks: u64,
    clock: Clock,
}

impl Workspace {
    fn has_selected_motion(&self) -> bool {
        let world = &self.preview.sim.world;
        let is_selected = |it| world.id(it).is_some_and(|id| self.selection.contains(&id));
        let mut moving = world.ecs.query::<Entity>().with::<Or<&Particles, &Shader>>();
        moving.iter().any(|it| world.lineage(it).any(is_selected))
    }

    pub(crate) fn rehearse(&mut self, context: &Context) {
        let edited = self.rehearsal.edited.take();
        let effects = Effects::of(&mut self.open.preview.sim.world);
        effects
            .retain_drafts(|path| self.open.documents.data[FileKind::Effect].get(path).is_some());
        edited.iter().for_each(|(path, effect)| effects.set_draft(path, effect.clone()));
        if !self.is_editing() || (edited.is_none() && !self.has_selected_motion()) {
            return;
        }
        if let Some((path, effect)) = edited {
            let world = &mut self.preview.sim.world;
            let is_in_use = |it: &Particles| it.emitting && *it.effect == path;
            let is_steady = effect.emitters.iter().any(|it| it.rate > 0.0);
            let is_on_show =
                is_steady && world.ecs.query_mut::<&Particles>().into_iter().any(is_in_use);
            if !is_on_show && !Effects::of(world).is_playing() {
                let place = Affine3A::from_translation(self.middle());
                Effects::of(&mut self.preview.sim.world).play(effect, place, 1.0);
            }
        }
        for _ in 0..self.rehearsal.clock.advance(context.input(|it| it.unstable_dt).min(0.25)) {
            self.preview.sim.step_effects();
            self.rehearsal.ticks += 1;
        }
        context.request_repaint();
    }
}
