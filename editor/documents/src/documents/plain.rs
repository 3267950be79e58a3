//! Small files, whose every edit is their whole content.

use riposte_world::{Result, json};
use serde_json::Value;

use super::{Content, splice};
use crate::files::references::{Moved, relink_text, relink_value};

/// Of graphs, trees, effects and markers.
const VERSION: u64 = 1;

impl Content for String {
    type Edit = Self;
    const IS_TEXT: bool = true;

    fn parse(text: &str) -> Result<Self> {
        Ok(text.replace("\r\n", "\n"))
    }

    fn write(&self, base: &str) -> String {
        match base.contains("\r\n") {
            true if base.replace("\r\n", "\n") == *self => base.into(),
            true => self.replace('\n', "\r\n"),
            false => self.clone(),
        }
    }

    fn apply(&mut self, edit: Self) -> Self {
        std::mem::replace(self, edit)
    }

    fn replacement(self) -> Self {
        self
    }

    fn relink(edit: &mut Self, path: &str, moved: Moved) {
        if let Ok(Some(mended)) = relink_text(path, edit, moved) {
            *edit = mended;
        }
    }
}

impl Content for Value {
    type Edit = Self;

    fn parse(text: &str) -> Result<Self> {
        json::parse_versioned(text, VERSION)
    }

    fn write(&self, base: &str) -> String {
        let spliced = json::parse(base).map(|old| splice::rewrite(base, &old, self)).ok();
        spliced
            .filter(|text| json::parse::<Self>(text).is_ok_and(|it| it == *self))
            .unwrap_or_else(|| json::to_text(self))
    }

    fn apply(&mut self, edit: Self) -> Self {
        std::mem::replace(self, edit)
    }

    fn replacement(self) -> Self {
        self
    }

    fn relink(edit: &mut Self, _: &str, moved: Moved) {
        relink_value(edit, moved);
    }
}
