//! A world with physics, and nothing else.

use glam::{Quat, Vec3};
use riposte_assets::{Assets, Loading, Project, Shape, ShapeKind, attach_visuals};
use riposte_physics::{
    BodyKind, Character, Collider, ColliderShape, Contact, Filter, Physics, RigidBody,
};
use riposte_world::{Entity, Event, TICK_SECONDS, Transform, World, hecs::Component};

pub(crate) struct Yard {
    pub(crate) world: World,
    pub(crate) physics: Physics,
    assets: Assets,
    events: Vec<(Entity, String, Entity)>,
}

impl Yard {
    pub(crate) fn new() -> Self {
        let assets = Assets::new(Project::loose(".".as_ref()).unwrap());
        Self { world: World::default(), physics: Physics::default(), assets, events: Vec::new() }
    }

    /// With its top at 0.
    pub(crate) fn with_floor() -> Self {
        let mut yard = Self::new();
        yard.block([0.0, -0.5, 0.0], [200.0, 1.0, 200.0]);
        yard
    }

    pub(crate) fn solid(
        &mut self,
        kind: ShapeKind,
        fit: ColliderShape,
        at: [f32; 3],
        size: [f32; 3],
    ) -> Entity {
        let entity =
            self.world.spawn("", Transform { scale: size.into(), ..Transform::at(at.into()) });
        self.edit(entity, |it: &mut Shape| it.kind = kind);
        self.edit(entity, |it: &mut Collider| it.shape = fit);
        entity
    }

    pub(crate) fn block(&mut self, at: [f32; 3], size: [f32; 3]) -> Entity {
        self.solid(ShapeKind::Box, ColliderShape::Bounds, at, size)
    }

    pub(crate) fn mover(&mut self, at: [f32; 3], size: [f32; 3]) -> Entity {
        let entity = self.block(at, size);
        self.edit(entity, |it: &mut RigidBody| it.kind = BodyKind::Kinematic)
    }

    pub(crate) fn body(&mut self, at: [f32; 3], size: [f32; 3], mass: f32) -> Entity {
        let entity = self.block(at, size);
        self.edit(entity, |it: &mut RigidBody| it.mass = mass)
    }

    pub(crate) fn ball(&mut self, at: [f32; 3], width: f32, mass: f32) -> Entity {
        let entity = self.solid(ShapeKind::Sphere, ColliderShape::Sphere, at, [width; 3]);
        self.edit(entity, |it: &mut RigidBody| it.mass = mass)
    }

    /// A small ball that flies straight.
    pub(crate) fn shot(&mut self, at: [f32; 3], velocity: Vec3) -> Entity {
        let shot = self.ball(at, 0.1, 0.1);
        self.edit(shot, |it: &mut RigidBody| it.gravity_scale = 0.0);
        self.throw(shot, velocity)
    }

    pub(crate) fn throw(&mut self, body: Entity, velocity: Vec3) -> Entity {
        self.sync();
        self.physics.set_velocity(body, velocity).unwrap();
        body
    }

    pub(crate) fn person(&mut self, at: [f32; 3]) -> Entity {
        let entity = self.world.spawn("", Transform::at(at.into()));
        self.edit(entity, |_: &mut Character| {})
    }

    /// Adds the component, if need be.
    pub(crate) fn edit<T: Component + Clone + Default>(
        &mut self,
        entity: Entity,
        change: impl FnOnce(&mut T),
    ) -> Entity {
        let mut component =
            self.world.ecs.get::<&T>(entity).map(|it| T::clone(&it)).unwrap_or_default();
        change(&mut component);
        self.world.insert(entity, component);
        entity
    }

    pub(crate) fn shift(&mut self, entity: Entity, offset: Vec3) {
        self.edit(entity, |it: &mut Transform| it.position += offset);
    }

    pub(crate) fn turn(&mut self, entity: Entity, turn: Quat) {
        self.edit(entity, |it: &mut Transform| it.rotation = (turn * it.rotation).normalize());
    }

    pub(crate) fn sync(&mut self) {
        assert_eq!(attach_visuals(&mut self.world, &self.assets, Loading::Wait), []);
        self.physics.sync(&self.world);
    }

    pub(crate) fn run(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.sync();
            self.physics.step(&mut self.world);
            let contacts = self.world.events.of::<Contact>();
            self.events.extend(contacts.map(|(to, it)| (to, it.name().into(), it.other)));
            self.world.events.clear();
        }
        self
    }

    pub(crate) fn walk(&mut self, person: Entity, velocity: Vec3, ticks: u32) -> Vec3 {
        for _ in 0..ticks {
            self.sync();
            self.physics.move_character(person, velocity * TICK_SECONDS).unwrap();
            self.run(1);
        }
        self.at(person)
    }

    pub(crate) fn at(&self, entity: Entity) -> Vec3 {
        self.world.world_transform(entity).translation.into()
    }

    pub(crate) fn ray(&self, from: Vec3, direction: Vec3) -> Option<f32> {
        self.physics.cast_ray(from, direction, 100.0, Filter::default()).map(|hit| hit.distance)
    }

    /// The names of the events that one has had of another.
    pub(crate) fn heard(&self, entity: Entity, other: Entity) -> Vec<&str> {
        self.events.iter().filter(|it| (it.0, it.2) == (entity, other)).map(|it| &*it.1).collect()
    }
}

#[track_caller]
pub(crate) fn assert_near(found: Vec3, expected: [f32; 3], within: f32) {
    assert!(found.distance(expected.into()) <= within, "{found} is not {expected:?}");
}
