//! The cuts, clips and subtitles of the sequences that are playing. They follow from each one's time alone.

use riposte_animation::Animation;
use riposte_world::{CameraCut, Entity, Widget, WidgetAnchor};

use crate::Simulation;

/// What has been put on show, and is to be taken off again.
#[derive(Clone, Default)]
pub(crate) struct Shown {
    performers: Vec<Entity>,
    subtitle: Option<Entity>,
}

impl Simulation {
    pub(crate) fn show_sequences(&mut self) {
        for entity in std::mem::take(&mut self.shown.performers) {
            // It may have been despawned.
            Animation::overlay(&mut self.world, &self.assets, entity, &[]).ok();
        }
        let (mut camera, mut lines) = (None, Vec::new());
        for (owner, player, sequence) in self.playing_sequences() {
            camera = sequence.camera_at(&self.world, owner, player.time).or(camera);
            lines.extend(sequence.subtitles_at(player.time).map(str::to_owned));
            let before = player.time - if self.is_paused { 0.0 } else { player.step() };
            for (entity, outcome) in
                sequence.overlay_clips(&mut self.world, &self.assets, owner, [before, player.time])
            {
                self.shown.performers.push(entity);
                if let Err(error) = outcome {
                    self.report_once(entity, error.within(&player.file));
                }
            }
        }
        *self.world.resources.get_or_insert_with(CameraCut::default) = CameraCut(camera);
        self.show_subtitle(lines.join("\n"));
    }

    fn show_subtitle(&mut self, text: String) {
        let shown = self
            .shown
            .subtitle
            .and_then(|it| Some(self.world.ecs.get::<&Widget>(it).ok()?.text.clone()));
        if shown.unwrap_or_default() == text {
            return;
        }
        if let Some(old) = self.shown.subtitle.take() {
            self.world.despawn(old);
        }
        if !text.is_empty() {
            let mut widget = Widget::default();
            (widget.text, widget.text_size, widget.anchor, widget.y) =
                (text, 26.0, WidgetAnchor::Bottom, -56.0);
            // A width wraps a long line.
            widget.width = 1000.0;
            self.shown.subtitle = Some(self.add_widget(widget, None));
        }
    }
}
