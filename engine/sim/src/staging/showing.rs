//! The cuts, clips and subtitles of the sequences that are playing. They follow from each one's time alone.

use riposte_animation::Animation;
use riposte_world::{CameraCut, Color, Entity, Widget, WidgetAnchor, WidgetKind};

use crate::Simulation;

/// Of the bars above and below a cutscene, which also cover most of a HUD.
const BAR_HEIGHT: f32 = 90.0;

/// What has been put on show, and is to be taken off again.
#[derive(Clone, Default)]
pub(crate) struct Shown {
    performers: Vec<Entity>,
    /// The subtitles, and whether there are bars, with the widgets that show them.
    captions: (String, bool),
    widgets: Vec<Entity>,
}

impl Shown {
    pub(crate) fn is_cutscene(&self) -> bool {
        self.captions.1
    }
}

impl Simulation {
    pub(crate) fn show_sequences(&mut self) {
        for entity in std::mem::take(&mut self.shown.performers) {
            // It may have been despawned.
            Animation::overlay(&mut self.world, &self.assets, entity, &[]).ok();
        }
        let (mut camera, mut lines, mut is_cutscene) =
            (self.talk_stage.camera(), Vec::new(), false);
        for (owner, player, sequence) in self.playing_sequences() {
            camera = sequence.camera_at(&self.world, owner, player.time).or(camera);
            is_cutscene |= sequence.cutscene;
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
        self.show_captions((lines.join("\n"), is_cutscene));
    }

    fn show_captions(&mut self, captions: (String, bool)) {
        // A HUD that has been made since would lie over the bars.
        let world = &self.world;
        let is_over = |bar: Entity| {
            let newer = world.in_order::<&Widget>().into_iter().rev().take_while(|it| *it != bar);
            let is_hud =
                |it: &Widget| it.kind != WidgetKind::Menu && it.anchor != WidgetAnchor::World;
            newer
                .filter(|it| Widget::is_root(world, *it))
                .any(|it| world.ecs.get::<&Widget>(it).is_ok_and(|it| is_hud(&it)))
        };
        let is_covered = captions.1
            && !self.is_paused
            && self.shown.widgets.last().is_some_and(|it| is_over(*it));
        if self.shown.captions == captions && !is_covered {
            return;
        }
        self.shown.widgets.drain(..).for_each(|old| self.world.despawn(old));
        let ((text, is_cutscene), mut new) = (captions.clone(), Vec::new());
        let widget = |anchor, text: String, text_size| {
            let mut widget = Widget::default();
            (widget.anchor, widget.text, widget.text_size) = (anchor, text, text_size);
            widget
        };
        if is_cutscene {
            for anchor in [WidgetAnchor::Top, WidgetAnchor::Bottom] {
                let bar = new.push_mut(widget(anchor, String::new(), 20.0));
                (bar.kind, bar.height, bar.color) =
                    (WidgetKind::Panel, BAR_HEIGHT, Color([0.0; 3]));
            }
            let hint = new.push_mut(widget(
                WidgetAnchor::TopRight,
                crate::words::SKIP_CUTSCENE.into(),
                16.0,
            ));
            hint.rich = true;
            (hint.x, hint.y, hint.opacity) = (-24.0, 24.0, 0.6);
        }
        if !text.is_empty() {
            let subtitle = new.push_mut(widget(WidgetAnchor::Bottom, text, 26.0));
            subtitle.style = "subtitle".into();
            // A width wraps a long line.
            (subtitle.y, subtitle.width) = (if is_cutscene { -28.0 } else { -BAR_HEIGHT }, 1000.0);
        }
        self.shown.widgets = new.into_iter().map(|widget| self.add_widget(widget, None)).collect();
        self.shown.captions = captions;
    }
}
