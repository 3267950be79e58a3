//! One turn: the relationship, then facts and quests, then the direction and the line.

use super::{Act, Progress, Situation, Stakes};
use crate::{
    Character, DialogueEvent, Story, Tags, Turn,
    card::{Bases, Exchange, Texts},
    name::Name,
};

/// An act that yields this share or less has become tiresome.
const TIRESOME: f64 = 0.3;

struct Resolver<'a> {
    character: &'a Character,
    story: &'a mut Story,
    progress: Progress,
    turn: Turn,
}

impl<'a> Resolver<'a> {
    fn new(character: &'a Character, story: &'a mut Story, progress: Progress) -> Self {
        Self { character, story, progress, turn: Turn::default() }
    }

    fn now(&self) -> Situation<'_> {
        let situation = Situation::new(self.character, self.story, self.progress);
        Situation { tags: self.turn.tags.as_ref(), mood: &self.turn.mood, ..situation }
    }

    fn change(&mut self, bases: &Bases, stakes: Stakes, cause: &str) {
        for (axis, base) in bases {
            self.turn.changes.push(stakes.apply(self.character, self.story, (axis, *base), cause));
        }
    }

    fn fix_line(&mut self, texts: &Texts) {
        let count = self.now().draw("fixed") + u64::from(self.story.bond(self.character).talks);
        (self.turn.line, self.turn.fixed) = (texts.variation(count).into(), !texts.0.is_empty());
    }

    fn stakes(&self, tags: &Tags) -> Stakes {
        let (card, now) = (&self.character.card, self.now());
        let pick = |factors: &Option<Vec<f64>>, index: usize| {
            factors.as_ref().and_then(|it| it.get(index).or(it.last())).copied().unwrap_or(1.0)
        };
        let worn = self.story.bond(self.character).worn.get(tags.intent.as_str());
        Stakes {
            quest: card
                .quest_multipliers
                .iter()
                .find(|it| now.meets(&it.when))
                .map_or(1.0, |it| it.factor),
            risk: pick(&card.risks, tags.risk.into()),
            repeat: pick(&card.repeats, worn.map_or(0, |it| *it as usize)),
        }
    }

    /// Returns whether the act has become tiresome.
    fn react(&mut self, tags: &Tags, beat: Option<(&Name, &Exchange)>) -> bool {
        let (card, stakes) = (&self.character.card, self.stakes(tags));
        let Tags { intent, topic, risk } = tags;
        self.turn.caught =
            intent == "deceive" && card.caught_if.as_ref().is_some_and(|it| self.now().meets(it));
        if let Some((name, Exchange { change: Some(bases), .. })) = beat {
            self.change(bases, Stakes { repeat: 1.0, ..stakes }, &format!("the exchange {name}"));
            return false;
        }
        let (reaction, cause) = match self.turn.caught {
            true => ("caught", format!("a lie about {topic}, caught, at risk {risk}")),
            false => (intent.as_str(), format!("{intent} about {topic}, at risk {risk}")),
        };
        card.reactions.get(reaction).into_iter().for_each(|it| self.change(it, stakes, &cause));
        let worn = self.story.bond_mut(self.character).worn.entry(Name::known(intent)).or_default();
        *worn = worn.saturating_add(1);
        stakes.repeat <= TIRESOME && beat.is_none()
    }

    fn break_taboo(&mut self, name: &Name) {
        let taboo = &self.character.card.taboos[name];
        self.change(&taboo.change, Stakes::PLAIN, &format!("the taboo {name}"));
        self.story.bond_mut(self.character).marks.broke.insert(name.clone());
        self.story.apply(&taboo.then);
        let character = self.character.id().to_owned();
        self.story.news.push(DialogueEvent::TabooBroken { character, name: name.to_string() });
        self.fix_line(&taboo.line);
        (self.turn.taboo, self.turn.ended) = (Some(name.to_string()), Some("taboo".into()));
    }

    /// Each side of a value counts once, so that nothing can be done and undone for gain.
    fn weigh_values(&mut self) {
        for (name, value) in &self.character.card.values {
            for (side, verdict) in value.verdicts() {
                if self.now().meets(&verdict.when) {
                    let marks = &mut self.story.bond_mut(self.character).marks;
                    let felt =
                        if side == "upheld" { &mut marks.upheld } else { &mut marks.betrayed };
                    if felt.insert(name.clone()) {
                        self.change(
                            &verdict.change,
                            Stakes::PLAIN,
                            &format!("the value {name}, {side}"),
                        );
                    }
                }
            }
        }
    }

    fn tell_a_secret(&mut self) {
        let (told, mut secrets) =
            (&self.story.bond(self.character).marks.told, self.character.card.secrets.iter());
        let unlocked =
            secrets.find(|(name, it)| !told.contains(*name) && self.now().meets(&it.unlock));
        if let Some((name, secret)) = unlocked {
            self.story.bond_mut(self.character).marks.told.insert(name.clone());
            self.story.apply(&secret.then);
            let character = self.character.id().to_owned();
            self.story.news.push(DialogueEvent::SecretTold { character, name: name.to_string() });
            self.fix_line(&secret.line);
            self.turn.secret = Some(name.to_string());
        }
    }

    fn direct(&mut self, is_tiresome: bool) {
        let (axes, changes) = (&self.character.card.axes, &self.turn.changes);
        let has =
            |sign| changes.iter().any(|it| (it.amount * axes[&*it.axis].favour()).signum() == sign);
        let level = |axis| self.story.level(self.character, axis);
        let mood = match (has(1), has(-1)) {
            _ if self.turn.caught || self.turn.taboo.is_some() => "angry",
            _ if is_tiresome => "weary",
            (true, true) => "stirred",
            (true, false) => "warm",
            (false, true) => "cold",
            _ if level("suspicion") > level("trust") => "guarded",
            _ => "calm",
        };
        self.turn.mood = mood.into();
    }

    fn finish(mut self, cue: &str, count: u32) -> Turn {
        if !self.turn.fixed {
            self.turn.line = self.now().line(cue, count.into());
        }
        Turn {
            relationship: self.story.relationship(self.character),
            source: "authored".into(),
            ..self.turn
        }
    }
}

/// Begins a talk. The turn has no choices yet.
pub(crate) fn greet(character: &Character, story: &mut Story, progress: Progress) -> Turn {
    let bond = story.bond_mut(character);
    bond.talks = bond.talks.saturating_add(1);
    let (talks, mut resolver) = (bond.talks, Resolver::new(character, story, progress));
    resolver.weigh_values();
    resolver.direct(false);
    resolver.finish("greeting", talks)
}

/// Answers an act. The turn has no choices yet.
pub(crate) fn resolve(
    character: &Character,
    story: &mut Story,
    progress: &mut Progress,
    act: &Act,
) -> Turn {
    progress.turn = progress.turn.saturating_add(1);
    let (card, tags) = (&character.card, &act.tags);
    let mut resolver = Resolver::new(character, story, *progress);
    (resolver.turn.heard, resolver.turn.tags) = (Some(tags.intent.clone()), Some(tags.clone()));
    // A lie is not the beat that it pretends to be, and leaves that open.
    let beat = act.exchange.as_ref().and_then(|it| card.exchanges.get_key_value(it));
    let beat = beat.filter(|(_, it)| resolver.now().is_true(it));

    let mut is_tiresome = false;
    match &act.taboo {
        Some(name) => resolver.break_taboo(name),
        None => is_tiresome = resolver.react(tags, beat),
    }
    let bond = resolver.story.bond_mut(character);
    let said = bond.said.entry(Name::known(&tags.intent)).or_default();
    *said = said.saturating_add(1);
    let said = *said;
    if let Some((name, exchange)) = beat {
        bond.marks.had.insert(name.clone());
        resolver.story.apply(&exchange.then);
        resolver.turn.exchange = Some(name.to_string());
        if act.taboo.is_none() {
            resolver.fix_line(&exchange.line);
            resolver.turn.ended = exchange.ends.then(|| "exchange".into());
        }
    }
    if card.role_of(&tags.intent) == "leave" {
        resolver.turn.ended.get_or_insert_with(|| "left".into());
    }
    resolver.weigh_values();
    resolver.direct(is_tiresome);
    if !resolver.turn.fixed && !resolver.turn.caught && resolver.turn.ended.is_none() {
        resolver.tell_a_secret();
    }
    let cue = if resolver.turn.caught { "caught" } else { &tags.intent };
    resolver.finish(cue, said)
}
