//! Takes a talk's request to whatever answers it, and the answer back.

use std::{
    env,
    path::PathBuf,
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, Receiver, Sender, TryRecvError},
    },
    thread,
};

use riposte_dialogue::{Answer, Character, Prompt, Request, Voice};

use crate::{
    SentenceModel,
    hearer::Hearer,
    server::{Key, Parameters, Server},
};

const EFFORT_REFUSED: &str = "the model refuses this `reasoning_effort`, so it is left out";

/// Which models to use, where that is not as a character's card says.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The voice's server, as the user gave it, and never from a project. An empty one makes the
    /// voice authored.
    pub url: Option<String>,
    /// The voice's model.
    pub model: Option<String>,
    /// Sent to [`url`](Self::url) alone, and never to a server that a card names.
    pub key: Option<String>,
    /// The folder of the sentence model. With none, text is matched lexically.
    pub sentence_model: Option<PathBuf>,
}

impl Settings {
    /// From `RIPOSTE_MODEL_URL`, `RIPOSTE_MODEL` and `RIPOSTE_MODEL_KEY`, with the installed sentence model.
    pub fn from_env() -> Self {
        let [url, model, key] =
            ["RIPOSTE_MODEL_URL", "RIPOSTE_MODEL", "RIPOSTE_MODEL_KEY"].map(|it| env::var(it).ok());
        Self {
            url,
            model,
            key,
            sentence_model: SentenceModel::usual_folder().filter(|it| it.exists()),
        }
    }
}

/// Dropping it cancels it.
struct Job {
    request: Arc<Request>,
    answer: Receiver<Answer>,
    /// Ends a pause between tries, and cuts the connection.
    call: Option<(Sender<()>, ureq::Agent)>,
}

impl Drop for Job {
    fn drop(&mut self) {
        if let Some((pause, agent)) = self.call.take() {
            drop(pause);
            agent.shutdown();
        }
    }
}

/// The models of one game. It starts no thread until a talk needs one.
pub struct Services {
    settings: Settings,
    hearer: Hearer,
    job: Option<Job>,
    /// For each voice, the parameters that last brought a reply.
    learned: Vec<(Voice, Arc<Mutex<Parameters>>)>,
    notices: (Sender<String>, Receiver<String>),
}

fn authored(character: &Character, cause: impl std::fmt::Display) -> Answer {
    Answer::Failed(format!(
        "{} says the authored line, since no model's came: {cause}",
        character.id()
    ))
}

impl Services {
    /// Nothing is loaded or contacted yet.
    pub fn new(settings: Settings) -> Self {
        Self {
            hearer: Hearer::new(settings.sentence_model.clone()),
            settings,
            job: None,
            learned: Vec::new(),
            notices: mpsc::channel(),
        }
    }

    /// Begins to load the sentence model, which takes seconds. No server is contacted.
    pub fn prepare(&mut self, character: &Arc<Character>) {
        self.hearer.prepare(character);
    }

    fn key(&self) -> Key {
        match self.settings.key.as_deref().map(str::trim) {
            None | Some("") => Key::Unset,
            Some(key) if self.settings.url.is_some() => Key::Sent(key.into()),
            Some(_) => Key::Withheld,
        }
    }

    fn parameters(&mut self, voice: &Voice, server: &Server) -> Arc<Mutex<Parameters>> {
        if let Some((_, parameters)) = self.learned.iter().find(|(known, _)| known == voice) {
            return parameters.clone();
        }
        let parameters = Arc::new(Mutex::new(server.parameters(voice)));
        self.learned.push((voice.clone(), parameters.clone()));
        parameters
    }

    fn word(
        &mut self,
        request: &Arc<Request>,
        character: &Arc<Character>,
        prompt: &Prompt,
    ) -> Option<Job> {
        let (mut voice, (reply, answer)) = (character.voice().clone(), mpsc::channel());
        voice.url = self.settings.url.clone().or(voice.url);
        voice.model = self.settings.model.clone().or(voice.model);
        let call = match Server::new(&voice, self.key()).transpose()? {
            Err(error) => reply.send(authored(character, error)).ok().and(None),
            Ok(server) => {
                let ((pause, cancelled), agent) = (mpsc::channel(), server.agent.clone());
                let (character, prompt) = (character.clone(), prompt.clone());
                let (learned, notices) = (self.parameters(&voice, &server), self.notices.0.clone());
                thread::spawn(move || {
                    let lock = || learned.lock().unwrap_or_else(PoisonError::into_inner);
                    let mut parameters = lock().clone();
                    let outcome = server.word(&prompt, &mut parameters, &cancelled);
                    if outcome.is_ok() {
                        let before = std::mem::replace(&mut *lock(), parameters.clone());
                        let is_newly_refused = before.takes_effort() && !parameters.takes_effort();
                        if is_newly_refused && voice.reasoning_effort.is_some() {
                            notices.send(EFFORT_REFUSED.into()).ok();
                        }
                    }
                    reply.send(
                        outcome.map_or_else(|error| authored(&character, error), Answer::Worded),
                    )
                });
                Some((pause, agent))
            }
        };
        Some(Job { request: request.clone(), answer, call })
    }

    fn follow(&mut self, request: Option<&Arc<Request>>) -> Option<&Job> {
        self.job.take_if(|job| request.is_none_or(|it| !Arc::ptr_eq(it, &job.request)));
        let request = request?;
        if self.job.is_none() {
            self.job = match &**request {
                Request::Word { character, prompt } => self.word(request, character, prompt),
                Request::Hear { character, text } => {
                    let answer = self.hearer.hear(character, Some(text));
                    Some(Job { request: request.clone(), answer, call: None })
                }
                _ => None,
            };
        }
        self.job.as_ref()
    }

    /// What to answer a talk's request with now. It never waits, and cancels work on any other request.
    pub fn poll(&mut self, request: Option<&Arc<Request>>) -> Option<Answer> {
        // The sentence model takes seconds to load, which can pass while the player reads.
        if let Some(Request::Word { character, .. }) = request.map(|it| &**it) {
            self.hearer.prepare(character);
        }
        match self.follow(request)?.answer.try_recv() {
            Err(TryRecvError::Empty) => Some(Answer::Pending),
            outcome => self.job.take().and(outcome.ok()),
        }
    }

    /// The final answer to a request, however long that takes.
    pub fn wait(&mut self, request: Option<&Arc<Request>>) -> Option<Answer> {
        let answer = self.follow(request)?.answer.recv().ok();
        self.job.take().and(answer)
    }

    /// What the user should know of the models, since the last call.
    pub fn take_notices(&mut self) -> Vec<String> {
        self.hearer.take_notices().into_iter().chain(self.notices.1.try_iter()).collect()
    }
}
