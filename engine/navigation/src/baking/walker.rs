//! Walks a capsule over the terrain tick by tick, by the controller's rules.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{samples::Stance, terrain::Terrain};
use crate::Profile;

/// How far a character goes in a tick at 3 m/s, in metres.
const PACE: f32 = 0.05;
/// No walker is just on its line. It is tried from so many cells aside.
const ASIDE: [f32; 3] = [0.0, 0.3, -0.3];
/// It is also tried with so many lengths of its first pace, since it matters where the others fall.
const PHASES: u8 = 5;

#[derive(Clone, Copy)]
struct Walker {
    soles: Vec3,
    /// The height of what it has last stood on.
    ground: f32,
    is_grounded: bool,
}

enum Outcome {
    Moved(Walker),
    /// By what lies in this direction.
    Blocked(Vec2),
    Lost,
}

impl Walker {
    fn move_to(self, terrain: &mut Terrain, profile: &Profile, point: Vec2) -> Outcome {
        let (height, step) = (self.soles.y, profile.step_height());
        let blocked = |terrain: &Terrain| {
            terrain.obstacle(point, height).map_or(Outcome::Lost, Outcome::Blocked)
        };
        let Some(gap) = terrain.landing(point, height, step) else { return blocked(terrain) };
        let contact = gap.footing.map(|it| it.contact);
        let contact = contact.filter(|it| it.xz().distance(point) < terrain.feeler);
        let soles = Vec3::new(point.x, gap.floor, point.y);
        let landed = contact.map(|it| Self { soles, ground: it.y, is_grounded: true });
        if gap.floor > height + 1e-3 {
            let highest = self.highest_step(terrain, profile);
            return landed
                .filter(|it| it.ground <= highest)
                .map_or_else(|| blocked(terrain), Outcome::Moved);
        }
        match landed.filter(|_| height - gap.floor <= step) {
            Some(landed) => Outcome::Moved(landed),
            // One tick's fall is too short to matter.
            None if self.is_grounded => {
                Outcome::Moved(Self { soles: soles.with_y(height), is_grounded: false, ..self })
            }
            None => Outcome::Lost,
        }
    }

    /// The height of the highest edge that it gets on to.
    fn highest_step(self, terrain: &Terrain, profile: &Profile) -> f32 {
        if self.is_grounded {
            return self.ground + profile.step_height();
        }
        // In the air it cannot step, and only catches an edge that comes to lie under its feeler.
        let (radius, feeler) = (profile.radius(), terrain.feeler);
        let catch = radius - (radius * radius - feeler * feeler).sqrt();
        // It seldom misses one that is level with the last, and a pit of that width has no jump.
        (self.soles.y + catch.min(profile.step_height())).max(self.ground + 1e-3)
    }

    /// It goes up to what it cannot climb, and slides along that. None if it falls, or is stuck.
    fn advance(self, terrain: &mut Terrain, profile: &Profile, offset: Vec2) -> Option<Self> {
        let wall = match self.move_to(terrain, profile, self.soles.xz() + offset) {
            Outcome::Moved(walker) => return Some(walker),
            Outcome::Blocked(wall) => wall,
            Outcome::Lost => return None,
        };
        let mut try_move =
            |offset: Vec2| match self.move_to(terrain, profile, self.soles.xz() + offset) {
                Outcome::Moved(walker) => Some(walker),
                Outcome::Blocked(_) | Outcome::Lost => None,
            };
        let along = offset.reject_from_normalized(wall);
        // From nearer to it, the next pace may get on to it.
        let nearer = [0.75, 0.5, 0.25].map(|share| along.lerp(offset, share));
        let is_on_same_ground = |it: &Self| {
            self.is_grounded && it.is_grounded && (it.soles.y - self.soles.y).abs() < PACE / 4.0
        };
        if let Some(walker) = nearer.into_iter().find_map(&mut try_move).filter(is_on_same_ground) {
            return Some(walker);
        }
        if along.length() < offset.length() / 3.0 {
            return None;
        }
        // The direction is that of the wall's top, which may not be quite that of its side.
        [0.1, 0.4].into_iter().find_map(|lean| try_move(along - wall * lean * along.length()))
    }
}

/// Whether a character that heads from one place for another gets there, though it starts a little off.
pub(super) fn arrives(
    terrain: &mut Terrain,
    profile: &Profile,
    from: &Stance,
    to: &Stance,
) -> bool {
    let (way, pace) = ((to.soles - from.soles).xz(), PACE.min(profile.cell() / 2.0));
    let start = Walker { soles: from.soles, ground: from.footing.contact.y, is_grounded: true };
    let mut tries = (0..PHASES).flat_map(|phase| ASIDE.map(|aside| (aside, phase)));
    tries.all(|(aside, phase)| {
        let share = 1.0 - f32::from(phase) / f32::from(PHASES);
        let aside = way.normalize_or_zero().perp() * aside * profile.cell();
        let mut walker = match start.move_to(terrain, profile, from.soles.xz() + aside) {
            Outcome::Moved(walker) if walker.is_grounded => walker,
            _ => start,
        };
        for tick in 0..(2.0 * way.length() / pace) as u32 {
            let rest = (to.soles - walker.soles).xz();
            if rest.length() < profile.cell() / 2.0 {
                let rise = (to.soles.y - walker.soles.y).abs();
                return walker.is_grounded && rise < 0.75 * profile.cell();
            }
            let offset = rest.clamp_length_max(if tick == 0 { share * pace } else { pace });
            let Some(next) = walker.advance(terrain, profile, offset) else { return false };
            walker = next;
        }
        false
    })
}
