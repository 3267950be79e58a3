//! Checks and joins what one action says of others.

use std::sync::Arc;

use riposte_world::{Error, Result, fail};

use super::{Action, Balance, Kind};
use riposte_assets::sheet::plain;

/// The action at fault, its field, and the cause.
pub(super) type BadLink = (Arc<str>, &'static str, Error);

impl Balance {
    fn check_link(&self, action: &Action, field: &str, name: &str) -> Result<()> {
        if field == "inflicts" {
            return self.effect(name).map(drop);
        }
        let other = self.action(name)?;
        match field {
            "victim" if other.kind != Kind::Reaction || name == "death" => {
                fail!("`{name}` must have the kind `reaction`, and not be `death`")
            }
            "paired" if other.victim.is_empty() => fail!("`{name}` must have a `victim`"),
            "replaces" if action.move_set.is_empty() => fail!("needs a `move_set` beside it"),
            "replaces" if !other.replaces.is_empty() || name == "death" => {
                fail!("`{name}` cannot be replaced")
            }
            "replaces"
                if (other.kind.is_held(), other.kind.is_imposed())
                    != (action.kind.is_held(), action.kind.is_imposed()) =>
            {
                fail!("`{name}` is of another kind, and is not asked for in the same way")
            }
            "replaces" if other.stand_ins.iter().any(|it| it.0 == plain(&action.move_set)) => {
                fail!("another action already replaces `{name}` in this move set")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn link_actions(&mut self) -> Result<(), BadLink> {
        for index in 0..self.actions.len() {
            let action = self.actions[index].clone();
            let own = [
                ("inflicts", &*action.inflicts),
                ("victim", &action.victim),
                ("replaces", &action.replaces),
            ];
            for (field, name) in own.into_iter().chain(action.followers()) {
                if !name.is_empty() {
                    let blame = |error| (action.name.clone(), field, error);
                    self.check_link(&action, field, name).map_err(blame)?;
                }
            }
            if !action.victim.is_empty() && !self.victims.contains(&action.victim) {
                self.victims.push(action.victim.clone());
            }
            if self.victims.len() > u64::BITS as usize {
                return Err((
                    action.name.clone(),
                    "victim",
                    Error::new("there can be 64 such reactions"),
                ));
            }
            if let Some(replaced) = self.actions.get_mut(&*action.replaces) {
                let stand_in = (plain(&action.move_set), action.name.clone());
                Arc::make_mut(replaced).stand_ins.push(stand_in);
            } else if !action.move_set.is_empty() {
                let error = Error::new("needs the action that it `replaces` beside it");
                return Err((action.name.clone(), "move_set", error));
            }
        }
        Ok(())
    }
}
