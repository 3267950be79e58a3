//! Levels from a seed, for tests and benchmarks. They are built as a designer would: from the editor's
//! shapes, in groups that are turned and mirrored.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec3};
use riposte_assets::{Shape, ShapeKind};
use riposte_physics::{BodyKind, Collider, ColliderShape, RigidBody};
use riposte_world::{Entity, Transform, World};

use crate::Navmesh;

/// A walled square of plots, with its floor at 0 and a `navmesh`.
pub struct RandomLevel {
    /// The length of its sides, in metres.
    pub side: f32,
    movers: Vec<Mover>,
}

struct Mover {
    entity: Entity,
    rest: Transform,
    travel: Vec3,
    /// In radians a second.
    spin: f32,
}

struct Builder<'a> {
    world: &'a mut World,
    random: fastrand::Rng,
    plot: Option<Entity>,
    movers: Vec<Mover>,
}

impl RandomLevel {
    /// The length of a plot's sides, in metres.
    pub const PLOT: f32 = 10.0;

    /// Spawns one of `plots` by `plots`. Its shapes have yet to get their visuals.
    pub fn spawn(world: &mut World, seed: u64, plots: u16) -> Self {
        let side = Self::PLOT * f32::from(plots);
        let mut builder = Builder {
            world,
            random: fastrand::Rng::with_seed(seed),
            plot: None,
            movers: Vec::new(),
        };
        for edge in [-side / 2.0, side / 2.0] {
            builder.block([edge, 0.0, 0.0], [0.3, 9.0, side]);
            builder.block([0.0, 0.0, edge], [side, 9.0, 0.3]);
        }
        for (x, z) in (0..plots).flat_map(|x| (0..plots).map(move |z| (x, z))) {
            let [x, z] = [x, z].map(|it| (f32::from(it) + 0.5) * Self::PLOT - side / 2.0);
            builder.fill(Vec3::new(x, 0.0, z));
        }
        let (movers, holder) = (builder.movers, world.spawn("Navmesh", Transform::default()));
        world.insert(holder, Navmesh { size: Vec3::new(side, 16.0, side), ..Navmesh::default() });
        Self { side, movers }
    }

    /// Puts its lifts, doors and turntables where they are some seconds after the start.
    pub fn move_movers(&self, world: &mut World, seconds: f32) {
        for Mover { entity, rest, travel, spin } in &self.movers {
            let position = rest.position + travel * (1.0 - libm::cosf(1.5 * seconds)) / 2.0;
            world.insert(
                *entity,
                Transform { position, rotation: Quat::from_rotation_y(spin * seconds), ..*rest },
            );
        }
    }
}

impl Builder<'_> {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.random.f32()
    }

    /// `foot` is the middle of its underside.
    fn solid(&mut self, kind: ShapeKind, foot: [f32; 3], size: [f32; 3]) -> Entity {
        use ColliderShape::{Bounds, Convex, Mesh, Sphere};
        let fits: &[_] = match kind {
            ShapeKind::Box => &[Bounds, Bounds, Convex, Mesh],
            ShapeKind::Ramp | ShapeKind::Cylinder => &[Convex, Mesh],
            ShapeKind::Sphere => &[Sphere],
            _ => &[Mesh],
        };
        let (mut shape, mut collider) = (Shape::default(), Collider::default());
        (shape.kind, collider.shape) = (kind, fits[self.random.u8(..fits.len() as u8) as usize]);
        let middle = Vec3::from(foot) + Vec3::Y * size[1] / 2.0;
        let entity = self
            .world
            .spawn(&format!("{kind:?}"), Transform { scale: size.into(), ..Transform::at(middle) });
        self.world.insert(entity, shape);
        self.world.insert(entity, collider);
        self.world.set_parent(entity, self.plot).ok();
        entity
    }

    fn block(&mut self, foot: [f32; 3], size: [f32; 3]) -> Entity {
        self.solid(ShapeKind::Box, foot, size)
    }

    fn fill(&mut self, middle: Vec3) {
        self.plot = None;
        let count = [1_u8, 1, 2, 5][self.random.u8(..4) as usize];
        let (tile, is_plane) = (RandomLevel::PLOT / f32::from(count), self.random.u8(..4) == 0);
        for (x, z) in (0..count).flat_map(|x| (0..count).map(move |z| (x, z))) {
            let [x, z] = [x, z].map(|it| (f32::from(it) + 0.5) * tile - RandomLevel::PLOT / 2.0);
            let kind = if is_plane { ShapeKind::Plane } else { ShapeKind::Box };
            self.solid(
                kind,
                [middle.x + x, if is_plane { -0.15 } else { -0.3 }, middle.z + z],
                [tile, 0.3, tile],
            );
        }
        let yaw = if self.random.bool() {
            self.between(0.0, TAU)
        } else {
            FRAC_PI_2 * f32::from(self.random.u8(..4))
        };
        let [x, z] = [(); 2].map(|()| if self.random.bool() { 1.0 } else { -1.0 });
        let place = Transform {
            position: middle,
            rotation: Quat::from_rotation_y(yaw),
            scale: Vec3::new(x, 1.0, z),
        };
        self.plot = Some(self.world.spawn("Plot", place));
        match self.random.u8(..8) {
            0..3 => self.house(),
            3..5 => self.terraces(),
            5..7 => self.rubble(),
            _ => self.machine(),
        }
    }

    /// Stairs or a ramp whose top edge lies at `top`, and which falls towards +Z.
    fn ascent(&mut self, top: [f32; 3], longest: f32) {
        let kind = if self.random.bool() { ShapeKind::Stairs } else { ShapeKind::Ramp };
        let (width, length) =
            (self.between(0.7, 1.6), (top[1] * self.between(0.7, 2.5)).min(longest));
        self.solid(kind, [top[0], 0.0, top[2] + length / 2.0], [width, top[1], length]);
    }

    fn house(&mut self) {
        let (height, thickness) = (self.between(2.2, 2.8), self.between(0.1, 0.4));
        self.block([-2.5, 0.0, 0.0], [thickness, height, 5.0]);
        self.block([1.0, 0.0, 0.0], [thickness, height, 5.0]);
        for z in [-2.5, 2.5] {
            let width = self.between(1.3, 3.2);
            self.solid(
                ShapeKind::Doorway,
                [-2.5 + width / 2.0, 0.0, z],
                [width, height, thickness],
            );
            self.block([-0.75 + width / 2.0, 0.0, z], [3.5 - width, height, thickness]);
        }
        self.block([-0.75, height, 0.0], [3.9, 0.15, 5.4]);
        self.block([2.0, height, -2.0], [1.6, 0.15, 1.4]);
        self.ascent([2.0, height + 0.15, -1.3], 4.2);
        if self.random.bool() {
            let width = self.between(1.5, 3.5);
            self.solid(ShapeKind::Doorway, [-0.75, height + 0.15, 0.5], [width, 2.6, thickness]);
            self.block([-0.75, height + 2.75, 0.5], [3.5, 0.15, 3.0]);
        }
    }

    fn terraces(&mut self) {
        let (height, gap, width) =
            (self.between(0.2, 1.8), self.between(0.1, 2.5), self.between(0.3, 1.5));
        for side in [-1.0, 1.0] {
            self.block([side * (gap / 2.0 + 1.0), 0.0, -1.5], [2.0, height, 2.5]);
        }
        self.ascent([-gap / 2.0 - 1.0, height, -0.25], 3.2);
        if self.random.bool() {
            self.block([0.0, height - 0.1, -1.5], [gap, 0.1, width]);
        }
    }

    fn rubble(&mut self) {
        for _ in 0..self.random.u8(3..9) {
            let kinds = [
                ShapeKind::Box,
                ShapeKind::Box,
                ShapeKind::Box,
                ShapeKind::Cylinder,
                ShapeKind::Sphere,
                ShapeKind::Ramp,
            ];
            let (kind, size) =
                (kinds[self.random.u8(..6) as usize], [(); 3].map(|()| self.between(0.2, 2.2)));
            let foot = [self.between(-2.6, 2.6), self.between(-0.4, 0.0), self.between(-2.6, 2.6)];
            let entity =
                self.solid(kind, foot, if kind == ShapeKind::Sphere { [size[0]; 3] } else { size });
            let tilt = if self.random.u8(..3) == 0 { self.between(0.0, 0.6) } else { 0.0 };
            let rotation =
                Quat::from_rotation_y(self.between(0.0, TAU)) * Quat::from_rotation_x(tilt);
            self.world.insert(entity, Transform { rotation, ..self.world.transform(entity) });
        }
    }

    /// None comes near enough to anything else to crush a character.
    fn machine(&mut self) {
        let (entity, travel, spin) = match self.random.u8(..4) {
            0 => (self.block([0.0, -2.9, 0.0], [3.0, 3.0, 3.0]), Vec3::Y * 2.5, 0.0),
            1 => (self.block([-2.0, 0.0, 0.0], [0.1, 2.2, 2.5]), Vec3::X * 4.0, 0.0),
            2 => (self.solid(ShapeKind::Cylinder, [0.0; 3], [5.0, 0.2, 5.0]), Vec3::ZERO, 1.0),
            _ => (self.block([0.0; 3], [5.0, 2.0, 0.2]), Vec3::ZERO, -1.2),
        };
        let mut body = RigidBody::default();
        body.kind = BodyKind::Kinematic;
        self.world.insert(entity, body);
        self.movers.push(Mover { entity, rest: self.world.transform(entity), travel, spin });
    }
}
