use std::sync::{Arc, LazyLock};

use riposte_assets::{Assets, DataFile};
use riposte_world::{Error, Result, fail};

use crate::{
    Voice,
    card::{self, Card},
    hearing,
};

static BUILT_IN: LazyLock<Result<Card>> = LazyLock::new(|| {
    let mut card = Card::parse(include_str!("card/examples.toml"))?;
    card.cover_with(&Card::parse(include_str!("card/defaults.toml"))?);
    Ok(card)
});

/// A card over the project's rules and the built-in ones, checked.
#[derive(Debug)]
pub struct Character {
    id: String,
    pub(crate) card: Card,
}

/// `assets/Miller.character.toml` and `Miller` as `miller`.
pub(crate) fn id_of(path: &str) -> String {
    let file = path.rsplit(['/', '\\']).next().unwrap_or_default().trim().to_lowercase();
    file.strip_suffix(Character::EXTENSION).unwrap_or(&file).to_owned()
}

impl Character {
    /// What the name of a card's file ends in.
    pub const EXTENSION: &str = ".character.toml";
    /// The project's rules for all characters. It need not exist.
    pub const RULES_FILE: &str = "assets/dialogue.toml";

    /// Whether a path is that of a card.
    pub fn is_card(path: &str) -> bool {
        path.to_lowercase().ends_with(Self::EXTENSION)
    }

    /// The character whose card has a path or, wherever it lies, a name such as `miller`.
    pub fn of(assets: &Assets, name: &str) -> Result<Arc<Self>> {
        let mut cards = assets.project().files();
        cards.retain(|it| Self::is_card(it));
        let id = id_of(name);
        match Vec::from_iter(cards.iter().filter(|it| id_of(it) == id)).as_slice() {
            [path] => Self::build(assets, path, &*assets.required(path)?),
            [first, second, ..] => {
                Err(Error::new(format!("has the same name as {first}; rename one")).in_file(second))
            }
            [] if cards.is_empty() => {
                fail!(
                    "the project has no characters; write assets/characters/{id}{}",
                    Self::EXTENSION
                )
            }
            [] => {
                let known = Vec::from_iter(cards.iter().map(|it| id_of(it))).join(", ");
                fail!("there is no character called `{id}`; there are {known}")
            }
        }
    }

    /// The character that a card would give with a text in its file. It checks the rules' file too.
    pub fn from_text(assets: &Assets, path: &str, text: &str) -> Result<Arc<Self>> {
        Self::build(assets, path, &Card::parse(text).map_err(|error| error.in_file(path))?)
    }

    fn build(assets: &Assets, path: &str, own: &Card) -> Result<Arc<Self>> {
        let (mut card, is_rules) = (BUILT_IN.clone()?, path == Self::RULES_FILE);
        if !is_rules && let Some(rules) = assets.data::<Card>(Self::RULES_FILE)? {
            card.cover_with(&rules);
            card::check(&rules, &card).map_err(|error| error.in_file(Self::RULES_FILE))?;
        }
        card.cover_with(own);
        card.recordings = own
            .recordings
            .iter()
            .map(|(line, file)| (line.trim().to_lowercase(), file.clone()))
            .collect();
        let checked = card::check(own, &card).and_then(|()| hearing::check_size(&card));
        checked.map_err(|error| error.in_file(path))?;
        if !is_rules && own.name.as_ref().is_none_or(|it| it.trim().is_empty()) {
            return Err(Error::new("has no `name`").in_file(path).at_line(1));
        }
        Ok(Arc::new(Self { id: id_of(path), card }))
    }

    /// Its file's name in lower case, with no extension. Scripts and saved games know it by that.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The name that players see.
    pub fn name(&self) -> &str {
        self.card.name.as_deref().unwrap_or_default()
    }

    /// The model that the project gives it, if any.
    pub fn voice(&self) -> &Voice {
        &self.card.voice
    }

    /// The files of its recorded lines.
    pub fn recordings(&self) -> impl Iterator<Item = &String> {
        self.card.recordings.values()
    }

    /// All that a player may read in a talk with it, unless a model words that.
    pub fn texts(&self) -> Vec<String> {
        let Card { taboos, secrets, exchanges, choices, lines, axes, .. } = &self.card;
        let said = lines
            .iter()
            .map(|it| &it.text)
            .chain(taboos.values().map(|it| &it.line))
            .chain(secrets.values().map(|it| &it.line));
        let all = said
            .chain(exchanges.values().flat_map(|it| [&it.choice, &it.line]))
            .chain(choices.iter().map(|it| &it.text));
        let names =
            [self.name().to_owned()].into_iter().chain(axes.keys().map(|it| it.replace('_', " ")));
        names.chain(all.flat_map(|it| it.0.clone())).collect()
    }

    /// The highest that one of its axes goes.
    pub fn max_of(&self, axis: &str) -> Option<i32> {
        self.card.axes.get(axis).map(|it| it.max())
    }
}
