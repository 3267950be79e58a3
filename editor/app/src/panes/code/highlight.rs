use std::ops::Range;

use egui::{Color32, FontId, TextFormat, text::LayoutJob};
use riposte_script::{Token, tokens};

use crate::theme;

pub(super) const FONT: FontId = FontId::monospace(13.0);
const FOUND: Color32 = Color32::from_rgb(104, 82, 26);

fn color(token: Token, word: &str, rest: &str) -> Color32 {
    match token {
        Token::Comment => theme::FAINT,
        Token::Text => Color32::from_rgb(164, 208, 128),
        Token::Number => Color32::from_rgb(240, 176, 112),
        Token::Keyword => Color32::from_rgb(204, 150, 240),
        Token::Name if word == "self" => Color32::from_rgb(240, 138, 150),
        Token::Name if rest.starts_with('(') => theme::PREFAB,
        _ => theme::TEXT,
    }
}

/// `found` are ranges of bytes, in order, to be marked.
pub(super) fn job(text: &str, is_lua: bool, found: &[Range<usize>]) -> LayoutJob {
    let mut stretches: Vec<(Color32, Range<usize>)> = Vec::new();
    for (token, range) in tokens(text) {
        let token = if is_lua || matches!(token, Token::Text | Token::Number) {
            token
        } else {
            Token::Other
        };
        let color = color(token, &text[range.clone()], &text[range.end..]);
        match stretches.last_mut().filter(|it| it.0 == color) {
            Some(last) => last.1.end = range.end,
            None => stretches.push((color, range)),
        }
    }
    let (mut job, mut found) = (LayoutJob::default(), found.iter().peekable());
    for (color, mut range) in stretches {
        while !range.is_empty() {
            let next = found.peek().map_or(text.len()..text.len(), |it| (*it).clone());
            let is_found = next.start <= range.start;
            let end = range.end.min(if is_found { next.end } else { next.start });
            let background = if is_found { FOUND } else { Color32::TRANSPARENT };
            job.append(
                &text[range.start..end],
                0.0,
                TextFormat { background, ..TextFormat::simple(FONT, color) },
            );
            found.next_if(|it| it.end <= end);
            range.start = end;
        }
    }
    if text.is_empty() {
        job.append("", 0.0, TextFormat::simple(FONT, theme::TEXT));
    }
    job
}
