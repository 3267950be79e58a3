//! Free text, on model-labelled sentences that the examples were written apart from.

use std::{collections::BTreeMap, fs, path::PathBuf};

use riposte_language::{SentenceModel, Services, Settings};
use serde::Deserialize;

use super::{harbourmaster, talk_command, talk_to};
use crate::support::{Outcome, Sandbox, assert_contains, riposte};

#[derive(Deserialize)]
struct Row {
    text: String,
    heard: String,
    topic: String,
    negated: String,
    language: String,
}

/// The percentages that are right, and that are scored as something else. It prints them by group.
fn evaluate(sentence_model: Option<PathBuf>) -> [usize; 2] {
    let (mut settings, character) = (Settings::default(), harbourmaster());
    settings.sentence_model = sentence_model;
    let (mut services, mut groups) =
        (Services::new(settings), BTreeMap::<String, [usize; 4]>::new());
    for row in csv::Reader::from_reader(&include_bytes!("evaluation.csv")[..]).deserialize() {
        let (row, mut dialogue): (Row, _) = (row.unwrap(), talk_to(character.clone()));
        dialogue.say(&row.text).unwrap();
        dialogue.answer(services.wait(dialogue.request()));
        let turn = dialogue.turn().unwrap();
        let heard = if turn.taboo.is_some() { "taboo" } else { turn.heard.as_deref().unwrap() };
        let has_topic =
            heard == row.heard && turn.tags.as_ref().is_none_or(|it| it.topic == row.topic);
        let marks = [true, heard == row.heard, heard != row.heard && heard != "unclear", has_topic];
        for group in ["all".into(), row.language, format!("negated {}", row.negated)] {
            groups
                .entry(group)
                .or_default()
                .iter_mut()
                .zip(marks)
                .for_each(|(sum, it)| *sum += usize::from(it));
        }
    }
    println!("rows, right, wrongly scored, right with the topic too: {groups:?}");
    let [rows, right, wrong, _] = groups["all"];
    [right, wrong].map(|it| it * 100 / rows)
}

#[test]
fn the_lexical_match_is_modest_and_says_so() {
    let [right, wrong] = evaluate(None);
    assert!(right >= 50 && wrong <= 10, "{right}% right, {wrong}% wrongly scored");
    assert_contains(Outcome::of(&mut talk_command("I am so sorry\n")).stderr, "riposte get-model");
}

#[test]
fn a_damaged_model_is_refused_by_its_file_and_replaces_nothing() {
    let project = Sandbox::new();
    let config = r#"{ "model_type": "bert", "hidden_act": "gelu", "hidden_size": 4, "intermediate_size": 4,
        "num_attention_heads": 1, "num_hidden_layers": 1, "layer_norm_eps": 0.1, "pad_token_id": 0 }"#;
    project
        .write("new/config.json", config)
        .write("new/tokenizer.json", "{}")
        .write("new/model.safetensors", "cut");
    let kept = project.write("kept/config.json", "mine").root.join("kept");
    let outcome = Outcome::of(
        riposte()
            .arg("get-model")
            .arg(project.root.join("new"))
            .env("RIPOSTE_SENTENCE_MODEL", &kept),
    );
    outcome.assert_refused(&["new/model.safetensors", "not a whole safetensors file"]);
    assert_eq!(fs::read_to_string(kept.join("config.json")).unwrap(), "mine");
    let outcome = Outcome::of(talk_command("I am so sorry\n").env("RIPOSTE_SENTENCE_MODEL", &kept));
    assert_contains(&outcome.stderr, "config.json");
    assert_eq!(super::turns(&outcome)[1]["heard"], "empathize");
}

#[test]
#[ignore = "needs `riposte get-model`"]
fn a_sentence_model_hears_more_than_the_lexical_match() {
    let folder = SentenceModel::usual_folder().unwrap();
    let vectors = SentenceModel::open(&folder)
        .unwrap()
        .embed(&["Thank you.", "고맙습니다.", "The tide is out."])
        .unwrap();
    let cosine =
        |other: usize| vectors[0].iter().zip(&vectors[other]).map(|(a, b)| a * b).sum::<f32>();
    assert!(cosine(1) > 0.8 && cosine(2) < 0.5, "{} and {}", cosine(1), cosine(2));
    assert!(evaluate(Some(folder))[0] > evaluate(None)[0] + 10);
}

#[test]
#[ignore = "needs `riposte get-model`, with its usual model"]
fn the_usual_model_hears_unseen_english_and_korean() {
    let [right, wrong] = evaluate(SentenceModel::usual_folder());
    assert!(right >= 80 && wrong <= 10, "{right}% right, {wrong}% wrongly scored");
}
