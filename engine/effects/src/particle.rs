//! A particle is only its birth. Where it is later follows from that, so a tick moves none.

use std::f32::consts::TAU;

use glam::{Affine3A, Quat, Vec2, Vec3};

use crate::{Corner, Emitter, Sprites};

/// The share of its life over which a particle that is not of a burst fades in.
const FADE_IN: f32 = 0.15;

#[derive(Clone)]
pub(crate) struct Particle {
    pub(crate) born: f64,
    pub(crate) lifetime: f32,
    origin: Vec3,
    velocity: Vec3,
    /// Of its effect.
    scale: f32,
    size: f32,
    seed: f32,
    fades_in: bool,
}

/// Evenly among those within an angle of +Y.
fn direction(random: &mut fastrand::Rng, angle: f32) -> Vec3 {
    let (up, (sin, cos)) =
        (1.0 - random.f32() * (1.0 - angle.cos()), (random.f32() * TAU).sin_cos());
    let across = (1.0 - up * up).max(0.0).sqrt();
    Vec3::new(sin * across, up, cos * across)
}

impl Particle {
    pub(crate) fn new(
        emitter: &Emitter,
        (place, scale): (&Affine3A, f32),
        born: f64,
        fades_in: bool,
        random: &mut fastrand::Rng,
    ) -> Self {
        let [life, speed, size] = [(); 3].map(|()| 1.0 - random.f32() * emitter.variation);
        let turn = Quat::from_rotation_arc(Vec3::Y, Vec3::from(place.y_axis).normalize_or(Vec3::Y));
        let start = direction(random, TAU / 2.0) * random.f32().cbrt() * emitter.radius;
        let way = turn * direction(random, emitter.spread.to_radians());
        Self {
            born,
            lifetime: emitter.lifetime * life,
            origin: Vec3::from(place.translation) + start * scale,
            velocity: way * emitter.speed * speed,
            scale,
            size: size * scale,
            seed: random.f32(),
            fades_in,
        }
    }

    pub(crate) fn position(&self, emitter: &Emitter, age: f32) -> Vec3 {
        // The integrals of a unit speed and of a unit acceleration, under drag.
        let slowing = age * emitter.drag;
        let (coasted, fallen) = if slowing < 0.01 {
            (age, age * age / 2.0)
        } else {
            let coasted = -(-slowing).exp_m1() / emitter.drag;
            (coasted, (age - coasted) / emitter.drag)
        };
        let phases = Vec3::new(3.1, 2.3, 2.7) * age + Vec3::new(40.0, 90.0, 150.0) * self.seed;
        let wandered = phases.map(f32::sin) * emitter.swirl * age / self.lifetime;
        let moved = self.velocity * coasted - Vec3::Y * emitter.gravity * fallen + wandered;
        self.origin + moved * self.scale
    }

    /// Adds a square that faces the eye.
    pub(crate) fn show(&self, emitter: &Emitter, age: f32, eye: Quat, sprites: &mut Sprites) {
        let (share, head) = (age / self.lifetime, self.position(emitter, age));
        let tail = self.position(emitter, (age - emitter.stretch).max(0.0));
        let half = (emitter.size + (emitter.end_size - emitter.size) * share) * self.size / 2.0;
        let streak = (eye.inverse() * (head - tail)).truncate();
        let spin =
            if emitter.image.is_empty() { self.seed * TAU + age * (self.seed - 0.5) } else { 0.0 };
        let up = streak.normalize_or(Vec2::from_angle(spin).perp());
        let [across, along] =
            [-up.perp() * half, up * (half + streak.length() / 2.0)].map(|it| eye * it.extend(0.0));

        let fading_in = if self.fades_in { (share / FADE_IN).min(1.0) } else { 1.0 };
        let strength = if emitter.glow > 0.0 { emitter.glow } else { emitter.opacity };
        let color = emitter.color.to_linear().lerp(emitter.end_color.to_linear(), share) * strength;
        let color = color.extend(emitter.opacity) * fading_in * (1.0 - share * share);
        sprites.add_quad([[-1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]].map(|[u, v]| {
            Corner {
                position: head.midpoint(tail) + across * u - along * v,
                uv: Vec2::new(u, v),
                color,
                seed: self.seed,
                ragged: emitter.ragged,
            }
        }));
    }
}
