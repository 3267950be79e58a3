//! The course that a looped stretch took earlier, to compare it with.

use std::collections::HashMap;

use egui::{Color32, Painter, Stroke};
use glam::{Affine3A, Vec3};
use riposte_assets::Visual;
use riposte_documents::scene::picking::Ruler;
use riposte_game::Game;
use riposte_render::View;
use riposte_world::{Displayed, Entity};

use crate::viewport::{Lens, bones};

/// Of those that move first, the nearest are followed.
const MOST_FIGURES: usize = 16;
const COLOR: Color32 = Color32::from_rgb(190, 240, 255);

/// An entity's place, and its bones or its box, in each tick from one on.
struct Figure {
    entity: Entity,
    first_tick: u64,
    poses: Vec<(Vec3, Vec<[Vec3; 2]>)>,
}

#[derive(Default)]
pub(crate) struct Ghost {
    figures: Vec<Figure>,
    /// Where all that is drawn was in the tick before.
    places: HashMap<Entity, Affine3A>,
}

impl Ghost {
    pub(super) fn is_empty(&self) -> bool {
        self.figures.is_empty()
    }

    pub(super) fn record(&mut self, game: &mut Game) {
        game.present(1.0);
        let (world, tick) = (game.world(), game.ticks());
        let mut newcomers = Vec::new();
        for (entity, place) in world.ecs.query::<(Entity, &Displayed)>().with::<&Visual>().iter() {
            let is_lively = match self.places.insert(entity, place.0) {
                Some(before) => !before.abs_diff_eq(place.0, 1e-4),
                None => !bones(&world, entity).is_empty(),
            };
            if is_lively && self.figures.iter().all(|it| it.entity != entity) {
                newcomers.push((entity, Vec3::from(place.0.translation)));
            }
        }
        let eye = View::of(&world).eye.position;
        newcomers.sort_by_key(|(entity, place)| (place.distance_squared(eye).to_bits(), *entity));
        let followed = newcomers.into_iter().take(MOST_FIGURES - self.figures.len());
        self.figures.extend(followed.map(|(entity, _)| Figure {
            entity,
            first_tick: tick,
            poses: Vec::new(),
        }));

        let mut ruler = Ruler::default();
        for Figure { entity, poses, .. } in
            self.figures.iter_mut().filter(|it| world.is_alive(it.entity))
        {
            let (place, mut lines) = (world.displayed(*entity), bones(&world, *entity));
            if lines.is_empty() {
                let own = Some(ruler.own(&world, *entity)).filter(|it| !it.is_empty());
                lines.extend(own.into_iter().flat_map(|own| own.edges(place)));
            }
            poses.push((place.translation.into(), lines));
        }
    }

    /// Draws each figure's whole way, and the figure as it was at a tick.
    pub(crate) fn paint(&self, painter: &Painter, lens: &Lens, tick: u64) {
        let mut lines = Vec::new();
        for Figure { first_tick, poses, .. } in &self.figures {
            let way =
                poses.windows(2).map(|step| [step[0].0, step[1].0]).filter(|[from, to]| from != to);
            lines.extend(way.filter_map(|line| Some((lens.line(line)?, 1.5))));
            let now = tick.checked_sub(*first_tick).and_then(|place| poses.get(place as usize));
            lines.extend(
                now.into_iter()
                    .flat_map(|(_, lines)| lines)
                    .filter_map(|line| Some((lens.line(*line)?, 3.0))),
            );
        }
        // A dark rim keeps it in sight on light ground.
        for (rim, color) in [(2.0, Color32::from_black_alpha(130)), (0.0, COLOR)] {
            for (ends, width) in &lines {
                painter.line_segment(*ends, Stroke::new(width + rim, color));
            }
        }
    }
}
