//! Asks an OpenAI-compatible server for the words of a turn.

mod parameters;
mod response;

use std::{
    sync::mpsc::{Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

use riposte_dialogue::{Prompt, Voice, Wording};
use riposte_world::{Error, Result, fail};
use serde_json::{Value, json};
use ureq::{Agent, http::Uri};

pub(crate) use parameters::Parameters;
use response::{Response, ServerError};

const LARGEST_REPLY: u64 = 1 << 20;
const USUAL_PAUSE: Duration = Duration::from_millis(300);
const LONGEST_CAUSE: usize = 300;
/// A local server's key can be any word, such as `none`, which a line may well hold.
const SHORTEST_SECRET: usize = 8;
const KEY_WITHHELD: &str =
    "the key goes only to a URL that you give, as in RIPOSTE_MODEL_URL, and not to the project's";

/// `RIPOSTE_MODEL_KEY`, as far as it concerns one server.
pub(crate) enum Key {
    Unset,
    /// The user chose the server.
    Sent(String),
    /// The project chose it, and a project can be anyone's.
    Withheld,
}

pub(crate) struct Server {
    pub(crate) agent: Agent,
    endpoint: Uri,
    key: Key,
    timeout: Duration,
    retries: u32,
}

/// What might make another try go better.
enum Remedy {
    None,
    Pause(Duration),
    /// The parameters have been changed to suit the server. This is not counted as a retry.
    Resend,
    Shorten,
    MakeRoom,
    /// Tell the model what was wrong with its reply.
    Correct(Error),
}

struct Fault(String, Remedy);

/// People give the server's root, its `/v1`, or the whole address.
fn endpoint(url: &str) -> Result<Uri> {
    let uri: Option<Uri> = url.trim().parse().ok();
    let parts = uri.as_ref().and_then(|it| Some((it.scheme_str()?, it.authority()?, it)));
    // The URL is not repeated, since it may hold a key.
    let Some((scheme @ ("http" | "https"), host, uri)) = parts else {
        fail!("the model's URL must be like http://127.0.0.1:8080");
    };
    if host.as_str().contains('@') {
        fail!("the model's URL must hold no password; put the key in RIPOSTE_MODEL_KEY");
    }
    let path = match uri.path().trim_end_matches('/') {
        "" => "/v1",
        path => path.trim_end_matches("/chat/completions"),
    };
    let query = uri.query().map(|it| format!("?{it}")).unwrap_or_default();
    format!("{scheme}://{host}{path}/chat/completions{query}").parse().map_err(Error::new)
}

fn remedy_for(error: &ServerError, pause: Duration, parameters: &mut Parameters) -> Remedy {
    let body = error.body.to_lowercase();
    let says = |word| body.contains(word);
    let is_too_long = says("input token") || (says("context") && !says("context deadline"));
    match error.status {
        200 | 400 | 402 | 413 | 422 if parameters.adapt_to(&body) => Remedy::Resend,
        413 => Remedy::Shorten,
        200 | 400 | 422 if is_too_long => Remedy::Shorten,
        200..300 | 408 | 429 | 500.. => Remedy::Pause(pause),
        _ => Remedy::None,
    }
}

impl Server {
    /// None if the voice is authored.
    pub(crate) fn new(voice: &Voice, key: Key) -> Result<Option<Self>> {
        let Some(url) = voice.url.as_deref().filter(|it| !it.trim().is_empty()) else {
            return Ok(None);
        };
        let endpoint = endpoint(url)?;
        Ok(Some(Self {
            agent: crate::http::config(&endpoint).build().new_agent(),
            endpoint,
            key,
            timeout: Duration::from_secs_f64(voice.timeout.unwrap_or(30.0)),
            retries: voice.retries.unwrap_or(1),
        }))
    }

    /// Those to begin with.
    pub(crate) fn parameters(&self, voice: &Voice) -> Parameters {
        Parameters::new(voice, self.endpoint.host().unwrap_or_default())
    }

    /// Leaves `parameters` as the last try had them. Gives up at once when the other end of
    /// `cancelled` is dropped.
    pub(crate) fn word(
        &self,
        prompt: &Prompt,
        parameters: &mut Parameters,
        cancelled: &Receiver<()>,
    ) -> Result<Wording> {
        let deadline = Instant::now() + self.timeout;
        let time_left = || deadline.saturating_duration_since(Instant::now());
        let (mut summary, mut correction) = (prompt.summary.as_str(), String::new());
        let mut retries = 0;
        loop {
            let body = parameters.body(prompt, &format!("{summary}{}{correction}", prompt.task));
            let Fault(cause, remedy) = match self.attempt(prompt, &body, parameters, time_left()) {
                Ok(wording) => return Ok(wording),
                Err(fault) => fault,
            };
            if !matches!(remedy, Remedy::Resend) {
                retries += 1;
            }
            let mut pause = Duration::ZERO;
            match remedy {
                Remedy::None => return Err(self.error(&cause)),
                Remedy::Pause(asked) => pause = asked,
                Remedy::Resend => {}
                Remedy::Shorten => {
                    let has_made_room = parameters.make_room_for_prompt();
                    if summary.is_empty() && !has_made_room {
                        return Err(self.error(&cause));
                    }
                    summary = "";
                }
                Remedy::MakeRoom => {
                    parameters.make_room_for_reply();
                    correction =
                        "Your last reply was too long. Think little, and be brief.\n".into();
                }
                Remedy::Correct(error) => {
                    correction = format!("Your last reply was of no use, since {error}.\n");
                }
            }
            if retries > self.retries
                || pause >= time_left()
                || cancelled.recv_timeout(pause) != Err(RecvTimeoutError::Timeout)
            {
                return Err(self.error(&cause));
            }
        }
    }

    /// Servers repeat a wrong key or URL in their errors, and those end up in logs and replays.
    fn error(&self, cause: &str) -> Error {
        let mut cause = cause.to_owned();
        if let Key::Sent(key) = &self.key {
            cause = cause.replace(key, "(the key)");
        }
        for pair in self.endpoint.query().unwrap_or_default().split('&') {
            let value = pair.split_once('=').map_or(pair, |(_, value)| value);
            if value.len() >= SHORTEST_SECRET {
                cause = cause.replace(value, "(part of the URL)");
            }
        }
        let cause = cause.replace(char::is_control, " ");
        Error::new(String::from_iter(cause.chars().take(LONGEST_CAUSE)))
    }

    /// Also gives the pause that the server asks for before another try.
    fn post(&self, body: &Value, time: Duration) -> Result<(Response, Duration), Fault> {
        let mut request = self.agent.post(&self.endpoint).content_type("application/json");
        if let Key::Sent(key) = &self.key {
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        let broken = |error| match error {
            ureq::Error::Timeout(_) => {
                Fault(format!("timed out after {:?}", self.timeout), Remedy::None)
            }
            ureq::Error::BodyExceedsLimit(_) => {
                Fault("the reply is over 1 MiB".into(), Remedy::None)
            }
            other => Fault(format!("the connection failed: {other}"), Remedy::Pause(USUAL_PAUSE)),
        };
        let request = request.config().timeout_global(Some(time)).build();
        let mut response = request.send(body.to_string()).map_err(broken)?;
        let bytes =
            response.body_mut().with_config().limit(LARGEST_REPLY).read_to_vec().map_err(broken)?;
        let asked_pause =
            response.headers().get("retry-after").and_then(|it| it.to_str().ok()?.parse().ok());
        let pause = asked_pause.map_or(USUAL_PAUSE, Duration::from_secs);
        Ok((response::read(response.status(), &bytes), pause))
    }

    fn attempt(
        &self,
        prompt: &Prompt,
        body: &Value,
        parameters: &mut Parameters,
        time: Duration,
    ) -> Result<Wording, Fault> {
        let (response, pause) = self.post(body, time)?;
        Err(match response {
            Response::Content(content) => match self.read(prompt, &content) {
                Ok(wording) => return Ok(wording),
                Err(error) => {
                    Fault(format!("the reply is malformed: {error}"), Remedy::Correct(error))
                }
            },
            Response::CutOff => Fault(
                format!("the reply was cut off at {} tokens", parameters.limit()),
                Remedy::MakeRoom,
            ),
            Response::Refused => Fault("the model refused".into(), Remedy::None),
            Response::NoCompletion => Fault(
                "the reply is malformed: it is no chat completion".into(),
                Remedy::Pause(Duration::ZERO),
            ),
            Response::Error(error) => {
                let remedy = remedy_for(&error, pause, parameters);
                let cause = match (&remedy, &self.key, error.status) {
                    (Remedy::Shorten, ..) => {
                        format!("the prompt is too long for the model: {}", error.cause)
                    }
                    (_, Key::Withheld, 401 | 403) => format!("{KEY_WITHHELD}: {}", error.cause),
                    _ => error.cause,
                };
                Fault(cause, remedy)
            }
        })
    }

    fn read(&self, prompt: &Prompt, content: &str) -> Result<Wording> {
        let wording = prompt.read_reply(content)?;
        match &self.key {
            // It is looked for after parsing, since JSON can spell it in many ways.
            Key::Sent(key) if key.len() >= SHORTEST_SECRET => {
                prompt.read_reply(&json!(wording).to_string().replace(key, "(the key)"))
            }
            _ => Ok(wording),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::endpoint;

    #[test]
    fn a_url_is_completed_from_however_much_is_given() {
        for url in ["", "/", "/v1", "/v1/", "/v1/chat/completions"] {
            let whole = endpoint(&format!(" http://127.0.0.1:80{url} ")).unwrap();
            assert_eq!(whole, "http://127.0.0.1:80/v1/chat/completions");
        }
        assert_eq!(
            endpoint("https://a.test/x?v=1").unwrap(),
            "https://a.test/x/chat/completions?v=1"
        );
        for url in ["a.test:80", "file:///x", "http://me:hunter2@a.test"] {
            assert!(!endpoint(url).unwrap_err().cause().contains("hunter2"));
        }
    }
}
