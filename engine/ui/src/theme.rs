//! `*.theme.json`: what each kind of widget looks like in each state. A theme lies over the built-in one.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, LazyLock, Mutex, PoisonError},
};

use riposte_assets::{Assets, DataFile, Image};
use riposte_world::{Color, Component, ComponentType, Entity, Result, Widget, World, fail, json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::FONT_EXTENSIONS;

const VERSION: u64 = 1;

type Fields = Map<String, Value>;

/// A widget's box and its text, in one state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Look {
    /// The colour of its box.
    pub fill: Color,
    /// From 0, no box, to 1.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub fill_opacity: f32,
    /// How much darker the box is at its bottom.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub shade: f32,
    /// That of its corners.
    #[schemars(range(min = 0.0, max = 1000.0))]
    pub radius: f32,
    /// The width of the line round it.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub border: f32,
    /// The colour of that line.
    pub border_color: Color,
    /// How far its shadow spreads.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub shadow: f32,
    /// A picture that is drawn in place of the box.
    #[schemars(extend("extensions" = Image::EXTENSIONS))]
    pub picture: Arc<str>,
    /// How many of the picture's pixels at each edge are not stretched.
    #[schemars(range(min = 0.0, max = 2000.0))]
    pub slice: f32,
    /// How large one of those pixels is drawn.
    #[schemars(range(min = 0.01, max = 100.0))]
    pub slice_scale: f32,
    /// Multiplies the picture.
    pub tint: Color,
    /// Room inside its edges, across and down. A state does not change it.
    pub padding: [f32; 2],
    /// Multiplies the widget's own colour, for its text.
    pub text_color: Color,
    /// How dark its text's shadow is.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub text_shadow: f32,
    /// A font that comes before the theme's. A state does not change it.
    #[schemars(extend("extensions" = FONT_EXTENSIONS))]
    pub font: Arc<str>,
    /// Whether its text is bold. A state does not change it.
    pub bold: bool,
    /// The colour of a slider's filling, a switch that is on, an arrow and a scroll bar.
    pub accent: Color,
    /// From 0, unseen, to 1.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub opacity: f32,
}

impl Component for Look {
    const NAME: &str = "a style";
}

impl Default for Look {
    fn default() -> Self {
        Self {
            fill: Color([0.0; 3]),
            fill_opacity: 0.0,
            shade: 0.0,
            radius: 0.0,
            border: 0.0,
            border_color: Color::WHITE,
            shadow: 0.0,
            picture: Arc::default(),
            slice: 0.0,
            slice_scale: 1.0,
            tint: Color::WHITE,
            padding: [0.0; 2],
            text_color: Color::WHITE,
            text_shadow: 0.8,
            font: Arc::default(),
            bold: false,
            accent: Color::from_bytes([240, 185, 80]),
            opacity: 1.0,
        }
    }
}

impl Look {
    /// Its fields and their defaults.
    pub fn description() -> &'static ComponentType {
        static DESCRIPTION: LazyLock<ComponentType> =
            LazyLock::new(ComponentType::describing::<Look>);
        &DESCRIPTION
    }

    /// A share of the way to another. What is no number changes at once.
    pub fn towards(&self, other: &Self, share: f32) -> Self {
        let number = |field: fn(&Self) -> f32| emath::lerp(field(self)..=field(other), share);
        let color = |field: fn(&Self) -> Color| {
            Color([0, 1, 2].map(|it| emath::lerp(field(self).0[it]..=field(other).0[it], share)))
        };
        Self {
            fill: color(|it| it.fill),
            fill_opacity: number(|it| it.fill_opacity),
            shade: number(|it| it.shade),
            radius: number(|it| it.radius),
            border: number(|it| it.border),
            border_color: color(|it| it.border_color),
            shadow: number(|it| it.shadow),
            tint: color(|it| it.tint),
            text_color: color(|it| it.text_color),
            accent: color(|it| it.accent),
            opacity: number(|it| it.opacity),
            ..other.clone()
        }
    }
}

/// What is going on with a widget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Nothing.
    Normal,
    /// It is a switch that is on, the selected tab, or what the player has picked up.
    Chosen,
    /// It has the focus.
    Focused,
    /// The mouse is pressing it.
    Pressed,
    /// It is not enabled.
    Disabled,
}

impl State {
    /// Each with its name in a theme, and the parts of a style that it is made of, from the bottom up.
    pub const ALL: [(Self, &str, &[&str]); 5] = [
        (Self::Normal, "normal", &[]),
        (Self::Chosen, "chosen", &["chosen"]),
        (Self::Focused, "focused", &["focused"]),
        (Self::Pressed, "pressed", &["focused", "pressed"]),
        (Self::Disabled, "disabled", &["disabled"]),
    ];
}

/// A look for each state.
#[derive(Debug)]
pub struct Style([Look; State::ALL.len()]);

impl Style {
    /// That of one state.
    pub fn look(&self, state: State) -> &Look {
        &self.0[state as usize]
    }
}

/// The files of the sounds that menus make.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ThemeSounds {
    /// The focus has moved.
    pub focus: Arc<str>,
    /// Something has been clicked, set or dropped.
    pub accept: Arc<str>,
    /// A menu has been left.
    pub back: Arc<str>,
}

/// The content of a theme's file.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Theme {
    #[serde(rename = "version")]
    _version: u64,
    /// Each letter is taken from the first of these that has it.
    #[serde(default)]
    pub fonts: Vec<Arc<str>>,
    /// Those that come first in a language, by its code.
    #[serde(default)]
    pub language_fonts: BTreeMap<String, Vec<Arc<str>>>,
    transition: Option<f32>,
    /// What its menus sound like.
    #[serde(default)]
    pub sounds: ThemeSounds,
    #[serde(default)]
    styles: BTreeMap<String, Fields>,
    #[serde(skip)]
    resolved: Mutex<HashMap<[String; 2], Arc<Style>>>,
}

fn is_state(name: &str) -> bool {
    State::ALL[1..].iter().any(|it| it.1 == name)
}

/// A style's own fields, or those of one of its states.
fn part(style: &Fields, state: Option<&str>) -> Fields {
    match state {
        None => style
            .iter()
            .filter(|it| !is_state(it.0))
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect(),
        Some(state) => style.get(state).and_then(Value::as_object).cloned().unwrap_or_default(),
    }
}

impl DataFile for Theme {
    fn parse(text: &str) -> Result<Self> {
        let theme: Self = json::parse_versioned(text, VERSION)?;
        if theme.transition.is_some_and(|it| !(0.0..=10.0).contains(&it)) {
            fail!("transition: must be from 0 to 10 seconds");
        }
        for (name, style) in &theme.styles {
            let check = |fields: &Value, place: String| {
                Look::description().check(fields).map_err(|error| error.within(place))
            };
            check(&part(style, None).into(), format!("styles.{name}"))?;
            for (state, fields) in style.iter().filter(|it| is_state(it.0)) {
                check(fields, format!("styles.{name}.{state}"))?;
            }
        }
        Ok(theme)
    }
}

impl Theme {
    /// What the name of its file ends in.
    pub const EXTENSION: &str = "theme.json";
    /// The theme of every widget that names none. It need not exist.
    pub const MAIN_FILE: &str = "assets/main.theme.json";

    /// What all others lie over.
    pub fn built_in() -> &'static Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Theme>> = LazyLock::new(|| {
            Theme::parse(include_str!("built_in.theme.json")).expect("tests load it").into()
        });
        &BUILT_IN
    }

    /// The one at a path or, with none, the project's.
    pub fn at(assets: &Assets, path: &str) -> Result<Arc<Self>> {
        match path {
            "" => Ok(assets.data(Self::MAIN_FILE)?.unwrap_or_else(|| Self::built_in().clone())),
            path => assets.required(path),
        }
    }

    /// The path that a widget or the nearest one above it names, for [`at`](Self::at).
    pub fn path_for(world: &World, widget: Entity) -> Arc<str> {
        let own = |entity| {
            Some(world.ecs.get::<&Widget>(entity).ok()?.theme.clone()).filter(|it| !it.is_empty())
        };
        world.lineage(widget).find_map(own).unwrap_or_default()
    }

    /// How long a change of state takes, and a menu takes to appear, in seconds.
    pub fn transition(&self) -> f32 {
        self.transition.or(Self::built_in().transition).unwrap_or_default()
    }

    /// Those of its own styles and of the built-in ones, sorted.
    pub fn style_names(&self) -> Vec<&str> {
        let names = self.styles.keys().chain(Self::built_in().styles.keys()).map(String::as_str);
        std::collections::BTreeSet::from_iter(names).into_iter().collect()
    }

    /// The fonts, pictures and sounds that it names.
    pub fn files(&self) -> Vec<String> {
        let ThemeSounds { focus, accept, back } = &self.sounds;
        let own = self
            .fonts
            .iter()
            .chain(self.language_fonts.values().flatten())
            .chain([focus, accept, back])
            .map(|it| &**it);
        let looks = self
            .styles
            .values()
            .flat_map(|style| style.values().filter_map(Value::as_object).chain([style]));
        let of_looks = looks
            .flat_map(|look| ["picture", "font"].map(|name| look.get(name)?.as_str()))
            .flatten();
        own.chain(of_looks).filter(|path| !path.is_empty()).map(Into::into).collect()
    }

    /// The style of a kind of widget, under one with a name if that is not empty.
    pub fn style(&self, kind: &str, name: &str) -> Arc<Style> {
        let mut resolved = self.resolved.lock().unwrap_or_else(PoisonError::into_inner);
        let resolve = || {
            let layers = [kind, name]
                .into_iter()
                .flat_map(|name| [Self::built_in().styles.get(name), self.styles.get(name)])
                .flatten();
            Arc::new(Style(State::ALL.map(|(state, _, parts)| {
                let mut fields =
                    Fields::from_iter(layers.clone().flat_map(|layer| part(layer, None)));
                if state == State::Disabled {
                    fields.insert("opacity".into(), 0.4.into());
                }
                fields.extend(
                    parts
                        .iter()
                        .flat_map(|name| layers.clone().flat_map(|layer| part(layer, Some(name)))),
                );
                // Each field was checked as the file was read.
                Look::description().build(&fields).unwrap_or_default()
            })))
        };
        resolved.entry([kind.into(), name.into()]).or_insert_with(resolve).clone()
    }
}
