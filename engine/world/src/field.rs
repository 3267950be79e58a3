use glam::Vec4;
use serde_json::{Map, Value};

use crate::{Color, FieldValue, Result, fail, json};

/// Far above any real distance or factor, and small enough that products stay finite in `f32`.
const LARGEST_NUMBER: f64 = 1e7;

/// One field of a component, as its registration describes it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// The name in files and in Lua.
    pub name: String,
    /// What it means, with its unit.
    pub doc: String,
    /// What it holds.
    pub kind: FieldKind,
    /// Another field, and the values of it under which this one matters.
    condition: Option<(String, Vec<Value>)>,
}

/// What a field holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum FieldKind {
    /// True or false.
    Flag,
    /// A number in a closed range.
    Number(std::ops::RangeInclusive<f64>),
    /// Any text.
    Text,
    /// One of some names.
    Choice(Vec<String>),
    /// Two numbers. One stands for both.
    Pair,
    /// Three numbers.
    Vector,
    /// A unit quaternion.
    Rotation,
    /// An sRGB colour.
    Color,
    /// Another entity's id, or null.
    Entity,
    /// The path of a project file with one of these extensions.
    File(Vec<String>),
    /// The name of a clip of the entity's model.
    Clip,
    /// For each of some clips that the entity's graph names, another clip.
    Clips,
    /// The name of a node of the model of the entity, of its parent, or of the one that it names.
    Node,
    /// Names of nodes of the entity's model.
    Nodes,
    /// A number for each of some morph targets of the entity's model.
    Morphs,
    /// A number of at most 1 for each of any names.
    Shares,
    /// For each of some materials of the entity's model, what differs from the file.
    Materials,
    /// A text or a number for each of any names.
    Values,
    /// A list of any texts.
    Texts,
    /// Values for the properties that the entity's script declares. An entity is `{"entity": ID}`.
    Properties,
    /// Anything else. Only the component's `Deserialize` checks it.
    Other,
}

impl Field {
    /// A field that always matters.
    pub fn new(name: &str, doc: &str, kind: FieldKind) -> Self {
        Self { name: name.into(), doc: doc.into(), kind, condition: None }
    }

    pub(crate) fn from_schema(name: &str, schema: &Value) -> Self {
        let condition = schema["when"].as_object().and_then(|when| {
            let (other, values) = when.iter().next()?;
            Some((other.clone(), values.as_array()?.clone()))
        });
        Self { name: name.to_owned(), doc: doc_of(schema), kind: FieldKind::of(schema), condition }
    }

    /// The symbol of the unit that its description names, if it names one.
    pub fn unit(&self) -> Option<&'static str> {
        const UNITS: [(&str, &str); 10] = [
            ("metres a second", "m/s"),
            ("degrees a second", "°/s"),
            ("in metres", "m"),
            ("in seconds", "s"),
            ("in degrees", "°"),
            ("in kilograms", "kg"),
            ("in newtons", "N"),
            ("in lux", "lx"),
            ("in candela", "cd"),
            ("in stops", "EV"),
        ];
        let doc = self.doc.to_lowercase();
        UNITS.iter().find(|(words, _)| doc.contains(words)).map(|(_, symbol)| *symbol)
    }

    /// Whether the field has any effect, given the component's other fields.
    pub fn matters(&self, component: &Map<String, Value>) -> bool {
        self.condition.as_ref().is_none_or(|(other, values)| {
            component.get(other).is_some_and(|value| values.contains(value))
        })
    }
}

pub(crate) fn doc_of(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ")
}

fn texts<'a>(values: impl IntoIterator<Item = &'a Value>) -> Vec<String> {
    values.into_iter().filter_map(|value| Some(value.as_str()?.to_owned())).collect()
}

impl FieldKind {
    fn of(schema: &Value) -> Self {
        if let Some(extensions) = schema["extensions"].as_array() {
            return Self::File(texts(extensions));
        }
        if let Some(variants) = schema["oneOf"].as_array()
            && variants.iter().all(|variant| variant["const"].is_string())
        {
            return Self::Choice(texts(variants.iter().map(|variant| &variant["const"])));
        }
        if let Some(names) = schema["enum"].as_array() {
            return Self::Choice(texts(names));
        }
        let kind = schema["kind"].as_str().or(schema["type"].as_str());
        match (kind.unwrap_or_default(), schema["maxItems"].as_u64()) {
            ("boolean", _) => Self::Flag,
            ("number", _) => {
                let min = schema["minimum"].as_f64().unwrap_or(-LARGEST_NUMBER);
                Self::Number(min..=schema["maximum"].as_f64().unwrap_or(LARGEST_NUMBER))
            }
            ("string", _) => Self::Text,
            ("array", Some(2)) => Self::Pair,
            ("array", Some(3)) => Self::Vector,
            ("array", Some(4)) => Self::Rotation,
            ("color", _) => Self::Color,
            ("entity", _) => Self::Entity,
            ("clip", _) => Self::Clip,
            ("clips", _) => Self::Clips,
            ("node", _) => Self::Node,
            ("nodes", _) => Self::Nodes,
            ("morphs", _) => Self::Morphs,
            ("shares", _) => Self::Shares,
            ("values", _) => Self::Values,
            ("materials", _) => Self::Materials,
            ("properties", _) => Self::Properties,
            ("array", None) if schema["items"]["type"] == "string" => Self::Texts,
            _ => Self::Other,
        }
    }

    /// As [`accept`](Self::accept), for a typed value.
    pub fn accept_value(&self, value: FieldValue) -> Result<FieldValue> {
        let fits = match (self, &value) {
            (Self::Flag, FieldValue::Flag(_)) => true,
            (Self::Text | Self::File(_), FieldValue::Text(_)) => true,
            (Self::Number(range), FieldValue::Number(number)) => range.contains(number),
            (Self::Vector, FieldValue::Floats(numbers, 3)) => {
                numbers.iter().all(|it| f64::from(it.abs()) <= LARGEST_NUMBER)
            }
            (Self::Color, FieldValue::Floats(numbers, 3)) => {
                numbers.iter().all(|it| (0.0..=1.0).contains(it))
            }
            (Self::Rotation, FieldValue::Floats(numbers, 4)) => is_unit(Vec4::from(*numbers)),
            _ => false,
        };
        if fits { Ok(value) } else { self.accept(&value.to_json()).map(FieldValue::Other) }
    }

    /// Refuses a value that does not fit, and returns one that does in its proper form.
    pub fn accept(&self, value: &Value) -> Result<Value> {
        let limit = LARGEST_NUMBER;
        match self {
            Self::Number(range) if !value.as_f64().is_some_and(|n| range.contains(&n)) => {
                fail!("must be a number from {} to {}, not {value}", range.start(), range.end())
            }
            Self::Flag if !value.is_boolean() => fail!("must be true or false, not {value}"),
            Self::Text | Self::File(_) if !value.is_string() => fail!("must be text, not {value}"),
            Self::Choice(names) => {
                let given = value.as_str().unwrap_or_default().trim();
                match names.iter().find(|name| name.eq_ignore_ascii_case(given)) {
                    Some(name) => Ok(name.as_str().into()),
                    None => fail!("must be one of {}, not {value}", names.join(", ")),
                }
            }
            Self::Pair if value.is_number() => self.accept(&vec![value.clone(); 2].into()),
            Self::Pair if numbers::<2>(value, -limit, limit).is_none() => {
                fail!("must be one or two numbers within ±{limit}, not {value}")
            }
            Self::Vector if numbers::<3>(value, -limit, limit).is_none() => {
                fail!("must be three numbers within ±{limit}, not {value}")
            }
            // Lua cannot tell an empty list from an empty object.
            Self::Morphs
            | Self::Shares
            | Self::Values
            | Self::Clips
            | Self::Materials
            | Self::Properties
                if value.as_array().is_some_and(Vec::is_empty) =>
            {
                Ok(Map::new().into())
            }
            Self::Morphs
                if !value.as_object().is_some_and(|all| {
                    all.values().all(|it| it.as_f64().is_some_and(|it| it.abs() <= limit))
                }) =>
            {
                fail!("must give each name a number within ±{limit}, not {value}")
            }
            Self::Shares
                if !value.as_object().is_some_and(|all| {
                    all.values()
                        .all(|it| it.as_f64().is_some_and(|it| (-limit..=1.0).contains(&it)))
                }) =>
            {
                fail!("must give each name a number of at most 1, not {value}")
            }
            Self::Texts
                if !value.as_array().is_some_and(|all| all.iter().all(Value::is_string)) =>
            {
                fail!("must be a list of texts, not {value}")
            }
            Self::Color if let Some(color) = value.as_str().and_then(Color::from_hex) => {
                Ok(json::to_value(&color))
            }
            Self::Color if numbers::<3>(value, 0.0, 1.0).is_none() => {
                fail!("must be three numbers from 0 to 1, or like \"#ff8800\", not {value}")
            }
            Self::Rotation => match numbers(value, -limit, limit).map(Vec4::from) {
                Some(turn) if is_unit(turn) => Ok(value.clone()),
                Some(turn) if turn.length() > 1e-6 => Ok(json::to_value(&turn.normalize())),
                _ => fail!("must be a quaternion, such as [0, 0, 0, 1], not {value}"),
            },
            _ => Ok(value.clone()),
        }
    }
}

fn is_unit(turn: Vec4) -> bool {
    (turn.length() - 1.0).abs() < 1e-6
}

fn numbers<const N: usize>(value: &Value, min: f64, max: f64) -> Option<[f32; N]> {
    let within = |item: &Value| item.as_f64().filter(|n| (min..=max).contains(n)).map(|n| n as f32);
    value.as_array()?.iter().map(within).collect::<Option<Vec<_>>>()?.try_into().ok()
}
