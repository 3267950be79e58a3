//! TOML with errors that name their line.

use riposte_world::{Error, Result, files};
use serde::{Deserialize, de::DeserializeOwned};
use toml::{
    Spanned,
    de::{DeTable, DeValue, Deserializer},
};

fn at_byte(error: Error, text: &str, byte: Option<usize>) -> Error {
    match byte.and_then(|byte| text.get(..byte)) {
        Some(before) => error.at_line(before.matches('\n').count() + 1),
        None => error,
    }
}

fn describe(error: &toml::de::Error, text: &str) -> Error {
    let start = error.span().filter(|span| span.end > 0).map(|span| span.start);
    at_byte(Error::new(error.message()), text, start)
}

/// Parses text, naming the line at fault.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| describe(&error, text))
}

fn lower_keys(value: &mut DeValue, text: &str) -> Result<()> {
    match value {
        DeValue::Array(items) => items.iter_mut().try_for_each(|it| lower_keys(it.get_mut(), text)),
        DeValue::Table(table) => std::mem::take(table).into_iter().try_for_each(|(key, mut it)| {
            lower_keys(it.get_mut(), text)?;
            let (span, name) = (key.span(), key.get_ref().to_lowercase());
            match table.insert(Spanned::new(span.clone(), name.into()), it) {
                None => Ok(()),
                Some(_) => {
                    let cause =
                        format!("`{}` is there twice, in different letter case", key.get_ref());
                    Err(at_byte(Error::new(cause), text, Some(span.start)))
                }
            }
        }),
        _ => Ok(()),
    }
}

/// Parses a file whose keys may be in any letter case, refusing a `version` newer than `current`.
pub fn parse_any_case<T: DeserializeOwned>(text: &str, current: u64) -> Result<T> {
    #[derive(Deserialize)]
    struct Header {
        version: Option<u64>,
    }
    let describe = |error| describe(&error, text);
    let mut whole = DeValue::Table(DeTable::parse(text).map_err(describe)?.into_inner());
    lower_keys(&mut whole, text)?;
    let read =
        || Deserializer::from(Spanned::new(0..0, whole.as_table().cloned().unwrap_or_default()));
    files::check_version(Header::deserialize(read()).map_err(describe)?.version, current)?;
    T::deserialize(read()).map_err(describe)
}

/// Names the place of an error in a text, given the keys that lead there. A list's keys count from 1.
pub fn blame(text: &str, keys: &[impl AsRef<str>], error: Error) -> Error {
    let keys = Vec::from_iter(keys.iter().map(AsRef::as_ref));
    let whole = DeTable::parse(text).ok().map(|it| DeValue::Table(it.into_inner()));
    let (mut value, mut start) = (whole.as_ref(), None);
    for name in &keys {
        let found = match value {
            Some(DeValue::Table(table)) => {
                let any_case = || table.iter().find(|it| it.0.get_ref().to_lowercase() == *name);
                table.get_key_value(*name).or_else(any_case).map(|(key, it)| (key.span(), it))
            }
            Some(DeValue::Array(items)) => {
                let item = name.parse().ok().and_then(|at: usize| items.get(at.checked_sub(1)?));
                item.map(|it| (it.span(), it))
            }
            _ => None,
        };
        let Some((span, inner)) = found else { break };
        (value, start) = (Some(inner.get_ref()), Some(span.start));
    }
    at_byte(error.within(keys.join(".")), text, start)
}
