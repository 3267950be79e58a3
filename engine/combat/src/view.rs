//! What every fighter's turn reads: the world as the phase began.

use std::sync::{Once, PoisonError, RwLock};

use glam::{Affine3A, Vec3};
use riposte_physics::{Filter, Physics};
use riposte_world::{Entity, Places, World};

use crate::{
    Balance, Percept, WeaponSheet,
    grid::{GridEntry, SpatialGrid},
    roster::Roster,
    system::Rules,
};

/// From where one fighter sees another, in metres above the ground.
pub(crate) const CHEST: Vec3 = Vec3::new(0.0, 1.1, 0.0);

/// A grid that catches up when it is first searched. A copy starts empty.
#[derive(Default)]
pub(crate) struct LazyGrid(RwLock<SpatialGrid>);

impl Clone for LazyGrid {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// A read-only view of the fighters and their world, which any number of threads can share.
pub struct CombatView<'a> {
    world: &'a World,
    physics: &'a Physics,
    pub(crate) balance: &'a Balance,
    pub(crate) sheet: &'a WeaponSheet,
    pub(crate) roster: &'a Roster,
    places: Places<'a>,
    grid: &'a LazyGrid,
    grid_update: Once,
}

impl<'a> CombatView<'a> {
    /// `readers` is how many fighters it is for.
    pub(crate) fn new(
        world: &'a World,
        physics: &'a Physics,
        rules: &'a Rules,
        roster: &'a Roster,
        grid: &'a LazyGrid,
        readers: usize,
    ) -> Self {
        let (balance, sheet, places) = (&rules.balance, &rules.sheet, world.places_for(readers));
        Self { world, physics, balance, sheet, roster, places, grid, grid_update: Once::new() }
    }

    /// Readies it for more fighters than it was made for.
    pub(crate) fn expect_readers(&mut self, readers: usize) {
        self.places = self.world.places_for(readers);
    }

    /// While gates are open, fighters' playbacks cannot be borrowed from it.
    pub fn world(&self) -> &'a World {
        self.world
    }

    /// For queries.
    pub fn physics(&self) -> &'a Physics {
        self.physics
    }

    pub(crate) fn place_of(&self, entity: Entity) -> Affine3A {
        self.places.of(entity)
    }

    /// Where any entity is in the world.
    pub fn position(&self, entity: Entity) -> Vec3 {
        self.place_of(entity).translation.into()
    }

    /// Whether an entity is a fighter that has health.
    pub(crate) fn is_alive(&self, entity: Entity) -> bool {
        self.roster.get(entity).is_some_and(|fighter| fighter.summary.health > 0.0)
    }

    /// Whether `other` is a living fighter, and not of a fighter's team.
    pub fn is_hostile(&self, fighter: Entity, other: Entity) -> bool {
        let (Some(own), Some(theirs)) = (self.roster.get(fighter), self.roster.get(other)) else {
            return false;
        };
        other != fighter
            && theirs.summary.health > 0.0
            && (theirs.team.is_empty() || theirs.team != own.team)
    }

    /// Whether a blow from someone, or from no one, may land on another fighter.
    pub(crate) fn is_fair_game(&self, by: Option<Entity>, other: Entity) -> bool {
        match by.filter(|&by| self.roster.get(by).is_some()) {
            Some(by) if !self.balance.fighting.friendly_fire => self.is_hostile(by, other),
            _ => by != Some(other) && self.is_alive(other),
        }
    }

    /// Whether no wall, door or large body stands between two fighters.
    pub fn sees(&self, fighter: Entity, other: Entity) -> bool {
        let (from, mut filter) = (self.position(fighter) + CHEST, Filter::default());
        (filter.ignore, filter.ignore_characters, filter.ignore_debris) =
            (Some(fighter), true, true);
        let way = self.position(other) + CHEST - from;
        self.physics
            .cast_ray(from, way, way.length(), filter)
            .is_none_or(|hit| self.world.lineage(hit.entity).any(|it| it == other || it == fighter))
    }

    /// What would be [remembered](Percept::remembered) of a fighter: its place and its levels.
    pub fn remembered_percept(&self, entity: Entity) -> Option<Percept> {
        let fighter = self.roster.get(entity)?;
        let levels = [fighter.summary.health, fighter.summary.stamina];
        let place = self.place_of(entity);
        Some(
            Percept::of_levels(
                &place,
                levels,
                [fighter.max_health, self.balance.max_stamina(fighter.max_stamina)],
            )
            .remembered(),
        )
    }

    /// The nearest fighter within a range that passes two tests, and of equals the oldest.
    /// `is_candidate` gets a position too. `accept` comes last, and so may be slow.
    pub fn nearest(
        &self,
        middle: Vec3,
        range: f32,
        is_candidate: impl Fn(Entity, Vec3) -> bool,
        accept: impl FnMut(Entity) -> bool,
    ) -> Option<Entity> {
        let cost = |entry: &GridEntry| {
            let distance = entry.position.distance(middle);
            (distance <= range && is_candidate(entry.entity, entry.position)).then_some(distance)
        };
        self.search(middle, range, cost, accept)
    }

    /// As [`SpatialGrid::find`].
    pub(crate) fn search(
        &self,
        middle: Vec3,
        range: f32,
        cost: impl Fn(&GridEntry) -> Option<f32>,
        accept: impl FnMut(Entity) -> bool,
    ) -> Option<Entity> {
        self.grid_update.call_once(|| {
            let mut grid = self.grid.0.write().unwrap_or_else(PoisonError::into_inner);
            grid.follow(self.world, self.roster);
        });
        let grid = self.grid.0.read().unwrap_or_else(PoisonError::into_inner);
        grid.find(middle, range, cost, accept)
    }
}
