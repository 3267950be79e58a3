use std::{borrow::Borrow, fmt, ops::Deref, sync::Arc};

use riposte_world::{Error, Result, fail};
use serde::{Deserialize, Serialize};

const LONGEST: usize = 64;

/// Of an axis, a tag, a fact or the like. It is kept in lower case, and fits into a condition.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Name(Arc<str>);

impl Name {
    pub(crate) fn new(text: &str) -> Result<Self> {
        let text = text.trim();
        if text.is_empty() || text.chars().count() > LONGEST {
            fail!("a name has from 1 to {LONGEST} letters");
        } else if !text.chars().all(|it| it.is_alphanumeric() || it == '_') {
            fail!("`{text}` cannot be a name; use letters, digits and `_`");
        }
        Ok(Self(text.to_lowercase().into()))
    }

    /// For names that are known to be sound.
    pub(crate) fn known(text: &str) -> Self {
        Self(text.into())
    }
}

/// Refuses a name that is not among some, and lists those.
pub(crate) fn one_of<'a>(
    what: &str,
    name: &str,
    allowed: impl IntoIterator<Item = &'a str>,
) -> Result<()> {
    let allowed = Vec::from_iter(allowed);
    match allowed.as_slice() {
        all if all.contains(&name) => Ok(()),
        [] => fail!("there is no {what} called `{name}`, nor any other"),
        all => fail!("there is no {what} called `{name}`; there are {}", all.join(", ")),
    }
}

impl TryFrom<String> for Name {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        Self::new(&text)
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}
