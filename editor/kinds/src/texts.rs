//! Gathers all that a player may read, for translators.

use std::collections::HashMap;

use riposte_assets::{Assets, DataFile};
use riposte_dialogue::{Character, InkSource, ItemSheet, QuestBook};
use riposte_script::{Token, tokens};
use riposte_sim::{Sequence, TrackKind, words};
use riposte_ui::{Message, RichText};
use riposte_world::{Result, json};
use serde_json::Value;

use crate::FileKind;

/// The fields of widgets and of interactables that hold texts.
const FIELDS: [&str; 4] = ["text", "tooltip", "options", "prompt"];

/// A text, its plural, and its line if that is known.
type Found = (String, String, Option<usize>);

fn plain<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<Found> {
    texts.into_iter().map(|text| (text.into(), String::new(), None)).collect()
}

/// A script's properties that are named like a text, such as `text` or `locked_prompt`.
fn in_properties(properties: &Value) -> Vec<Found> {
    let is_text = |name: &str| name.rsplit('_').next().is_some_and(|last| FIELDS.contains(&last));
    let named = properties.as_object().into_iter().flatten().filter(|(name, _)| is_text(name));
    let values = named.flat_map(|(_, it)| it.as_array().map_or(std::slice::from_ref(it), |it| it));
    plain(values.filter_map(Value::as_str))
}

fn in_scene(scene: &Value) -> Vec<Found> {
    let mut found = Vec::new();
    for entity in scene["entities"].as_array().into_iter().flatten() {
        for components in entity["overrides"]
            .as_object()
            .into_iter()
            .flat_map(|it| it.values())
            .chain([&entity["components"]])
        {
            let widget = Some(&components["widget"])
                .filter(|it| it["translate"] != false)
                .unwrap_or(&Value::Null);
            found.extend(widget["text"].as_str().map(|text| {
                (text.into(), widget["plural"].as_str().unwrap_or_default().into(), None)
            }));
            let usual = components["interactable"]
                .is_object()
                .then(|| riposte_sim::Interactable::default().prompt);
            let others = widget["options"]
                .as_array()
                .into_iter()
                .flatten()
                .chain([&widget["tooltip"]])
                .filter_map(Value::as_str);
            found.extend(plain(
                others.chain(components["interactable"]["prompt"].as_str().or(usual.as_deref())),
            ));
            found.extend(in_properties(&components["script"]["properties"]));
        }
    }
    found
}

/// What a Lua string's source stands for. Of escapes, it knows those that texts have.
fn unquoted(source: &str) -> Option<String> {
    if let Some(rest) = source.strip_prefix('[') {
        let fence = rest.find('[')? + 2;
        return Some(
            source.get(fence..source.len().checked_sub(fence)?)?.trim_start_matches('\n').into(),
        );
    }
    let unescaped = |part: &str| {
        // `\z` joins the lines of a long text.
        let mut lines = part.split("\\z");
        let joined = String::from_iter(lines.next().into_iter().chain(lines.map(str::trim_start)));
        joined.replace("\\n", "\n").replace("\\t", "\t").replace("\\\"", "\"").replace("\\'", "'")
    };
    Some(Vec::from_iter(source.get(1..source.len() - 1)?.split("\\\\").map(unescaped)).join("\\"))
}

/// The strings that are given whole to `ui.text`, or to one of the fields in a table.
fn in_lua(source: &str) -> Vec<Found> {
    let (mut code, mut found) = (Vec::new(), Vec::<Found>::new());
    let mut line = 1;
    for (token, span) in tokens(source) {
        let text = &source[span];
        match token {
            Token::Text => code.push((text.to_owned(), true, line)),
            Token::Comment => {}
            _ if text.starts_with(|it: char| it.is_alphanumeric() || it == '_') => {
                code.push((text.trim().to_owned(), false, line))
            }
            _ => code.extend(
                text.chars()
                    .filter(|it| !it.is_whitespace())
                    .map(|it| (it.to_string(), false, line)),
            ),
        }
        line += text.matches('\n').count();
    }
    let word = |at: usize| code.get(at).map_or("", |it| &it.0);
    let mut is_in_options = false;
    for (at, (text, is_string, line)) in code.iter().enumerate() {
        let before = [4, 3, 2, 1].map(|back| word(at.wrapping_sub(back)));
        is_in_options =
            (is_in_options && text != "}") || (text == "{" && before[2..] == ["options", "="]);
        let is_whole = [",", "}", ")", ";"].contains(&word(at + 1));
        let Some(text) = (*is_string && is_whole).then(|| unquoted(text)).flatten() else {
            continue;
        };
        match before {
            [.., "plural", "="] => {
                found.last_mut().into_iter().for_each(|it| it.1.clone_from(&text))
            }
            [.., field, "="] if FIELDS.contains(&field) => {
                found.push((text, String::new(), Some(*line)))
            }
            ["ui", ".", "text", "("] => found.push((text, String::new(), Some(*line))),
            _ if is_in_options => found.push((text, String::new(), Some(*line))),
            _ => {}
        }
    }
    found
}

fn in_file(assets: &Assets, path: &str) -> Result<Vec<Found>> {
    let project = assets.project();
    let with_own = |own: &[&str], mut found: Vec<Found>| {
        found.extend(plain(own.iter().copied()));
        found
    };
    Ok(match FileKind::of(path) {
        FileKind::Scene | FileKind::Prefab => in_scene(&project.read(path, json::parse)?),
        FileKind::Script if path.starts_with("scripts/types/") || path.ends_with("_test.lua") => {
            Vec::new()
        }
        FileKind::Script => project.read(path, |source| Ok(in_lua(source)))?,
        FileKind::Card => with_own(
            words::OF_CARDS,
            plain(Character::of(assets, path)?.texts().iter().map(String::as_str)),
        ),
        FileKind::Story => {
            let texts = project.read(path, InkSource::parse)?.texts().into_iter();
            with_own(
                words::OF_STORIES,
                texts.map(|(line, text)| (text, String::new(), Some(line))).collect(),
            )
        }
        FileKind::Sequence => {
            let sequence = project.read(path, Sequence::parse)?;
            let has_words = |track: &&riposte_sim::Track| {
                track.kind == TrackKind::Subtitle || track.field == "widget.text"
            };
            let keys = sequence.tracks.iter().filter(has_words).flat_map(|it| &it.keys);
            with_own(
                if sequence.cutscene { words::OF_SEQUENCES } else { &[] },
                plain(keys.map(|it| it.text())),
            )
        }
        _ if path == ItemSheet::FILE => plain(
            project
                .read(path, ItemSheet::parse)?
                .all()
                .flat_map(|it| [&*it.title, &it.description]),
        ),
        _ if path == QuestBook::FILE => {
            plain(project.read(path, QuestBook::parse)?.texts().map(String::as_str))
        }
        _ => Vec::new(),
    })
}

/// Each text that has any letters, once, in the order of the files.
pub fn gather_texts(assets: &Assets) -> Result<Vec<Message>> {
    let (mut messages, mut places) = (Vec::<Message>::new(), HashMap::new());
    let has_words = |text: &str| {
        RichText::parse(text, &|_| Some(String::new())).text.contains(char::is_alphabetic)
    };
    for path in assets.project().files() {
        for (text, plural, line) in
            in_file(assets, &path)?.into_iter().filter(|it| has_words(&it.0))
        {
            let place = *places.entry(text.clone()).or_insert(messages.len());
            if place == messages.len() {
                messages.push(Message { text, ..Message::default() });
            }
            let (message, place) =
                (&mut messages[place], line.map_or(path.clone(), |line| format!("{path}:{line}")));
            message.plural = std::mem::take(&mut message.plural).max(plural);
            if !message.places.contains(&place) {
                message.places.push(place);
            }
        }
    }
    Ok(messages)
}
