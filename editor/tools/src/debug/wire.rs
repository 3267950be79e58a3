//! The protocol's framing: JSON, after a `Content-Length` header.

use std::{
    io::{BufRead, BufReader, Read, Write},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::Duration,
};

use anyhow::{Context, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

/// In bytes.
const LONGEST_HEADER: u64 = 1024;
const LARGEST_MESSAGE: usize = 16 << 20;

#[derive(Deserialize)]
pub(super) struct Request {
    seq: i64,
    pub(super) command: String,
    #[serde(default)]
    pub(super) arguments: Value,
}

pub(super) struct Connection {
    requests: Receiver<anyhow::Result<Request>>,
    output: Box<dyn Write>,
    latest_number: i64,
    pub(super) is_closed: bool,
    /// Why, unless the client has simply gone.
    pub(super) failure: Option<anyhow::Error>,
}

/// None at the end of the input. Any line that is no header ends it too, such as the first of a web page's request.
fn read_request(input: &mut impl BufRead) -> anyhow::Result<Option<Request>> {
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.take(LONGEST_HEADER).read_line(&mut line)? == 0 {
            return Ok(None);
        }
        match line.trim().split_once(':') {
            None if line.trim().is_empty() && length.is_some() => break,
            None if line.trim().is_empty() => {}
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                length = Some(value.trim().parse().context("Content-Length is no number")?)
            }
            Some((name, _)) if name.eq_ignore_ascii_case("Content-Type") => {}
            _ => bail!(
                "expected a Content-Length header of the Debug Adapter Protocol, and found `{}`",
                line.trim().escape_debug()
            ),
        }
    }
    let length = length.unwrap_or(0);
    ensure!(length <= LARGEST_MESSAGE, "a message is limited to {} MiB", LARGEST_MESSAGE >> 20);
    let mut body = vec![0; length];
    input.read_exact(&mut body).context("a message is cut short")?;
    serde_json::from_slice(&body).context("a message is no request of the Debug Adapter Protocol")
}

impl Connection {
    pub(super) fn new(input: impl Read + Send + 'static, output: impl Write + 'static) -> Self {
        let (sender, requests) = mpsc::channel();
        thread::spawn(move || {
            let mut input = BufReader::new(input);
            while let Some(request) = read_request(&mut input).transpose() {
                let is_last = request.is_err();
                if sender.send(request).is_err() || is_last {
                    break;
                }
            }
        });
        Self {
            requests,
            output: Box::new(output),
            latest_number: 0,
            is_closed: false,
            failure: None,
        }
    }

    pub(super) fn receive(&mut self, patience: Duration) -> Option<Request> {
        match self.requests.recv_timeout(patience) {
            Ok(Ok(request)) => return Some(request),
            Ok(Err(error)) => (self.is_closed, self.failure) = (true, Some(error)),
            Err(error) => self.is_closed |= error == RecvTimeoutError::Disconnected,
        }
        None
    }

    fn send(&mut self, mut message: Value) {
        self.latest_number += 1;
        message["seq"] = self.latest_number.into();
        let text = message.to_string();
        let whole = format!("Content-Length: {}\r\n\r\n{text}", text.len());
        self.is_closed |=
            self.output.write_all(whole.as_bytes()).and_then(|()| self.output.flush()).is_err();
    }

    pub(super) fn respond(&mut self, request: &Request, outcome: anyhow::Result<Value>) {
        let mut response = json!({ "type": "response", "request_seq": request.seq, "command": request.command, "success": outcome.is_ok() });
        match outcome {
            Ok(body) => response["body"] = body,
            Err(error) => {
                (response["message"], response["body"]) = (format!("{error:#}").into(), json!({}))
            }
        }
        self.send(response);
    }

    pub(super) fn event(&mut self, name: &str, body: Value) {
        self.send(json!({ "type": "event", "event": name, "body": body }));
    }

    /// The category is `stdout`, `stderr` or `console`.
    pub(super) fn output(&mut self, category: &str, line: impl std::fmt::Display) {
        self.event("output", json!({ "category": category, "output": format!("{line}\n") }));
    }
}
