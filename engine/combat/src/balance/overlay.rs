//! Lays a project's file over the defaults, which also say what names and types there are.

use std::sync::Arc;

use riposte_assets::toml_text;
use riposte_world::{Error, Result, fail, files};
use toml::{Table, Value};

use super::{Action, Balance, Kind};

const VERSION: u64 = 1;
const LARGEST: f64 = 1e6;
const MOST_ACTIONS: usize = 1000;
/// Those that are divided by.
const NEVER_ZERO: [&str; 3] = ["maximum", "recovery_time", "capacity"];

/// A cause, and the keys that lead to the value at fault.
struct Flaw(Vec<String>, String);

impl Flaw {
    fn new(path: &[&str], cause: impl ToString) -> Self {
        Self(path.iter().map(ToString::to_string).collect(), cause.to_string())
    }

    fn located_in(self, text: &str) -> Error {
        toml_text::blame(text, &self.0, Error::new(self.1))
    }
}

fn number(value: &Value) -> Option<f64> {
    value
        .as_float()
        .or(value.as_integer().map(|it| it as f64))
        .filter(|it| (0.0..=LARGEST).contains(it))
}

fn curve(value: &Value) -> Option<Vec<Vec<f64>>> {
    let point = |it: &Value| {
        it.as_array()?.iter().map(number).collect::<Option<Vec<_>>>().filter(|it| it.len() == 2)
    };
    let points: Vec<_> = value.as_array()?.iter().map(point).collect::<Option<_>>()?;
    (!points.is_empty() && points.is_sorted_by(|a, b| a[0] < b[0])).then_some(points)
}

fn accept(name: &str, usual: &Value, given: &Value) -> Result<Value> {
    let (least, most) = (
        if NEVER_ZERO.contains(&name) { 0.001 } else { 0.0 },
        if name == "fade" { 10.0 } else { LARGEST },
    );
    Ok(match (usual, given) {
        (Value::Float(_), _) => match number(given).filter(|it| (least..=most).contains(it)) {
            Some(number) => number.into(),
            None => fail!("must be a number from {least} to {most}, not {given}"),
        },
        (Value::Array(_), _) => curve(given)
            .ok_or_else(|| {
                Error::new("must be points in rising order, such as [[0, 1], [1, 1.5]]")
            })?
            .into(),
        (_, Value::String(kind)) if name == "kind" => Value::from(kind.trim().to_lowercase())
            .try_into::<Kind>()
            .map(|_| kind.trim().to_lowercase().into())
            .map_err(|error| Error::new(error.message()))?,
        _ if usual.same_type(given) => given.clone(),
        _ => fail!("must be a {}, not {given}", usual.type_str()),
    })
}

fn lay_over(base: &mut Table, given: &Table, path: &[&str]) -> Result<(), Flaw> {
    for (name, value) in given {
        let path = [path, &[name]].concat();
        let Some(usual) = base.get_mut(name) else {
            return Err(Flaw::new(
                &path,
                format!(
                    "is unknown; there are {}",
                    Vec::from_iter(base.keys().map(String::as_str)).join(", ")
                ),
            ));
        };
        match (usual, value) {
            (Value::Table(usual), Value::Table(given)) => lay_over(usual, given, &path)?,
            (usual, _) => {
                *usual = accept(name, usual, value).map_err(|error| Flaw::new(&path, error))?
            }
        }
    }
    Ok(())
}

/// The tables whose entries a project may add to, each with the table that an entry starts as.
const LISTS: [[&str; 2]; 2] = [["actions", "usual_action"], ["effects", "usual_effect"]];

/// Each entry starts as the usual one, with the engine's own of that name over it.
fn lay_entries(whole: &mut Table, [list, usual]: [&str; 2], given: &Table) -> Result<(), Flaw> {
    let mut all = whole[list].as_table().cloned().unwrap_or_default();
    // An effect is found in any letter case, so `Burning` must change `burning` and not hide it.
    let spell = |name: &String| {
        let lower = name.to_lowercase();
        if list == "effects" && all.contains_key(&lower) { lower } else { name.clone() }
    };
    let given = &Table::from_iter(given.iter().map(|(name, fields)| (spell(name), fields.clone())));
    // A stand-in copies what it replaces, so that must have been laid first.
    let mut entries = Vec::from_iter(given);
    entries.sort_by_key(|(_, fields)| fields.get("replaces").is_some());
    for (name, fields) in entries {
        let replaced = fields.get("replaces").and_then(|it| all.get(it.as_str()?)).cloned();
        let own = all.entry(name).or_insert_with(|| {
            let mut first = replaced.unwrap_or_else(|| whole[usual].clone());
            if let Some((state, name)) = first.get_mut("state").zip(fields.get("replaces"))
                && state.as_str() == Some("")
                && name.is_str()
            {
                state.clone_from(name);
            }
            first
        });
        match (own, fields) {
            (Value::Table(own), Value::Table(fields)) => lay_over(own, fields, &[list, name])?,
            _ => return Err(Flaw::new(&[list, name], format!("must be a table, not {fields}"))),
        }
    }
    if all.len() > MOST_ACTIONS || all.contains_key("sprint") {
        return Err(Flaw::new(
            &[list],
            format!("there can be {MOST_ACTIONS}, and none called `sprint`"),
        ));
    }
    whole.insert(list.into(), all.into());
    Ok(())
}

fn build(whole: Table) -> Result<Balance, Flaw> {
    let mut balance: Balance = whole.clone().try_into().map_err(|error| Flaw::new(&[], error))?;
    for (name, fields) in whole["actions"].as_table().into_iter().flatten() {
        let mut fields = fields.as_table().cloned().unwrap_or_default();
        fields.insert("name".into(), name.as_str().into());
        let mut action: Action =
            fields.try_into().map_err(|error| Flaw::new(&["actions", name], error))?;
        if action.state.is_empty() {
            action.state.clone_from(name);
        }
        if action.kind == Kind::Reaction
            && action.longest == 0.0
            && !["death", "ragdoll_limp"].contains(&&**name)
        {
            return Err(Flaw::new(
                &["actions", name, "longest"],
                "must be above 0, or the reaction would never end",
            ));
        }
        balance.actions.insert_sorted(action.name.clone(), Arc::new(action));
    }
    balance
        .link_actions()
        .map_err(|(name, field, error)| Flaw::new(&["actions", &name, field], error))?;
    Ok(Balance { whole, ..balance })
}

fn take_entries(table: &mut Table, list: &str) -> Result<Table, Flaw> {
    match table.insert(list.into(), Table::new().into()) {
        Some(Value::Table(entries)) => Ok(entries),
        Some(_) => {
            Err(Flaw::new(&[list], format!("must be a table of {list}, such as [{list}.NAME]")))
        }
        None => Ok(Table::new()),
    }
}

pub(super) fn parse(text: &str) -> Result<Balance> {
    let read = toml_text::parse::<Table>;
    let (mut whole, mut given) = (read(Balance::DEFAULTS)?, read(text)?);
    files::check_version(
        given.get("version").and_then(Value::as_integer).and_then(|it| it.try_into().ok()),
        VERSION,
    )?;
    let combine = || {
        let mut entries = Vec::new();
        for list in LISTS {
            entries.push((list, take_entries(&mut whole, list[0])?));
            entries.push((list, take_entries(&mut given, list[0])?));
        }
        lay_over(&mut whole, &given, &[])?;
        entries.iter().try_for_each(|(list, given)| lay_entries(&mut whole, *list, given))?;
        build(whole)
    };
    combine().map_err(|flaw| flaw.located_in(text))
}

impl Balance {
    /// What a file's text would give if one of its numbers, such as `actions.roll.cost`, were another.
    pub fn with_number(text: &str, key: &str, number: f64) -> Result<Self> {
        let (whole, mut given) =
            (Value::from(parse(text)?.whole), toml_text::parse::<Table>(text)?);
        let mut names = Vec::from_iter(key.split('.'));
        if !names
            .iter()
            .try_fold(&whole, |table, name| table.get(name))
            .is_some_and(Value::is_float)
        {
            fail!("the balance has no number `{key}`; `riposte reference balance` prints them all");
        }
        let (last, mut table) = (names.pop().unwrap_or_default(), &mut given);
        for name in names {
            let inner = table.entry(name).or_insert_with(|| Table::new().into());
            table = inner.as_table_mut().expect("the text has been checked");
        }
        table.insert(last.into(), number.into());
        parse(&given.to_string()).map_err(|error| Error::new(error.cause()))
    }

    /// The same with some fields of one action set. It is added if it is new.
    pub(crate) fn with_action(&self, name: &str, fields: &serde_json::Value) -> Result<Self> {
        let (mut whole, fields) =
            (self.whole.clone(), Value::try_from(fields).map_err(Error::new)?);
        lay_entries(&mut whole, LISTS[0], &Table::from_iter([(name.to_owned(), fields)]))
            .and_then(|()| build(whole))
            .map_err(|flaw| flaw.located_in(""))
    }
}
