//! Colours, spacing, fonts and icons.

use egui::{Color32, Context, CornerRadius, Stroke, TextStyle, Theme, vec2};
use egui_phosphor::regular as icons;
use riposte_kinds::FileKind;

/// What is selected in the world.
pub(crate) const ACCENT: Color32 = Color32::from_rgb(255, 176, 64);
pub(crate) const PLAYING: Color32 = Color32::from_rgb(104, 208, 132);
pub(crate) const COLLIDER: Color32 = Color32::from_rgb(90, 255, 150);
/// Prefabs and their overrides.
pub(crate) const PREFAB: Color32 = Color32::from_rgb(122, 184, 255);
pub(crate) const ERROR: Color32 = Color32::from_rgb(255, 128, 118);
pub(crate) const AXES: [Color32; 3] = [
    Color32::from_rgb(240, 92, 96),
    Color32::from_rgb(128, 208, 84),
    Color32::from_rgb(84, 152, 255),
];
pub(crate) const TEXT: Color32 = Color32::from_rgb(222, 225, 231);
pub(crate) const FAINT: Color32 = Color32::from_rgb(146, 152, 164);
/// From the deepest background to the raised face of a control.
pub(crate) const WELL: Color32 = Color32::from_rgb(21, 23, 27);
pub(crate) const PANEL: Color32 = Color32::from_rgb(32, 35, 41);
pub(crate) const RAISED: Color32 = Color32::from_rgb(50, 55, 64);
pub(crate) const CHOSEN: Color32 = Color32::from_rgb(48, 86, 134);

/// Does nothing the second time.
pub(crate) fn install(context: &Context) {
    if context
        .data_mut(|data| std::mem::replace(data.get_temp_mut_or_default("theme".into()), true))
    {
        return;
    }
    let mut fonts = context.fonts(|fonts| fonts.definitions().clone());
    egui_phosphor::add_to_fonts(&mut fonts, egui_phosphor::Variant::Regular);
    context.set_fonts(fonts);
    context.request_repaint();
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        (visuals.selection.bg_fill, visuals.selection.stroke.color) = (CHOSEN, Color32::WHITE);
        (visuals.error_fg_color, visuals.warn_fg_color, visuals.weak_text_color) =
            (ERROR, ACCENT, Some(FAINT));
        visuals.window_stroke = Stroke::new(1.0, Color32::from_rgb(70, 76, 88));
        // An idle editor draws nothing.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke.color = RAISED;
        (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (TEXT, TEXT);
        let lit = Color32::from_rgb(68, 74, 86);
        for (look, fill) in [
            (&mut widgets.inactive, RAISED),
            (&mut widgets.hovered, lit),
            (&mut widgets.open, lit),
            (&mut widgets.active, CHOSEN),
        ] {
            (look.bg_fill, look.weak_bg_fill, look.bg_stroke) = (fill, fill, Stroke::NONE);
            (look.corner_radius, look.expansion) = (CornerRadius::same(4), 0.0);
        }
        (style.spacing.item_spacing, style.spacing.button_padding) =
            (vec2(6.0, 4.0), vec2(6.0, 2.0));
        style.spacing.interact_size.y = 20.0;
        style.interaction.selectable_labels = false;
        style.text_styles.entry(TextStyle::Small).and_modify(|font| font.size = 11.0);
    });
}

pub(crate) fn dock(style: &egui::Style) -> egui_dock::Style {
    let mut dock = egui_dock::Style::from_egui(style);
    (dock.tab_bar.bg_fill, dock.tab_bar.hline_color, dock.tab_bar.corner_radius) =
        (WELL, WELL, CornerRadius::ZERO);
    (dock.separator.width, dock.separator.color_idle, dock.separator.extra) = (3.0, WELL, 90.0);
    let tab = &mut dock.tab;
    (tab.tab_body.stroke, tab.tab_body.corner_radius) = (Stroke::NONE, CornerRadius::ZERO);
    for (look, fill, text) in [
        (&mut tab.active, PANEL, TEXT),
        (&mut tab.focused, PANEL, Color32::WHITE),
        (&mut tab.inactive, WELL, FAINT),
        (&mut tab.hovered, RAISED, TEXT),
    ] {
        (look.bg_fill, look.outline_color, look.text_color) = (fill, fill, text);
    }
    dock
}

pub(crate) fn file_icon(path: &str) -> &'static str {
    match FileKind::of(path) {
        FileKind::Scene => icons::MAP_TRIFOLD,
        FileKind::Prefab => icons::PACKAGE,
        FileKind::Model => icons::CUBE,
        FileKind::Notes => icons::FILM_STRIP,
        FileKind::ImportSettings => icons::SLIDERS_HORIZONTAL,
        FileKind::Graph => icons::FLOW_ARROW,
        FileKind::Script => icons::CODE,
        FileKind::Sound => icons::SPEAKER_HIGH,
        FileKind::Image => icons::IMAGE,
        FileKind::Card => icons::CHATS,
        FileKind::Tree => icons::TREE_STRUCTURE,
        FileKind::Policy => icons::BRAIN,
        FileKind::Effect => icons::SPARKLE,
        FileKind::Material => icons::SWATCHES,
        FileKind::Theme => icons::PALETTE,
        FileKind::Font => icons::TEXT_AA,
        FileKind::Story => icons::BOOK_OPEN,
        FileKind::Catalog => icons::TRANSLATE,
        FileKind::Sequence => icons::FILM_SLATE,
        FileKind::Shader | FileKind::PostShader => icons::PAINT_BRUSH,
        FileKind::Terrain | FileKind::Heightmap => icons::MOUNTAINS,
        FileKind::Probes => icons::LIGHTBULB,
        FileKind::Panorama => icons::PANORAMA,
        FileKind::Other => icons::FILE,
    }
}

pub(crate) fn preset_icon(name: &str) -> &'static str {
    match name {
        "Floor" => icons::GRID_FOUR,
        "Box" => icons::CUBE,
        "Wall" => icons::WALL,
        "Doorway" => icons::DOOR_OPEN,
        "Stairs" => icons::STAIRS,
        "Ramp" => icons::TRIANGLE,
        "Sphere" => icons::SPHERE,
        "Cylinder" => icons::CYLINDER,
        "Point light" => icons::LIGHTBULB,
        "Spot light" => icons::FLASHLIGHT,
        "Probe" => icons::GLOBE,
        "Light volume" => icons::DOTS_NINE,
        "Terrain" => icons::MOUNTAINS,
        "Lake" => icons::WAVES,
        "Subscene" => icons::MAP_TRIFOLD,
        "Particles" => icons::SPARKLE,
        "Decal" => icons::STAMP,
        "Sun" => icons::SUN,
        "Environment" => icons::CLOUD,
        "Camera" => icons::VIDEO_CAMERA,
        "Trigger" => icons::SELECTION,
        "Navmesh" => icons::PATH,
        "Nav link" => icons::LADDER_SIMPLE,
        "Nav area" => icons::FOOTPRINTS,
        "Sound" => icons::SPEAKER_HIGH,
        _ => icons::CROSSHAIR_SIMPLE,
    }
}
