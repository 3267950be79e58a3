//! The fonts that a game's text is drawn with: its theme's, the built-in one, and those that stand behind them.

use std::{borrow::Cow, collections::HashMap, sync::Arc};

use parley::{
    FontContext, FontFamily, FontFamilyName,
    fontique::{Blob, Collection, CollectionOptions, FontInfoOverride},
};
use riposte_game::assets::{Assets, BinaryFile};
use riposte_ui::{Language, Theme, is_fallback_font};
use riposte_world::{Error, Result, fail};
use swash::FontRef;

const BUILT_IN: &str = "built-in";
const BUILT_IN_FACES: [&[u8]; 4] =
    [notosans::REGULAR_TTF, notosans::BOLD_TTF, notosans::ITALIC_TTF, notosans::BOLD_ITALIC_TTF];
/// egui's own, which have arrows and emoji.
const SYMBOLS: [&str; 3] = ["NotoEmoji-Regular", "emoji-icon-font", "Ubuntu-Light"];

/// The content of a font's file.
pub struct Font(Arc<Vec<u8>>);

impl BinaryFile for Font {
    fn parse(bytes: Vec<u8>) -> Result<Self> {
        let is_whole = FontRef::from_index(&bytes, 0).is_some_and(|font| {
            let outlines = [b"glyf", b"CFF ", b"CFF2", b"CBDT", b"sbix"];
            [b"cmap", b"head", b"hmtx"]
                .iter()
                .all(|it| font.table(swash::tag_from_bytes(it)).is_some())
                && outlines.iter().any(|it| font.table(swash::tag_from_bytes(it)).is_some())
        });
        if !is_whole {
            fail!("is no TrueType or OpenType font, or is cut short");
        }
        Ok(Self(bytes.into()))
    }
}

fn symbol_fonts() -> Vec<(&'static str, Vec<u8>)> {
    let all = egui::FontDefinitions::default().font_data;
    SYMBOLS.into_iter().filter_map(|name| Some((name, all.get(name)?.font.to_vec()))).collect()
}

/// Says which letters a project's games can draw on any machine.
pub struct Coverage(Vec<Arc<Vec<u8>>>);

impl Coverage {
    /// That of the built-in fonts, and of the project's at some paths. One that cannot be read is left out.
    pub fn of<'a>(assets: &Assets, paths: impl Iterator<Item = &'a String>) -> Self {
        let own = paths.filter_map(|path| Some(assets.binary::<Font>(path).ok()?.0.clone()));
        let built_in =
            symbol_fonts().into_iter().map(|it| it.1).chain([BUILT_IN_FACES[0].to_vec()]);
        Self(built_in.map(Arc::new).chain(own).collect())
    }

    /// The letters of a text that no font has, each once.
    pub fn missing(&self, text: &str) -> String {
        // Joiners, marks of direction and variation selectors draw nothing.
        let is_drawn = |it: &char| {
            !it.is_control()
                && !matches!(it, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{fe00}'..='\u{fe0f}' | '\u{61c}')
        };
        let maps = Vec::from_iter(
            self.0.iter().filter_map(|it| Some(FontRef::from_index(it, 0)?.charmap())),
        );
        let lacking = text
            .chars()
            .filter(is_drawn)
            .filter(|letter| maps.iter().all(|map| map.map(*letter) == 0));
        std::collections::BTreeSet::from_iter(lacking).into_iter().collect()
    }
}

pub(super) struct Fonts {
    pub(super) context: FontContext,
    /// The family that each of the project's fonts belongs to. None for a broken one.
    families: HashMap<Arc<str>, Option<String>>,
    /// The families behind the built-in one.
    fallbacks: Vec<String>,
    has_asked_the_system: bool,
    pub(super) problems: Vec<Error>,
}

impl Fonts {
    /// `files` are all of the project's.
    pub(super) fn new(assets: &Assets, files: &[String], typing: &egui::Context) -> Self {
        // A game must look the same on a machine with other fonts.
        let collection = Collection::new(CollectionOptions { shared: false, system_fonts: false });
        let context = FontContext { collection, source_cache: Default::default() };
        let mut fonts = Self {
            context,
            families: HashMap::new(),
            fallbacks: Vec::new(),
            has_asked_the_system: false,
            problems: Vec::new(),
        };
        BUILT_IN_FACES
            .into_iter()
            .for_each(|face| _ = fonts.add(Blob::new(Arc::new(face)), Some(BUILT_IN)));
        for path in files.iter().filter(|it| is_fallback_font(it)) {
            let family = fonts.family(assets, &path.as_str().into());
            if let (Some(family), Ok(font)) = (family, assets.binary::<Font>(path)) {
                fonts.fallbacks.push(family);
                crate::fonts::add_behind(typing, path, egui::FontData::from_owned(font.0.to_vec()));
            }
        }
        for (name, bytes) in symbol_fonts() {
            let family = fonts.add(bytes.into(), Some(name));
            fonts.fallbacks.extend(family);
        }
        fonts
    }

    fn add(&mut self, bytes: Blob<u8>, family_name: Option<&str>) -> Option<String> {
        let added = self
            .context
            .collection
            .register_fonts(bytes, Some(FontInfoOverride { family_name, ..Default::default() }));
        self.context
            .collection
            .family_name(added.iter().min_by_key(|it| it.1.first().map(|face| face.index()))?.0)
            .map(Into::into)
    }

    fn family(&mut self, assets: &Assets, path: &Arc<str>) -> Option<String> {
        if !self.families.contains_key(path) {
            let font = assets.binary::<Font>(path).map_err(|error| self.problems.push(error));
            let family = font.ok().and_then(|font| self.add(Blob::new(font.0.clone()), None));
            self.families.insert(path.clone(), family);
        }
        self.families[path].clone()
    }

    /// Hangul that the project has no font for is taken from the system's, if there is one.
    pub(super) fn prepare_for(&mut self, text: &str) {
        if !self.has_asked_the_system && text.contains(|it| ('가'..='힣').contains(&it)) {
            self.has_asked_the_system = true;
            let family = crate::fonts::system_hangul()
                .and_then(|font| self.add(font.font.to_vec().into(), Some("the system's")));
            self.fallbacks.extend(family);
        }
    }

    /// The families to try for each letter, in their order. `own` is a style's font, or empty.
    pub(super) fn stack(
        &mut self,
        assets: &Assets,
        theme: &Theme,
        own: &Arc<str>,
        language: Option<&str>,
    ) -> FontFamily<'static> {
        let listed = Vec::from_iter(theme.language_fonts.keys().map(|code| Language::new(code)));
        let for_language = language
            .and_then(|code| Language::nearest(&listed, code))
            .map_or(&[][..], |it| &theme.language_fonts[&it.code]);
        let paths = [own]
            .into_iter()
            .chain(for_language)
            .chain(&theme.fonts)
            .filter(|path| !path.is_empty());
        let mut names = Vec::from_iter(paths.filter_map(|path| self.family(assets, path)));
        names.extend([BUILT_IN.to_owned()].into_iter().chain(self.fallbacks.iter().cloned()));
        FontFamily::List(
            names.into_iter().map(|name| FontFamilyName::Named(Cow::Owned(name))).collect(),
        )
    }
}
