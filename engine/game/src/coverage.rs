//! Counts how often each line of Lua runs.

use std::collections::BTreeMap;

use riposte_assets::Assets;
use riposte_script::{Interest, Moment, Observer, Scripts, Stack};
use rustc_hash::FxHashMap;

/// The lines that have run.
#[derive(Clone, Debug, Default)]
pub struct Coverage {
    /// For each script, a count for each line.
    counts: FxHashMap<String, Vec<u64>>,
}

impl Coverage {
    fn count(&mut self, file: &str, line: usize, times: u64) {
        let counts = match self.counts.get_mut(file) {
            Some(known) => known,
            None => self.counts.entry(file.into()).or_default(),
        };
        if counts.len() <= line {
            counts.resize(line + 1, 0);
        }
        counts[line] += times;
    }

    /// Adds the counts of another run.
    pub fn add(&mut self, other: &Self) {
        for (file, counts) in &other.counts {
            counts.iter().enumerate().for_each(|(line, times)| self.count(file, line, *times));
        }
    }

    /// How often each line with code has run, for every script of a project but its tests and its annotations.
    pub fn by_file(&self, assets: &Assets) -> BTreeMap<String, BTreeMap<usize, u64>> {
        let is_script = |file: &String| {
            let file = file.to_lowercase();
            file.ends_with(".lua")
                && !file.ends_with("_test.lua")
                && !file.starts_with("scripts/types/")
        };
        let of_file = |file: String| {
            let counts = self.counts.get(&file).map_or(&[][..], Vec::as_slice);
            let lines = assets
                .project()
                .read(&file, |text| Scripts::lines_with_code(&file, text))
                .ok()
                .filter(|it| !it.is_empty())?;
            let counted =
                lines.into_iter().map(|line| (line, counts.get(line).copied().unwrap_or(0)));
            Some((file, counted.collect()))
        };
        assets.project().files().into_iter().filter(is_script).filter_map(of_file).collect()
    }
}

impl Observer for Coverage {
    fn interest(&self) -> Interest {
        Interest::Lines
    }

    fn observe(&mut self, moment: Moment, _: &Stack) {
        if let Moment::Line { file, line } = moment {
            self.count(file, line, 1);
        }
    }
}
