//! What can be told from a story's text alone: the files that it names, and the lines that a player reads.

use riposte_assets::{DataFile, Project};
use riposte_world::{Result, fail};

const LARGEST: usize = 8 << 20;
/// The compiler recurses once for each level of braces, of brackets and of choices.
const DEEPEST: usize = 50;
const LOGIC: [&str; 8] = ["~", "=", "VAR ", "CONST ", "LIST ", "INCLUDE ", "EXTERNAL ", "TODO"];

/// The text of a story's file.
pub struct InkSource(pub(super) String);

impl DataFile for InkSource {
    fn parse(text: &str) -> Result<Self> {
        if text.len() > LARGEST {
            fail!("is larger than the limit of 8 MiB");
        }
        let source = Self(text.replace("\r\n", "\n").replace('\r', "\n"));
        let mut open = 0_usize;
        for (line, number) in source.0.lines().zip(1..) {
            let braces = line.chars().fold(open, |most, letter| {
                open = open
                    .saturating_add_signed(isize::from(letter == '{') - isize::from(letter == '}'));
                most.max(open)
            });
            let levels = line
                .chars()
                .take_while(|it| "*+ \t".contains(*it))
                .filter(|it| !it.is_whitespace())
                .count();
            if braces.max(levels).max(line.matches('(').count()) > DEEPEST {
                return Err(riposte_world::Error::new(format!(
                    "is nested more than {DEEPEST} deep"
                ))
                .at_line(number));
            } else if line.starts_with("<<<<<<<") {
                return Err(
                    riposte_world::Error::new("has an unresolved merge conflict").at_line(number)
                );
            }
        }
        Ok(source)
    }
}

/// The parts of a text between the marks that are neither in braces nor escaped.
fn split_outside<'a>(text: &'a str, mark: &str) -> Vec<&'a str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, letter) in text.char_indices().filter(|(at, _)| !text[..*at].ends_with('\\')) {
        depth -= i32::from(letter == '}');
        if depth <= 0 && at >= start && text[at..].starts_with(mark) {
            parts.push(&text[start..at]);
            start = at + mark.len();
        }
        depth += i32::from(letter == '{');
    }
    parts.push(&text[start..]);
    parts
}

/// Adds a line, with a numbered gap for each pair of braces, and then the texts that can fill those.
fn add_line(text: &str, found: &mut Vec<String>) {
    let text = split_outside(split_outside(text, "->")[0], "<-")[0];
    let (mut line, mut inner) = (split_outside(text, "{")[0].to_owned(), Vec::new());
    for (part, number) in split_outside(text, "{").into_iter().skip(1).zip(1..) {
        // With no end on its line, it opens a block.
        let [logic, rest @ ..] = &split_outside(part, "}")[..] else { break };
        if rest.is_empty() {
            break;
        }
        line += &format!("{{{number}}}{}", rest.concat());
        let branches = split_outside(logic, ":");
        let options =
            split_outside(branches[branches.len() - 1].trim_start_matches(['&', '!', '~']), "|");
        inner.extend(
            options.clone().into_iter().filter(|_| branches.len() > 1 || options.len() > 1),
        );
    }
    let line =
        Vec::from_iter(line.replace("<>", "").replace('\\', "").split_whitespace()).join(" ");
    found.extend(line.contains(char::is_alphabetic).then_some(line));
    inner.into_iter().for_each(|option| add_line(option, found));
}

/// A line without the marks, the label and the conditions that a choice or a gather starts with.
fn words_of(line: &str) -> &str {
    let mut text = line;
    while let Some(rest) = text.strip_prefix(['*', '+', '-']).filter(|_| !text.starts_with("->")) {
        text = rest.trim_start();
    }
    let labelled = text
        .strip_prefix('(')
        .and_then(|it| it.split_once(')'))
        .filter(|_| text.len() < line.len());
    text = labelled.map_or(text, |it| it.1.trim_start());
    while line.starts_with(['*', '+'])
        && let Some((_, rest)) = text.strip_prefix('{').and_then(|it| it.split_once('}'))
    {
        text = rest.trim_start();
    }
    text
}

/// A choice in a form that the compiler gets right, on two lines. It drops spaces inside brackets, and knows no tunnel
/// on a choice's own line. What a choice says again of its own start is the player's words, and is left out.
fn simplified(line: &str) -> Option<[String; 2]> {
    let text = Some(words_of(line)).filter(|_| line.starts_with(['*', '+']))?;
    let (marks, before) = (&line[..line.len() - text.len()], split_outside(text, "->")[0]);
    let (said, divert) = (split_outside(before, "#")[0], &text[before.len()..]);
    match said.split_once('[').and_then(|(start, rest)| Some((start, rest.split_once(']')?.0))) {
        Some((start, offered)) if !start.trim().is_empty() => {
            Some([format!("{marks}[{start}{offered}] {}", &before[said.len()..]), divert.into()])
        }
        _ => (divert.matches("->").count() > 1 && !before.trim().is_empty())
            .then(|| [format!("{marks}{before}"), divert.into()]),
    }
}

impl InkSource {
    /// Its text with simpler choices, and for each line of that the line that it comes from.
    pub(super) fn for_the_compiler(&self) -> (String, Vec<usize>) {
        let (mut lines, mut origins) = (Vec::new(), Vec::new());
        for (raw, (number, line)) in self.0.lines().zip(self.lines()) {
            let has_block_comment = raw.contains("/*") || raw.contains("*/");
            let indent = &raw[..raw.len() - raw.trim_start().len()];
            match simplified(&line).filter(|_| !has_block_comment) {
                Some([choice, divert]) => {
                    lines.extend([format!("{indent}{choice}"), format!("{indent}    {divert}")])
                }
                None => lines.push(raw.into()),
            }
            origins.resize(lines.len(), number);
        }
        (lines.join("\n") + "\n", origins)
    }

    /// The first line that has a word.
    pub(super) fn line_with(&self, word: &str) -> Option<usize> {
        self.lines()
            .find(|it| {
                it.1.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| it == word)
            })
            .map(|it| it.0)
    }

    /// The path of a file that a story at a path includes.
    pub fn beside(story: &str, name: &str) -> String {
        Project::plain_path(&format!(
            "{}/{}",
            story.rsplit_once('/').map_or(".", |it| it.0),
            name.trim()
        ))
    }

    /// Each line with its number, and without comments.
    fn lines(&self) -> impl Iterator<Item = (usize, String)> {
        let mut is_in_comment = false;
        (1..).zip(self.0.lines()).map(move |(number, mut line)| {
            let mut kept = String::new();
            while let Some((before, rest)) =
                line.split_once(if is_in_comment { "*/" } else { "/*" })
            {
                kept += if is_in_comment { "" } else { before };
                (line, is_in_comment) = (rest, !is_in_comment);
            }
            kept += if is_in_comment { "" } else { line };
            (number, kept.split("//").next().unwrap_or_default().trim().to_owned())
        })
    }

    /// Whether it has its own function, knot or variable of a name.
    pub(super) fn declares(&self, name: &str) -> bool {
        self.lines().any(|(_, line)| {
            let mut words = line
                .split(|it: char| !it.is_alphanumeric() && it != '_')
                .filter(|it| !it.is_empty());
            let is_keyword =
                |word: &&str| ["function", "EXTERNAL", "VAR", "CONST", "LIST"].contains(word);
            LOGIC[1..].iter().any(|it| line.starts_with(it))
                && words.find(|it| !is_keyword(it)) == Some(name)
        })
    }

    /// The first line with what a message has in quotes, for one that names no line.
    pub(super) fn line_for(&self, message: &str) -> Option<usize> {
        let quoted = message.split(['\'', '"']).nth(1)?.trim_start_matches("-> ");
        self.lines().find(|it| it.1.contains(quoted)).map(|it| it.0)
    }

    /// The values of the tags with a name, as in `# voice: hello.ogg`, each with its line.
    pub fn tagged(&self, name: &str) -> Vec<(usize, String)> {
        let of_line = |(number, line): (usize, String)| {
            let tags =
                split_outside(&line, "#").into_iter().skip(1).map(|it| split_outside(it, "->")[0]);
            Vec::from_iter(
                tags.filter_map(|tag| {
                    Some((number, super::running::value_of(tag, name)?.to_owned()))
                }),
            )
        };
        self.lines().flat_map(of_line).collect()
    }

    /// The names that it includes.
    pub fn includes(&self) -> Vec<String> {
        self.lines()
            .filter_map(|(_, line)| Some(line.strip_prefix("INCLUDE ")?.trim().to_owned()))
            .collect()
    }

    /// What it has in quotes, such as the names of cards.
    pub fn quoted(&self) -> Vec<String> {
        self.lines()
            .flat_map(|(_, line)| {
                Vec::from_iter(line.split('"').skip(1).step_by(2).map(str::to_owned))
            })
            .collect()
    }

    /// All that a player may read, each with its line.
    pub fn texts(&self) -> Vec<(usize, String)> {
        let mut all = [self.tagged("name"), self.tagged("speaker")].concat();
        let mut open_blocks = 0;
        for (number, line) in
            self.lines().filter(|(_, line)| !LOGIC.iter().any(|it| line.starts_with(it)))
        {
            let line = simplified(&line).map_or(line, |[choice, _]| choice);
            let (line, mut found) = (split_outside(&line, "#")[0], Vec::new());
            let mut text = words_of(line);
            // Within a block, a dash starts a branch, with its condition before a colon.
            if open_blocks > 0
                && line.starts_with('-')
                && let [condition, _, ..] = split_outside(text, ":")[..]
            {
                text = &text[condition.len() + 1..];
            }
            open_blocks +=
                line.matches('{').count().cast_signed() - line.matches('}').count().cast_signed();
            match text
                .strip_prefix('[')
                .and_then(|it| it.split_once(']'))
                .filter(|_| line.starts_with(['*', '+']))
            {
                Some((offered, said)) => {
                    [offered, said].into_iter().for_each(|it| add_line(it, &mut found))
                }
                None => add_line(text, &mut found),
            }
            all.extend(found.into_iter().map(|text| (number, text)));
        }
        all
    }
}
