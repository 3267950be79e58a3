//! The thread that classifies free text.

use std::{
    collections::HashSet,
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread,
};

use riposte_dialogue::{Answer, Character, Hearing, Reading};
use riposte_world::Result;

use crate::SentenceModel;

const LEXICAL: &str = "free text is matched by its words alone, which misses much; `riposte get-model` installs a sentence model";
/// How many characters' classifiers are kept ready.
const MOST_KEPT: usize = 8;

struct Task {
    character: Arc<Character>,
    text: Option<String>,
    reply: Sender<Answer>,
}

pub(crate) struct Hearer {
    folder: Option<PathBuf>,
    thread: Option<(Sender<Task>, Receiver<String>)>,
    prepared: HashSet<String>,
}

impl Hearer {
    pub(crate) fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, thread: None, prepared: HashSet::new() }
    }

    pub(crate) fn prepare(&mut self, character: &Arc<Character>) {
        if self.folder.is_some() && self.prepared.insert(character.id().into()) {
            self.hear(character, None);
        }
    }

    pub(crate) fn hear(
        &mut self,
        character: &Arc<Character>,
        text: Option<&str>,
    ) -> Receiver<Answer> {
        let (tasks, _) = self.thread.get_or_insert_with(|| {
            let ((tasks, queue), (tell, notices), folder) =
                (mpsc::channel(), mpsc::channel(), self.folder.clone());
            thread::spawn(move || work(folder, &queue, &tell));
            (tasks, notices)
        });
        let (reply, answer) = mpsc::channel();
        // If the thread is gone, so is `reply`, and the talk goes on without it.
        tasks
            .send(Task { character: character.clone(), text: text.map(str::to_owned), reply })
            .ok();
        answer
    }

    pub(crate) fn take_notices(&mut self) -> Vec<String> {
        self.thread.iter().flat_map(|it| it.1.try_iter()).collect()
    }
}

fn work(folder: Option<PathBuf>, queue: &Receiver<Task>, notices: &Sender<String>) {
    let model = folder.map(|it| SentenceModel::open(&it)).transpose();
    match &model {
        Ok(Some(_)) => None,
        Ok(None) => notices.send(LEXICAL.into()).ok(),
        Err(error) => notices.send(format!("{error}; {LEXICAL}")).ok(),
    };
    let (model, mut kept) = (model.ok().flatten(), Vec::new());
    for Task { character, text, reply } in queue {
        let outcome = read(model.as_ref(), &mut kept, &character, text.as_deref());
        let failure =
            |error| Answer::Failed(format!("the text was matched by its words alone: {error}"));
        reply.send(outcome.map_or_else(failure, Answer::Heard)).ok();
    }
}

fn read(
    model: Option<&SentenceModel>,
    kept: &mut Vec<Hearing>,
    character: &Character,
    text: Option<&str>,
) -> Result<Option<Reading>> {
    let hearing = match (kept.iter().position(|it| it.fits(character)), model) {
        (Some(place), _) => kept.remove(place),
        (None, Some(model)) => model.hearing(character)?,
        (None, None) => Hearing::lexical(character),
    };
    kept.truncate(MOST_KEPT - 1);
    kept.insert(0, hearing);
    let Some(text) = text else { return Ok(None) };
    let vectors = model.map(|it| it.embed(&[text])).transpose()?.unwrap_or_default();
    Ok(kept[0].read(text, &vectors.concat()))
}
