//! Reads and changes the fields of a TOML file, keeping its layout and its comments.

use toml_edit::{DocumentMut, Item, Table, Value};

pub(super) fn find<'a>(document: &'a DocumentMut, path: &[&str]) -> Option<&'a Item> {
    path.iter().try_fold(document.as_item(), |item, key| item.get(key))
}

pub(super) fn keys(document: &DocumentMut, path: &[&str]) -> Vec<String> {
    find(document, path)
        .and_then(Item::as_table_like)
        .into_iter()
        .flat_map(|it| it.iter())
        .map(|(key, _)| key.into())
        .collect()
}

/// Sets a value or, with none, takes it out.
pub(super) fn set(
    document: &mut DocumentMut,
    table: &[&str],
    key: &str,
    value: Option<Value>,
) -> Option<()> {
    let mut item = document.as_item_mut();
    for name in table {
        let mut new = Table::new();
        new.set_implicit(true);
        item = item.as_table_like_mut()?.entry(name).or_insert(Item::Table(new));
    }
    let table = item.as_table_like_mut()?;
    match (value, table.get_mut(key).and_then(Item::as_value_mut)) {
        (Some(mut value), Some(old)) => {
            std::mem::swap(value.decor_mut(), old.decor_mut());
            *old = value;
        }
        (Some(value), None) => drop(table.insert(key, value.into())),
        (None, _) => drop(table.remove(key)),
    }
    Some(())
}
