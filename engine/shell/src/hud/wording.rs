//! What a widget says, in the player's language and with its values filled in.

use riposte_ui::{BoundValues, Catalog, Label, RichText, placeholders};
use riposte_world::World;
use serde_json::Value;

/// In bytes. What is longer could not be read on a screen anyway.
const LONGEST_TEXT: usize = 20_000;

fn cut(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_TEXT)]
}

fn spelt(value: &Value) -> String {
    match value {
        Value::String(text) => cut(text).into(),
        Value::Number(number) => {
            ((number.as_f64().unwrap_or_default() * 100.0).round() / 100.0 + 0.0).to_string()
        }
        other => other.to_string(),
    }
}

pub(super) fn wording(world: &World, catalog: &Catalog, Label { node, option }: Label) -> RichText {
    let (widget, bound) = (&node.widget, world.ecs.get::<&BoundValues>(node.entity).ok());
    let source = cut(option.map_or(&widget.text, |it| &widget.options[it]));
    let value = |name: &str| widget.args.get(name).or(bound.as_ref().and_then(|it| it.0.get(name)));
    let count = placeholders(&widget.plural)
        .find_map(|name| value(name)?.as_f64())
        .filter(|_| option.is_none());
    let text = match (count, widget.translate) {
        (Some(count), true) => {
            catalog.translate_plural([source, cut(&widget.plural)], count).into()
        }
        (Some(count), false) => {
            Catalog::default().translate_plural([source, cut(&widget.plural)], count).into()
        }
        (None, true) => catalog.translate(source),
        (None, false) => source.to_owned(),
    };
    if !widget.is_rich() {
        return RichText::plain(&text);
    }
    let filling = |name: &str| match name.strip_prefix('@') {
        Some(name) => value(name).map(|it| catalog.translate(&spelt(it))),
        None => value(name).map(spelt),
    };
    let rich = RichText::parse(&text, &filling);
    if rich.text.len() > 2 * LONGEST_TEXT { RichText::plain(cut(&rich.text)) } else { rich }
}
