use std::collections::{HashMap, HashSet};

use riposte_world::World;

/// Hands out names that no entity has: `Box`, `Box 2`, `Box 3`.
#[derive(Default)]
pub(super) struct Names {
    given: HashSet<String>,
    /// For each name without its number, the lowest that may be free.
    next: HashMap<String, u32>,
}

impl Names {
    pub(super) fn unused(&mut self, world: &World, wanted: &str) -> String {
        let stem = wanted
            .rsplit_once(' ')
            .filter(|(_, end)| end.parse::<u32>().is_ok())
            .map_or(wanted, |(stem, _)| stem);
        let mut name = wanted.to_owned();
        while !name.is_empty() && (world.find(&name).is_some() || !self.given.insert(name.clone()))
        {
            let next = self.next.entry(stem.into()).or_insert(2);
            name = format!("{stem} {next}");
            *next += 1;
        }
        name
    }
}
