//! Translations, as gettext's `.po` files. A text is its own key, and is looked up only as it is drawn.

use std::collections::HashMap;

use ferrocat_po::{Header, MsgStr, PoFile, PoItem, SerializeOptions, parse_po, stringify_po};
use riposte_assets::{DataFile, has_extension};
use riposte_world::{Error, Result, fail};

use crate::plurals;

const ONE: &str = "nplurals=1; plural=0;";
const TWO: &str = "nplurals=2; plural=(n != 1);";
const TWO_FROM_ZERO: &str = "nplurals=2; plural=(n > 1);";
const EAST_SLAVIC: &str = "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);";
const POLISH: &str =
    "nplurals=3; plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);";
const CZECH: &str = "nplurals=3; plural=(n==1 ? 0 : n>=2 && n<=4 ? 1 : 2);";
const ARABIC: &str = "nplurals=6; plural=(n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : n%100>=11 ? 4 : 5);";

/// Each code, with the language's own name and its plural forms.
#[rustfmt::skip]
const KNOWN: &[(&str, &str, &str)] = &[
    ("ar", "العربية", ARABIC), ("cs", "Čeština", CZECH), ("de", "Deutsch", TWO), ("en", "English", TWO),
    ("es", "Español", TWO), ("fr", "Français", TWO_FROM_ZERO), ("id", "Bahasa Indonesia", ONE), ("it", "Italiano", TWO),
    ("ja", "日本語", ONE), ("ko", "한국어", ONE), ("nl", "Nederlands", TWO), ("pl", "Polski", POLISH),
    ("pt", "Português", TWO), ("pt_br", "Português do Brasil", TWO_FROM_ZERO), ("ru", "Русский", EAST_SLAVIC),
    ("sv", "Svenska", TWO), ("th", "ไทย", ONE), ("tr", "Türkçe", TWO), ("uk", "Українська", EAST_SLAVIC),
    ("vi", "Tiếng Việt", ONE), ("zh", "简体中文", ONE), ("zh_tw", "繁體中文", ONE),
];

/// A language that a project has a catalog for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Language {
    /// Its file's name, such as `pt_BR`.
    pub code: String,
    /// That of its catalog.
    pub path: String,
}

/// The item for a code or, failing that, for the same language in any region.
fn best<'a, T>(items: &'a [T], code_of: impl Fn(&T) -> &str, wanted: &str) -> Option<&'a T> {
    let parts = |code: &str| Vec::from_iter(code.split(['-', '_']).map(str::to_lowercase));
    let wanted = parts(wanted);
    let kindred =
        items.iter().map(|item| (parts(code_of(item)), item)).filter(|it| it.0[0] == wanted[0]);
    kindred.min_by_key(|(own, _)| (*own != wanted, own.len())).map(|it| it.1)
}

impl Language {
    /// Where catalogs are kept.
    pub const FOLDER: &str = "assets/languages/";

    /// That with a code, whether or not its catalog exists.
    pub fn new(code: &str) -> Self {
        Self { code: code.into(), path: format!("{}{code}.po", Self::FOLDER) }
    }

    /// Those among a project's files.
    pub fn all(files: &[String]) -> Vec<Self> {
        let language = |path: &String| {
            let name = path
                .strip_prefix(Self::FOLDER)
                .filter(|it| has_extension(it, "po") && !it.contains('/'))?;
            Some(Self { code: name.rsplit_once('.')?.0.into(), path: path.clone() })
        };
        files.iter().filter_map(language).collect()
    }

    /// The one that suits a player who has asked for a code.
    pub fn nearest<'a>(all: &'a [Self], wanted: &str) -> Option<&'a Self> {
        best(all, |it| &it.code, wanted)
    }

    /// What its speakers call it, or else its code.
    pub fn name(&self) -> &str {
        best(KNOWN, |it| it.0, &self.code).map_or(&self.code, |it| it.1)
    }
}

/// A text that is to be translated.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message {
    /// As the project has it.
    pub text: String,
    /// Its form for other counts than 1, or nothing.
    pub plural: String,
    /// The files that have it, with the line where that is known.
    pub places: Vec<String>,
}

/// The texts of one language.
#[derive(Debug, Default)]
pub struct Catalog {
    forms: HashMap<String, Vec<String>>,
    plural_rule: String,
    /// The texts that have numbered gaps, such as `{1}`, with the most particular first.
    patterns: Vec<String>,
}

fn read(text: &str) -> Result<PoFile> {
    if let Some(line) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
        return Err(Error::new("has an unresolved merge conflict").at_line(line + 1));
    }
    // The parser would take such a text for an empty one, and the next update would then drop it.
    let is_unquoted = |line: &str| {
        let text = line
            .strip_prefix("msg")
            .map_or(line, |rest| {
                rest.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || "_[]".contains(it))
            })
            .trim();
        (line.starts_with("msg") || line.starts_with('"'))
            && !(text.len() > 1 && text.starts_with('"') && text.ends_with('"'))
    };
    if let Some(line) = text.lines().position(|line| is_unquoted(line.trim())) {
        return Err(Error::new("a text must stand between two straight quotes, on one line")
            .at_line(line + 1));
    }
    parse_po(text).map_err(|error| {
        let plain = Error::new(error.message());
        error.position().map_or(plain.clone(), |it| plain.at_line(it.line()))
    })
}

/// How many forms there are, and the expression that picks one.
fn plural_forms(file: &PoFile) -> Result<(usize, String)> {
    let header = file
        .headers
        .iter()
        .find(|it| it.key.eq_ignore_ascii_case("Plural-Forms"))
        .map_or(TWO, |it| &it.value);
    let part = |name: &str| {
        header
            .split(';')
            .filter_map(|it| it.split_once('='))
            .find(|it| it.0.trim() == name)
            .map(|it| it.1.trim())
    };
    match (part("nplurals").and_then(|it| it.parse().ok()), part("plural")) {
        (Some(count @ 1..=10), Some(rule))
            if (0..=200).all(|n| plurals::form(rule, n).is_some_and(|it| it < count)) =>
        {
            Ok((count, rule.into()))
        }
        _ => fail!("Plural-Forms: must be like `{TWO}`, and pick one of its forms for every count"),
    }
}

fn gap(number: usize) -> String {
    format!("{{{number}}}")
}

/// What stands in a text for each gap of a pattern, if it fits.
fn fillings<'a>(mut pattern: &str, mut text: &'a str) -> Option<Vec<&'a str>> {
    let (mut literals, mut found) = (Vec::new(), Vec::new());
    while let Some((literal, rest)) = pattern.split_once(&gap(literals.len() + 1)) {
        literals.push(literal);
        pattern = rest;
    }
    text = text.strip_prefix(literals.first()?)?.strip_suffix(pattern)?;
    for literal in &literals[1..] {
        let (filling, rest) = text.split_once(literal)?;
        found.push(filling);
        text = rest;
    }
    found.push(text);
    Some(found)
}

impl DataFile for Catalog {
    fn parse(text: &str) -> Result<Self> {
        let file = read(text)?;
        if file.items.is_empty() && file.headers.is_empty() {
            fail!("is no gettext catalog: it has no `msgid`");
        }
        let plural_rule = plural_forms(&file)?.1;
        // As in gettext, a fuzzy translation is a guess that waits for a translator.
        let is_done = |item: &PoItem| {
            !item.obsolete
                && !item.flags.iter().any(|it| it == "fuzzy")
                && item.msgstr.iter().any(|it| !it.is_empty())
        };
        let forms = HashMap::from_iter(
            file.items.into_iter().filter(is_done).map(|it| (it.msgid, it.msgstr.into_vec())),
        );
        let mut patterns = Vec::from_iter(forms.keys().filter(|it| it.contains(&gap(1))).cloned());
        patterns.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        Ok(Self { forms, plural_rule, patterns })
    }
}

impl Catalog {
    /// The forms that a text has in this language.
    pub fn forms(&self, text: &str) -> Option<&[String]> {
        self.forms.get(text).map(|it| &it[..])
    }

    fn exact<'a>(&'a self, text: &'a str) -> &'a str {
        self.forms(text).map(|it| &*it[0]).filter(|it| !it.is_empty()).unwrap_or(text)
    }

    /// A story has filled its gaps before a line is shown, so the line is matched against those with gaps.
    fn by_pattern(&self, line: &str) -> Option<String> {
        let (pattern, fillings) =
            self.patterns.iter().find_map(|it| Some((it, fillings(it, line)?)))?;
        let filling = |name: &str| {
            Some(
                self.exact(fillings.get(name.parse::<usize>().ok()?.checked_sub(1)?)?.trim())
                    .to_owned(),
            )
        };
        let mut parts = self.exact(pattern).split('{');
        let start = parts.next().unwrap_or_default().to_owned();
        Some(parts.fold(start, |done, part| {
            match part.split_once('}').and_then(|(name, rest)| Some(filling(name)? + rest)) {
                Some(filled) => done + &filled,
                None => done + "{" + part,
            }
        }))
    }

    /// A text in this language, or as it is. One of several lines may be known line by line.
    pub fn translate(&self, text: &str) -> String {
        if self.forms.contains_key(text) || self.forms.is_empty() {
            return self.exact(text).into();
        }
        let line = |line: &str| match self.forms(line) {
            Some(_) => self.exact(line).to_owned(),
            None => self.by_pattern(line).unwrap_or_else(|| line.into()),
        };
        Vec::from_iter(text.split('\n').map(line)).join("\n")
    }

    /// The form of a text for a count.
    pub fn translate_plural<'a>(&'a self, [text, plural]: [&'a str; 2], count: f64) -> &'a str {
        // A fraction goes as most plurals do.
        let count = if count.fract() == 0.0 { count.abs() as u64 } else { 2 };
        let own = self
            .forms(text)
            .zip(plurals::form(&self.plural_rule, count))
            .and_then(|(forms, index)| forms.get(index));
        own.filter(|it| !it.is_empty()).map_or(if count == 1 { text } else { plural }, |it| it)
    }

    /// The text of a catalog that has just some messages, with what an earlier one had for them. Translations of
    /// any others are kept, as obsolete. With no language, it is a template.
    pub fn updated(
        earlier: Option<&str>,
        language: Option<&Language>,
        messages: &[Message],
    ) -> Result<String> {
        let mut file = earlier.map(read).transpose()?.unwrap_or_default();
        let mut headers = vec![
            ("MIME-Version", "1.0"),
            ("Content-Type", "text/plain; charset=UTF-8"),
            ("Content-Transfer-Encoding", "8bit"),
        ];
        if let Some(Language { code, .. }) = language {
            headers.extend([
                ("Language", &**code),
                ("Plural-Forms", best(KNOWN, |it| it.0, code).map_or(TWO, |it| it.2)),
            ]);
        }
        headers.retain(|(key, _)| !file.headers.iter().any(|it| it.key.eq_ignore_ascii_case(key)));
        file.headers.extend(
            headers.into_iter().map(|(key, value)| Header { key: key.into(), value: value.into() }),
        );
        let count = plural_forms(&file)?.0;
        let mut old = Vec::from_iter(std::mem::take(&mut file.items).into_iter().map(Some));
        let places = HashMap::<_, _>::from_iter(
            old.iter().flatten().enumerate().map(|(place, it)| (it.msgid.clone(), place)),
        );
        for message in messages {
            let mut item = places
                .get(&message.text)
                .and_then(|it| old[*it].take())
                .unwrap_or_else(|| PoItem::new(count));
            let mut forms = std::mem::take(&mut item.msgstr).into_vec();
            item.msgid_plural = Some(message.plural.clone()).filter(|it| !it.is_empty());
            item.msgstr = if item.msgid_plural.is_some() {
                forms.resize(count.max(forms.len()), String::new());
                MsgStr::Plural(forms)
            } else {
                MsgStr::Singular(forms.into_iter().next().unwrap_or_default())
            };
            (item.msgid, item.obsolete, item.nplurals) = (message.text.clone(), false, count);
            item.references = message.places.iter().cloned().collect();
            file.items.push(item);
        }
        let translated =
            old.into_iter().flatten().filter(|item| item.msgstr.iter().any(|it| !it.is_empty()));
        file.items.extend(translated.map(|item| PoItem {
            obsolete: true,
            references: Default::default(),
            ..item
        }));
        Ok(stringify_po(&file, &SerializeOptions::default()))
    }
}
