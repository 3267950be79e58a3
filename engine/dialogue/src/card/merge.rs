//! Lays one card over another.

use indexmap::IndexMap;

use super::{Axis, Card, Voice};
use crate::name::Name;

fn replace<T: Clone>(under: &mut Option<T>, over: &Option<T>) {
    *under = over.clone().or(under.take());
}

/// Of several that fit, the first counts, so those of the upper card go first.
fn prepend<T: Clone>(under: &mut Vec<T>, over: &[T]) {
    under.splice(..0, over.iter().cloned());
}

fn extend<T: Clone>(under: &mut IndexMap<Name, T>, over: &IndexMap<Name, T>) {
    under.extend(over.clone());
}

impl Card {
    pub(crate) fn cover_with(&mut self, over: &Self) {
        replace(&mut self.name, &over.name);
        replace(&mut self.goal, &over.goal);
        replace(&mut self.speech, &over.speech);
        replace(&mut self.risks, &over.risks);
        replace(&mut self.repeats, &over.repeats);
        replace(&mut self.choice_count, &over.choice_count);
        replace(&mut self.caught_if, &over.caught_if);
        let Voice { url, model, timeout, retries, max_tokens, reasoning_effort } = &over.voice;
        replace(&mut self.voice.url, url);
        replace(&mut self.voice.model, model);
        replace(&mut self.voice.timeout, timeout);
        replace(&mut self.voice.retries, retries);
        replace(&mut self.voice.max_tokens, max_tokens);
        replace(&mut self.voice.reasoning_effort, reasoning_effort);
        for (name, Axis { start, max, welcome }) in &over.axes {
            let axis = self.axes.entry(name.clone()).or_default();
            replace(&mut axis.start, start);
            replace(&mut axis.max, max);
            replace(&mut axis.welcome, welcome);
        }
        extend(&mut self.intents, &over.intents);
        extend(&mut self.reactions, &over.reactions);
        extend(&mut self.values, &over.values);
        extend(&mut self.taboos, &over.taboos);
        extend(&mut self.secrets, &over.secrets);
        extend(&mut self.exchanges, &over.exchanges);
        self.topics.retain(|it| !over.topics.contains(it));
        self.topics.extend_from_slice(&over.topics);
        self.choices.iter_mut().for_each(|it| it.depth += 1);
        prepend(&mut self.choices, &over.choices);
        prepend(&mut self.lines, &over.lines);
        prepend(&mut self.examples, &over.examples);
        prepend(&mut self.from_game, &over.from_game);
        prepend(&mut self.quest_multipliers, &over.quest_multipliers);
        prepend(&mut self.knowledge.public.0, &over.knowledge.public.0);
        prepend(&mut self.knowledge.private.0, &over.knowledge.private.0);
    }
}
