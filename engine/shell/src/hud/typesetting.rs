//! Shapes widgets' texts into lines of glyphs, with parley, and keeps those that are in use.

use std::{collections::HashMap, sync::Arc};

use egui::{Context, Vec2, vec2};
use parley::{
    FontStyle, FontWeight, InlineBox, InlineBoxKind, Layout, LayoutContext, LineHeight,
    OverflowWrap, StyleProperty, VerticalAlign,
};
use riposte_game::Simulation;
use riposte_ui::{Catalog, Icon, Label, Measure, Node, RichText};
use riposte_world::{Entity, Widget, WidgetKind};

use super::{Images, fonts::Fonts, wording::wording};

/// In real pixels.
const LARGEST_TEXT: f32 = 400.0;
const LINE_HEIGHT: f32 = 1.22;
/// The size of the letters on a key's cap, as a share of the text's.
const KEY_TEXT: f32 = 0.72;
/// With more texts than this, those that the latest picture has not needed are dropped.
const USUAL_TEXTS: usize = 4000;

/// The colour that a tag has given some letters.
pub(super) type Ink = Option<[u8; 3]>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct TextKey {
    pub(super) rich: RichText,
    /// In pixels.
    size: u32,
    is_bold: bool,
    font: Arc<str>,
    /// The address of its theme.
    theme: usize,
}

/// In pixels.
pub(super) struct Shaped {
    pub(super) layout: Layout<Ink>,
    /// With no line wrapped.
    natural: Vec2,
    is_in_use: bool,
}

/// Texts in one language, with one project's fonts.
pub(super) struct Texts {
    pub(super) fonts: Fonts,
    pub(super) catalog: Arc<Catalog>,
    language: Option<String>,
    context: LayoutContext<Ink>,
    shaped: HashMap<TextKey, Shaped>,
}

impl Texts {
    pub(super) fn new(fonts: Fonts) -> Self {
        Self {
            fonts,
            catalog: Arc::default(),
            language: None,
            context: LayoutContext::new(),
            shaped: HashMap::new(),
        }
    }

    /// Also forgets what has been shaped, whose keys' icons may be out of date.
    pub(super) fn speak(&mut self, language: Option<String>, catalog: Arc<Catalog>) {
        (self.language, self.catalog) = (language, catalog);
        self.shaped.clear();
    }

    pub(super) fn sweep(&mut self) {
        if self.shaped.len() > USUAL_TEXTS {
            self.shaped.retain(|_, text| std::mem::take(&mut text.is_in_use));
        }
    }
}

/// What one picture's texts are set with.
pub(super) struct Typesetter<'a> {
    pub(super) texts: &'a mut Texts,
    pub(super) images: &'a mut Images,
    pub(super) sim: &'a Simulation,
    pub(super) context: &'a Context,
    /// Real pixels to a widget's pixel.
    pub(super) pixels: f32,
    pub(super) text_scale: f32,
}

impl Typesetter<'_> {
    /// The cap of an action's key, for a line of a node's text.
    pub(super) fn key_cap(&self, beside: &Node, action: &str) -> Node {
        let mut widget = Widget::new(
            WidgetKind::Text,
            &self.sim.actions.label(action).unwrap_or_else(|_| "?".into()),
        );
        (widget.style, widget.text_size, widget.translate) =
            ("key".into(), beside.widget.text_size * KEY_TEXT, false);
        Node::new(Entity::DANGLING, widget, beside.theme.clone())
    }

    /// In pixels.
    fn icon_size(&mut self, beside: &Node, icon: &Icon, size: f32) -> Vec2 {
        let width = match icon {
            Icon::Action(action) => {
                self.text(self.key_cap(beside, action).label(), f32::INFINITY).x * self.pixels
                    + 0.55 * size
            }
            Icon::Image(path) => {
                self.image(&path.as_str().into()).map_or(0.0, |it| it.x / it.y * size * 1.1)
            }
        };
        vec2(width.max(1.1 * size), 1.1 * size)
    }

    fn shape(&mut self, node: &Node, key: &TextKey) -> Shaped {
        let (RichText { text, emphases, icons, .. }, size) = (&key.rich, key.size as f32);
        let icon_sizes = Vec::from_iter(icons.iter().map(|it| self.icon_size(node, &it.1, size)));
        let Texts { fonts, language, context, .. } = &mut *self.texts;
        fonts.prepare_for(text);
        let families = fonts.stack(&self.sim.assets, &node.theme, &key.font, language.as_deref());
        let weight = |is_bold| {
            StyleProperty::FontWeight(if is_bold || key.is_bold {
                FontWeight::BOLD
            } else {
                FontWeight::NORMAL
            })
        };
        let mut builder = context.ranged_builder(&mut fonts.context, text, 1.0, true);
        builder.push_default(StyleProperty::FontFamily(families));
        builder.push_default(StyleProperty::FontSize(size));
        builder.push_default(StyleProperty::LineHeight(LineHeight::FontSizeRelative(LINE_HEIGHT)));
        builder.push_default(StyleProperty::OverflowWrap(OverflowWrap::BreakWord));
        builder.push_default(StyleProperty::Locale(
            language.as_ref().and_then(|it| parley::Language::parse(&it.replace('_', "-")).ok()),
        ));
        builder.push_default(weight(false));
        // Left to itself, a line takes the direction of its first letter, which may be that of a player's name.
        let is_from_the_right = |letter: char| ('\u{590}'..='\u{8ff}').contains(&letter);
        if language
            .as_ref()
            .is_some_and(|it| ["ar", "fa", "he", "ur"].iter().any(|code| it.starts_with(code)))
            && text.contains(is_from_the_right)
        {
            builder.set_base_direction(parley::BaseDirection::Rtl);
        }
        for (index, (start, emphasis)) in emphases.iter().enumerate() {
            let range = *start..emphases.get(index + 1).map_or(text.len(), |it| it.0);
            let slant = if emphasis.italic { FontStyle::Italic } else { FontStyle::Normal };
            for property in [
                weight(emphasis.bold),
                StyleProperty::FontStyle(slant),
                StyleProperty::Brush(emphasis.color),
            ] {
                builder.push(property, range.clone());
            }
        }
        for (id, ((index, _), size)) in (0..).zip(icons.iter().zip(icon_sizes)) {
            let (kind, baseline) = (InlineBoxKind::InFlow, Some(size.y * 0.82));
            builder.push_inline_box(InlineBox {
                id,
                kind,
                index: *index,
                width: size.x,
                height: size.y,
                baseline,
                vertical_align: VerticalAlign::BASELINE,
            });
        }
        let mut layout = builder.build(text);
        layout.break_all_lines(None);
        Shaped { natural: vec2(layout.width().ceil(), layout.height()), layout, is_in_use: true }
    }

    /// A label's key, and its glyphs with their lines as they were last broken.
    pub(super) fn shaped(&mut self, label: Label) -> (TextKey, &mut Shaped) {
        let (node, look) = (label.node, label.node.look());
        let key = TextKey {
            rich: wording(&self.sim.world, &self.texts.catalog, label),
            size: (node.widget.text_size * self.text_scale * self.pixels)
                .round()
                .clamp(1.0, LARGEST_TEXT) as u32,
            is_bold: look.bold,
            font: look.font.clone(),
            theme: Arc::as_ptr(&node.theme).addr(),
        };
        let shaped = self.texts.shaped.remove(&key).unwrap_or_else(|| self.shape(node, &key));
        (
            key.clone(),
            self.texts
                .shaped
                .entry(key)
                .insert_entry(Shaped { is_in_use: true, ..shaped })
                .into_mut(),
        )
    }
}

impl Measure for Typesetter<'_> {
    fn text(&mut self, label: Label, width: f32) -> Vec2 {
        let (pixels, (_, Shaped { layout, natural, .. })) = (self.pixels, self.shaped(label));
        if natural.x <= width * pixels + 0.5 {
            return *natural / pixels;
        }
        layout.break_all_lines(Some(width * pixels + 0.5));
        vec2(layout.width().ceil().min(width * pixels), layout.height()) / pixels
    }

    fn image(&mut self, path: &Arc<str>) -> Option<Vec2> {
        self.images.get(self.context, self.sim.assets.project(), path).map(|it| it.1)
    }
}
