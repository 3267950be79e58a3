//! What a new file of each kind starts as.

use riposte_ai::Brain;
use riposte_effects::Effect;
use riposte_world::json;
use serde_json::json;

pub const EMPTY_SCENE: &str = include_str!("../../templates/empty.scene.json");

pub(super) const ONLY_A_VERSION: &str = "{\n  \"version\": 1\n}\n";
pub(super) const SEQUENCE: &str = "{\n  \"version\": 1,\n  \"tracks\": []\n}\n";

/// What is known of a file that is about to be made.
pub struct Seed<'a> {
    /// Without a folder or an extension.
    pub name: &'a str,
    /// A built-in one to copy. It may be empty.
    pub like: &'a str,
    /// Those of the selected entity.
    pub clips: &'a [String],
}

/// Its class is named after its file, as far as Lua allows.
pub(super) fn script(seed: &Seed) -> String {
    let words =
        seed.name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let class: String = words.map(|word| word[..1].to_uppercase() + &word[1..]).collect();
    let class = Some(class.as_str()).filter(|it| it.starts_with(char::is_alphabetic));
    include_str!("../../templates/script.lua").replace("NewScript", class.unwrap_or("NewScript"))
}

/// One state, with an idle clip if there is one.
pub(super) fn graph(seed: &Seed) -> String {
    let idle = seed.clips.iter().filter(|it| it.to_lowercase().contains("idle"));
    let clip = idle.min_by_key(|it| it.len()).or(seed.clips.first());
    let state = clip.map_or(json!({}), |clip| json!({ "clip": clip }));
    json::to_text(
        &json!({ "version": 1, "parameters": {}, "start": "idle", "states": { "idle": state }, "transitions": [] }),
    )
}

pub(super) fn card(seed: &Seed) -> String {
    let name = toml_edit::Value::from(readable(seed.name)).to_string();
    include_str!("../../templates/new.character.toml").replace("\"Miller\"", &name)
}

pub(super) fn tree(seed: &Seed) -> String {
    Brain::built_in(seed.like).or(Brain::built_in("spam")).unwrap_or_default().into()
}

pub(super) fn effect(seed: &Seed) -> String {
    let all = Effect::built_in();
    all.iter().find(|it| it.0 == seed.like).unwrap_or(&all[0]).1.into()
}

/// `rigid_body` as `Rigid body`.
pub fn readable(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
