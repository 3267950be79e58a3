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

/// Each `require` of a plain string, and each whole string that is a path under `assets` or `scripts`.
pub fn mentions(source: &str) -> Vec<Mention> {
    let (mut found, mut line) = (Vec::new(), 1);
    for (token, Range { start, end }) in tokens(source) {
        if token == Token::Text && source[start..].starts_with(['"', '\'']) {
            let (span, before) = (start + 1..end - 1, source[..start].trim_end());
            let is_part = before.ends_with("..") || source[end..].trim_start().starts_with("..");
            let call =
                before.strip_suffix('(').unwrap_or(before).trim_end().strip_suffix("require");
            let is_name = |letter: char| letter.is_alphanumeric() || "_.:".contains(letter);
            let (text, is_module) =
                (&source[span.clone()], call.is_some_and(|it| !it.ends_with(is_name)));
            if !is_part && (is_module || looks_like_a_file(text)) {
                let paths = if is_module { module_paths(text).into() } else { vec![text.into()] };
                found.push(Mention { line, paths, span, is_module });
            }
        }
        line += source[start..end].matches('\n').count();
    }
    found
}
