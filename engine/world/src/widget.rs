//! The game's interface. It lives in the world, so that it works with no window.

use std::sync::Arc;

use hecs::Entity;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Color, Component, World};

/// What a [`Widget`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WidgetKind {
    /// Words.
    Text,
    /// A share of something, such as health.
    Bar,
    /// A picture from a file.
    Image,
    /// Something to click.
    Button,
    /// A bar that the player sets.
    Slider,
    /// A column of the widgets below it, which takes the keys and the gamepad.
    Menu,
    /// A plain rectangle.
    Panel,
    /// A line for the player to type in.
    Field,
}

/// Where a [`Widget`] sits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum WidgetAnchor {
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
    World,
}

/// A part of the game's interface. Lengths are in the pixels of a 1280×720 window, and scale with
/// the real one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Widget {
    /// A `menu` stacks the widgets below it, under its `text`. A `slider` is a bar that the player sets. A `field`, in a menu, is typed in, and shows its `text` while it is empty.
    pub kind: WidgetKind,
    /// Whether it, and all below it, is shown.
    pub visible: bool,
    /// What is written on it.
    pub text: String,
    /// The height of a line of its text.
    #[schemars(range(min = 1.0, max = 300.0))]
    pub text_size: f32,
    /// The picture. `save:SLOT` is that of a saved game.
    #[schemars(extend("extensions" = ["png", "jpg", "jpeg", "webp"], "when" = {"kind": ["image"]}))]
    pub image: Arc<str>,
    /// How full it is. What lies outside 0 to 1 shows as empty or full.
    #[schemars(extend("when" = {"kind": ["bar", "slider"]}))]
    pub value: f32,
    /// Whether it can be chosen.
    #[schemars(extend("when" = {"kind": ["button", "slider", "field"]}))]
    pub enabled: bool,
    /// The colour of its text, of a bar's filling, of a panel, or of an image's tint.
    pub color: Color,
    /// From 0, unseen, to 1. It applies to all below it too.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub opacity: f32,
    /// Where it sits in the widget above it, or else in the window. `world` is over the entity itself.
    pub anchor: WidgetAnchor,
    /// How far it is moved to the right.
    pub x: f32,
    /// How far it is moved down.
    pub y: f32,
    /// 0 fits the content, or fills the space for a panel. Longer text wraps.
    #[schemars(range(min = 0.0, max = 10000.0))]
    pub width: f32,
    /// 0 fits the content, or fills the space for a panel.
    #[schemars(range(min = 0.0, max = 10000.0))]
    pub height: f32,
}

impl Component for Widget {
    const NAME: &str = "widget";
}

impl Default for Widget {
    fn default() -> Self {
        Self {
            kind: WidgetKind::Text,
            visible: true,
            text: String::new(),
            text_size: 22.0,
            image: Arc::default(),
            value: 1.0,
            enabled: true,
            color: Color::WHITE,
            opacity: 1.0,
            anchor: WidgetAnchor::Center,
            x: 0.0,
            y: 0.0,
            width: 0.0,
            height: 0.0,
        }
    }
}

/// Marks the button, slider or field that keys and the gamepad act on.
#[derive(Clone)]
struct Focused;

impl Widget {
    /// Whether the player can choose it, if it is shown.
    pub fn is_choice(&self) -> bool {
        self.enabled
            && matches!(self.kind, WidgetKind::Button | WidgetKind::Slider | WidgetKind::Field)
    }

    /// The field that has the focus, and so takes what is typed.
    pub fn focused_field(world: &World) -> Option<Entity> {
        let is_field =
            |it: &Entity| world.ecs.get::<&Self>(*it).is_ok_and(|it| it.kind == WidgetKind::Field);
        Self::focused(world).filter(is_field)
    }

    /// Whether an entity has a widget, and none on it or above it is hidden.
    pub fn is_shown(world: &World, entity: Entity) -> bool {
        let visible = |entity| world.ecs.get::<&Self>(entity).ok().map(|widget| widget.visible);
        visible(entity).is_some()
            && world.is_alive(entity)
            && world.lineage(entity).all(|it| visible(it) != Some(false))
    }

    /// The menu that takes the keys: the newest that is shown.
    pub fn open_menu(world: &World) -> Option<Entity> {
        let is_menu =
            |entity| world.ecs.get::<&Self>(entity).is_ok_and(|it| it.kind == WidgetKind::Menu);
        world.in_order::<&Self>().into_iter().rfind(|&it| is_menu(it) && Self::is_shown(world, it))
    }

    /// What the player can choose, oldest first: in the open menu or, with none, anywhere.
    pub fn choices(world: &World) -> Vec<Entity> {
        let (menu, mut all) = (Self::open_menu(world), world.in_order::<&Self>());
        all.retain(|&entity| {
            world.ecs.get::<&Self>(entity).is_ok_and(|widget| widget.is_choice())
                && Self::is_shown(world, entity)
                && menu.is_none_or(|menu| world.lineage(entity).any(|above| above == menu))
        });
        all
    }

    /// The button, slider or field that keys and the gamepad act on.
    pub fn focused(world: &World) -> Option<Entity> {
        world.ecs.query::<Entity>().with::<&Focused>().iter().next()
    }

    /// Moves the focus to an entity, or takes it away.
    pub fn focus(world: &mut World, entity: Option<Entity>) {
        if let Some(old) = Self::focused(world) {
            world.ecs.remove_one::<Focused>(old).ok();
        }
        entity.into_iter().for_each(|entity| world.insert(entity, Focused));
    }
}
