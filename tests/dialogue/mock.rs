//! A model server that answers as a test says.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

use serde_json::{Value, json};

#[derive(Clone)]
pub(super) enum Reply {
    Http(u16, String),
    /// Until the client hangs up.
    Silence,
    HangUp,
}

impl Reply {
    pub(super) fn completion(content: impl ToString, finish: &str) -> Self {
        let choice =
            json!({ "message": { "content": content.to_string() }, "finish_reason": finish });
        Self::Http(200, json!({ "choices": [choice] }).to_string())
    }

    pub(super) fn line(line: &str) -> Self {
        Self::completion(json!({ "line": line, "choices": ["One.", "Two.", "Three."] }), "stop")
    }

    pub(super) fn error(status: u16, kind: &str, message: &str) -> Self {
        Self::Http(status, json!({ "error": { "type": kind, "message": message } }).to_string())
    }
}

#[derive(Default)]
pub(super) struct Record {
    /// The head and the body of each.
    pub(super) requests: Vec<(String, Value)>,
    pub(super) hang_ups: usize,
}

pub(super) struct Mock {
    pub(super) url: String,
    pub(super) record: Arc<Mutex<Record>>,
}

fn serve(stream: TcpStream, replies: &[Reply], record: &Mutex<Record>) -> Option<()> {
    let (mut reader, mut head) = (BufReader::new(&stream), String::new());
    while reader.read_line(&mut head).ok()? > 2 {}
    let length =
        head.to_lowercase().split_once("content-length:")?.1.lines().next()?.trim().parse().ok()?;
    let mut body = vec![0; length];
    reader.read_exact(&mut body).ok()?;
    let reply = {
        let requests = &mut record.lock().unwrap().requests;
        requests.push((head, serde_json::from_slice(&body).unwrap()));
        &replies[requests.len().min(replies.len()) - 1]
    };
    match reply {
        Reply::Http(status, body) => {
            write!(&stream, "HTTP/1.1 {status} X\r\nContent-Length: {}\r\n\r\n{body}", body.len())
                .ok()?
        }
        Reply::Silence => {
            reader.read_to_end(&mut body).ok();
            record.lock().unwrap().hang_ups += 1;
        }
        Reply::HangUp => {}
    }
    Some(())
}

impl Mock {
    /// The last reply is given again and again.
    pub(super) fn new(replies: &[Reply]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            record: Arc::default(),
        };
        let (replies, record) = (replies.to_vec(), mock.record.clone());
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (replies, record) = (replies.clone(), record.clone());
                thread::spawn(move || serve(stream, &replies, &record));
            }
        });
        mock
    }

    pub(super) fn count(&self) -> usize {
        self.record.lock().unwrap().requests.len()
    }
}
