//! Requests, against servers that take different parameters.

use riposte_language::{Services, Settings};
use serde_json::{Value, json};

use super::{
    mock::{Mock, Reply},
    talk_to, try_miller,
};
use crate::support::assert_contains;

const OLD_NAME_REFUSED: &str = "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";

/// Who worded each of two turns, and the notices.
fn two_turns(mock: &Mock, settings: &str) -> ([String; 2], String) {
    let card = format!("[voice]\nurl = '{}'\n{settings}", mock.url);
    let mut dialogue = talk_to(try_miller(&card).unwrap());
    let mut services = Services::new(Settings::default());
    let sources = [(); 2].map(|()| {
        dialogue.act("inquire", "daily", 0).unwrap();
        dialogue.answer(services.wait(dialogue.request()));
        dialogue.turn().unwrap().source.clone()
    });
    let notices = dialogue.take_notices().into_iter().map(|it| it.to_string());
    (sources, notices.chain(services.take_notices()).collect())
}

/// One parameter of each request.
fn sent(mock: &Mock, name: &str) -> Value {
    mock.bodies().iter().map(|it| it[name].clone()).collect()
}

fn refusing(message: &'static str, is_refused: fn(&Value) -> bool) -> Mock {
    Mock::answering(move |_, body, _| {
        if is_refused(body) { Reply::error(400, "invalid", message) } else { Reply::line("Hm.") }
    })
}

/// It needs 6,000 tokens, whatever its effort.
fn thinker(when_short: Reply) -> Mock {
    Mock::answering(move |_, body, _| {
        if body["max_tokens"].as_u64() < Some(6000) {
            when_short.clone()
        } else {
            Reply::line("Hm.")
        }
    })
}

#[test]
fn a_server_that_knows_only_max_tokens_gets_that_and_nothing_new() {
    let mock = Mock::new(&[Reply::line("Hm.")]);
    assert_eq!(two_turns(&mock, "").0, ["model"; 2]);
    let body = &mock.bodies()[0];
    let names = Vec::from_iter(body.as_object().unwrap().keys());
    assert_eq!(names, ["model", "messages", "max_tokens", "response_format"]);
    assert_eq!(body["max_tokens"], 4096);
}

#[test]
fn the_limit_takes_its_newer_name_with_no_retry_and_keeps_it() {
    let mock = refusing(OLD_NAME_REFUSED, |body| body.get("max_tokens").is_some());
    let outcome = two_turns(&mock, "retries = 0\nmax_tokens = 900\nreasoning_effort = 'High'");
    assert_eq!(outcome, (["model", "model"].map(String::from), String::new()));
    assert_eq!(sent(&mock, "max_tokens"), json!([900, null, null]));
    assert_eq!(sent(&mock, "max_completion_tokens"), json!([null, 900, 900]));
    assert_eq!(sent(&mock, "reasoning_effort"), json!(["high", "high", "high"]));
}

#[test]
fn a_refused_effort_schema_or_system_message_is_done_without() {
    let mock = refusing("\"small\" does not support thinking", |body| {
        body.get("reasoning_effort").is_some()
    });
    let (sources, notices) = two_turns(&mock, "retries = 0\nreasoning_effort = 'low'");
    assert_eq!(sources, ["model"; 2]);
    assert_eq!((notices.matches("reasoning_effort").count(), mock.count()), (1, 3));

    let mock = refusing("This response_format type is unavailable", |body| {
        body.get("response_format").is_some()
    });
    assert_eq!(two_turns(&mock, "retries = 0").0, ["model"; 2]);

    let mock = refusing("'messages[0].role' does not support 'system'", |body| {
        body["messages"][0]["role"] == "system"
    });
    assert_eq!(two_turns(&mock, "retries = 0").0, ["model"; 2]);
    assert_contains(&mock.bodies()[1]["messages"][0]["content"], "You are Miller");
}

#[test]
fn a_limit_that_does_not_fit_a_small_context_comes_down() {
    let message =
        "'max_tokens' or 'max_completion_tokens' is too large. The maximum context length is 2048";
    let mock = refusing(message, |body| body["max_tokens"].as_u64() > Some(1500));
    assert_eq!(two_turns(&mock, "retries = 0").0, ["model"; 2]);
    assert_eq!(sent(&mock, "max_tokens"), json!([4096, 2048, 1024, 1024]));
}

#[test]
fn a_server_that_refuses_every_form_is_given_up_on() {
    let mock = refusing(OLD_NAME_REFUSED, |_| true);
    let (sources, notices) = two_turns(&mock, "");
    assert_eq!(sources, ["authored"; 2]);
    assert_contains(notices, OLD_NAME_REFUSED);
    assert!(mock.count() <= 12, "{}", mock.count());
}

#[test]
fn a_model_that_thinks_past_the_limit_gets_more_tokens_and_less_effort() {
    let as_error =
        "Could not finish the message because max_tokens or model output limit was reached.";
    for when_short in [Reply::completion("", "length"), Reply::error(400, "invalid", as_error)] {
        let mock = thinker(when_short);
        assert_eq!(two_turns(&mock, "").0, ["model"; 2]);
        assert_eq!(sent(&mock, "max_tokens"), json!([4096, 16384, 16384]));
        assert_eq!(sent(&mock, "reasoning_effort"), json!([null, "low", "low"]));
    }
}

#[test]
fn a_card_s_limit_is_never_passed() {
    let mock = thinker(Reply::completion("", "length"));
    assert_contains(two_turns(&mock, "max_tokens = 300").1, "cut off at 300 tokens");
    assert_eq!(sent(&mock, "max_tokens"), json!([300, 300, 300, 300]));
    assert_contains(&mock.bodies()[1]["messages"][1], "be brief");
}
