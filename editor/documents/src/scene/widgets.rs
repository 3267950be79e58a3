//! Adding widgets, and moving, sizing and anchoring them.

use riposte_world::{EntityId, SceneEntity, Widget, WidgetKind, json};
use serde_json::{Value, json};

use super::{new_id, operations::Place};
use crate::{Gesture, OpenProject};

/// What can be added, each with fields that make it seen.
pub fn presets() -> Vec<(&'static str, Value)> {
    vec![
        ("Text", json!({ "text": "Text" })),
        (
            "Bar",
            json!({ "kind": "bar", "color": [0.85, 0.22, 0.2], "width": 300, "height": 22, "text_size": 15 }),
        ),
        ("Image", json!({ "kind": "image", "width": 64, "height": 64 })),
        ("Button", json!({ "kind": "button", "text": "Button" })),
        (
            "Slot",
            json!({ "kind": "button", "style": "slot", "width": 72, "height": 72, "draggable": true, "accepts_drops": true }),
        ),
        ("Toggle", json!({ "kind": "toggle", "text": "Toggle" })),
        ("Slider", json!({ "kind": "slider", "text": "Slider", "value": 0.5 })),
        (
            "Drop-down",
            json!({ "kind": "dropdown", "text": "Drop-down", "options": ["One", "Two"] }),
        ),
        ("Field", json!({ "kind": "field", "text": "Type here" })),
        ("Menu", json!({ "kind": "menu", "text": "Menu", "text_size": 30 })),
        ("Panel", json!({ "kind": "panel", "style": "card", "width": 320, "height": 200 })),
        ("Row", json!({ "kind": "row" })),
        ("Column", json!({ "kind": "column" })),
        ("Grid", json!({ "kind": "grid" })),
        ("List", json!({ "kind": "list", "height": 240 })),
        ("Tabs", json!({ "kind": "tabs", "options": ["One", "Two"] })),
    ]
}

impl OpenProject {
    /// As it is shown, with what its prefab gives it.
    pub fn widget(&self, id: &EntityId) -> Option<Widget> {
        Some(Widget::clone(&*self.preview.sim.world.ecs.get::<&Widget>(self.entity(id)?).ok()?))
    }

    /// Adds one in the selected widget if that holds others, and otherwise beside it.
    pub fn add_widget(&mut self, name: &str, fields: Value) {
        let selected = self.selection.primary().and_then(|id| Some((id, self.widget(id)?.kind)));
        let parent = match selected {
            Some((id, kind)) if kind.arranges() || kind == WidgetKind::Panel => Some(id.clone()),
            Some((id, _)) => self.record(id).and_then(|it| it.parent.clone()),
            None => None,
        };
        let mut record = SceneEntity::placing(new_id(), "");
        (record.name, record.prefab, record.parent) =
            (self.unused_name(name), None, parent.or(self.top_level()));
        record.components.insert("widget".into(), fields);
        let id = record.id.clone();
        if self.edit(&format!("Add {name}"), None, |draft, _| draft.add(record, None)) {
            self.selection.set([id]);
        }
    }

    /// Sets some of a widget's numbers, in whole pixels, and its anchor if one is given.
    pub fn place_widget(
        &mut self,
        id: &EntityId,
        numbers: &[(&str, f32)],
        anchor: Option<riposte_world::WidgetAnchor>,
        gesture: Option<Gesture>,
    ) {
        self.edit("Place the widget", gesture, |draft, _| {
            numbers.iter().for_each(|(field, number)| {
                draft.set(id, &["widget", field], Some((number.round() as i64).into()))
            });
            anchor.iter().for_each(|anchor| {
                draft.set(id, &["widget", "anchor"], Some(json::to_value(anchor)))
            });
        });
    }

    /// Puts the selection in the place of another widget of its row, column or grid.
    pub fn reorder_widget(&mut self, own: &EntityId, other: &EntityId) {
        let Some(parent) = self.record(other).and_then(|it| it.parent.clone()) else { return };
        let all = self.children_of(&parent);
        let [Some(from), Some(to)] = [own, other].map(|id| all.iter().position(|it| it == id))
        else {
            return;
        };
        self.selection.set([own.clone()]);
        self.reparent(
            all.get(to + usize::from(to > from)).map_or(Place::Under(&parent), Place::Before),
        );
    }
}
