//! Undo and redo, across the kinds of thing that have a history.

use crate::{
    OpenProject,
    documents::{Open, UndoTarget},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Back,
    Forth,
}

/// A step in a scene and one in a prefab that the user did as one. Each is a path and the state after it.
pub struct Link([(String, u64); 2]);

/// Whether a state is the one that going a way would leave, or else reach.
fn crosses(document: &dyn Open, way: Way, state: u64) -> bool {
    match way {
        Way::Back => document.state() == state,
        Way::Forth => document.steps()[1].is_some_and(|(_, next)| next == state),
    }
}

fn go(document: &mut dyn Open, way: Way) {
    if way == Way::Back { document.undo() } else { document.redo() }
}

impl OpenProject {
    pub fn link_latest_step(&mut self, prefab: &str, state: u64) {
        let own = self.documents.scenes.current().map(|it| (it.path().to_owned(), it.state()));
        self.links.extend(own.map(|own| Link([own, (prefab.into(), state)])));
    }

    /// What would be undone or redone. A scene stands still while it is played.
    pub fn step_label(&self, way: Way) -> Option<&str> {
        let document = match self.undo_target {
            UndoTarget::Scene if !self.is_editing() => return None,
            UndoTarget::Files => {
                return Some(
                    &[&self.file_history.undo, &self.file_history.redo][way as usize].last()?.0,
                );
            }
            target => self.documents.current(target)?,
        };
        Some(document.steps()[way as usize]?.0)
    }

    pub fn travel(&mut self, way: Way) {
        let documents = &mut self.documents;
        match self.undo_target {
            UndoTarget::Scene => self.travel_in_scene(way),
            UndoTarget::Data(kind) => {
                documents.data[kind].current_mut().into_iter().for_each(|it| go(it, way))
            }
            UndoTarget::Text => {
                documents.texts.current_mut().into_iter().for_each(|it| go(it, way))
            }
            UndoTarget::Files => self.travel_in_files(way),
        }
        self.follow_documents();
    }

    fn travel_in_scene(&mut self, way: Way) {
        let Some(scene) = self.documents.scenes.current_mut() else { return };
        let link = self
            .links
            .iter()
            .find(|Link([own, _])| own.0 == scene.path() && crosses(scene, way, own.1));
        go(scene, way);
        if let Some(Link([_, (path, state)])) = link {
            let mut open = self.documents.scenes.open.iter_mut();
            open.find(|it| it.path() == path && crosses(*it, way, *state))
                .into_iter()
                .for_each(|it| go(it, way));
        }
    }

    fn travel_in_files(&mut self, way: Way) {
        let mut history = std::mem::take(&mut self.file_history);
        let (from, to) = if way == Way::Back {
            (&mut history.undo, &mut history.redo)
        } else {
            (&mut history.redo, &mut history.undo)
        };
        if let Some((label, edit)) = from.pop() {
            match self.apply_to_files(&edit) {
                Ok(inverse) => to.push((label, inverse)),
                Err(error) => {
                    from.push((label, edit));
                    self.log.fail(error);
                }
            }
        }
        self.file_history = history;
    }
}
