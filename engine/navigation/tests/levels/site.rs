//! A world with physics and navigation, and nothing else.

use glam::{Quat, Vec3};
use riposte_assets::{Assets, Loading, Project, Shape, ShapeKind, attach_visuals};
use riposte_navigation::{LinkKinds, Navigation, Navmesh, Paths, Route};
use riposte_physics::{Character, Collider, ColliderShape, Physics};
use riposte_world::{Entity, TICK_SECONDS, Transform, World, hecs::Component};

pub(crate) struct Site {
    pub(crate) world: World,
    pub(crate) physics: Physics,
    pub(crate) navigation: Navigation,
    assets: Assets,
}

impl Site {
    pub(crate) fn new() -> Self {
        let assets = Assets::new(Project::loose(".".as_ref()).unwrap());
        Self {
            world: World::default(),
            physics: Physics::default(),
            navigation: Navigation::default(),
            assets,
        }
    }

    /// With a floor at 0, and a navmesh.
    pub(crate) fn with_floor(side: f32) -> Self {
        let mut site = Self::new();
        site.block([0.0, -1.0, 0.0], [side, 1.0, side]);
        site.add(Vec3::ZERO, |it: &mut Navmesh| it.size = Vec3::new(side + 2.0, 20.0, side + 2.0));
        site
    }

    pub(crate) fn add<T: Component + Clone + Default>(
        &mut self,
        at: Vec3,
        change: impl FnOnce(&mut T),
    ) -> Entity {
        let entity = self.world.spawn("", Transform::at(at));
        self.edit(entity, change)
    }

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

    /// `foot` is the middle of its underside.
    pub(crate) fn solid(
        &mut self,
        kind: ShapeKind,
        fit: ColliderShape,
        foot: [f32; 3],
        size: [f32; 3],
    ) -> Entity {
        let entity =
            self.add(Vec3::from(foot) + Vec3::Y * size[1] / 2.0, |it: &mut Shape| it.kind = kind);
        self.edit(entity, |it: &mut Transform| it.scale = size.into());
        self.edit(entity, |it: &mut Collider| it.shape = fit)
    }

    pub(crate) fn block(&mut self, foot: [f32; 3], size: [f32; 3]) -> Entity {
        self.solid(ShapeKind::Box, ColliderShape::Bounds, foot, size)
    }

    /// Turns all so far about the vertical through the origin.
    pub(crate) fn turn_all(&mut self, turn: Quat) {
        for entity in self.world.in_order::<&Collider>() {
            self.edit(entity, |it: &mut Transform| {
                (it.position, it.rotation) = (turn * it.position, turn * it.rotation)
            });
        }
    }

    /// One that passes through others.
    pub(crate) fn ghost(&mut self, at: Vec3) -> Entity {
        self.add(at, |it: &mut Character| {
            (it.layer, it.ignores) = ("ghost".into(), vec!["ghost".into()])
        })
    }

    pub(crate) fn sync(&mut self) -> &mut Self {
        assert_eq!(attach_visuals(&mut self.world, &self.assets, Loading::Wait), []);
        self.physics.sync(&self.world);
        self
    }

    pub(crate) fn baked(&mut self) -> &mut Self {
        self.sync();
        self.navigation.sync(&self.world, &mut self.physics).unwrap();
        self
    }

    pub(crate) fn step(&mut self) {
        self.physics.step(&mut self.world);
        self.world.events.clear();
    }

    pub(crate) fn run(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            self.baked();
            self.navigation.update(&self.world, &mut self.physics).unwrap();
            self.step();
        }
        self
    }

    pub(crate) fn paths(&self) -> &Paths {
        self.navigation.usual().unwrap()
    }

    pub(crate) fn route(&self, from: [f32; 3], to: [f32; 3], kinds: LinkKinds) -> Route {
        self.paths().route(from.into(), to.into(), kinds).unwrap()
    }

    pub(crate) fn at(&self, entity: Entity) -> Vec3 {
        self.world.transform(entity).position
    }

    /// Has a character walk each way from its first point, all at once. Returns the first that fails.
    pub(crate) fn walk(&mut self, ways: &[Vec<Vec3>]) -> Result<(), String> {
        const STEP: f32 = 3.0 * TICK_SECONDS;
        let mut walkers = Vec::from_iter(
            ways.iter().map(|way| (self.ghost(way[0] + Vec3::Y * 0.1), way, 1, 0.0)),
        );
        self.sync();
        while !walkers.is_empty() {
            for (walker, way, next, walked) in &mut walkers {
                let (here, corner) = (self.at(*walker), way[*next]);
                let offset = (corner - here).with_y(0.0);
                if offset.length() < 0.1 && (corner.y - here.y).abs() < 0.5 {
                    (*next, *walked) = (*next + 1, 0.0);
                } else if *walked > 2.0 * corner.distance(way[*next - 1]) + 3.0 {
                    return Err(format!(
                        "stuck at {here:.2} between {:.2} and {corner:.2}",
                        way[*next - 1]
                    ));
                }
                *walked += STEP;
                self.physics.move_character(*walker, offset.clamp_length_max(STEP)).unwrap();
            }
            self.step();
            for (walker, ..) in walkers.extract_if(.., |it| it.2 == it.1.len()) {
                self.world.despawn(walker);
            }
        }
        Ok(())
    }

    /// Whether there is a way, which a character then walks.
    #[track_caller]
    pub(crate) fn walks(&mut self, from: Vec3, to: Vec3) -> bool {
        let Some(way) = self.baked().paths().find(from, to) else { return false };
        self.walk(&[[vec![from], way].concat()]).unwrap();
        true
    }
}
