//! A card as a form. It edits the card's text, and keeps that text's layout and comments.

use egui::{CollapsingHeader, ScrollArea, TextEdit, Ui};
use egui_phosphor::regular as icons;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};

use crate::{panes::fields, widgets};

#[derive(Clone, Copy)]
enum Holds {
    Text,
    /// One on each line.
    Texts,
    Number,
    Flag,
}

/// Each key with what it holds, and the text that a new entry starts with.
type Form = &'static [(&'static str, Holds, &'static str)];

const WHEN: (&str, Holds, &str) = ("when", Holds::Text, "");
const OWN: Form =
    &[("name", Holds::Text, ""), ("goal", Holds::Text, ""), ("speech", Holds::Text, "")];
const KNOWLEDGE: Form = &[("public", Holds::Texts, ""), ("private", Holds::Texts, "")];
/// Tables of entries by their names.
const NAMED: [(&str, Form); 4] = [
    ("axes", &[("start", Holds::Number, ""), ("max", Holds::Number, "")]),
    (
        "exchanges",
        &[
            WHEN,
            ("intent", Holds::Text, "inquire"),
            ("choice", Holds::Texts, "…"),
            ("line", Holds::Texts, "…"),
            ("again", Holds::Flag, ""),
            ("ends", Holds::Flag, ""),
        ],
    ),
    (
        "secrets",
        &[
            ("text", Holds::Text, "…"),
            ("unlock", Holds::Text, "trust >= 30"),
            ("line", Holds::Texts, "…"),
        ],
    ),
    (
        "taboos",
        &[("text", Holds::Text, "…"), ("line", Holds::Texts, "…"), ("examples", Holds::Texts, "")],
    ),
];
/// Lists of entries.
const LISTED: [(&str, Form); 2] = [
    ("lines", &[("to", Holds::Text, "greeting"), WHEN, ("text", Holds::Texts, "…")]),
    ("choices", &[("intent", Holds::Text, "inquire"), WHEN, ("text", Holds::Texts, "…")]),
];

/// A key as the card spells it, since that may be in any letter case.
fn spelt(table: &dyn TableLike, key: &str) -> String {
    table.iter().map(|it| it.0).find(|it| it.eq_ignore_ascii_case(key)).unwrap_or(key).into()
}

/// Returns the new value if it has changed. An empty text is no value.
fn control(ui: &mut Ui, (key, holds): (&str, Holds), old: Option<&Value>) -> Option<Option<Value>> {
    let listed = old
        .and_then(Value::as_array)
        .map(|all| Vec::from_iter(all.iter().filter_map(Value::as_str)).join("\n"));
    let mut text = listed.unwrap_or_else(|| old.and_then(Value::as_str).unwrap_or_default().into());
    match holds {
        Holds::Text => widgets::line(ui, &mut text, key, f32::INFINITY)
            .changed()
            .then(|| (!text.is_empty()).then(|| text.into())),
        Holds::Texts => {
            let field =
                ui.add(TextEdit::multiline(&mut text).desired_rows(1).desired_width(f32::INFINITY));
            let value = if text.contains('\n') {
                Array::from_iter(text.split('\n')).into()
            } else {
                Value::from(&text)
            };
            widgets::label_of(field, key).changed().then(|| (!text.is_empty()).then_some(value))
        }
        Holds::Number => {
            let mut number =
                old.and_then(Value::as_integer).unwrap_or(if key == "max" { 100 } else { 0 })
                    as f32;
            widgets::label_of(ui.add(widgets::number(&mut number, 0.3).range(0.0..=1000.0)), key)
                .changed()
                .then(|| Some((number.round() as i64).into()))
        }
        Holds::Flag => {
            let mut is_on = old.and_then(Value::as_bool).unwrap_or(false);
            widgets::named(ui.checkbox(&mut is_on, ""), key)
                .changed()
                .then(|| is_on.then(|| true.into()))
        }
    }
}

fn rows(ui: &mut Ui, table: &mut dyn TableLike, form: Form) {
    for &(key, holds, _) in form {
        let own = spelt(table, key);
        let new = fields::row(ui, &widgets::readable(key), "", |ui| {
            control(ui, (key, holds), table.get(&own).and_then(Item::as_value))
        });
        match (new, table.get_mut(&own).and_then(Item::as_value_mut)) {
            (Some(Some(mut new)), Some(old)) => {
                std::mem::swap(new.decor_mut(), old.decor_mut());
                *old = new;
            }
            (Some(Some(new)), None) => _ = table.insert(&own, new.into()),
            (Some(None), _) => _ = table.remove(&own),
            (None, _) => {}
        }
    }
}

fn fresh(form: Form) -> Table {
    form.iter().filter(|it| !it.2.is_empty()).map(|(key, _, first)| (*key, *first)).collect()
}

/// Returns whether it is to be removed.
fn entry(ui: &mut Ui, title: &str, table: &mut dyn TableLike, form: Form) -> bool {
    let heading = ui.horizontal(|ui| {
        ui.strong(title);
        widgets::tool(ui, icons::TRASH, &format!("Remove {title}"), false).clicked()
    });
    ui.push_id(title, |ui| rows(ui, table, form));
    heading.inner
}

/// An empty one is not written.
fn table_at<'a>(card: &'a mut DocumentMut, key: &str) -> Option<&'a mut dyn TableLike> {
    let (key, mut new) = (spelt(card.as_table(), key), Table::new());
    new.set_implicit(true);
    card.entry(&key).or_insert(new.into()).as_table_like_mut()
}

fn named(ui: &mut Ui, all: &mut dyn TableLike, (key, form): (&str, Form)) {
    let mut removed = None;
    for (name, item) in all.iter_mut() {
        if item.as_table_like_mut().is_some_and(|table| entry(ui, &name, table, form)) {
            removed = Some(name.to_owned());
        }
    }
    removed.iter().for_each(|name| _ = all.remove(name));
    if let Some(name) =
        widgets::committed_line(ui, "", &format!("Add to {key}, by a name"), f32::INFINITY)
            .filter(|it| !it.is_empty())
    {
        all.entry(&name).or_insert(fresh(form).into());
    }
}

fn listed(ui: &mut Ui, card: &mut DocumentMut, (key, form): (&str, Form)) {
    let own = spelt(card.as_table(), key);
    let Some(all) =
        card.entry(&own).or_insert(ArrayOfTables::new().into()).as_array_of_tables_mut()
    else {
        return drop(ui.weak("These are written on one line, so edit them in the text."));
    };
    let removed = all
        .iter_mut()
        .enumerate()
        .filter_map(|(place, table)| {
            entry(ui, &format!("{key} {}", place + 1), table, form).then_some(place)
        })
        .last();
    removed.into_iter().for_each(|place| _ = all.remove(place));
    if widgets::button(ui, icons::PLUS, &format!("Add to {key}")).clicked() {
        all.push(fresh(form));
    }
}

/// Returns the card's new text, if the form has changed it.
pub(super) fn show(ui: &mut Ui, text: &str) -> Option<String> {
    let mut card = text.parse::<DocumentMut>().ok()?;
    let before = card.to_string();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        rows(ui, card.as_table_mut(), OWN);
        table_at(&mut card, "knowledge").into_iter().for_each(|table| rows(ui, table, KNOWLEDGE));
        for section in NAMED {
            CollapsingHeader::new(widgets::readable(section.0))
                .show(ui, |ui| table_at(&mut card, section.0).map(|all| named(ui, all, section)));
        }
        for section in LISTED {
            CollapsingHeader::new(widgets::readable(section.0))
                .show(ui, |ui| listed(ui, &mut card, section));
        }
    });
    Some(card.to_string()).filter(|after| *after != before)
}
