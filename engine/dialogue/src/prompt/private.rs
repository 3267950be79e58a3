//! Finds a card's private knowledge in a model's words.

/// So many letters in a row are a quotation, and no common phrase.
const QUOTATION: usize = 16;
/// A shorter text is quoted only as a whole, and one below this is part of too many words.
const SHORTEST_TEXT: usize = 8;

fn letters(text: &str) -> String {
    text.to_lowercase().chars().filter(|it| it.is_alphanumeric()).collect()
}

/// Whether `words` hold a passage of a `private` text that is not also in the `open` one.
pub(super) fn quotes(words: &str, private: &[String], open: &str) -> bool {
    let (words, open) = (letters(words), letters(open));
    private.iter().any(|text| {
        let text = Vec::from_iter(letters(text).chars());
        let passages = text.windows(text.len().clamp(SHORTEST_TEXT, QUOTATION));
        passages.map(String::from_iter).any(|it| words.contains(&it) && !open.contains(&it))
    })
}
