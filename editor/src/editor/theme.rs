use egui::{Color32, Context, Theme, vec2};

pub(super) const ACCENT: Color32 = Color32::from_rgb(255, 176, 64);
pub(super) const PLAYING: Color32 = Color32::from_rgb(96, 200, 120);
pub(super) const COLLIDER: Color32 = Color32::from_rgb(90, 255, 150);

pub(super) fn install(context: &Context) {
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        let visuals = &mut style.visuals;
        visuals.panel_fill = Color32::from_rgb(30, 32, 37);
        visuals.window_fill = Color32::from_rgb(37, 40, 46);
        visuals.extreme_bg_color = Color32::from_rgb(22, 24, 28);
        visuals.selection.bg_fill = Color32::from_rgb(52, 92, 140);
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.error_fg_color = Color32::from_rgb(255, 120, 110);
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(215);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(56, 60, 69);
        visuals.widgets.inactive.bg_fill = Color32::from_rgb(56, 60, 69);
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
    });
}
