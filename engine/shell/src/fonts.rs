//! Fonts behind egui's own, for the editor and for what a player types.

use egui::{
    FontData, FontFamily,
    epaint::text::{FontInsert, FontPriority, InsertFontFamily},
};

const HANGUL_FAMILIES: [&str; 4] =
    ["NanumGothic", "Noto Sans CJK KR", "Malgun Gothic", "Apple SD Gothic Neo"];

pub(crate) fn system_hangul() -> Option<FontData> {
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    let families = HANGUL_FAMILIES.map(fontdb::Family::Name);
    let face = system.query(&fontdb::Query { families: &families, ..Default::default() })?;
    system.with_face_data(face, |bytes, index| FontData {
        index,
        ..FontData::from_owned(bytes.to_vec())
    })
}

/// A name that has been added already changes nothing.
pub(crate) fn add_behind(context: &egui::Context, name: &str, data: FontData) {
    let behind = |family| InsertFontFamily { family, priority: FontPriority::Lowest };
    context.add_font(FontInsert::new(
        name,
        data,
        [FontFamily::Proportional, FontFamily::Monospace].map(behind).into(),
    ));
}

/// egui's own fonts have no Hangul, so one of the system's stands behind them if there is one.
pub(crate) fn add_hangul(context: &egui::Context) {
    if let Some(data) = system_hangul() {
        add_behind(context, "hangul", data);
    }
}
