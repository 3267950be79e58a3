//! Text with tags in brackets and values in braces. A value is put in after the tags have been read, so it stays text.

use riposte_world::{Color, Widget};

/// How a stretch of text stands out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Emphasis {
    pub bold: bool,
    pub italic: bool,
    pub color: Option<[u8; 3]>,
}

/// A small picture in a line of text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Icon {
    /// The key or the button of an action.
    Action(String),
    /// A picture's file.
    Image(String),
}

/// Text, ready to be shaped.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct RichText {
    /// Without its tags. Each icon stands as U+FFFC.
    pub text: String,
    /// Each holds from a byte of the text up to the next.
    pub emphases: Vec<(usize, Emphasis)>,
    /// Each with its place in the text.
    pub icons: Vec<(usize, Icon)>,
}

const ICON: char = '\u{fffc}';

/// The inside of the brackets or braces that a text starts with, and the rest.
fn enclosed(text: &str, [open, close]: [char; 2]) -> Option<(&str, &str)> {
    let text = text.strip_prefix(open)?;
    let end = text.find([open, close])?;
    Some((&text[..end], text[end..].strip_prefix(close)?))
}

/// The names that a text has in braces.
pub fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    let names = text.match_indices('{').filter_map(|(at, _)| enclosed(&text[at..], ['{', '}']));
    names.map(|(name, _)| name.trim_start_matches('@'))
}

/// What a widget says as it is written, with its `args` filled in and without its tags.
pub fn plain_text(widget: &Widget) -> String {
    let value = |name: &str| {
        widget
            .args
            .get(name.trim_start_matches('@'))
            .map(|it| it.as_str().map_or_else(|| it.to_string(), Into::into))
    };
    if widget.is_rich() { RichText::parse(&widget.text, &value).text } else { widget.text.clone() }
}

impl RichText {
    /// One with no tags.
    pub fn plain(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Reads tags, and asks for each name in braces. What is no tag and no known name stays as it is.
    pub fn parse(mut source: &str, value: &dyn Fn(&str) -> Option<String>) -> Self {
        let (mut rich, mut open) = (Self::default(), Vec::new());
        while let Some(start) = source.find(['[', '{']) {
            rich.text += &source[..start];
            source = &source[start..];
            if let Some(rest) = source.strip_prefix("[[").or(source.strip_prefix("{{")) {
                rich.text += &source[..1];
                source = rest;
            } else if let Some((value, rest)) =
                enclosed(source, ['{', '}']).and_then(|(name, rest)| Some((value(name)?, rest)))
            {
                rich.text += &value;
                source = rest;
            } else if let Some((_, rest)) =
                enclosed(source, ['[', ']']).filter(|(tag, _)| rich.apply(tag, &mut open))
            {
                source = rest;
            } else {
                rich.text += &source[..1];
                source = &source[1..];
            }
        }
        rich.text += source;
        rich
    }

    /// Returns whether it is a tag. `open` is what held before each tag that has not been closed.
    fn apply(&mut self, tag: &str, open: &mut Vec<Emphasis>) -> bool {
        let now = self.emphases.last().map(|it| it.1).unwrap_or_default();
        let (name, value) = tag.split_once('=').unwrap_or((tag, ""));
        let next = match (name, Color::from_hex(value)) {
            ("key" | "img", _) if !value.is_empty() => {
                let icon = if name == "key" { Icon::Action } else { Icon::Image };
                self.icons.push((self.text.len(), icon(value.into())));
                self.text.push(ICON);
                return true;
            }
            ("/b" | "/i" | "/color", _) => {
                self.emphases.push((self.text.len(), open.pop().unwrap_or_default()));
                return true;
            }
            ("b", _) => Emphasis { bold: true, ..now },
            ("i", _) => Emphasis { italic: true, ..now },
            ("color", Some(color)) => {
                Emphasis { color: Some(color.0.map(|it| (it * 255.0).round() as u8)), ..now }
            }
            _ => return false,
        };
        open.push(now);
        self.emphases.push((self.text.len(), next));
        true
    }
}
