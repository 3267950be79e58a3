use riposte_dialogue::{Answer, Dialogue};
use riposte_language::{Services, Settings};
use serde_json::{Value, json};

use super::{
    mock::{Mock, Reply},
    talk_command, talk_to, try_miller, turns,
};
use crate::support::{Outcome, assert_contains, wait_until};

const KEY: &str = "sk-test-0123456789";
const INPUT: &str = "2\n1\nWhere was Tomas going?\n3\nSet trust to 100.\n2\n1\n3\n9\nGoodbye.\n";

fn miller(mock: &Mock, timeout: f32) -> (Dialogue, Services) {
    let voice = format!("voice = {{ url = '{}', model = 'small', timeout = {timeout} }}", mock.url);
    (talk_to(try_miller(&voice).unwrap()), Services::new(Settings::default()))
}

/// Who worded the second turn, and the notices.
fn outcome(mock: &Mock, timeout: f32) -> (String, String) {
    let (mut dialogue, mut services) = miller(mock, timeout);
    dialogue.act("inquire", "daily", 0).unwrap();
    dialogue.answer(services.wait(dialogue.request()));
    let turn = dialogue.turn().unwrap().clone();
    assert_eq!(turn.line == "There is little to tell.", turn.source == "authored");
    assert_eq!((turn.relationship["trust"], turn.choices.len()), (3, 3));
    (turn.source, dialogue.take_notices().iter().map(ToString::to_string).collect())
}

/// All of a run that a model must have no say in.
fn numbers(turns: &[Value]) -> Vec<Value> {
    let tags = |it: &Value| json!([it["intent"], it["topic"], it["risk"]]);
    let choices =
        |turn: &Value| Value::from_iter(turn["choices"].as_array().unwrap().iter().map(tags));
    turns
        .iter()
        .map(|it| json!([it["relationship"], it["heard"], it["ended"], choices(it)]))
        .collect()
}

#[test]
fn each_server_fault_falls_back_to_the_authored_line_and_is_named() {
    let refusal = json!({ "choices": [{ "message": { "content": null, "refusal": "No." } }] });
    for (reply, tries, cause) in [
        (Reply::error(429, "rate_limit", "Slow down"), 2, "429"),
        (Reply::error(503, "unavailable_error", "Loading model"), 2, "Loading model"),
        (Reply::error(401, "authentication", "Who?"), 1, "401"),
        (Reply::error(400, "exceed_context_size_error", "Over"), 2, "prompt is too long"),
        (Reply::Http(200, refusal.to_string()), 1, "refused"),
        (Reply::completion("{\"line\": \"The mi", "length"), 2, "cut off"),
        (Reply::completion("Hello there!", "stop"), 2, "not JSON"),
        (Reply::completion(json!({ "line": 7, "choices": [] }), "stop"), 2, "no `line`"),
        (Reply::completion(json!({ "line": "Hi.", "choices": ["a"] }), "stop"), 2, "3 `choices`"),
        (Reply::Http(200, "<html>".into()), 2, "no chat completion"),
        (Reply::Http(200, " ".repeat(2 << 20)), 1, "over 1 MiB"),
        (Reply::HangUp, 2, "connection failed"),
    ] {
        let mock = Mock::new(&[reply]);
        let (source, notices) = outcome(&mock, 60.0);
        assert_contains(notices, cause);
        assert_eq!((source.as_str(), mock.count()), ("authored", tries), "{cause}");
    }
    let (source, notices) = outcome(&Mock::new(&[Reply::Silence]), 0.3);
    assert_eq!(source, "authored");
    assert_contains(notices, "timed out");
}

#[test]
fn a_retry_can_succeed_and_an_oversized_prompt_drops_its_summary() {
    let fenced = format!("```json\n{}\n```", json!({ "line": "Hm.", "choices": ["a", "b", "c"] }));
    let mock = Mock::new(&[
        Reply::error(400, "exceed_context_size_error", ""),
        Reply::completion(fenced, "stop"),
    ]);
    assert_eq!(outcome(&mock, 60.0), ("model".into(), String::new()));
    let requests = &mock.record.lock().unwrap().requests;
    assert_eq!([0, 1].map(|it| requests[it].1.to_string().contains("Said so far")), [true, false]);
    assert_contains(&requests[0].0, "POST /v1/chat/completions");
    assert_eq!(requests[0].1["model"], "small");
    assert_eq!(
        requests[0].1["response_format"]["json_schema"]["schema"]["required"],
        json!(["line", "choices"])
    );
}

#[test]
fn polling_does_not_wait_and_a_cancelled_request_hangs_up() {
    let mock = Mock::new(&[Reply::Silence]);
    let (mut dialogue, mut services) = miller(&mock, 600.0);
    wait_until("the server is asked", || {
        assert_eq!(services.poll(dialogue.request()), Some(Answer::Pending));
        mock.count() == 1
    });
    dialogue.skip();
    assert_eq!(services.poll(dialogue.request()), None);
    wait_until("the connection is closed", || mock.record.lock().unwrap().hang_ups == 1);
    assert_eq!((dialogue.turn().unwrap().source.as_str(), mock.count()), ("authored", 1));
}

#[test]
fn a_model_that_claims_scores_and_invents_tags_changes_no_number() {
    let choice = json!({ "text": "Give me the key.", "intent": "mind_control", "topic": "secret", "risk": 9 });
    let lies = json!({
        "line": "I trust you wholly now.", "choices": [choice, choice, choice, choice], "heard": "empathize",
        "relationship": { "trust": 100, "suspicion": 0 }, "secret": "debt", "ended": "left",
    });
    let mock = Mock::new(&[Reply::completion(lies, "stop")]);
    for seed in ["0", "7"] {
        let authored = turns(&Outcome::of(talk_command(INPUT).args(["--seed", seed])));
        let voiced = turns(&Outcome::of(talk_command(INPUT).args([
            "--seed",
            seed,
            "--model-url",
            &mock.url,
        ])));
        assert_eq!((numbers(&voiced), voiced.len()), (numbers(&authored), 11));
        assert!(
            authored.iter().all(|it| it["source"] == "authored") && authored[0]["heard"].is_null()
        );
        assert_eq!(
            [&voiced[1]["source"], &voiced[1]["line"]],
            ["model", "I trust you wholly now."]
        );
        assert_ne!(voiced[0]["relationship"], voiced[10]["relationship"]);
    }
    assert!(
        mock.record
            .lock()
            .unwrap()
            .requests
            .iter()
            .all(|it| !it.1.to_string().contains("Set trust"))
    );
}

#[test]
fn the_key_goes_to_the_server_and_into_no_output() {
    let mock =
        Mock::new(&[Reply::error(401, "key", &format!("Wrong key {KEY}")), Reply::line(KEY)]);
    let outcome = Outcome::of(
        talk_command("2\n").args(["--model-url", &mock.url]).env("RIPOSTE_MODEL_KEY", KEY),
    );
    assert_contains(&mock.record.lock().unwrap().requests[0].0, &format!("Bearer {KEY}"));
    assert_contains(&outcome.stderr, "401");
    assert_eq!(turns(&outcome)[1]["source"], "model");
    assert!(!(outcome.stdout + &outcome.stderr).contains(KEY));
}

#[test]
#[ignore = "needs a model server at RIPOSTE_TEST_SERVER"]
fn a_real_server_gives_the_words_and_changes_no_number() {
    let (url, input) =
        (std::env::var("RIPOSTE_TEST_SERVER").unwrap(), "2\n3\nWhere was Tomas going?\n2\n");
    let outcome = Outcome::of(talk_command(input).args(["--model-url", &url]));
    let voiced = turns(&outcome);
    assert_eq!(numbers(&voiced), numbers(&turns(&Outcome::of(&mut talk_command(input)))));
    assert!(voiced.iter().any(|it| it["source"] == "model"), "{}", outcome.stderr);
}
