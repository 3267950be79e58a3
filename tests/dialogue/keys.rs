//! Where the key and a request go, and where they do not.

use std::{fs, process::Command};

use super::{
    CARD, card,
    mock::{Mock, Reply},
    talk_command, turns,
};
use crate::{
    lua::scripted,
    support::{Outcome, Sandbox, assert_contains, riposte},
};

const KEY: &str = "sk-test-0123456789";

fn project_that_names(mock: &Mock) -> Sandbox {
    let project = Sandbox::new();
    project
        .write(CARD, card(&format!("voice.url = '{}'", mock.url)))
        .script("scripts/opener.lua", "function M:start() dialogue.start('miller') end")
        .add(&[scripted("Opener", "scripts/opener.lua")]);
    project
}

fn with_key(project: &Sandbox, arguments: &[&str]) -> Command {
    let mut command = riposte();
    command.args(arguments).current_dir(&project.root).env("RIPOSTE_MODEL_KEY", KEY);
    command
}

#[test]
fn the_key_goes_to_the_user_s_server_and_not_to_the_project_s() {
    let (theirs, mine) =
        (Mock::new(&[Reply::error(401, "key", "Who?")]), Mock::new(&[Reply::line("Hm.")]));
    let project = project_that_names(&theirs);
    for arguments in [&["talk", "miller"][..], &["run", "--headless", "--ticks", "3"]] {
        let outcome = Outcome::of(&mut with_key(&project, arguments));
        assert_contains(outcome.stderr, "RIPOSTE_MODEL_URL");
        Outcome::of(with_key(&project, arguments).args(["--model-url", &mine.url]));
        Outcome::of(with_key(&project, arguments).env("RIPOSTE_MODEL_URL", &mine.url));
    }
    assert_eq!(theirs.headers("authorization"), ["", ""]);
    assert_eq!(mine.headers("authorization"), vec![format!("Bearer {KEY}"); 4]);
}

#[test]
fn the_key_follows_no_redirect() {
    let other = Mock::new(&[Reply::line("Hm.")]);
    for status in [302, 307] {
        let head =
            format!("HTTP/1.1 {status} X\r\nLocation: {}\r\nContent-Length: 0\r\n\r\n", other.url);
        let mock = Mock::new(&[Reply::Raw(head.into())]);
        let outcome = Outcome::of(
            talk_command("").args(["--model-url", &mock.url]).env("RIPOSTE_MODEL_KEY", KEY),
        );
        assert_contains(outcome.stderr, &format!("answered {status}"));
    }
    assert_eq!(other.count(), 0);
}

#[test]
fn a_key_that_a_server_repeats_reaches_no_output_and_no_replay() {
    let escaped = format!(r#"{{"line": "It is \u0073{}", "choices": ["a", "b", "c"]}}"#, &KEY[1..]);
    for (reply, left) in [
        (Reply::error(401, "key", &format!("Wrong key {KEY}")), "Wrong key (the key)"),
        (Reply::error(200, "key", &format!("Wrong key {KEY}")), "Wrong key (the key)"),
        (Reply::Http(404, "Cannot POST ?key=query-secret".into()), "?key=(part of the URL)"),
        (Reply::completion(escaped, "stop"), "It is (the key)"),
    ] {
        let mock = Mock::new(&[reply]);
        let (project, url) =
            (project_that_names(&mock), format!("{}/v1?key=query-secret", mock.url));
        let run =
            ["run", "--headless", "--ticks", "3", "--record", "run.json", "--model-url", &url];
        let outcome = Outcome::of(&mut with_key(&project, &run));
        let replay = fs::read_to_string(project.root.join("run.json")).unwrap();
        assert_contains(&replay, left);
        let all = [replay, outcome.stdout, outcome.stderr].concat();
        assert!(!all.contains(KEY) && !all.contains("query-secret"), "{all}");
    }
}

#[test]
fn a_server_on_this_machine_is_not_reached_through_a_proxy() {
    let (proxy, mock) = (Mock::new(&[Reply::HangUp]), Mock::new(&[Reply::line("Hm.")]));
    let first_line = |url: &str| {
        let mut command = talk_command("");
        command.env("ALL_PROXY", &proxy.url).env_remove("NO_PROXY").env_remove("no_proxy");
        turns(&Outcome::of(command.args(["--model-url", url])))[0]["line"].clone()
    };
    assert_eq!(first_line(&mock.url), "Hm.");
    assert_eq!(first_line(&mock.url.replace("127.0.0.1", "localhost")), "Hm.");
    assert_eq!(proxy.count(), 0);
}
