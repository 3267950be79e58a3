//! What must hold on any level. `RIPOSTE_LEVELS` sets how many are tried, or which: `500` or `7..8`.

use glam::{Quat, Vec3};
use rayon::prelude::*;
use riposte_navigation::{LinkKinds, RandomLevel};
use riposte_physics::{Character, Filter, Probe};
use riposte_world::TICK_SECONDS;

use crate::site::Site;

struct Trial {
    site: Site,
    level: RandomLevel,
    random: fastrand::Rng,
    /// How many paths have been walked, and how many walks have been found again.
    counts: [usize; 2],
}

fn solids() -> Filter {
    let mut filter = Filter::default();
    filter.ignore_characters = true;
    filter
}

impl Trial {
    fn direction(&mut self) -> Vec3 {
        Quat::from_rotation_y(self.random.f32() * std::f32::consts::TAU) * Vec3::X
    }

    /// A place on the mesh. High ones are preferred, since most of a level is its floor.
    fn place(&mut self) -> Vec3 {
        let height = self.random.f32() * 3.2;
        let mut tries = std::iter::repeat_with(|| {
            let [x, z] = [(); 2].map(|()| (self.random.f32() - 0.5) * (self.level.side - 1.0));
            self.site.paths().ground(Vec3::new(x, height * self.random.f32().sqrt(), z))
        });
        tries.find_map(|place| place).unwrap()
    }

    /// Whether a character stands over ground, and does not hang from an edge.
    fn is_firm(&self, soles: Vec3) -> bool {
        let below = self.site.physics.cast_ray(soles + Vec3::Y * 0.1, Vec3::NEG_Y, 0.3, solids());
        // On a slope, a capsule's lowest point is above the ground.
        let clearance = |normal: Vec3| 0.45 * (1.0 / normal.y - 1.0) + 0.05;
        below.is_some_and(|hit| hit.normal.y > 0.7 && soles.y - hit.point.y < clearance(hit.normal))
    }

    fn each_path_can_be_walked(&mut self) -> Result<(), String> {
        let mut ways = Vec::new();
        for _ in 0..6 {
            let [from, to] = [(); 2].map(|()| self.place());
            let route = self
                .site
                .paths()
                .route(from, to, LinkKinds::WALKED)
                .ok_or("a start on the mesh has no route")?;
            ways.push(
                [from].into_iter().chain(route.corners.iter().map(|it| it.position)).collect(),
            );
        }
        self.counts[0] += ways.len();
        self.site.walk(&ways)
    }

    /// The walkers are 3 cm stouter than the mesh's, and step 7 cm less high, so that no case is a tie.
    fn each_walk_is_a_path(&mut self) -> Result<(), String> {
        let mut walkers = Vec::new();
        for _ in 0..4 {
            let place = self.place();
            let walker = self.site.ghost(place + Vec3::Y * 0.1);
            self.site.edit(walker, |it: &mut Character| {
                (it.radius, it.height, it.step_height, it.max_slope) = (0.43, 1.83, 0.28, 48.0)
            });
            walkers.push((walker, Vec3::ZERO, None));
        }
        self.site.sync();
        for tick in 0..300 {
            for (walker, direction, start) in &mut walkers {
                let here = self.site.at(*walker);
                if self.site.physics.is_grounded(*walker) == Some(false) || tick < 20 {
                    *start = None;
                } else if tick % 20 == 0 && self.is_firm(here) {
                    let from = *start.get_or_insert(here);
                    self.counts[1] += 1;
                    self.site
                        .paths()
                        .find(from, here)
                        .ok_or_else(|| format!("a character has walked from {from} to {here}"))?;
                }
                if tick % 60 == 0 {
                    *direction = self.direction();
                }
                self.site.physics.move_character(*walker, *direction * 3.0 * TICK_SECONDS).unwrap();
            }
            self.site.step();
        }
        walkers.iter().for_each(|it| self.site.world.despawn(it.0));
        Ok(())
    }

    fn no_input_breaks_a_character(&mut self) -> Result<(), String> {
        let mut players = Vec::new();
        for _ in 0..4 {
            let place = self.place() + Vec3::Y * 0.1;
            players.push((self.site.add(place, |_: &mut Character| {}), Vec3::ZERO, place));
        }
        self.site.sync();
        for tick in 0..300_u16 {
            self.level.move_movers(&mut self.site.world, f32::from(tick) * TICK_SECONDS);
            for (player, velocity, _) in &mut players {
                if self.random.u8(..25) == 0 {
                    *velocity = self.direction() * self.random.f32() * 9.0;
                }
                if self.random.u8(..40) == 0 && self.site.physics.is_grounded(*player) == Some(true)
                {
                    self.site.physics.jump(*player, 8.0).unwrap();
                }
                self.site.physics.move_character(*player, *velocity * TICK_SECONDS).unwrap();
            }
            self.site.step();
            for (player, _, before) in &mut players {
                let (now, physics) = (self.site.at(*player), &self.site.physics);
                let (step, middle) = (now - *before, Vec3::Y * 0.9);
                let is_inside = !physics
                    .overlap(Probe::Capsule(0.34, 1.68, Quat::IDENTITY), now + middle, solids())
                    .is_empty();
                let faults = [
                    (is_inside && tick > 5, "is inside a solid"),
                    (
                        now.y < -0.03 || now.x.abs().max(now.z.abs()) > self.level.side / 2.0,
                        "has left the level",
                    ),
                    (
                        step.with_y(0.0).length() > 20.0 * TICK_SECONDS || step.y.abs() > 0.5,
                        "is too fast",
                    ),
                ];
                if let Some((_, fault)) = faults.iter().find(|it| it.0) {
                    return Err(format!(
                        "on tick {tick}, a character {fault}, from {before} to {now}"
                    ));
                }
                *before = now;
            }
        }
        Ok(())
    }
}

fn try_level(seed: u64) -> Result<[usize; 2], String> {
    let mut site = Site::new();
    let level = RandomLevel::spawn(&mut site.world, seed, 2);
    site.baked().step();
    let mut trial = Trial { site, level, random: fastrand::Rng::with_seed(!seed), counts: [0; 2] };
    trial.each_path_can_be_walked()?;
    trial.each_walk_is_a_path()?;
    trial.no_input_breaks_a_character()?;
    Ok(trial.counts)
}

#[test]
fn random_levels_bake_and_agree_with_the_controller() {
    let wanted = std::env::var("RIPOSTE_LEVELS").unwrap_or("100".into());
    let (first, end) = wanted.split_once("..").unwrap_or(("0", &wanted));
    let seeds = first.parse::<u64>().unwrap()..end.parse().unwrap();
    let outcomes: Vec<_> = seeds
        .into_par_iter()
        .map(|seed| try_level(seed).map_err(|it| format!("level {seed}: {it}")))
        .collect();
    let faults = Vec::from_iter(outcomes.iter().filter_map(|it| it.clone().err()));
    assert!(
        faults.is_empty(),
        "{} of {} levels fail:\n{}",
        faults.len(),
        outcomes.len(),
        faults.join("\n")
    );
    let [paths, walks] =
        [0, 1].map(|index| outcomes.iter().flatten().map(|it| it[index]).sum::<usize>());
    println!("{} levels: {paths} paths walked, and {walks} walks found", outcomes.len());
    assert!(walks > 20 * outcomes.len());
}
