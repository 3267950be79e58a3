//! Gathers every sentence of a card whose meaning is known.

use indexmap::IndexMap;

use crate::{
    card::{Card, Texts},
    name::Name,
};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Label {
    /// An intent, `taboo` or `unclear`.
    pub(super) class: Name,
    pub(super) topic: Option<Name>,
    pub(super) risk: u8,
    pub(super) exchanges: Vec<Name>,
    pub(super) taboo: Option<Name>,
}

/// Of a sentence that stands twice, the more particular label holds.
pub(super) fn examples(card: &Card) -> IndexMap<String, Label> {
    let mut all = IndexMap::<String, Label>::new();
    let mut add = |texts: &Texts, label: Label| {
        for text in &texts.0 {
            let known = all
                .entry(text.clone())
                .or_insert_with(|| Label { exchanges: Vec::new(), ..label.clone() });
            known.exchanges.extend_from_slice(&label.exchanges);
        }
    };
    let plain = |class: &Name, topic: Option<&Name>, risk| Label {
        class: class.clone(),
        topic: topic.cloned(),
        risk,
        exchanges: Vec::new(),
        taboo: None,
    };
    let breaking =
        |name: &Name| Label { taboo: Some(name.clone()), ..plain(&Name::known("taboo"), None, 0) };
    for (name, taboo) in &card.taboos {
        add(&taboo.examples, breaking(name));
    }
    for (name, it) in &card.exchanges {
        // Claims sound alike whether or not they are true, which is for the facts to say.
        let class = if it.true_if.is_some() { &Name::known("deceive") } else { &it.intent };
        let label = it.breaks.as_ref().map_or(plain(class, Some(&it.topic), it.risk), breaking);
        let label = Label { exchanges: vec![name.clone()], ..label };
        add(&it.examples, label.clone());
        add(&it.choice, label);
    }
    for it in &card.examples {
        add(&it.text, plain(&it.intent, it.topic.as_ref(), it.risk));
    }
    for it in &card.choices {
        add(&it.text, plain(&it.intent, Some(&it.topic), it.risk));
    }
    all
}
