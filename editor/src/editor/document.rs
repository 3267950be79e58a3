use riposte_assets::Project;
use riposte_world::{EntityId, Result, Scene, SceneEntity};

use super::edit::{Changes, Edit};

/// What undoes, or redoes, one thing that the user did.
struct Step {
    label: String,
    edit: Edit,
    /// The state that it leads to.
    state: u64,
}

/// An open scene and its history.
pub(super) struct Document {
    path: String,
    scene: Scene,
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// The widget or handle whose changes join the latest step, until it is let go.
    gesture: Option<egui::Id>,
    /// Each content that the scene has had gets a number, so that undoing back to the saved one is clean.
    state: u64,
    latest_state: u64,
    saved_state: u64,
    changes: Changes,
}

impl Document {
    pub(super) fn open(project: &Project, path: &str) -> Result<Self> {
        let (scene, changes) =
            (project.read(path, Scene::parse)?, Changes { hierarchy: true, entities: Vec::new() });
        let (undo, redo) = Default::default();
        Ok(Self {
            path: path.to_owned(),
            scene,
            undo,
            redo,
            gesture: None,
            state: 0,
            latest_state: 0,
            saved_state: 0,
            changes,
        })
    }

    pub(super) fn save(&mut self, project: &Project) -> Result<()> {
        self.scene.save(&project.resolve(&self.path)?).map_err(|error| project.shorten(error))?;
        (self.saved_state, self.gesture) = (self.state, None);
        Ok(())
    }

    pub(super) fn path(&self) -> &str {
        &self.path
    }

    pub(super) fn scene(&self) -> &Scene {
        &self.scene
    }

    pub(super) fn entity(&self, id: &EntityId) -> Option<&SceneEntity> {
        self.scene.entities.iter().find(|entity| entity.id == *id)
    }

    pub(super) fn is_saved(&self) -> bool {
        self.state == self.saved_state
    }

    pub(super) fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.changes)
    }

    /// Makes a change. Those of one gesture, such as a drag, are undone together; each must
    /// replace the same entity.
    pub(super) fn apply(&mut self, label: &str, edit: Edit, gesture: Option<egui::Id>) {
        let inverse = edit.apply(&mut self.scene, &mut self.changes);
        if gesture.is_none() || gesture != self.gesture {
            self.undo.push(Step { label: label.to_owned(), edit: inverse, state: self.state });
        }
        self.redo.clear();
        self.latest_state += 1;
        (self.state, self.gesture) = (self.latest_state, gesture);
    }

    pub(super) fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// What would be undone, and what redone.
    pub(super) fn labels(&self) -> [Option<&str>; 2] {
        [&self.undo, &self.redo].map(|steps| steps.last().map(|step| step.label.as_str()))
    }

    pub(super) fn undo(&mut self) {
        let inverse = self.undo.pop().map(|step| self.take(step));
        self.redo.extend(inverse);
    }

    pub(super) fn redo(&mut self) {
        let inverse = self.redo.pop().map(|step| self.take(step));
        self.undo.extend(inverse);
    }

    fn take(&mut self, Step { label, edit, state }: Step) -> Step {
        self.gesture = None;
        Step {
            label,
            edit: edit.apply(&mut self.scene, &mut self.changes),
            state: std::mem::replace(&mut self.state, state),
        }
    }
}
