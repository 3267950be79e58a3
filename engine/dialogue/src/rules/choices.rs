//! What the player is offered.

use super::{Act, Situation};
use crate::{
    Choice, Tags,
    card::{Card, Exchange, ROLES, Texts},
    name::Name,
};

/// Something that could be offered now.
pub(crate) struct Candidate<'a> {
    pub(crate) act: Act,
    pub(crate) texts: &'a Texts,
    /// Whether it moves the story on, and so is offered before any other of its role.
    is_urgent: bool,
}

impl Card {
    pub(crate) fn role_of(&self, intent: &str) -> &str {
        self.intents.get(intent).map_or("", |it| &it.role)
    }
}

impl<'a> Situation<'a> {
    pub(crate) fn is_true(&self, exchange: &Exchange) -> bool {
        exchange.true_if.as_ref().is_none_or(|it| self.meets(it))
    }

    pub(crate) fn is_open(&self, name: &Name, exchange: &Exchange) -> bool {
        (exchange.again || !self.story.bond(self.character).marks.had.contains(name))
            && self.meets(&exchange.when)
    }

    /// What saying an exchange's words comes to now. The facts decide whether they are a lie.
    pub(crate) fn act_of(&self, name: &Name, exchange: &Exchange) -> Act {
        let intent = if self.is_true(exchange) { &exchange.intent } else { "deceive" };
        Act {
            tags: Tags::new(intent, &exchange.topic, exchange.risk),
            exchange: self.is_open(name, exchange).then(|| name.clone()),
            taboo: exchange.breaks.clone(),
        }
    }

    pub(crate) fn candidates(&self, role: &str) -> Vec<Candidate<'a>> {
        let card = &self.character.card;
        let open = card.exchanges.iter().filter(|(name, it)| self.is_open(name, it));
        let beats = open.map(|(name, it)| Candidate {
            act: self.act_of(name, it),
            texts: &it.choice,
            is_urgent: !it.again && it.breaks.is_none() && self.is_true(it),
        });
        let mut all = Vec::from_iter(beats.filter(|it| card.role_of(&it.act.tags.intent) == role));
        let fitting = card.choices.iter();
        let mut fitting = fitting
            .filter(|it| card.role_of(&it.intent) == role && self.meets(&it.when))
            .peekable();
        // A lower card's are for when those above have none.
        let depth = fitting.peek().map(|it| it.depth);
        all.extend(fitting.filter(|it| Some(it.depth) == depth).map(|it| Candidate {
            act: Tags::new(&it.intent, &it.topic, it.risk).into(),
            texts: &it.text,
            is_urgent: false,
        }));
        all
    }

    /// One for each role. A role's candidates take turns, from where the seed starts them.
    pub(crate) fn choices(&self) -> Vec<Choice> {
        let said = self.story.bond(self.character).said.values().map(|it| u64::from(*it));
        let turns: u64 = said.sum();
        let choose = |role: &str| {
            let mut all = self.candidates(role);
            all.retain(|it| !it.texts.0.is_empty());
            let (count, size) = (self.draw(role) + turns, all.len() as u64);
            let in_turn = count.checked_rem(size)? as usize;
            let Candidate { act, texts, .. } =
                all.swap_remove(all.iter().position(|it| it.is_urgent).unwrap_or(in_turn));
            Some(Choice {
                text: texts.variation(count / size).into(),
                tags: act.tags,
                role: role.into(),
                exchange: act.exchange.map(|it| it.to_string()),
            })
        };
        ROLES.into_iter().filter_map(choose).take(self.progress.choice_count).collect()
    }
}
