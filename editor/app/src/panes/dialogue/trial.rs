//! A talk with the card as it is being typed, with the reason for every change.

use std::{sync::Arc, time::Duration};

use egui::{Context, ProgressBar, RichText, ScrollArea, Ui};
use egui_phosphor::regular as icons;
use riposte_dialogue::{Character, Dialogue, Prompt, Request, Tags, Turn};
use riposte_language::{Services, Settings};
use riposte_tools::talk::give;
use riposte_world::Result;

use crate::{theme, widgets};

#[derive(Default)]
pub(super) struct Trial {
    dialogue: Dialogue,
    services: Option<Services>,
    /// What the story starts with, and a server in place of the card's, as typed. The key goes to
    /// that server, so it is never filled in from the project.
    given: String,
    url: String,
    typed: String,
    /// Each finished turn, with what went wrong on the way to it.
    turns: Vec<(Turn, Vec<String>)>,
    is_turn_due: bool,
    /// That of the latest turn, unless the writer has fixed its line.
    prompt: Option<Prompt>,
    problem: Option<String>,
    /// The height of the replies, which their panel takes up only a frame later.
    room: f32,
}

fn tags(Tags { intent, topic, risk, .. }: &Tags) -> String {
    format!("{intent}, {topic}, risk {risk}")
}

fn show_turn(ui: &mut Ui, name: &str, turn: &Turn, notices: &[String]) {
    ui.add_space(6.0);
    if let Some(said) = &turn.said {
        ui.colored_label(theme::PREFAB, format!("You: {said}"));
        ui.weak(format!("Heard as {}", turn.tags.as_ref().map_or("unclear".into(), tags)));
    }
    for it in &turn.changes {
        ui.weak(format!(
            "    {} {:+} to {}, for {}: {}",
            it.axis, it.amount, it.value, it.cause, it.working
        ));
    }
    notices.iter().for_each(|it| drop(ui.colored_label(theme::ACCENT, it)));
    ui.label(RichText::new(format!("{name}: {}", turn.line)).color(theme::TEXT));
    let marks = [("exchange", &turn.exchange), ("secret", &turn.secret), ("taboo", &turn.taboo)];
    let marks =
        marks.iter().filter_map(|(kind, name)| Some(format!(", the {kind} {}", name.as_ref()?)));
    ui.weak(format!(
        "{}, {}{}",
        widgets::readable(&turn.mood),
        turn.source,
        String::from_iter(marks)
    ));
}

impl Trial {
    fn take_turn(&mut self, act: impl FnOnce(&mut Dialogue) -> Result<()>) {
        self.problem = act(&mut self.dialogue).err().map(|it| it.to_string());
        (self.is_turn_due, self.prompt) = (self.problem.is_none(), None);
    }

    fn restart(&mut self, character: &Arc<Character>) {
        (self.dialogue.story, self.turns) = Default::default();
        let given = self.given.clone();
        self.take_turn(|dialogue| {
            let mut all = given.split(',').filter(|it| !it.trim().is_empty());
            let outcome = all.try_for_each(|it| give(dialogue, it));
            dialogue.start(character.clone(), None).and(outcome)
        });
        self.is_turn_due = true;
    }

    /// Takes up the card, and whatever the models have answered.
    pub(super) fn follow(&mut self, context: &Context, character: &Arc<Character>) {
        let is_just_opened = self.dialogue.character().is_none_or(|it| it.id() != character.id());
        if is_just_opened {
            self.restart(character);
        } else {
            self.dialogue.follow_card(character.clone());
        }
        let services = self.services.get_or_insert_with(|| {
            let mut settings = Settings::from_env();
            settings.url = Some(self.url.clone()).filter(|it| !it.is_empty()).or(settings.url);
            Services::new(settings)
        });
        if let Some(Request::Word { prompt, .. }) = self.dialogue.request().map(|it| &**it) {
            self.prompt = Some(prompt.clone());
        }
        if is_just_opened {
            // Nobody has asked for this greeting, so no server is.
            self.dialogue.skip();
            services.prepare(character);
        }
        let answer = services.poll(self.dialogue.request());
        self.dialogue.answer(answer);
        if self.dialogue.request().is_some() {
            context.request_repaint_after(Duration::from_millis(50));
        } else if std::mem::take(&mut self.is_turn_due) {
            let notices = self.dialogue.take_notices().into_iter().map(|it| it.to_string());
            let notices = services.take_notices().into_iter().chain(notices).collect();
            self.turns.extend(self.dialogue.turn().cloned().zip(Some(notices)));
            self.dialogue.take_events();
        }
    }

    fn setup(&mut self, ui: &mut Ui, character: &Arc<Character>) {
        ui.horizontal(|ui| {
            let is_asked =
                widgets::tool(ui, icons::ARROW_COUNTER_CLOCKWISE, "Start over", false).clicked();
            let seed = ui.add(egui::DragValue::new(&mut self.dialogue.seed).prefix("Seed "));
            let given = widgets::line(
                ui,
                &mut self.given,
                "Given, as in fact.met, item.coin=5",
                f32::INFINITY,
            );
            if is_asked || seed.changed() || widgets::is_entered(&given) {
                self.restart(character);
            }
        });
        if let Some(url) =
            widgets::committed_line(ui, &self.url, "A model's URL, to try", f32::INFINITY)
        {
            (self.url, self.services) = (url, None);
        }
        ui.horizontal_wrapped(|ui| {
            for (axis, value) in self.dialogue.story.relationship(character) {
                let share = value as f32 / character.max_of(&axis).unwrap_or(1) as f32;
                ui.add(
                    ProgressBar::new(share)
                        .text(format!("{axis} {value}"))
                        .desired_width(104.0)
                        .corner_radius(3),
                );
            }
        });
    }

    fn replies(&mut self, ui: &mut Ui, character: &Arc<Character>) {
        ui.add_space(4.0);
        self.problem.iter().for_each(|it| drop(widgets::problem(ui, it)));
        if let Some(request) = self.dialogue.request() {
            let is_hearing = matches!(**request, Request::Hear { .. });
            if widgets::button(ui, icons::HOURGLASS, "Stop waiting").clicked() {
                self.dialogue.skip();
                self.is_turn_due = !is_hearing;
            }
        } else if !self.dialogue.is_talking() {
            if widgets::button(ui, icons::CHATS, "Talk again").clicked() {
                self.take_turn(|it| it.start(character.clone(), None));
            }
        } else {
            let choices = self.dialogue.turn().map(|it| it.choices.clone()).unwrap_or_default();
            for (choice, number) in choices.iter().zip(1..) {
                let button = egui::Button::new(format!("{number}. {}", choice.text)).wrap();
                let button = widgets::named(ui.add(button), &format!("Choice {number}"));
                if button.on_hover_text(tags(&choice.tags)).clicked() {
                    self.take_turn(|it| it.choose(number));
                }
            }
        }
        // Always there, so that it keeps the keyboard from one turn to the next.
        ui.push_id("reply", |ui| {
            ui.horizontal(|ui| {
                if widgets::tool(ui, icons::SIGN_OUT, "Leave", false).clicked() {
                    self.take_turn(Dialogue::leave);
                }
                let field = egui::TextEdit::singleline(&mut self.typed).id(egui::Id::new("trial"));
                let field =
                    ui.add(field.hint_text("Say something else").desired_width(f32::INFINITY));
                let field = widgets::label_of(field, "Say something else");
                if widgets::is_entered(&field) && !self.typed.trim().is_empty() && !self.is_turn_due
                {
                    let text = std::mem::take(&mut self.typed);
                    self.take_turn(|it| it.say(&text));
                    field.request_focus();
                }
            })
        });
    }

    pub(super) fn show(&mut self, ui: &mut Ui, character: &Arc<Character>) {
        self.setup(ui, character);
        let replies = egui::Panel::bottom("replies").frame(egui::Frame::new()).show(ui, |ui| {
            self.replies(ui, character);
            ui.min_rect().height()
        });
        ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
            self.turns
                .iter()
                .for_each(|(turn, notices)| show_turn(ui, character.name(), turn, notices));
        });
        let has_grown = std::mem::replace(&mut self.room, replies.inner) != self.room;
        if has_grown || (self.is_turn_due && self.dialogue.request().is_none()) {
            ui.ctx().request_repaint();
        }
    }

    pub(super) fn show_prompt(&self, ui: &mut Ui) {
        let Some(Prompt { system, summary, task, .. }) = &self.prompt else {
            return widgets::hint(ui, "The latest line is fixed, so no model is asked for it.");
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (role, text) in [("System", system.clone()), ("User", format!("{summary}{task}"))] {
                ui.colored_label(theme::PREFAB, role);
                ui.add(egui::Label::new(RichText::new(text).monospace()).wrap());
            }
        });
    }
}
