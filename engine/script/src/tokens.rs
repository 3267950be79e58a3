//! Splits Lua into tokens, however broken it is.

use std::ops::Range;

#[rustfmt::skip]
const KEYWORDS: [&str; 22] = [
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if", "in",
    "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
];

/// What a stretch of Lua is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Token {
    /// A comment of either kind.
    Comment,
    /// A string of either kind, with its quotes.
    Text,
    /// A numeral, or a part of one.
    Number,
    /// A reserved word.
    Keyword,
    /// Any other word.
    Name,
    /// A space or a sign.
    Other,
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
    let (mut is_escaped, mut skips_space) = (false, false);
    let end = text.bytes().skip(1).position(|byte| {
        // `\z` skips the white space after it, line ends included.
        skips_space = (is_escaped && byte == b'z') || (skips_space && byte.is_ascii_whitespace());
        let ends = (byte == quote || (byte == b'\n' && !skips_space)) && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        ends
    });
    end.map(|end| end + 2)
}

fn first(text: &str) -> Option<(Token, usize)> {
    let letter = text.chars().next()?;
    let word = text.find(|it: char| !it.is_ascii_alphanumeric() && it != '_').unwrap_or(text.len());
    Some(if let Some(comment) = text.strip_prefix("--") {
        (Token::Comment, 2 + long_bracket(comment).or(comment.find('\n')).unwrap_or(comment.len()))
    } else if let Some(length) = quoted(text).or(long_bracket(text)) {
        (Token::Text, length)
    } else if word == 0 {
        (Token::Other, letter.len_utf8())
    } else if letter.is_ascii_digit() {
        (Token::Number, word)
    } else {
        (if KEYWORDS.contains(&&text[..word]) { Token::Keyword } else { Token::Name }, word)
    })
}

/// Every byte of a text, in tokens.
pub fn tokens(source: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (token, length) = first(&source[at..])?;
        at += length;
        Some((token, at - length..at))
    })
}
