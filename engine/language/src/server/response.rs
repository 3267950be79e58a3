//! Finds a model's text, or the cause of its absence, in each of the forms that servers send.

use serde_json::Value;
use ureq::http::StatusCode;

pub(super) enum Response {
    Content(String),
    CutOff,
    Refused,
    Error(ServerError),
    NoCompletion,
}

pub(super) struct ServerError {
    /// The one in the body, where an error comes with a status of success.
    pub(super) status: u16,
    /// The status and the message, for people.
    pub(super) cause: String,
    /// The whole body, since its type or code can say more than its message.
    pub(super) body: String,
}

/// OpenAI nests it in `error`, vLLM and Mistral have it at the top, FastAPI calls it `detail`, and
/// Gemini puts all in a list.
fn message(error: &Value) -> Option<String> {
    match error {
        Value::String(text) => Some(text.trim().to_owned()).filter(|it| !it.is_empty()),
        Value::Array(all) => all.iter().filter_map(message).reduce(|all, next| all + "; " + &next),
        Value::Object(_) => {
            let keys = ["message", "error", "detail", "msg"];
            let mut parts = Vec::from_iter(keys.iter().filter_map(|key| message(&error[key])));
            // OpenRouter passes on its provider's words, and a validator names the parameter.
            parts.extend(message(&error["metadata"]["raw"]));
            parts.extend(error["loc"].as_array().and_then(|path| message(path.last()?)));
            parts.dedup();
            (!parts.is_empty()).then(|| parts.join(": "))
        }
        _ => None,
    }
}

fn server_error(status: StatusCode, error: &Value) -> Response {
    let first = error.get(0).unwrap_or(error);
    let code = first["error"]["code"].as_u64().or(first["code"].as_u64());
    let code = code.filter(|it| status.is_success() && (400..600).contains(it));
    let mut cause = format!("the server answered {status}");
    if let Some(message) = message(error).or_else(|| Some(first.get("error")?.to_string())) {
        cause = format!("{cause}: {message}");
    }
    let status = code.map_or(status.as_u16(), |it| it as u16);
    Response::Error(ServerError { status, cause, body: error.to_string() })
}

/// Mistral sends a list of parts, of which some are thinking.
fn text(content: &Value) -> Option<String> {
    let Some(parts) = content.as_array() else { return content.as_str().map(str::to_owned) };
    let spoken = parts.iter().filter(|it| it["type"] == "text");
    Some(spoken.filter_map(|it| it["text"].as_str()).collect())
}

pub(super) fn read(status: StatusCode, bytes: &[u8]) -> Response {
    let body = serde_json::from_slice(bytes).unwrap_or_else(|_| {
        // A gateway's plain text is a cause, and a page of HTML is not.
        let text = String::from_utf8_lossy(bytes);
        if text.trim_start().starts_with('<') { Value::Null } else { Value::from(text) }
    });
    let choice = &body["choices"][0];
    let is_error = choice.is_null() && (message(&body).is_some() || !body["error"].is_null());
    if !status.is_success() || is_error {
        // OpenAI can report a reply that was all thinking as a bad request.
        if message(&body).is_some_and(|it| it.contains("output limit was reached")) {
            return Response::CutOff;
        }
        return server_error(status, &body);
    }
    if !choice["error"].is_null() {
        return server_error(status, &choice["error"]);
    }
    let has_refused = choice["message"]["refusal"].as_str().is_some_and(|it| !it.is_empty());
    match (choice["finish_reason"].as_str(), text(&choice["message"]["content"])) {
        (finish, _) if has_refused || finish == Some("content_filter") => Response::Refused,
        (Some("length" | "model_length"), _) => Response::CutOff,
        (Some("error"), _) => server_error(status, &"the model failed in mid-reply".into()),
        (_, Some(content)) => Response::Content(content),
        (_, None) => Response::NoCompletion,
    }
}
