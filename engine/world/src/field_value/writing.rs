//! From fields' values to a struct.

use serde::{
    Deserializer,
    de::{
        DeserializeOwned, IntoDeserializer, Visitor,
        value::{MapDeserializer, SeqDeserializer, StrDeserializer},
    },
    forward_to_deserialize_any,
};
use serde_json::{Error, Value};

use super::{FieldValue, FieldValues};

pub(crate) fn build<T: DeserializeOwned>(fields: &FieldValues) -> crate::Result<T> {
    let source = || MapDeserializer::new(fields.iter().map(|(name, value)| (&**name, value)));
    // Keeping track of the path costs as much as the rest, and only an error needs it.
    T::deserialize(source())
        .or_else(|_| serde_path_to_error::deserialize(source()).map_err(crate::Error::new))
}

impl<'a> IntoDeserializer<'a, Error> for &'a FieldValue {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'a> Deserializer<'a> for &'a FieldValue {
    type Error = Error;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            FieldValue::Flag(flag) => visitor.visit_bool(*flag),
            FieldValue::Number(number) => visitor.visit_f64(*number),
            FieldValue::Float(number) => visitor.visit_f32(*number),
            FieldValue::Floats(numbers, count) => {
                SeqDeserializer::new(numbers[..*count].iter().copied()).deserialize_any(visitor)
            }
            FieldValue::Text(text) => visitor.visit_borrowed_str(text),
            FieldValue::Other(value) => value.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, Error> {
        match self {
            FieldValue::Other(Value::Null) => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'a>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self {
            FieldValue::Text(text) => visitor.visit_enum(StrDeserializer::new(text)),
            FieldValue::Other(value) => value.deserialize_enum(name, variants, visitor),
            _ => self.deserialize_any(visitor),
        }
    }

    forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}
