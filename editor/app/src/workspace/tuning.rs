//! Edits that reach the running game, and keeping them in the scene.

use riposte_documents::documents::{Open, json_path};
use riposte_game::{Command, Tweak};
use riposte_world::{Component, EntityId, Error, Result, Transform};
use serde_json::{Value, json};

use super::Workspace;

/// The latest value that the user has given a field during a play.
pub(crate) struct Tuning {
    /// The scene that was running.
    scene: String,
    entity: EntityId,
    pub(crate) entity_name: String,
    /// The component, the field, and any parts of that.
    pub(crate) path: Vec<String>,
    pub(crate) value: Value,
    pub(crate) is_chosen: bool,
}

impl Workspace {
    fn tweak_for(&self, id: &EntityId, path: &[String], value: &Value) -> Result<Tweak> {
        let [component, field, inner @ ..] = path else {
            return Err(Error::new("Stop the game to change that."));
        };
        let kind = self.registry.get(component)?;
        let fields = self.with_world(|world| kind.read(world, world.entity(id)?));
        let mut fields = Value::from(fields.ok_or_else(|| Error::new("That entity has gone."))?);
        json_path::set(&mut fields[field], inner, Some(value.clone()));
        kind.check(&json!({ field: fields[field] }))?;
        Ok(Tweak {
            entity: id.clone(),
            component: component.clone(),
            field: field.clone(),
            value: fields[field].take(),
        })
    }

    /// Sets a field in the running game, as a recorded input. In a loop, it is set at the start of each lap.
    pub(crate) fn tune(&mut self, id: &EntityId, path: &[String], value: Value) {
        let tweak = self.tweak_for(id, path, &value);
        let entity_name =
            self.with_world(|world| world.name(world.entity(id)?)).unwrap_or_default();
        let (Some(tweak), Some(session)) = (self.open.log.check(tweak), &mut self.play) else {
            return;
        };
        let (command, scene) =
            (Command::Set(tweak), session.playing.game.simulation().scene_file.clone());
        if !session.retake(Some(command.clone())) {
            session.run_command(command);
        }
        let tuning = Tuning {
            scene,
            entity: id.clone(),
            entity_name,
            path: path.into(),
            value,
            is_chosen: true,
        };
        let is_replaced = |old: &Tuning| {
            old.scene == tuning.scene && old.entity == *id && old.path.starts_with(path)
        };
        self.tunings.retain(|old| !is_replaced(old));
        self.tunings.push(tuning);
    }

    /// Tunes the parts of a transform that a drag has changed, unless they have those values from its last frame.
    pub(crate) fn tune_transform(&mut self, id: &EntityId, old: Transform, new: Transform) {
        let [old, new] = [old, new].map(|it| riposte_world::json::to_value(&it));
        for (field, value) in json_path::entries(&new) {
            let path = [Transform::NAME.to_owned(), field.clone()];
            let tuned = self.tunings.iter().find(|it| it.entity == *id && it.path == path);
            if *value != old[field] && tuned.is_none_or(|it| it.value != *value) {
                self.tune(id, &path, value.clone());
            }
        }
    }

    /// Why a tuning cannot go into the scene that is open, if it cannot.
    pub(crate) fn obstacle_to(&self, tuning: &Tuning) -> Option<String> {
        let document = self.documents.scenes.current();
        match document.filter(|it| it.path() == tuning.scene) {
            None => Some(format!("It belongs to {}. Stop, and open that scene.", tuning.scene)),
            Some(it)
                if it.content().owner(&tuning.entity).is_none()
                    || self.record(&tuning.entity).is_none() =>
            {
                Some(
                    "A script or a subscene has made this entity, so it is not in the scene."
                        .into(),
                )
            }
            Some(_) => None,
        }
    }

    /// Copies the chosen tunings to the scene, as one step to undo.
    pub(crate) fn keep_tunings(&mut self) {
        let all = std::mem::take(&mut self.tunings).into_iter();
        let (kept, others): (Vec<_>, _) =
            all.partition(|it| it.is_chosen && self.obstacle_to(it).is_none());
        self.tunings = others;
        let was_played = std::mem::take(&mut self.open.is_played);
        self.edit("Keep tuning", None, |draft, _| {
            for Tuning { entity, path, value, .. } in &kept {
                draft.set(entity, path, Some(value.clone()));
            }
        });
        self.open.is_played = was_played;
        // A replay that is saved from here on must start from the scene as its file will be.
        if let Some((session, document)) =
            self.play.as_mut().zip(self.open.documents.scenes.current())
            && session.origin.setup.scene_file == document.path()
        {
            session.origin.scene = document.content().scene.clone();
        }
    }
}
