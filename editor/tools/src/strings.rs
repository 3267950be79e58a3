//! `riposte strings`, and what `check` says of translations and fonts.

use std::{collections::BTreeSet, path::PathBuf};

use riposte_assets::{Assets, Project};
use riposte_kinds::{FileKind, gather_texts};
use riposte_shell::{Coverage, print_line};
use riposte_ui::{Catalog, Language, Message, Theme, is_fallback_font, placeholders};
use riposte_world::{Error, Result, fail, files};
use serde_json::json;

const TEMPLATE: &str = "assets/languages/strings.pot";

#[derive(clap::Args)]
pub struct Args {
    /// The project's folder
    #[arg(default_value = ".")]
    project: PathBuf,
    /// Also start a catalog for a language, such as ko or pt_BR
    #[arg(long, value_name = "CODE")]
    add: Vec<String>,
}

fn missing<'a>(catalog: &Catalog, messages: &'a [Message]) -> Vec<&'a Message> {
    messages
        .iter()
        .filter(|it| catalog.forms(&it.text).is_none_or(|forms| forms.iter().any(String::is_empty)))
        .collect()
}

/// Writes the template, and brings each catalog up to date. Returns how many texts there are, and how many each language lacks.
pub fn update(assets: &Assets, added: &[String]) -> Result<(usize, Vec<(Language, usize)>)> {
    let (project, messages) = (assets.project(), gather_texts(assets)?);
    let mut languages = Language::all(&project.files());
    for code in added {
        let is_part = |part: &str| {
            (2..=8).contains(&part.len()) && part.bytes().all(|it| it.is_ascii_alphanumeric())
        };
        if !code.split(['_', '-']).all(is_part)
            || code.split(['_', '-']).next().is_some_and(|it| it.len() > 3)
        {
            fail!("`{code}` is no language's code, such as ko or pt_BR");
        } else if !languages.iter().any(|it| it.code.eq_ignore_ascii_case(code)) {
            languages.push(Language::new(code));
        }
    }
    // Nothing is written unless every catalog can be read.
    let (mut texts, mut lacking) =
        (vec![(TEMPLATE.to_owned(), Catalog::updated(None, None, &messages)?)], Vec::new());
    for language in languages {
        let text = match project.resolve(&language.path)?.exists() {
            true => project.read(&language.path, |old| {
                Catalog::updated(Some(old), Some(&language), &messages)
            })?,
            false => Catalog::updated(None, Some(&language), &messages)?,
        };
        let count = missing(&riposte_assets::DataFile::parse(&text)?, &messages).len();
        texts.push((language.path.clone(), text));
        lacking.push((language, count));
    }
    texts
        .iter()
        .try_for_each(|(path, text)| files::write(&project.resolve(path)?, text.as_bytes()))?;
    Ok((messages.len(), lacking))
}

/// What has no translation, has the wrong values in one, or has letters that no font of an export can draw. A game still plays.
pub(crate) fn warnings(assets: &Assets) -> Vec<Error> {
    let (files, messages, mut all) =
        (assets.project().files(), gather_texts(assets).unwrap_or_default(), Vec::new());
    let themes = files
        .iter()
        .filter(|it| FileKind::of(it) == FileKind::Theme)
        .filter_map(|it| assets.required::<Theme>(it).ok());
    let named = BTreeSet::from_iter(themes.flat_map(|it| it.files()));
    let coverage = Coverage::of(
        assets,
        files.iter().filter(|it| {
            is_fallback_font(it) || (FileKind::of(it) == FileKind::Font && named.contains(*it))
        }),
    );
    let undrawn = |text: &str| {
        let letters = Some(coverage.missing(text)).filter(|it| !it.is_empty())?;
        Some(Error::new(format!(
            "no font has the letters {letters} of {text:?}; put one that does into assets/fonts"
        )))
    };
    for message in &messages {
        all.extend(
            [&message.text, &message.plural]
                .into_iter()
                .filter_map(|it| undrawn(it))
                .map(|it| it.in_file(&message.places[0])),
        );
    }
    for language in Language::all(&files) {
        let Ok(catalog) = assets.required::<Catalog>(&language.path) else { continue };
        let mut own = Vec::from_iter(missing(&catalog, &messages).iter().map(|it| {
            Error::new(format!("has no translation of {:?}, from {}", it.text, it.places[0]))
        }));
        for message in &messages {
            let known = BTreeSet::from_iter(
                placeholders(&message.text).chain(placeholders(&message.plural)),
            );
            for form in catalog.forms(&message.text).unwrap_or_default() {
                let stray = placeholders(form).find(|it| !known.contains(it));
                own.extend(stray.map(|name| {
                    Error::new(format!("{form:?} has {{{name}}}, which {:?} has not", message.text))
                }));
                own.extend(undrawn(form));
            }
        }
        all.extend(own.into_iter().map(|it| it.in_file(&language.path)));
    }
    all
}

pub(crate) fn run(args: &Args, json: bool) -> anyhow::Result<()> {
    let (count, lacking) = update(&Assets::new(Project::open(&args.project)?), &args.add)?;
    if json {
        let missing = serde_json::Value::from_iter(
            lacking.into_iter().map(|(language, count)| (language.code, count)),
        );
        print_line(json!({ "texts": count, "template": TEMPLATE, "missing": missing }));
    } else {
        print_line(format_args!("Wrote {count} texts to {TEMPLATE}."));
        lacking.iter().for_each(|(language, count)| {
            print_line(format_args!("{}: {count} to translate", language.path))
        });
    }
    Ok(())
}
