//! Finds a key in a voice's URL, where anyone who has the game could read it.

use std::ops::Range;

use riposte_assets::Project;
use riposte_dialogue::Character;
use riposte_world::{Error, Result};
use toml_edit::{
    Document, Formatted, Item,
    visit::{self, Visit},
};

/// Servers give keys any name, so a query may hold only these.
const HARMLESS_PARAMETERS: [&str; 4] = ["api-version", "api_version", "version", "v"];
/// No word of a path mixes this many letters and digits.
const SHORTEST_TOKEN: usize = 16;

fn looks_like_a_token(part: &str) -> bool {
    let is_random = |word: &str| {
        word.len() >= SHORTEST_TOKEN
            && word.contains(|it: char| it.is_ascii_digit())
            && word.contains(|it: char| it.is_ascii_alphabetic())
    };
    let is_uuid = part.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    let mut words = part.split(|it: char| !it.is_ascii_alphanumeric());
    part.starts_with("sk-") || is_uuid || words.any(is_random)
}

/// The part of a URL that may hold a key. It need not be a valid URL, since the text ships anyway.
fn part_with_key(url: &str) -> Option<&'static str> {
    let url = url.split_once("://").map_or(url, |(_, rest)| rest);
    let (address, query) = url.split_once(['?', '#']).unwrap_or((url, ""));
    let (authority, path) = address.split_once('/').unwrap_or((address, ""));
    let is_harmless = |parameter: &str| {
        let (name, value) = parameter.split_once('=').unwrap_or((parameter, ""));
        parameter.is_empty() || (HARMLESS_PARAMETERS.contains(&name) && !looks_like_a_token(value))
    };
    // A password may have a slash in it.
    if authority.contains('@') || (authority.contains(':') && path.contains('@')) {
        Some("before its `@`")
    } else if !query.split(['&', '#']).all(is_harmless) {
        Some("after its `?` or `#`")
    } else if path.contains('=') || path.split('/').any(looks_like_a_token) {
        Some("in its path")
    } else {
        None
    }
}

#[derive(Default)]
struct Strings<'a> {
    spans: Vec<Range<usize>>,
    /// The value of each `url`, and where it starts.
    urls: Vec<(usize, &'a str)>,
}

impl<'a> Visit<'a> for Strings<'a> {
    fn visit_table_like_kv(&mut self, key: &'a str, item: &'a Item) {
        if let Some(url) = item.as_str().filter(|_| key.eq_ignore_ascii_case("url")) {
            self.urls.push((item.span().unwrap_or_default().start, url.trim()));
        }
        visit::visit_table_like_kv(self, key, item);
    }

    fn visit_string(&mut self, string: &'a Formatted<String>) {
        self.spans.extend(string.span());
    }
}

fn check_card(text: &str) -> Result<()> {
    let document = Document::parse(text).map_err(|error| Error::new(error.message()))?;
    let mut strings = Strings::default();
    strings.visit_table(document.as_table());
    // A URL outside all strings is in a comment. One in another string is a character's words.
    for (start, _) in text.match_indices("://") {
        if !strings.spans.iter().any(|span| span.contains(&start)) {
            let is_end = |letter: char| letter.is_whitespace() || "\"'`>".contains(letter);
            let url = text[start..].split(is_end).next().unwrap_or_default();
            // A link to a heading holds no key.
            let is_heading = |it: &str| !it.contains(['=', '@']) && !looks_like_a_token(it);
            let page = url.split_once('#').filter(|(_, fragment)| is_heading(fragment));
            strings.urls.push((start, page.map_or(url, |(page, _)| page)));
        }
    }
    for (start, url) in strings.urls {
        if let Some(part) = part_with_key(url) {
            let cause = format!(
                "nothing was exported, since a URL here may hold a key {part}, which every player \
                 could read; take that out, and set RIPOSTE_MODEL_KEY or RIPOSTE_MODEL_URL"
            );
            return Err(Error::new(cause).at_line(text[..start].matches('\n').count() + 1));
        }
    }
    Ok(())
}

/// Refuses a file that can give a voice if a URL in it may hold a key. The error never repeats that.
pub(super) fn check(project: &Project, path: &str) -> Result<()> {
    if Character::is_card(path) || path == Character::RULES_FILE {
        project.read(path, check_card)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_found_in_any_part_of_a_url_and_in_comments() {
        for line in [
            "voice.url = 'https://me:hunter2@a.test'",
            "voice.url = 'https://me:hunter2/x@a.test'",
            "voice.url = 'hunter2@a.test'",
            "voice = { URL = 'https://a.test/v1?api-version=1&code=hunter2' }",
            r#"voice.url = "https://a.test\u003Fkey=hunter2""#,
            "voice.url = 'https://a.test/#hunter2'",
            "voice.url = 'https://a.test/sk-hunter2/v1'",
            "voice.url = 'https://a.test/hunter2hunter2hunter2/v1'",
            "voice.url = 'https://a.test?v=sk-hunter2'",
            "# url = \"https://a.test?key=hunter2\"",
            "voice.url = 'https://a.test' # or https://hunter2@b.test",
        ] {
            let error = check_card(&format!("version = 1\n{line}")).expect_err(line);
            assert_eq!(error.line(), Some(2), "{line}");
            assert!(!error.to_string().contains("hunter2"));
        }
    }

    #[test]
    fn other_urls_pass() {
        for line in [
            "voice.url = ''",
            "voice.url = 'http://127.0.0.1:8080/v1/chat/completions'",
            "voice.url = 'https://a.test/deployments/llama-3-70b?api-version=2024-10-21'",
            "greeting = 'Order at https://a.test/shop?item=3 # today'",
            "# See https://a.test/manual#voices",
        ] {
            assert_eq!(check_card(line), Ok(()), "{line}");
        }
    }
}
