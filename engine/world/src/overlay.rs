//! Some given fields over a component's others, read as one object with nothing copied.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeSeed, MapAccess, Visitor, value::BorrowedStrDeserializer},
};
use serde_json::{Error, Value, value::RawValue};

/// Where a field's value comes from.
#[derive(Clone, Copy)]
enum Source<'a> {
    Value(&'a Value),
    Text(&'a RawValue),
}

/// Fields in the order in which they were first set.
#[derive(Default)]
pub(crate) struct Overlay<'a> {
    fields: Vec<(&'a str, Source<'a>)>,
    /// How many values have been read.
    read: usize,
}

impl<'a> Overlay<'a> {
    pub(crate) fn of(fields: &'a serde_json::Map<String, Value>) -> Self {
        let fields = fields.iter().map(|(name, it)| (name.as_str(), Source::Value(it)));
        Self { fields: fields.collect(), read: 0 }
    }

    pub(crate) fn set(&mut self, name: &'a str, value: &'a Value) {
        match self.fields.iter_mut().find(|it| it.0 == name) {
            Some(known) => known.1 = Source::Value(value),
            None => self.fields.push((name, Source::Value(value))),
        }
    }
}

/// Splits the text of an object, and parses none of its values.
impl<'a> Deserialize<'a> for Overlay<'a> {
    fn deserialize<D: Deserializer<'a>>(text: D) -> Result<Self, D::Error> {
        text.deserialize_map(Self::default())
    }
}

impl<'a> Visitor<'a> for Overlay<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object of fields")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut fields: M) -> Result<Self, M::Error> {
        while let Some((name, text)) = fields.next_entry()? {
            self.fields.push((name, Source::Text(text)));
        }
        Ok(self)
    }
}

impl<'a> MapAccess<'a> for Overlay<'a> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'a>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let next = self.fields.get(self.read);
        next.map(|(name, _)| seed.deserialize(BorrowedStrDeserializer::new(name))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.read += 1;
        match self.fields[self.read - 1].1 {
            Source::Value(value) => seed.deserialize(value),
            Source::Text(text) => seed.deserialize(text),
        }
    }
}
