//! Finds the files that a script names, without running it.

use std::ops::Range;

use crate::{Token, host::module_paths, tokens};

/// A file that a script's text names.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mention {
    /// Counted from 1.
    pub line: usize,
    /// The places where it may be, the likeliest first.
    pub paths: Vec<String>,
    /// The bytes between its quotes.
    pub span: Range<usize>,
    /// Whether it is a name for `require`, not a path.
    pub is_module: bool,
}

fn looks_like_a_file(text: &str) -> bool {
    let (folder, rest) = text.split_once('/').unwrap_or_default();
    ["assets", "scripts"].contains(&folder.to_lowercase().as_str())
        && rest.rsplit_once('.').is_some_and(|(_, extension)| !extension.is_empty())
        && !text.contains(['%', '\\'])
}

/// The text of each token that is neither a space nor a comment, with where it starts.
fn words(source: &str) -> Vec<(&str, usize)> {
    let code = tokens(source).filter(|(token, _)| *token != Token::Comment);
    code.map(|(_, span)| (source[span.clone()].trim(), span.start))
        .filter(|it| !it.0.is_empty())
        .collect()
}

fn required_properties<'a>(words: &[(&'a str, usize)]) -> Vec<&'a str> {
    let property = |call: &[(&'a str, usize); 6]| match call.map(|(word, _)| word) {
        ["require", "(", "self", ".", name, ")"] => Some(name),
        _ => None,
    };
    words.array_windows().filter_map(property).collect()
}

/// The properties that name modules: each `NAME` in a `require(self.NAME)`.
pub fn module_properties(source: &str) -> Vec<String> {
    required_properties(&words(source)).into_iter().map(str::to_owned).collect()
}

/// Where the strings start that are given to such a property, as `NAME = "…"` or as its `default`.
fn module_values(source: &str) -> Vec<usize> {
    let words = words(source);
    let (properties, mut starts) = (required_properties(&words), Vec::new());
    for (index, (name, _)) in words.iter().enumerate() {
        if !properties.contains(name) {
            continue;
        }
        match &words[index + 1..] {
            [("=", _), ("{", _), inside @ ..] => {
                let inside = inside.split(|it| it.0 == "}").next().unwrap_or_default();
                let default = inside.windows(3).find(|it| [it[0].0, it[1].0] == ["default", "="]);
                starts.extend(default.map(|it| it[2].1));
            }
            [("=", _), (_, start), ..] => starts.push(*start),
            _ => {}
        }
    }
    starts
}

/// Each plain string that is required, and each whole string that is a path under `assets` or `scripts`.
pub fn mentions(source: &str) -> Vec<Mention> {
    let module_values = module_values(source);
    let (mut found, mut line) = (Vec::new(), 1);
    for (token, Range { start, end }) in tokens(source) {
        if token == Token::Text && source[start..].starts_with(['"', '\'']) {
            let (span, before) = (start + 1..end - 1, source[..start].trim_end());
            let is_part = before.ends_with("..") || source[end..].trim_start().starts_with("..");
            let call =
                before.strip_suffix('(').unwrap_or(before).trim_end().strip_suffix("require");
            let is_name = |letter: char| letter.is_alphanumeric() || "_.:".contains(letter);
            let text = &source[span.clone()];
            let is_module = call.is_some_and(|it| !it.ends_with(is_name))
                || (module_values.contains(&start) && !text.is_empty());
            if !is_part && (is_module || looks_like_a_file(text)) {
                let paths = if is_module { module_paths(text).into() } else { vec![text.into()] };
                found.push(Mention { line, paths, span, is_module });
            }
        }
        line += source[start..end].matches('\n').count();
    }
    found
}
