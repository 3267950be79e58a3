//! A model server or a hub that answers as a test says.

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
    /// The whole response, with its head.
    Raw(Vec<u8>),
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

pub(super) fn header<'a>(head: &'a str, name: &str) -> Option<&'a str> {
    let mut headers = head.lines().filter_map(|it| it.split_once(": "));
    headers.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}

/// Gives the reply to a request's head and body, which is the first, the second, and so on from 0.
type Answer = dyn Fn(&str, &Value, usize) -> Reply + Send + Sync;

fn serve(stream: TcpStream, answer: &Answer, record: &Mutex<Record>) -> Option<()> {
    let (mut reader, mut head) = (BufReader::new(&stream), String::new());
    while reader.read_line(&mut head).ok()? > 2 {}
    let length = header(&head, "content-length").map_or(0, |it| it.parse().unwrap());
    let mut body = vec![0; length];
    reader.read_exact(&mut body).ok()?;
    let reply = {
        let requests = &mut record.lock().unwrap().requests;
        let body = serde_json::from_slice(&body).unwrap_or_default();
        let reply = answer(&head, &body, requests.len());
        requests.push((head, body));
        reply
    };
    match reply {
        Reply::Http(status, body) => {
            write!(&stream, "HTTP/1.1 {status} X\r\nContent-Length: {}\r\n\r\n{body}", body.len())
                .ok()?
        }
        Reply::Raw(bytes) => (&stream).write_all(&bytes).ok()?,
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
        let replies = replies.to_vec();
        Self::answering(move |_, _, index| replies[index.min(replies.len() - 1)].clone())
    }

    pub(super) fn answering(
        answer: impl Fn(&str, &Value, usize) -> Reply + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            record: Arc::default(),
        };
        let (answer, record) = (Arc::new(answer), mock.record.clone());
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (answer, record) = (answer.clone(), record.clone());
                thread::spawn(move || serve(stream, &*answer, &record));
            }
        });
        mock
    }

    pub(super) fn count(&self) -> usize {
        self.record.lock().unwrap().requests.len()
    }

    /// One header of each request so far, which is empty where it was not sent.
    pub(super) fn headers(&self, name: &str) -> Vec<String> {
        let requests = &self.record.lock().unwrap().requests;
        requests.iter().map(|(head, _)| header(head, name).unwrap_or_default().into()).collect()
    }

    pub(super) fn bodies(&self) -> Vec<Value> {
        self.record.lock().unwrap().requests.iter().map(|(_, body)| body.clone()).collect()
    }
}
