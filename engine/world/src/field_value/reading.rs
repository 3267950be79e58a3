//! From a struct to its fields' values.

use std::fmt::Error;

use serde::{
    Serialize, Serializer,
    ser::{Impossible, SerializeSeq, SerializeStruct, SerializeTuple, SerializeTupleStruct},
};
use serde_json::Value;

use super::{FieldValue, FieldValues};
use crate::json;

pub(crate) fn values_of(component: &impl Serialize) -> FieldValues {
    let mut fields = FieldValues::new();
    if component.serialize(Reader(Some(&mut fields))).is_ok() {
        return fields;
    }
    // One with flattened fields is a map to serde.
    let Value::Object(fields) = json::to_value(component) else { return FieldValues::new() };
    fields.into_iter().map(|(name, value)| (name.into(), FieldValue::Other(value))).collect()
}

/// Reads a plain value, and fails on any other. Given a list, it reads a struct's fields into that.
struct Reader<'a>(Option<&'a mut FieldValues>);

struct Fields<'a>(&'a mut FieldValues);

#[derive(Default)]
struct Floats([f32; 4], usize);

macro_rules! whole_numbers {
    ($($method:ident($type:ty))*) => {$(
        fn $method(self, number: $type) -> Result<FieldValue, Error> {
            Ok(FieldValue::Other(number.into()))
        }
    )*};
}

macro_rules! not_plain {
    ($($method:ident($($argument:ty),*) -> $result:ty;)*) => {$(
        fn $method(self, $(_: $argument),*) -> Result<$result, Error> {
            Err(Error)
        }
    )*};
}

type Name = &'static str;
type Never = Impossible<FieldValue, Error>;

impl<'a> Serializer for Reader<'a> {
    type Ok = FieldValue;
    type Error = Error;
    type SerializeSeq = Floats;
    type SerializeTuple = Floats;
    type SerializeTupleStruct = Floats;
    type SerializeStruct = Fields<'a>;
    type SerializeTupleVariant = Never;
    type SerializeMap = Never;
    type SerializeStructVariant = Never;

    whole_numbers! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
    }

    not_plain! {
        serialize_char(char) -> FieldValue;
        serialize_bytes(&[u8]) -> FieldValue;
        serialize_unit() -> FieldValue;
        serialize_unit_struct(Name) -> FieldValue;
        serialize_map(Option<usize>) -> Never;
        serialize_tuple_variant(Name, u32, Name, usize) -> Never;
        serialize_struct_variant(Name, u32, Name, usize) -> Never;
    }

    fn serialize_bool(self, flag: bool) -> Result<FieldValue, Error> {
        Ok(FieldValue::Flag(flag))
    }

    fn serialize_f32(self, number: f32) -> Result<FieldValue, Error> {
        Ok(FieldValue::Float(number))
    }

    fn serialize_f64(self, number: f64) -> Result<FieldValue, Error> {
        Ok(FieldValue::Number(number))
    }

    fn serialize_str(self, text: &str) -> Result<FieldValue, Error> {
        Ok(FieldValue::Text(text.to_owned().into()))
    }

    fn serialize_unit_variant(self, _: Name, _: u32, name: Name) -> Result<FieldValue, Error> {
        Ok(FieldValue::Text(name.into()))
    }

    fn serialize_none(self) -> Result<FieldValue, Error> {
        Ok(FieldValue::Other(Value::Null))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, inner: &T) -> Result<FieldValue, Error> {
        inner.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: Name,
        inner: &T,
    ) -> Result<FieldValue, Error> {
        inner.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        _: Name,
        _: &T,
    ) -> Result<FieldValue, Error> {
        Err(Error)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Floats, Error> {
        Ok(Floats::default())
    }

    fn serialize_tuple(self, _: usize) -> Result<Floats, Error> {
        Ok(Floats::default())
    }

    fn serialize_tuple_struct(self, _: Name, _: usize) -> Result<Floats, Error> {
        Ok(Floats::default())
    }

    fn serialize_struct(self, _: Name, count: usize) -> Result<Fields<'a>, Error> {
        let fields = self.0.ok_or(Error)?;
        fields.reserve_exact(count);
        Ok(Fields(fields))
    }
}

impl SerializeStruct for Fields<'_> {
    type Ok = FieldValue;
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(
        &mut self,
        name: Name,
        field: &T,
    ) -> Result<(), Error> {
        let value = field.serialize(Reader(None));
        let value = value.unwrap_or_else(|_| FieldValue::Other(json::to_value(&field)));
        self.0.push((name.into(), value));
        Ok(())
    }

    fn end(self) -> Result<FieldValue, Error> {
        Ok(FieldValue::Other(Value::Null))
    }
}

macro_rules! floats {
    ($($trait:ident::$add:ident)*) => {$(
        impl $trait for Floats {
            type Ok = FieldValue;
            type Error = Error;

            fn $add<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<(), Error> {
                let FieldValue::Float(number) = item.serialize(Reader(None))? else {
                    return Err(Error);
                };
                *self.0.get_mut(self.1).ok_or(Error)? = number;
                self.1 += 1;
                Ok(())
            }

            fn end(self) -> Result<FieldValue, Error> {
                Ok(FieldValue::Floats(self.0, self.1))
            }
        }
    )*};
}

floats! {
    SerializeSeq::serialize_element
    SerializeTuple::serialize_element
    SerializeTupleStruct::serialize_field
}
