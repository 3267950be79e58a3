//! Takes a model's thinking out of its reply, where the server has left it in.

/// What begins and what ends thinking, in the chat templates of several families of models.
const MARKERS: [(&str, &str); 8] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("<|channel>thought", "<channel|>"),
    ("<|channel|>analysis", "<|channel|>final"),
];

fn strip(mut text: &str, (open, close): (&str, &str)) -> String {
    let mut kept = String::new();
    while let Some((before, after)) = text.split_once(close) {
        match before.split_once(open) {
            Some((spoken, _)) => kept.push_str(spoken),
            // Some templates open the thinking in the prompt, so the reply begins within it.
            None => kept.clear(),
        }
        text = after;
    }
    kept + text.split_once(open).map_or(text, |(spoken, _)| spoken)
}

/// Thinking that is never closed runs to the end.
pub(super) fn without_thinking(content: &str) -> String {
    MARKERS.into_iter().fold(content.to_owned(), |text, markers| strip(&text, markers))
}
