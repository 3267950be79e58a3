//! An order for some episodes, which means the same on any machine.

use riposte_ai::Difficulty;
use riposte_assets::{Assets, Project};
use riposte_combat::{Balance, WeaponSheet};
use riposte_game::{Arena, Record};
use riposte_world::{Error, Result};
use serde::{Deserialize, Serialize};

use super::series::Series;
use crate::cluster::{Cluster, Request};

/// A bout goes to a cluster in about this many parts.
const PARTS: u32 = 50;
/// In episodes. Fewer are not worth a request, and more would be much to lose with a worker.
const PART_LENGTH: [u32; 2] = [4, 100];

/// What differs from the project's files.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Conditions {
    /// A key of the balance, or `weapons.NAME.COLUMN`, with its value.
    pub(super) number: Option<(String, f64)>,
    pub(super) is_varied: bool,
    pub(super) difficulty: Option<Difficulty>,
}

fn set_number(assets: &Assets, key: &str, number: f64) -> Result<()> {
    if let Some((weapon, column)) = key.strip_prefix("weapons.").and_then(|it| it.rsplit_once('.'))
    {
        let sheet = assets.required::<WeaponSheet>(WeaponSheet::FILE)?;
        return assets.stand_in(WeaponSheet::FILE, sheet.with_number(weapon, column, number)?);
    }
    let text = match assets.data::<Balance>(Balance::FILE)? {
        Some(_) => assets.project().read(Balance::FILE, |text| Ok(text.to_owned()))?,
        None => Balance::DEFAULTS.into(),
    };
    assets.stand_in(Balance::FILE, Balance::with_number(&text, key, number)?)
}

impl Conditions {
    pub(crate) fn arena(&self, project: &Project) -> Result<Arena> {
        let assets = Assets::new(project.clone());
        if let Some((key, number)) = &self.number {
            set_number(&assets, key, *number)
                .map_err(|error| Error::new(format!("cannot sweep `{key}`: {error}")))?;
        }
        let mut arena = Arena::of(&assets)?;
        (arena.is_varied, arena.difficulty) = (self.is_varied, self.difficulty);
        Ok(arena)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Bout {
    pub(crate) conditions: Conditions,
    pub(crate) files: [String; 2],
    pub(crate) seed: u64,
    pub(crate) episodes: u32,
}

impl Bout {
    pub(super) fn play_on(&self, cluster: &mut Cluster) -> Result<Series> {
        let length = (self.episodes / PARTS).clamp(PART_LENGTH[0], PART_LENGTH[1]);
        let part = |first: u32| {
            let (seed, episodes) =
                (self.seed.wrapping_add(first.into()), length.min(self.episodes - first));
            Request::Duel(Self { seed, episodes, ..self.clone() })
        };
        let parts = Vec::from_iter((0..self.episodes).step_by(length as usize).map(part));
        Ok(Series {
            files: self.files.clone(),
            records: cluster.map::<Vec<Record>>(&parts)?.concat(),
        })
    }
}
