//! The game's interface. It lives in the world, so that it works with no window.

use std::{collections::BTreeMap, sync::Arc};

use hecs::Entity;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Color, Component, EntityId, World};

/// What a [`Widget`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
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
    /// A switch.
    Toggle,
    /// One of some options, from a list that unfolds.
    Dropdown,
    /// A row of titles, over the one of the widgets below it that is selected.
    Tabs,
    /// The widgets below it, from left to right.
    Row,
    /// The widgets below it, from top to bottom.
    Column,
    /// The widgets below it, in columns of one width.
    Grid,
    /// A column that scrolls.
    List,
}

impl WidgetKind {
    /// Whether it places the widgets below it, which otherwise go by their anchors.
    pub fn arranges(self) -> bool {
        matches!(self, Self::Menu | Self::Tabs | Self::Row | Self::Column | Self::Grid | Self::List)
    }

    /// Whether the player works it.
    pub fn is_control(self) -> bool {
        matches!(
            self,
            Self::Button | Self::Slider | Self::Field | Self::Toggle | Self::Dropdown | Self::Tabs
        )
    }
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
    /// What sort of widget this is. A `slider` is a bar that the player sets, and a `field` is a line in a menu that
    /// the player types in, which shows its `text` while it is empty. A `menu` stacks its children under its `text`; a
    /// `row`, a `column`, a `grid` and a scrolling `list` arrange theirs; and `tabs` shows one child at a time.
    pub kind: WidgetKind,
    /// Whether it, and all below it, is shown.
    pub visible: bool,
    /// What is written on it.
    pub text: String,
    /// The height of a line of its text.
    #[schemars(range(min = 1.0, max = 300.0))]
    pub text_size: f32,
    /// The picture to show. `save:SLOT` shows the picture of the saved game in that slot.
    #[schemars(extend("extensions" = ["png", "jpg", "jpeg", "webp"], "when" = {"kind": ["image", "button"]}))]
    pub image: Arc<str>,
    /// How full the bar or the slider is, from 0 to 1. A value outside that range shows as empty or full.
    #[schemars(extend("when" = {"kind": ["bar", "slider"]}))]
    pub value: f32,
    /// Whether it is on.
    #[schemars(extend("when" = {"kind": ["toggle"]}))]
    pub checked: bool,
    /// What there is to choose from, or the title of each tab.
    #[schemars(extend("when" = {"kind": ["dropdown", "tabs"]}))]
    pub options: Vec<String>,
    /// Which of the `options` is chosen, counted from 1.
    #[schemars(range(min = 1.0, max = 10000.0), extend("when" = {"kind": ["dropdown", "tabs"]}))]
    pub selected: f32,
    /// Whether it can be chosen.
    #[schemars(extend("when" = {"kind": ["button", "slider", "field", "toggle", "dropdown", "tabs"]}))]
    pub enabled: bool,
    /// The colour of its text, of a bar's filling, of a panel, or of an image's tint.
    pub color: Color,
    /// How opaque the widget is, from 0 (invisible) to 1. It also applies to the widgets inside it.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub opacity: f32,
    /// Where the widget sits in its parent widget, or in the window if it has none. With `world`, it floats over its
    /// entity in the scene.
    pub anchor: WidgetAnchor,
    /// How far it is moved to the right.
    pub x: f32,
    /// How far it is moved down.
    pub y: f32,
    /// The widget's width, at which longer text wraps. At 0, the widget fits its content, but a panel fills the space
    /// available.
    #[schemars(range(min = 0.0, max = 10000.0))]
    pub width: f32,
    /// The widget's height. At 0, the widget fits its content, but a panel fills the space available.
    #[schemars(range(min = 0.0, max = 10000.0))]
    pub height: f32,
    /// Whether it takes the room that is left in its row or column.
    pub grow: bool,
    /// The space inside the widget's edges, horizontally and then vertically. It is added to the padding of the
    /// widget's style.
    pub padding: [f32; 2],
    /// The room between the widgets below it.
    #[schemars(range(min = 0.0, max = 10000.0), extend("when" = {"kind": ["menu", "tabs", "row", "column", "grid", "list"]}))]
    pub gap: f32,
    /// How many widgets each of its rows has.
    #[schemars(range(min = 1.0, max = 100.0), extend("when" = {"kind": ["grid"]}))]
    pub columns: f32,
    /// Whether a widget with the anchor `world` stays at the window's edge, with an arrow, while its entity is out of
    /// view.
    #[schemars(extend("when" = {"anchor": ["world"]}))]
    pub stays_on_screen: bool,
    /// The theme file that sets the look of this widget and the widgets inside it. By default, widgets use the
    /// project's `assets/main.theme.json`.
    #[schemars(extend("extensions" = ["theme.json"]))]
    pub theme: Arc<str>,
    /// The name of one of the theme's styles, such as `card` or `heading`.
    pub style: String,
    /// What is shown when the pointer or the focus rests on it.
    pub tooltip: String,
    /// Whether its text may have tags such as `[b]` and `[key=jump]`, and values such as `{health}`.
    pub rich: bool,
    /// Values for the names that the text has in braces, such as `{count}`. A value is never read as a tag. A widget
    /// with any `args` treats its text as `rich`.
    #[schemars(extend("kind" = "values"))]
    pub args: BTreeMap<String, serde_json::Value>,
    /// The plural form of `text`, such as `{count} arrows`. It is shown when the first number that it names in braces
    /// is not 1.
    pub plural: String,
    /// Whether its texts are looked up in the player's language. Turn it off for what a player has written.
    pub translate: bool,
    /// How much of its text has been typed out, from 0 to 1.
    #[schemars(range(min = 0.0, max = 1.0), extend("when" = {"kind": ["text"]}))]
    pub revealed: f32,
    /// The name of a game value that the widget's `value` follows, such as `health`, `stamina` or `opening.progress`.
    #[schemars(extend("when" = {"kind": ["bar", "slider"]}))]
    pub bind: String,
    /// A condition that sets the widget's `visible`, such as `item.key` or `not fact.saved_town`.
    pub show_if: String,
    /// The entity that supplies values such as `health` to this widget and the widgets inside it. With none, they come
    /// from an entity above the widget in the hierarchy, or else from the player.
    #[schemars(extend("kind" = "entity"))]
    pub source: Option<EntityId>,
    /// Whether the player can pick it up.
    pub draggable: bool,
    /// Whether the player can drop a `draggable` widget onto this one.
    pub accepts_drops: bool,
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
            checked: false,
            options: Vec::new(),
            selected: 1.0,
            grow: false,
            padding: [0.0; 2],
            gap: 10.0,
            columns: 4.0,
            stays_on_screen: false,
            theme: Arc::default(),
            style: String::new(),
            tooltip: String::new(),
            rich: false,
            args: BTreeMap::new(),
            plural: String::new(),
            translate: true,
            revealed: 1.0,
            bind: String::new(),
            show_if: String::new(),
            source: None,
            draggable: false,
            accepts_drops: false,
        }
    }
}

/// Marks the widget that keys and the gamepad act on.
#[derive(Clone)]
struct Focused;

impl Widget {
    /// One of a kind, with a text.
    pub fn new(kind: WidgetKind, text: &str) -> Self {
        Self { kind, text: text.into(), ..Self::default() }
    }

    /// Whether the player can choose it, if it is shown.
    pub fn is_choice(&self) -> bool {
        self.enabled && (self.kind.is_control() || self.draggable || self.accepts_drops)
    }

    /// Whether its text has tags and values.
    pub fn is_rich(&self) -> bool {
        self.rich || !self.args.is_empty() || !self.plural.is_empty()
    }

    /// The place of the selected option or tab, from 0.
    pub fn selected_index(&self) -> usize {
        (self.selected.round() as usize).saturating_sub(1)
    }

    /// The kind of an entity's widget.
    pub fn kind_of(world: &World, entity: Entity) -> Option<WidgetKind> {
        world.ecs.get::<&Self>(entity).ok().map(|widget| widget.kind)
    }

    /// The field that has the focus, and so takes what is typed.
    pub fn focused_field(world: &World) -> Option<Entity> {
        Self::focused(world).filter(|it| Self::kind_of(world, *it) == Some(WidgetKind::Field))
    }

    /// Whether an entity has a widget that lies in the window or in the world, and not in another widget.
    pub fn is_root(world: &World, entity: Entity) -> bool {
        let is_in_widget =
            || world.parent(entity).is_some_and(|it| world.ecs.satisfies::<&Self>(it));
        world
            .ecs
            .get::<&Self>(entity)
            .is_ok_and(|it| it.anchor == WidgetAnchor::World || !is_in_widget())
    }

    /// The widgets that lie in one, in their order.
    pub fn inside(world: &World, entity: Entity) -> Vec<Entity> {
        let mut children = world.children(entity);
        children.retain(|it| {
            world.ecs.get::<&Self>(*it).is_ok_and(|it| it.anchor != WidgetAnchor::World)
        });
        children
    }

    fn is_hidden(world: &World, entity: Entity) -> bool {
        let is_another_tab = |above: Entity| {
            let tabs = world.ecs.get::<&Self>(above).ok().filter(|it| it.kind == WidgetKind::Tabs);
            tabs.is_some_and(|tabs| {
                Self::inside(world, above).get(tabs.selected_index()) != Some(&entity)
            })
        };
        world.ecs.get::<&Self>(entity).is_ok_and(|it| !it.visible)
            || world.parent(entity).is_some_and(is_another_tab)
    }

    /// Whether an entity has a widget, and none on it or above it is hidden.
    pub fn is_shown(world: &World, entity: Entity) -> bool {
        world.ecs.satisfies::<&Self>(entity)
            && world.is_alive(entity)
            && !world.lineage(entity).any(|it| Self::is_hidden(world, it))
    }

    /// Those of one kind that are shown, oldest first.
    pub fn shown_of(world: &World, kind: WidgetKind) -> Vec<Entity> {
        let mut found = Vec::from_iter(
            world
                .ecs
                .query::<(Entity, &Self)>()
                .iter()
                .filter(|it| it.1.kind == kind)
                .map(|it| it.0),
        );
        found.retain(|entity| Self::is_shown(world, *entity));
        world.ecs.sort_by_age(&mut found);
        found
    }

    /// The menu that takes the keys: the newest that is shown.
    pub fn open_menu(world: &World) -> Option<Entity> {
        Self::shown_of(world, WidgetKind::Menu).pop()
    }

    /// Whether the player can choose an entity while some menu, or none, is open.
    pub fn is_choice_in(world: &World, entity: Entity, menu: Option<Entity>) -> bool {
        world.ecs.get::<&Self>(entity).is_ok_and(|widget| widget.is_choice())
            && Self::is_shown(world, entity)
            && menu.is_none_or(|menu| world.lineage(entity).any(|above| above == menu))
    }

    /// What the player can choose, oldest first: in the open menu or, with none, anywhere.
    pub fn choices(world: &World) -> Vec<Entity> {
        let (menu, mut all) = (Self::open_menu(world), world.in_order::<&Self>());
        all.retain(|&entity| Self::is_choice_in(world, entity, menu));
        all
    }

    /// The widget that keys and the gamepad act on.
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
