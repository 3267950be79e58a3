//! Draws a game's widgets and prompts, and finds the widget under the cursor.

mod atlas;
mod canvas;
mod fonts;
mod frame;
mod images;
mod overlays;
mod painting;
mod trees;
mod typesetting;
mod typing;
mod wording;

use egui::{Painter, Pos2, Rect, Vec2};
use glam::Mat4;
use riposte_game::{Prompt, Simulation};
use riposte_ui::{Carried, Catalog, Language, Preferences, REFERENCE_SIZE};
use riposte_world::{Entity, EntityId, Error, Widget, WidgetKind, World};

use atlas::Atlas;
use canvas::Drawing;
pub use fonts::{Coverage, Font};
use frame::Frame;
pub(crate) use images::Images;
pub use images::read_image;
use painting::Moods;
pub use painting::Placed;
use trees::Trees;
use typesetting::Texts;

/// What a picture of the interface is to show.
pub struct Showing<'a> {
    /// It must have been presented.
    pub sim: &'a Simulation,
    /// Where it goes.
    pub area: Rect,
    /// For what floats in the world.
    pub world_to_clip: Mat4,
    /// Over the things that the player can use.
    pub prompts: &'a [Prompt],
    /// These are shown even if they are hidden, as for an editor.
    pub forced: &'a [Entity],
    /// A language in place of the one that the game has asked for.
    pub language: Option<&'a str>,
}

/// All that every widget's picture depends on.
#[derive(PartialEq)]
struct Conditions {
    area: Rect,
    pixels_per_point: f32,
    preferences: Preferences,
    generation: u64,
    slots_revision: u64,
    /// What each action's key is called.
    labels: Vec<String>,
    forced: Vec<Entity>,
}

/// A game's interface, as it was last drawn.
#[derive(Default)]
pub struct Hud {
    pub(crate) typing: typing::Typing,
    images: Images,
    atlas: Atlas,
    /// With the project's languages. None until there is anything to write.
    texts: Option<(Texts, Vec<Language>)>,
    conditions: Option<Conditions>,
    trees: Trees,
    moods: Moods,
    /// All the trees that lie in the window, as one.
    joined: Drawing,
    /// From the bottom up: those in the world, and those in the window.
    placed: [Vec<Placed>; 2],
    /// The slider that the mouse button went down on.
    dragged: Option<Entity>,
    /// The open menu, since when, and where the cursor has rested since then.
    opened: (Option<Entity>, f64, Option<Pos2>),
    /// What a tooltip may be shown for, and since when.
    rested_on: Option<(Entity, f64)>,
    problems: Vec<Error>,
}

fn system_language() -> Option<String> {
    std::env::var("RIPOSTE_LANGUAGE")
        .ok()
        .filter(|it| !it.is_empty())
        .or_else(sys_locale::get_locale)
}

impl Hud {
    /// Where each widget was last drawn, from the bottom up.
    pub fn placed(&self) -> impl DoubleEndedIterator<Item = &Placed> {
        self.placed.iter().flatten()
    }

    fn under(&self, point: Pos2, counts: impl Fn(&Placed) -> bool) -> Option<&Placed> {
        self.placed().rfind(|it| counts(it) && it.target.contains(point) && it.clip.contains(point))
    }

    /// A menu that opens under the cursor must keep its own focus, or Enter would choose something by chance.
    fn has_rested_since_the_menu_opened(
        &mut self,
        pointer: &egui::PointerState,
        world: &World,
    ) -> bool {
        /// A cursor that has just been freed still jumps for about this many seconds.
        const SETTLING: f64 = 0.2;
        let (menu, now, at) = (Widget::open_menu(world), self.moods.now, pointer.latest_pos());
        if self.opened.0 != menu {
            self.opened = (menu, now, at);
        }
        let (_, since, rest) = &mut self.opened;
        let is_still = (*rest == at || now < *since + SETTLING)
            && !pointer.any_down()
            && !pointer.any_released();
        *rest = at.filter(|_| rest.is_some() && is_still);
        rest.is_some() && menu.is_some()
    }

    /// The widget under the cursor, and how far across it that is. A slider keeps a drag that leaves it.
    pub(crate) fn pointed(
        &mut self,
        pointer: &egui::PointerState,
        world: &World,
    ) -> Option<(EntityId, f32)> {
        let (at, dragged) =
            (pointer.latest_pos()?, self.dragged.take().filter(|_| pointer.primary_down()));
        if self.has_rested_since_the_menu_opened(pointer, world) {
            return None;
        }
        let Placed { entity, target, .. } = match dragged {
            Some(dragged) => *self.placed().find(|it| it.entity == dragged)?,
            None => *self.under(at, |it| it.takes_mouse)?,
        };
        let is_grabbed =
            pointer.primary_pressed() && Widget::kind_of(world, entity) == Some(WidgetKind::Slider);
        self.dragged = dragged.or(is_grabbed.then_some(entity));
        Some((
            world.id(entity)?,
            ((at.x - target.left()) / target.width().max(1.0)).clamp(0.0, 1.0),
        ))
    }

    /// What is wrong with the themes, fonts, catalogs and pictures that it has needed.
    pub fn take_problems(&mut self) -> Vec<Error> {
        let of_fonts = self.texts.iter_mut().flat_map(|it| it.0.fonts.problems.drain(..));
        let mut all = Vec::from_iter(
            self.problems.drain(..).chain(self.images.problems.drain(..)).chain(of_fonts),
        );
        all.dedup_by_key(|it| it.to_string());
        all
    }

    fn follow_conditions(
        &mut self,
        context: &egui::Context,
        Showing { sim, area, forced, language, .. }: &Showing,
    ) {
        let mut preferences = sim.world.resources.get::<Preferences>().cloned().unwrap_or_default();
        preferences.language = language.map(Into::into).or(preferences.language);
        let now = Conditions {
            area: *area,
            pixels_per_point: context.pixels_per_point(),
            preferences,
            generation: sim.assets.generation(),
            slots_revision: sim.slots.revision(),
            labels: sim.actions.names().filter_map(|name| sim.actions.label(name).ok()).collect(),
            forced: forced.to_vec(),
        };
        if self.conditions.as_ref() == Some(&now) && !self.atlas.is_full() {
            return;
        }
        if self.conditions.as_ref().is_some_and(|it| it.generation != now.generation)
            || self.atlas.is_full()
        {
            (self.texts, self.images, self.atlas) = Default::default();
        }
        let (texts, languages) = self.texts.get_or_insert_with(|| {
            let files = sim.assets.project().files();
            (Texts::new(fonts::Fonts::new(&sim.assets, &files, context)), Language::all(&files))
        });
        let wanted = now.preferences.language.clone().or_else(system_language);
        let language = wanted.and_then(|code| Language::nearest(languages, &code));
        let catalog = language.and_then(|it| {
            sim.assets.required::<Catalog>(&it.path).map_err(|error| self.problems.push(error)).ok()
        });
        texts.speak(language.map(|it| it.code.clone()), catalog.unwrap_or_default());
        self.trees.outdate();
        self.conditions = Some(now);
    }

    /// Takes up the focus, the mouse and its wheel.
    fn follow_moods(&mut self, context: &egui::Context, world: &World, scale: f32) {
        let (pointer, is_down, wheel) = context.input(|it| {
            (it.pointer.hover_pos(), it.pointer.primary_down(), it.smooth_scroll_delta.y)
        });
        let pointed =
            pointer.and_then(|at| self.under(at, |it| it.takes_mouse)).map(|it| it.entity);
        let now = [
            Widget::focused(world),
            pointed.filter(|_| is_down),
            world.ecs.query::<Entity>().with::<&Carried>().iter().next(),
            Widget::focused_field(world).filter(|_| !self.typing.is_empty()),
        ];
        let Moods { focused, pressed, carried, typed_in, follows_focus, .. } = &mut self.moods;
        // A list must not slide away from under the cursor.
        *follows_focus = *focused != now[0] && now[0] != pointed;
        for (old, new) in [focused, pressed, carried, typed_in]
            .into_iter()
            .zip(now)
            .filter(|(old, new)| **old != *new)
        {
            std::mem::replace(old, new)
                .into_iter()
                .chain(new)
                .for_each(|it| self.trees.repaint(it));
        }
        if let Some(list) = pointer
            .filter(|_| wheel != 0.0)
            .and_then(|at| self.under(at, |it| it.scrolls))
            .map(|it| it.entity)
        {
            *self.moods.scrolls.entry(list).or_default() -= wheel / scale;
            self.trees.repaint(list);
        }
    }

    /// Draws the widgets and the prompts.
    pub fn paint(&mut self, painter: &Painter, showing: &Showing) {
        let (context, world) = (painter.ctx(), &showing.sim.world);
        let scale = (showing.area.size() / REFERENCE_SIZE).min_elem();
        let is_empty = showing.prompts.is_empty()
            && self.trees.all.is_empty()
            && world.ecs.query::<&Widget>().iter().len() == 0;
        if is_empty || scale <= 0.0 {
            return;
        }
        // What is there from the start does not fade in.
        self.moods.now =
            if self.conditions.is_some() { context.input(|it| it.time) } else { f64::NEG_INFINITY };
        self.follow_conditions(context, showing);
        self.images.follow_slots(context, world, &showing.sim.slots);
        self.trees.follow(world, &mut self.moods, showing.forced);
        self.moods.now = context.input(|it| it.time);
        self.follow_moods(context, world, scale);
        let tooltip = self.tooltip_owner(context);
        if let Some(frame) = Frame::new(self, context, showing, scale) {
            frame.paint(&painter.with_clip_rect(showing.area), tooltip);
        }
        self.atlas.upload();
        self.show_field(context, world, scale);
    }

    /// What the cursor has rested on for a while or, if that is on nothing, the focus.
    fn tooltip_owner(&mut self, context: &egui::Context) -> Option<Entity> {
        const SECONDS: f64 = 0.5;
        let (pointer, now) = (context.input(|it| it.pointer.hover_pos()), self.moods.now);
        let pointed = pointer.and_then(|at| self.under(at, |it| it.has_tooltip || it.takes_mouse));
        let pointed = pointed
            .filter(|it| it.has_tooltip && (!it.takes_mouse || self.moods.focused.is_none()));
        let candidate = pointed
            .map(|it| it.entity)
            .or(self.moods.focused)
            .filter(|_| self.moods.carried.is_none());
        self.rested_on =
            self.rested_on.filter(|it| Some(it.0) == candidate).or(candidate.map(|it| (it, now)));
        let (entity, _) = self.rested_on.filter(|it| now - it.1 > SECONDS)?;
        self.placed().any(|it| it.entity == entity && it.has_tooltip).then_some(entity)
    }

    fn show_field(&mut self, context: &egui::Context, world: &World, scale: f32) {
        let field = Widget::focused_field(world).and_then(|it| {
            Some((self.trees.node(it)?, self.placed().find(|placed| placed.entity == it)?))
        });
        match field {
            Some((node, placed)) => {
                let area = placed.rect.shrink2(node.padding() * Vec2::splat(scale));
                let size = node.widget.text_size
                    * self.conditions.as_ref().map_or(1.0, |it| it.preferences.text_scale);
                self.typing.show(context, area, (size * scale).clamp(1.0, 200.0));
            }
            None if !self.typing.is_empty() && Widget::choices(world).is_empty() => {
                self.typing.clear()
            }
            None => {}
        }
    }
}
