use egui::{
    FontData, FontFamily,
    epaint::text::{FontInsert, FontPriority, InsertFontFamily},
};

const HANGUL_FAMILIES: [&str; 4] =
    ["NanumGothic", "Noto Sans CJK KR", "Malgun Gothic", "Apple SD Gothic Neo"];

/// egui's own fonts have no Hangul, so one of the system's stands behind them if there is one.
pub(crate) fn add_hangul(context: &egui::Context) {
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    let families = HANGUL_FAMILIES.map(fontdb::Family::Name);
    let face = system.query(&fontdb::Query { families: &families, ..Default::default() });
    let read = |bytes: &[u8], index| FontData { index, ..FontData::from_owned(bytes.to_vec()) };
    if let Some(data) = face.and_then(|face| system.with_face_data(face, read)) {
        let behind = |family| InsertFontFamily { family, priority: FontPriority::Lowest };
        context.add_font(FontInsert::new(
            "hangul",
            data,
            [FontFamily::Proportional, FontFamily::Monospace].map(behind).into(),
        ));
    }
}
