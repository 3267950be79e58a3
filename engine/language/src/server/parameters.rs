//! The parameters of a request, and how they give way to what a server takes.

use riposte_dialogue::{Prompt, Voice};
use serde_json::{Value, json};

/// Thinking counts towards the limit, and often takes a few thousand tokens.
const USUAL_TOKENS: u32 = 4096;
const MOST_TOKENS: u32 = 16_384;
/// Enough for a reply with no thinking.
const FEWEST_TOKENS: u32 = 500;
/// What servers call the limit when they find it too high.
const NAMES_OF_THE_LIMIT: [&str; 6] = [
    "max_tokens",
    "max_completion_tokens",
    "max_new_tokens",
    "completion tokens",
    "output tokens",
    "in the completion",
];

#[derive(Clone)]
pub(crate) struct Parameters {
    model: String,
    /// No name suits all: OpenAI's reasoning models refuse `max_tokens`, Mistral refuses
    /// `max_completion_tokens`, Ollama ignores it, and Gemini refuses the two together.
    limit_name: &'static str,
    limit: u32,
    highest_limit: u32,
    effort: Option<String>,
    takes_effort: bool,
    takes_schema: bool,
    takes_system_message: bool,
}

impl Parameters {
    pub(super) fn new(voice: &Voice, host: &str) -> Self {
        let is_openai = host.to_ascii_lowercase().ends_with(".openai.com");
        Self {
            model: voice.model.clone().unwrap_or("default".into()),
            limit_name: if is_openai { "max_completion_tokens" } else { "max_tokens" },
            limit: voice.max_tokens.unwrap_or(USUAL_TOKENS),
            highest_limit: voice.max_tokens.unwrap_or(MOST_TOKENS),
            effort: voice.reasoning_effort.as_deref().map(str::to_lowercase),
            takes_effort: true,
            takes_schema: true,
            takes_system_message: true,
        }
    }

    pub(super) fn limit(&self) -> u32 {
        self.limit
    }

    pub(crate) fn takes_effort(&self) -> bool {
        self.takes_effort
    }

    /// It has no temperature, penalty or stop words, which reasoning models refuse.
    pub(super) fn body(&self, prompt: &Prompt, user_message: &str) -> Value {
        let messages = if self.takes_system_message {
            json!([
                { "role": "system", "content": prompt.system },
                { "role": "user", "content": user_message },
            ])
        } else {
            json!([{ "role": "user", "content": format!("{}\n\n{user_message}", prompt.system) }])
        };
        let mut body = json!({ "model": self.model, "messages": messages });
        body[self.limit_name] = self.limit.into();
        if let Some(effort) = &self.effort {
            body["reasoning_effort"] = effort.as_str().into();
        }
        if self.takes_schema {
            body["response_format"] = json!({
                "type": "json_schema",
                "json_schema": { "name": "turn", "strict": true, "schema": prompt.schema() },
            });
        }
        body
    }

    /// Changes the parameter that an error in lower case objects to, and says whether there was one.
    /// Each can give way only so often, so requests cannot go round in a circle.
    pub(super) fn adapt_to(&mut self, error: &str) -> bool {
        let says = |phrases: &[&str]| phrases.iter().any(|it| error.contains(it));
        if self.limit_name == "max_tokens"
            && says(&["max_tokens"])
            && says(&["unsupported", "not supported", "instead"])
        {
            self.limit_name = "max_completion_tokens";
        } else if self.effort.is_some() && says(&["reasoning", "think"]) {
            (self.effort, self.takes_effort) = (None, false);
        } else if self.takes_schema && says(&["response_format", "json_schema", "json mode"]) {
            self.takes_schema = false;
        } else if self.takes_system_message
            && says(&["'system'", "system role", "developer instruction"])
        {
            self.takes_system_message = false;
        } else if self.limit > FEWEST_TOKENS && says(&NAMES_OF_THE_LIMIT) {
            self.limit = FEWEST_TOKENS.max(self.limit / 2);
            self.highest_limit = self.limit;
        } else {
            return false;
        }
        true
    }

    /// After a reply was cut off: more tokens, and less thinking.
    pub(super) fn make_room_for_reply(&mut self) {
        self.limit = self.highest_limit.min(self.limit * 4);
        if self.takes_effort && !matches!(self.effort.as_deref(), Some("none" | "minimal")) {
            self.effort = Some("low".into());
        }
    }

    /// Some servers count the limit towards the context, used or not. Says whether it was lowered.
    pub(super) fn make_room_for_prompt(&mut self) -> bool {
        let before = self.limit;
        self.limit = before.min(FEWEST_TOKENS);
        self.limit < before
    }
}

#[cfg(test)]
mod tests {
    use super::{Parameters, Voice};

    #[test]
    fn openai_is_given_its_own_name_for_the_limit_from_the_start() {
        let name = |host| Parameters::new(&Voice::default(), host).limit_name;
        assert_eq!(name("api.openai.com"), "max_completion_tokens");
        assert_eq!(name("api.mistral.ai"), "max_tokens");
    }
}
