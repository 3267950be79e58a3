//! The built-in dialogue box: a menu that shows the turn, and says what the player picks.

use riposte_dialogue::{Choice, Dialogue, Request, Turn};
use riposte_world::{
    Entity, Key, Result, Sound, TICK_SECONDS, Widget, WidgetAnchor, WidgetKind, World,
};

use super::Speaker;
use crate::{Simulation, Submitted, WidgetEvent, words};

/// It is low and wide, with the choices beside the line, so that it leaves the speakers' faces free.
const WIDTH: f32 = 1180.0;
const CHOICES_WIDTH: f32 = 480.0;
const LETTERS_A_SECOND: f32 = 50.0;

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Choice(usize),
    GoOn,
    Field,
    Leave,
    Skip,
    Close,
}

#[derive(Clone, Default)]
pub(crate) struct TalkBox {
    root: Option<Entity>,
    items: Vec<(Entity, Item)>,
    /// The turn on show, and whether it is shown as waiting.
    shown: Option<(Turn, bool)>,
    /// Whether the player's last words were typed, so that the next can be.
    prefers_typing: bool,
    /// The latest line, and its widget for as long as it is being typed out.
    line: String,
    typing: Option<Entity>,
}

fn widget(kind: WidgetKind, text: &str, text_size: f32, style: &str) -> Widget {
    let mut widget = Widget::new(kind, text);
    (widget.text_size, widget.style, widget.anchor) = (text_size, style.into(), WidgetAnchor::Left);
    widget
}

/// Words are given as values, so that none are read as tags.
fn with_values(mut widget: Widget, values: impl IntoIterator<Item = (String, String)>) -> Widget {
    widget.args.extend(values.into_iter().map(|(name, value)| (name, value.into())));
    widget
}

/// The speaker's name, and how each axis has moved.
fn heading(name: &str, turn: Option<&Turn>) -> Widget {
    let (mut text, mut values) = ("{@name}".to_owned(), vec![("name".to_owned(), name.to_owned())]);
    for (index, axis) in turn.iter().flat_map(|it| it.relationship.keys()).enumerate() {
        let amount: i32 = turn
            .iter()
            .flat_map(|it| &it.changes)
            .filter(|it| it.axis == *axis)
            .map(|it| it.amount)
            .sum();
        if amount != 0 {
            text += &format!("     {{@axis{index}}} {amount:+}");
            values.push((format!("axis{index}"), axis.replace('_', " ")));
        }
    }
    with_values(widget(WidgetKind::Text, &text, 19.0, "heading"), values)
}

fn numbered(kind: WidgetKind, number: usize, words: &str) -> Widget {
    with_values(
        widget(kind, &format!("{number}.  {{@words}}"), 18.0, "choice"),
        [("words".into(), words.into())],
    )
}

impl TalkBox {
    fn picked(&self, Simulation { world, input, .. }: &Simulation) -> Option<(Entity, Item)> {
        let root = self.root.filter(|&it| Widget::open_menu(world) == Some(it))?;
        let events = Vec::from_iter(world.events.of::<WidgetEvent>());
        if events.contains(&(root, &WidgetEvent::Cancelled)) {
            // A story's last choice need not be a way out.
            return self
                .items
                .last()
                .copied()
                .filter(|it| !matches!(it.1, Item::Choice(_) | Item::GoOn));
        }
        let is_picked = |&(&(entity, item), number): &(&(Entity, Item), usize)| {
            let key = Key::named(&number.to_string())
                .filter(|_| matches!(item, Item::Choice(_) | Item::Field));
            events.contains(&(entity, &WidgetEvent::Clicked))
                || key.is_some_and(|it| input.was_pressed(it))
        };
        self.items.iter().zip(1..).find(|it| is_picked(it)).map(|it| *it.0)
    }

    /// Acts on this tick's clicks, keys and text. What was meant for an earlier turn is dropped.
    pub(crate) fn take_input(&mut self, sim: &mut Simulation) {
        if self.shown.as_ref().map(|it| &it.0) != sim.dialogue.turn() {
            return;
        }
        let is_ours = |entity| self.items.contains(&(entity, Item::Field));
        let typed =
            sim.world.events.of::<Submitted>().find(|it| is_ours(it.0)).map(|it| it.1.0.clone());
        let outcome: Result<()> = match (typed.filter(|it| !it.trim().is_empty()), self.picked(sim))
        {
            (Some(text), _) => {
                self.prefers_typing = true;
                sim.with_dialogue(|it| it.say(&text))
            }
            (_, Some((_, Item::Choice(number)))) => {
                self.prefers_typing = false;
                sim.with_dialogue(|it| it.choose(number))
            }
            // The first press only shows the rest of the line.
            (_, Some((_, Item::GoOn))) => match self
                .typing
                .take()
                .and_then(|it| sim.world.ecs.query_one_mut::<&mut Widget>(it).ok())
            {
                Some(line) => {
                    line.revealed = 1.0;
                    Ok(())
                }
                None => sim.with_dialogue(|it| it.choose(1)),
            },
            (_, Some((_, Item::Leave))) => sim.with_dialogue(Dialogue::leave),
            (_, Some((field, Item::Field))) => {
                return Widget::focus(&mut sim.world, Some(field));
            }
            (_, Some((_, Item::Skip))) => return sim.with_dialogue(Dialogue::skip),
            (_, Some((_, Item::Close))) => return sim.with_dialogue(Dialogue::stop),
            (_, None) => return,
        };
        sim.report(outcome.err());
    }

    /// Follows the talk. With no model, a request lasts one tick, so only one that `is_delayed` shows.
    pub(crate) fn show(&mut self, sim: &mut Simulation, is_delayed: bool) {
        if self.root.take_if(|it| !sim.world.ecs.contains(*it)).is_some() {
            *self = Self::default();
        }
        let is_waiting = sim.dialogue.request().is_some();
        let Some(turn) = sim.dialogue.turn().filter(|_| sim.shows_talk) else {
            return std::mem::take(self).root.into_iter().for_each(|it| sim.world.despawn(it));
        };
        let is_shown = self.shown.as_ref().is_some_and(|it| (&it.0, it.1) == (turn, is_waiting));
        if !is_shown && (is_delayed || !is_waiting || self.root.is_none()) {
            self.shown = Some((turn.clone(), is_waiting));
            self.build(sim);
        }
    }

    /// Types the line on by a tick's letters.
    pub(crate) fn type_on(&mut self, world: &mut World) {
        if let Some(line) =
            self.typing.and_then(|it| world.ecs.query_one_mut::<&mut Widget>(it).ok())
        {
            line.revealed = (line.revealed
                + LETTERS_A_SECOND * TICK_SECONDS / line.text.chars().count().max(1) as f32)
                .min(1.0);
            self.typing.take_if(|_| line.revealed == 1.0);
        }
    }

    fn controls(turn: &Turn, is_waiting: bool, is_scripted: bool) -> Vec<(Widget, Item)> {
        let button = |text, item| (widget(WidgetKind::Button, text, 18.0, "choice"), item);
        if is_waiting {
            return vec![button(words::SKIP, Item::Skip)];
        } else if turn.ended.is_some() {
            return vec![button(words::CLOSE, Item::Close)];
        } else if turn.choices.iter().any(Choice::only_goes_on) {
            return vec![button(Choice::GO_ON, Item::GoOn)];
        }
        let choices = turn.choices.iter().zip(1..);
        let mut all = Vec::from_iter(choices.map(|(it, number)| {
            (numbered(WidgetKind::Button, number, &it.text), Item::Choice(number))
        }));
        if !is_scripted {
            all.extend([
                (numbered(WidgetKind::Field, all.len() + 1, words::SAY_SOMETHING), Item::Field),
                button(words::LEAVE, Item::Leave),
            ]);
        }
        all
    }

    fn build(&mut self, sim: &mut Simulation) {
        let Some((turn, is_waiting)) = self.shown.clone() else { return };
        let name = sim
            .dialogue
            .character()
            .map(|it| it.name())
            .or(turn.speaker.as_deref())
            .map(str::to_owned);
        let name = name.or_else(|| sim.world.name(sim.speaker?)).unwrap_or_default();
        let (said, heading) = match sim.dialogue.request().map(|it| &**it) {
            Some(Request::Hear { text, .. }) => (Some(text.clone()), heading(&name, None)),
            _ => (turn.said.clone().filter(|it| !it.is_empty()), heading(&name, Some(&turn))),
        };
        let said = said.map(|it| {
            with_values(
                widget(WidgetKind::Text, words::YOU_SAID, 16.0, "faint"),
                [("words".into(), it)],
            )
        });
        let mut line =
            widget(WidgetKind::Text, if is_waiting { "…" } else { &turn.line }, 23.0, "");
        // A line that stays while its choices change is neither typed nor heard again.
        let is_new = !is_waiting && (self.line != turn.line || !sim.dialogue.is_scripted());
        line.revealed = f32::from(!is_new);

        // The menu itself stays, so that it does not come out over one that was opened since.
        let root = *self.root.get_or_insert_with(|| {
            let mut menu = widget(WidgetKind::Menu, "", 20.0, "talk");
            (menu.anchor, menu.y, menu.width) = (WidgetAnchor::Bottom, -14.0, WIDTH);
            sim.add_widget(menu, None)
        });
        sim.world.children(root).into_iter().for_each(|it| sim.world.despawn(it));
        let [mut row, mut left, mut right] =
            [WidgetKind::Row, WidgetKind::Column, WidgetKind::Column]
                .map(|kind| Widget::new(kind, ""));
        (row.gap, left.grow, left.gap, right.width, right.gap) =
            (28.0, true, 6.0, CHOICES_WIDTH, 5.0);
        let row = sim.add_widget(row, Some(root));
        let [left, right] = [left, right].map(|it| sim.add_widget(it, Some(row)));
        said.into_iter().chain([heading]).for_each(|it| _ = sim.add_widget(it, Some(left)));
        let line = sim.add_widget(line, Some(left));
        self.typing = is_new.then_some(line);
        if is_new {
            let usual = sim
                .speaker
                .and_then(|it| Some(sim.world.ecs.get::<&Speaker>(it).ok()?.sound.clone()));
            let mut sound = Sound::default();
            (sound.path, sound.looping, sound.positional) =
                (turn.sound.as_deref().map(Into::into).or(usual).unwrap_or_default(), false, false);
            // On the line's own entity, so that the next line cuts it short.
            if !sound.path.is_empty() {
                sim.world.insert(line, sound);
            }
            self.line.clone_from(&turn.line);
        }
        let controls = Self::controls(&turn, is_waiting, sim.dialogue.is_scripted());
        self.items = controls
            .into_iter()
            .map(|(widget, item)| (sim.add_widget(widget, Some(right)), item))
            .collect();
        if Widget::open_menu(&sim.world) == Some(root) {
            let field = self.items.iter().find(|it| it.1 == Item::Field && self.prefers_typing);
            Widget::focus(&mut sim.world, field.or(self.items.first()).map(|it| it.0));
        }
    }
}
