//! `quests.toml`: what each stage of a quest asks for. A quest at stage 1 is at its first objective.

use indexmap::IndexMap;
use riposte_assets::{DataFile, toml_text};
use riposte_world::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::{
    Story,
    card::Effects,
    condition::{Condition, Variable},
    name::Name,
};

const VERSION: u64 = 1;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Objective {
    text: String,
    /// With none, a script or a talk moves the quest on.
    done_if: Option<Condition>,
    #[serde(default)]
    marker: String,
    #[serde(default)]
    then: Effects,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Quest {
    title: String,
    #[serde(default)]
    description: String,
    starts_if: Option<Condition>,
    objectives: Vec<Objective>,
}

/// The quests that a project has.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QuestBook {
    #[serde(rename = "version")]
    _version: u64,
    #[serde(default)]
    quests: IndexMap<Name, Quest>,
}

/// An objective that the player has been given.
#[derive(Debug, Serialize)]
#[expect(missing_docs, reason = "as in the file")]
#[non_exhaustive]
pub struct LoggedObjective {
    pub text: String,
    pub marker: String,
    pub is_done: bool,
}

/// A quest that has begun.
#[derive(Debug, Serialize)]
#[expect(missing_docs, reason = "as in the file")]
#[non_exhaustive]
pub struct LoggedQuest {
    pub name: String,
    pub title: String,
    pub description: String,
    pub is_done: bool,
    /// Those so far, with the present one last.
    pub objectives: Vec<LoggedObjective>,
}

impl DataFile for QuestBook {
    fn parse(text: &str) -> Result<Self> {
        let book: Self = toml_text::parse_any_case(text, VERSION)?;
        for (name, quest) in &book.quests {
            let conditions = quest
                .objectives
                .iter()
                .filter_map(|it| it.done_if.as_ref())
                .chain(&quest.starts_if);
            let stray = conditions
                .flat_map(Condition::variables)
                .map(Variable::parts)
                .find(|it| !["fact", "quest", "item"].contains(&it.0));
            if let Some((_, stray)) = stray {
                let error = Error::new(format!(
                    "quests.{name}: `{stray}` must be like fact.met, quest.brother or item.coin"
                ));
                return Err(toml_text::blame(text, &["quests", &**name], error));
            }
        }
        Ok(book)
    }
}

impl QuestBook {
    /// Where a project keeps it. It need not exist.
    pub const FILE: &str = "assets/quests.toml";

    /// All that a player may read.
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        self.quests.values().flat_map(|it| {
            [&it.title, &it.description].into_iter().chain(it.objectives.iter().map(|it| &it.text))
        })
    }

    /// Starts each quest whose time has come, and moves each on by the one objective that has been met.
    pub fn advance(&self, story: &mut Story) {
        for (name, quest) in &self.quests {
            let stage = story.plot.read("quest", name);
            let objective = stage.checked_sub(1).and_then(|it| quest.objectives.get(it as usize));
            let condition = if stage == 0 {
                quest.starts_if.as_ref()
            } else {
                objective.and_then(|it| it.done_if.as_ref())
            };
            if condition.is_some_and(|it| {
                it.holds(&|variable| story.plot.read(variable.parts().0, variable.parts().1).into())
            }) {
                story.write("quest", name, stage + 1);
                objective.into_iter().for_each(|it| story.apply(&it.then));
            }
        }
    }

    /// The quests that have begun, in the file's order.
    pub fn log(&self, story: &Story) -> Vec<LoggedQuest> {
        let logged = |(name, quest): (&Name, &Quest)| {
            let stage = Some(story.plot.read("quest", name) as usize).filter(|it| *it > 0)?;
            let objective = |(it, number): (&Objective, usize)| LoggedObjective {
                text: it.text.clone(),
                marker: it.marker.clone(),
                is_done: number < stage,
            };
            Some(LoggedQuest {
                name: name.to_string(),
                title: quest.title.clone(),
                description: quest.description.clone(),
                is_done: stage > quest.objectives.len(),
                objectives: quest.objectives.iter().zip(1..=stage).map(objective).collect(),
            })
        };
        self.quests.iter().filter_map(logged).collect()
    }
}
