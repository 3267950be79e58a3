//! Asks an OpenAI-compatible server for the words of a turn.

use std::{
    sync::mpsc::{Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

use riposte_dialogue::{Prompt, Voice, Wording};
use riposte_world::{Error, Result, fail};
use serde_json::{Value, json};
use ureq::{Agent, http::Uri};

const LARGEST_REPLY: u64 = 1 << 20;
const MOST_TOKENS: u32 = 500;
const USUAL_PAUSE: Duration = Duration::from_millis(300);
const LONGEST_CAUSE: usize = 200;

pub(crate) struct Server {
    pub(crate) agent: Agent,
    endpoint: String,
    model: String,
    key: Option<String>,
    timeout: Duration,
    retries: u32,
}

/// What might make another try go better.
enum Remedy {
    None,
    Pause(Duration),
    Shorten,
}

struct Fault(String, Remedy);

/// People give the server's root, its `/v1`, or the whole address.
fn endpoint(url: &str) -> Result<String> {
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
    Ok(format!("{scheme}://{host}{path}/chat/completions{query}"))
}

impl Server {
    /// None if the voice is authored.
    pub(crate) fn new(voice: &Voice, key: Option<&str>) -> Result<Option<Self>> {
        let Some(url) = voice.url.as_deref().filter(|it| !it.trim().is_empty()) else {
            return Ok(None);
        };
        // A redirect could take the key to another host.
        let config = crate::http::config().http_status_as_error(false).max_redirects(0);
        Ok(Some(Self {
            agent: config.max_idle_connections(0).build().new_agent(),
            endpoint: endpoint(url)?,
            model: voice.model.clone().unwrap_or("default".into()),
            key: key.map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned),
            timeout: Duration::from_secs_f64(voice.timeout.unwrap_or(30.0)),
            retries: voice.retries.unwrap_or(1),
        }))
    }

    /// Gives up at once when the other end of `cancelled` is dropped.
    pub(crate) fn word(&self, prompt: &Prompt, cancelled: &Receiver<()>) -> Result<Wording> {
        let (deadline, mut summary) = (Instant::now() + self.timeout, prompt.summary.as_str());
        let time_left = || deadline.saturating_duration_since(Instant::now());
        let mut tries = 0;
        loop {
            let Fault(cause, remedy) = match self.attempt(prompt, summary, time_left()) {
                Ok(wording) => return Ok(wording),
                Err(fault) => fault,
            };
            tries += 1;
            let pause = match remedy {
                Remedy::Pause(pause) => Some(pause),
                Remedy::Shorten => {
                    (!std::mem::take(&mut summary).is_empty()).then_some(Duration::ZERO)
                }
                Remedy::None => None,
            };
            let pause = pause.filter(|it| tries <= self.retries && *it < time_left());
            if pause.is_none_or(|it| cancelled.recv_timeout(it) != Err(RecvTimeoutError::Timeout)) {
                let cause = self.without_key(&cause).replace(char::is_control, " ");
                return Err(Error::new(String::from_iter(cause.chars().take(LONGEST_CAUSE))));
            }
        }
    }

    /// Servers repeat a wrong key in their errors, and replies end up in logs and replays.
    fn without_key(&self, text: &str) -> String {
        self.key.as_ref().map_or(text.into(), |key| text.replace(key, "(the key)"))
    }

    fn attempt(&self, prompt: &Prompt, summary: &str, time: Duration) -> Result<Wording, Fault> {
        let body = json!({
            "model": self.model,
            "messages": [
                { "role": "system", "content": prompt.system },
                { "role": "user", "content": format!("{summary}{}", prompt.task) },
            ],
            "max_tokens": MOST_TOKENS,
            "response_format": {
                "type": "json_schema",
                "json_schema": { "name": "turn", "strict": true, "schema": prompt.schema() },
            },
        });
        let mut request = self.agent.post(&self.endpoint).content_type("application/json");
        if let Some(key) = &self.key {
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
        let reply: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        if response.status().is_success() {
            return self.read(prompt, &reply);
        }
        let (status, error) = (response.status(), &reply["error"]);
        let asked_pause =
            response.headers().get("retry-after").and_then(|it| it.to_str().ok()?.parse().ok());
        let is_too_long = status == 413 || (status == 400 && error.to_string().contains("context"));
        let said = error["message"]
            .as_str()
            .or(error.as_str())
            .map(|it| format!(": {it}"))
            .unwrap_or_default();
        Err(match status.as_u16() {
            _ if is_too_long => {
                Fault(format!("the prompt is too long for the model{said}"), Remedy::Shorten)
            }
            408 | 429 | 500.. => Fault(
                format!("the server answered {status}{said}"),
                Remedy::Pause(asked_pause.map_or(USUAL_PAUSE, Duration::from_secs)),
            ),
            _ => Fault(format!("the server answered {status}{said}"), Remedy::None),
        })
    }

    fn read(&self, prompt: &Prompt, reply: &Value) -> Result<Wording, Fault> {
        let (choice, again) = (&reply["choices"][0], Remedy::Pause(Duration::ZERO));
        let has_refused = choice["message"]["refusal"].as_str().is_some_and(|it| !it.is_empty());
        match (choice["finish_reason"].as_str(), choice["message"]["content"].as_str()) {
            (finish, _) if has_refused || finish == Some("content_filter") => {
                Err(Fault("the model refused".into(), Remedy::None))
            }
            (Some("length"), _) => Err(Fault("the reply was cut off".into(), again)),
            (_, None) => {
                Err(Fault("the reply is malformed: it is no chat completion".into(), again))
            }
            (_, Some(content)) => {
                // A local server's key can be any word, such as `none`, which a line may well hold.
                let is_secret = self.key.as_ref().is_some_and(|it| it.len() >= 8);
                let content = if is_secret { &self.without_key(content) } else { content };
                prompt
                    .read_reply(content)
                    .map_err(|error| Fault(format!("the reply is malformed: {error}"), again))
            }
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
