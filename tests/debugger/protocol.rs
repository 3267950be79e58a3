//! The transport of `riposte debug`. `editor/vscode` tests its requests, with a standard client.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::Stdio,
};

use super::*;

fn framed(body: &str) -> String {
    format!("Content-Length: {}\r\n\r\n{body}", body.len())
}

const INITIALIZE: &str = r#"{ "seq": 1, "type": "request", "command": "initialize" }"#;

#[test]
fn what_is_not_the_protocol_is_refused_in_words() {
    for (input, cause) in [
        ("POST / HTTP/1.1\r\n".to_owned() + &framed(INITIALIZE), "found `POST / HTTP/1.1`"),
        ("Content-Length: 99999999999\r\n\r\n".into(), "limited to 16 MiB"),
        ("Content-Length: 50\r\n\r\n{".into(), "cut short"),
        (framed("[1]"), "no request"),
    ] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, input).unwrap();
        let outcome = Outcome::of(riposte().arg("debug").stdin(file.reopen().unwrap()));
        outcome.assert_refused(&[cause]);
        assert_eq!(outcome.stdout, "");
    }
}

#[test]
fn a_port_is_opened_only_on_loopback() {
    let mut server =
        riposte().args(["debug", "--port", "0"]).stderr(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(server.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    let address = line.trim().rsplit(' ').next().unwrap();
    assert!(address.starts_with("127.0.0.1:"), "{line}");
    let mut stream = TcpStream::connect(address).unwrap();
    let goodbye = framed(&INITIALIZE.replace("initialize", "disconnect"));
    stream.write_all((framed(INITIALIZE) + &goodbye).as_bytes()).unwrap();
    let mut answers = String::new();
    stream.read_to_string(&mut answers).unwrap();
    assert_contains(&answers, r#""supportsStepBack":true"#);
    assert!(server.wait().unwrap().success());
}
