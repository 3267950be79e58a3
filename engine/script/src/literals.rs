//! Finds the files that a script names, without running it.

use crate::host::module_paths;

/// A file that a script's text names.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mention {
    /// Counted from 1.
    pub line: usize,
    /// The places where it may be, the likeliest first.
    pub paths: Vec<String>,
}

/// The length of a long string, `[[…]]` or `[==[…]==]`, at the start of a text.
fn long_bracket(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('[')?;
    let level = &inside[..inside.find(|letter| letter != '=')?];
    inside[level.len()..].starts_with('[').then(|| {
        let closing = format!("]{level}]");
        text.find(&closing).map_or(text.len(), |end| end + closing.len())
    })
}

/// The length of a quoted string at the start of a text.
fn quoted(text: &str) -> Option<usize> {
    let quote = text.bytes().next().filter(|first| b"\"'".contains(first))?;
    let mut is_escaped = false;
    let end = text.bytes().skip(1).position(|byte| {
        let ends = byte == quote && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    });
    end.map(|end| end + 2)
}

fn looks_like_a_file(text: &str) -> bool {
    let (folder, rest) = text.split_once('/').unwrap_or_default();
    ["assets", "scripts"].contains(&folder.to_lowercase().as_str())
        && rest.rsplit_once('.').is_some_and(|(_, extension)| !extension.is_empty())
        && !text.contains(['%', '\\'])
}

/// Each `require` of a plain string, and each whole string that is a path under `assets` or `scripts`.
pub fn mentions(source: &str) -> Vec<Mention> {
    let (mut found, mut at, mut line) = (Vec::new(), 0, 1);
    while let Some(letter) = source[at..].chars().next() {
        let rest = &source[at..];
        let length = if let Some(comment) = rest.strip_prefix("--") {
            2 + long_bracket(comment).or(comment.find('\n')).unwrap_or(comment.len())
        } else if let Some(length) = quoted(rest) {
            let (text, before) = (&rest[1..length - 1], source[..at].trim_end());
            let is_part = before.ends_with("..") || rest[length..].trim_start().starts_with("..");
            let call =
                before.strip_suffix('(').unwrap_or(before).trim_end().strip_suffix("require");
            let is_name = |letter: char| letter.is_alphanumeric() || "_.:".contains(letter);
            if !is_part && call.is_some_and(|before| !before.ends_with(is_name)) {
                found.push(Mention { line, paths: module_paths(text).into() });
            } else if !is_part && looks_like_a_file(text) {
                found.push(Mention { line, paths: vec![text.into()] });
            }
            length
        } else {
            long_bracket(rest).unwrap_or(letter.len_utf8())
        };
        line += rest[..length].matches('\n').count();
        at += length;
    }
    found
}
