//! The player by itself. Having a test here also makes cargo build it for the end-to-end tests.

use std::process::{Command, Output};

fn player(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_riposte-player")).args(arguments).output().unwrap()
}

#[test]
fn it_plays_the_repository_s_own_project() {
    let output = player(&["..", "--headless", "--ticks", "30", "--json"]);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(String::from_utf8_lossy(&output.stdout).starts_with(r#"{"ticks":30,"#));
}

#[test]
fn outside_a_project_it_names_the_missing_file() {
    let output = player(&["--headless"]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("riposte.toml: no such file"));
}
