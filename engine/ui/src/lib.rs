//! What a game's widgets look like and where they lie, with no window and no fonts.
//!
//! A simulation lays widgets out with a guess at each text's size, to move the focus. A window lays
//! them out again with the player's language and fonts, so neither can change a game.

mod languages;
mod layout;
mod markup;
mod navigation;
mod plurals;
mod theme;

use std::collections::BTreeMap;

use riposte_world::{Entity, World};

pub use languages::{Catalog, Language, Message};
pub use layout::{Label, Layout, Measure, Node, REFERENCE_SIZE, SWITCH_SIZE, alignment};
pub use markup::{Emphasis, Icon, RichText, placeholders, plain_text};
pub use navigation::neighbour;
pub use theme::{Look, State, Style, Theme, ThemeSounds};

/// Where a project keeps the fonts that stand behind its themes' own.
pub const FONTS_FOLDER: &str = "assets/fonts/";
/// What the names of fonts' files end in.
pub const FONT_EXTENSIONS: [&str; 3] = ["ttf", "otf", "ttc"];

/// Whether a project's file is one of those fonts.
pub fn is_fallback_font(path: &str) -> bool {
    path.starts_with(FONTS_FOLDER)
        && FONT_EXTENSIONS.iter().any(|it| riposte_assets::has_extension(path, it))
}

/// A resource: how the player would like the interface to be shown. No tick reads it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Preferences {
    /// A code such as `ko` or `pt_BR`. With none, it is the system's.
    pub language: Option<String>,
    /// A factor on the size of all text.
    pub text_scale: f32,
    /// The share of the window that widgets keep clear of, at each edge.
    pub safe_margin: f32,
    /// Whether widgets in the style `subtitle` are shown.
    pub subtitles: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { language: None, text_scale: 1.0, safe_margin: 0.0, subtitles: true }
    }
}

impl Preferences {
    /// Those of a world, to change.
    pub fn of(world: &mut World) -> &mut Self {
        world.resources.get_or_insert_with(Self::default)
    }
}

/// The values of the game that a widget's text names, as of the latest tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BoundValues(pub BTreeMap<String, serde_json::Value>);

/// Marks the menu that a drop-down has unfolded, which is shown beside that.
#[derive(Clone, Copy)]
pub struct Popup(pub Entity);

/// Marks the widget that the player has picked up.
#[derive(Clone, Copy)]
pub struct Carried;
