//! Answers a talk's requests with models, on other threads.
//!
//! A voice is any OpenAI-compatible server. Free text is classified here, by a sentence model.

mod hearer;
mod http;
mod sentences;
mod server;
mod services;

pub use sentences::SentenceModel;
pub use services::{Services, Settings};
