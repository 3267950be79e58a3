//! The built-in dialogue box: a menu that shows the turn, and says what the player picks.

use riposte_dialogue::{Character, Dialogue, Request, Turn};
use riposte_world::{Color, Entity, Key, Result, Widget, WidgetAnchor, WidgetKind};

use crate::{Simulation, Submitted, WidgetEvent};

const WIDTH: f32 = 900.0;
const NAME: Color = Color([0.94, 0.73, 0.31]);
const FAINT: Color = Color([0.68, 0.71, 0.76]);

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Choice(usize),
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
}

fn widget(kind: WidgetKind, text: String, text_size: f32, color: Color) -> Widget {
    let mut widget = Widget::default();
    (widget.kind, widget.text, widget.text_size, widget.color) = (kind, text, text_size, color);
    widget.anchor = WidgetAnchor::Left;
    widget
}

fn heading(character: &Character, turn: &Turn) -> String {
    let changes = turn.changes.iter().filter(|it| it.amount != 0);
    let sum = |axis: &String| {
        let amount: i32 = changes.clone().filter(|it| it.axis == *axis).map(|it| it.amount).sum();
        (amount != 0).then(|| format!("     {} {amount:+}", axis.replace('_', " ")))
    };
    character.name().to_owned() + &String::from_iter(turn.relationship.keys().filter_map(sum))
}

impl TalkBox {
    fn picked(&self, Simulation { world, input, .. }: &Simulation) -> Option<(Entity, Item)> {
        let root = self.root.filter(|&it| Widget::open_menu(world) == Some(it))?;
        let events = Vec::from_iter(world.events.of::<WidgetEvent>());
        if events.contains(&(root, &WidgetEvent::Cancelled)) {
            return self.items.last().copied();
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

    fn build(&mut self, sim: &mut Simulation) {
        let (Some((turn, is_waiting)), Some(character)) = (&self.shown, sim.dialogue.character())
        else {
            return;
        };
        let text = |text: String, size, color| (widget(WidgetKind::Text, text, size, color), None);
        let control = |kind, text, item| (widget(kind, text, 19.0, Color::WHITE), Some(item));
        let button = |text: &str, item| control(WidgetKind::Button, text.into(), item);
        let (said, heading) = match sim.dialogue.request().map(|it| &**it) {
            Some(Request::Hear { text, .. }) => (Some(text), character.name().into()),
            _ => (turn.said.as_ref().filter(|it| !it.is_empty()), heading(character, turn)),
        };
        let mut rows = Vec::from_iter(said.map(|it| text(format!("You: {it}"), 16.0, FAINT)));
        rows.push(text(heading, 18.0, NAME));
        rows.push(text(
            if *is_waiting { "…".into() } else { turn.line.clone() },
            23.0,
            Color::WHITE,
        ));
        if *is_waiting {
            rows.push(button("Skip", Item::Skip));
        } else if turn.ended.is_some() {
            rows.push(button("Close", Item::Close));
        } else {
            let choices = turn.choices.iter().zip(1..);
            rows.extend(choices.map(|(it, number)| {
                button(&format!("{number}.  {}", it.text), Item::Choice(number))
            }));
            let hint = format!("{}.  Say something else…", turn.choices.len() + 1);
            rows.extend([
                control(WidgetKind::Field, hint, Item::Field),
                button("Leave", Item::Leave),
            ]);
        }

        // The menu itself stays, so that it does not come out over one that was opened since.
        let root = *self.root.get_or_insert_with(|| {
            let mut menu = widget(WidgetKind::Menu, String::new(), 20.0, Color::WHITE);
            (menu.anchor, menu.y, menu.width) = (WidgetAnchor::Bottom, -16.0, WIDTH);
            sim.add_widget(menu, None)
        });
        sim.world.children(root).into_iter().for_each(|it| sim.world.despawn(it));
        let add = |(widget, item): (Widget, Option<Item>)| {
            Some(sim.add_widget(widget, Some(root))).zip(item)
        };
        self.items = rows.into_iter().filter_map(add).collect();
        if Widget::open_menu(&sim.world) == Some(root) {
            let field = self.items.iter().find(|it| it.1 == Item::Field && self.prefers_typing);
            Widget::focus(&mut sim.world, field.or(self.items.first()).map(|it| it.0));
        }
    }
}
