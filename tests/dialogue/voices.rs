use riposte_dialogue::{Answer, Dialogue};
use riposte_language::{Services, Settings};
use serde_json::{Value, json};

use super::{
    mock::{Mock, Reply},
    talk_command, talk_to, try_miller, turns,
};
use crate::support::{Outcome, assert_contains, wait_until};

const DRAFT: &str = r#"{"line": "A draft.", "choices": ["a", "b", "c"]}"#;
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
    let body = |status, body: Value| Reply::Http(status, body.to_string());
    let invalid = json!({ "loc": ["body", "model"], "msg": "Not allowed" });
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
        (Reply::error(200, "server_error", "No GPU is free"), 2, "No GPU is free"),
        (body(200, json!({ "error": { "code": 402, "message": "No credit" } })), 1, "No credit"),
        (body(200, json!({ "error": "Unexpected endpoint" })), 2, "Unexpected endpoint"),
        (body(200, json!({ "error": { "code": "busy" } })), 2, "busy"),
        (body(200, json!({ "message": "Try later" })), 2, "Try later"),
        (body(200, json!([{ "error": { "code": 403, "message": "No access" } }])), 1, "No access"),
        (body(200, json!({ "choices": [{ "error": { "message": "Lost it" } }] })), 2, "Lost it"),
        (body(404, json!({ "object": "error", "message": "No such model" })), 1, "No such model"),
        (body(400, json!([{ "error": { "message": "Bad key" } }])), 1, "Bad key"),
        (body(400, json!({ "message": "Over the maximum context length" })), 2, "is too long"),
        (body(422, json!({ "message": { "detail": [invalid] } })), 1, "Not allowed: model"),
        (Reply::Http(502, "no healthy upstream\n".into()), 2, "no healthy upstream"),
        (Reply::completion(format!("<think>{DRAFT}"), "stop"), 2, "only thinking"),
        (Reply::completion(format!("<think>{DRAFT}</think>\n"), "stop"), 2, "only thinking"),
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
fn a_draft_in_a_model_s_thinking_is_never_spoken() {
    let answer = DRAFT.replace("A draft.", "Good day.");
    let parts = json!([
        { "type": "thinking", "thinking": [{ "type": "text", "text": DRAFT }] },
        { "type": "text", "text": answer },
    ]);
    for message in [
        json!({ "content": format!("<think>Perhaps {DRAFT}?</think>\n\n{answer}") }),
        json!({ "content": format!("Perhaps {DRAFT}?\n</think>\n```json\n{answer}\n```") }),
        json!({ "content": format!("<think>End with </think>, or {DRAFT}</think>{answer}") }),
        json!({ "content": format!("{answer}<think>Or {DRAFT}</think>") }),
        json!({ "content": format!("[THINK]{DRAFT}[/THINK]{answer}") }),
        json!({ "content": format!("<|channel|>analysis<|message|>{DRAFT}<|end|><|channel|>final<|message|>{answer}") }),
        json!({ "content": answer.replace("Good", "\\u003cthink>Hm.\\u003c/think> Good") }),
        json!({ "content": answer, "reasoning_content": DRAFT }),
        json!({ "content": parts }),
    ] {
        let reply = json!({ "choices": [{ "message": message, "finish_reason": "stop" }] });
        let (mut dialogue, mut services) =
            miller(&Mock::new(&[Reply::Http(200, reply.to_string())]), 60.0);
        dialogue.answer(services.wait(dialogue.request()));
        assert_eq!(dialogue.turn().unwrap().line, "Good day.", "{message}");
    }
}

#[test]
fn a_reply_that_quotes_private_knowledge_is_asked_for_again() {
    let mock = Mock::new(&[
        Reply::line("I quarrelled with Tomas, you see."),
        Reply::line("Tomas left in the evening."),
    ]);
    let outcome = Outcome::of(talk_command("").args(["--model-url", &mock.url]));
    assert_eq!(turns(&outcome)[0]["line"], "Tomas left in the evening.");
    assert_contains(&mock.bodies()[1]["messages"][1], "repeats what the character keeps private");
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
#[ignore = "needs a model server at RIPOSTE_TEST_SERVER"]
fn a_real_server_gives_the_words_and_changes_no_number() {
    let (url, input) =
        (std::env::var("RIPOSTE_TEST_SERVER").unwrap(), "2\n3\nWhere was Tomas going?\n2\n");
    let outcome = Outcome::of(talk_command(input).args(["--model-url", &url]));
    let voiced = turns(&outcome);
    assert_eq!(numbers(&voiced), numbers(&turns(&Outcome::of(&mut talk_command(input)))));
    assert!(voiced.iter().any(|it| it["source"] == "model"), "{}", outcome.stderr);
}
