//! The editor of materials. The scene shows each change at once.

use egui::{Align2, CollapsingHeader, Sense, Ui, vec2};
use egui_phosphor::regular as icons;
use riposte_assets::{DataFile, Image, MaterialFile, ShaderCode};
use riposte_documents::documents::{Open, UndoTarget, json_path};
use riposte_kinds::FileKind;
use riposte_world::{Field, FieldKind, json};
use serde_json::Value;

use super::json_form::row;
use crate::{
    tab_bar, theme, widgets,
    workspace::{Pane, PaneKind, PaneUi, Region, Workspace},
};

pub(super) const PANE: PaneKind =
    PaneKind::of::<MaterialPane>(Pane("Material"), icons::SWATCHES, Region::Right)
        .editing(UndoTarget::Data(FileKind::Material), &[FileKind::Material]);

/// Each starts at a field, and runs up to the next one's.
const SECTIONS: [(&str, &str); 7] = [
    ("Colour", "color"),
    ("Surface", "metallic"),
    ("Glow", "emissive"),
    ("Holes and sides", "alpha_mode"),
    ("Toon and outline", "toon_steps"),
    ("Varnish and glass", "ior"),
    ("Own shader", "shader"),
];
const PREVIEW_SIDE: f32 = 150.0;

#[derive(Default)]
struct MaterialPane;

/// The textures and the parameters that the shader declares, and any others that the file has.
fn shader_inputs(ui: &mut Ui, content: &mut Value, workspace: &Workspace) {
    let code = content["shader"]
        .as_str()
        .and_then(|path| workspace.assets.required::<ShaderCode>(path).ok());
    let pictures = FieldKind::File(Image::EXTENSIONS.map(Into::into).into());
    let textures = code
        .iter()
        .flat_map(|it| it.textures())
        .map(|name| ("textures", Field::new(name, "", pictures.clone()), "".into()));
    let parameters = code
        .iter()
        .flat_map(|it| it.parameters())
        .map(|it| ("parameters", Field::new(&it.name, "", it.kind.clone()), it.default_value()));
    let mut all = Vec::from_iter(textures.chain(parameters));
    for list in ["textures", "parameters"] {
        for (name, _) in json_path::entries(&content[list]) {
            if !all.iter().any(|it| it.0 == list && it.1.name == *name) {
                all.push((
                    list,
                    Field::new(name, "The shader does not declare it.", FieldKind::Other),
                    Value::Null,
                ));
            }
        }
    }
    for (list, field, usual) in &all {
        row(ui, content, &[list, &field.name], (field, usual), &workspace.files);
    }
}

fn preview(ui: &mut Ui, workspace: &mut Workspace, path: &str) {
    let (area, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), PREVIEW_SIDE), Sense::hover());
    ui.painter().rect_filled(area, 4.0, theme::WELL);
    if let Some((texture, _)) = workspace.thumbnails.get(ui.ctx(), &workspace.open, path) {
        widgets::paint_texture(
            ui.painter(),
            texture,
            Align2::CENTER_CENTER.anchor_size(area.center(), vec2(PREVIEW_SIDE, PREVIEW_SIDE)),
        );
    }
}

impl PaneUi for MaterialPane {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        if let Some(path) = tab_bar::show(ui, workspace, |it| &it.data[FileKind::Material]) {
            workspace.open(&path);
        }
        let Some(document) = workspace.documents.data[FileKind::Material].current() else {
            return widgets::hint(
                ui,
                "Double-click a material in Assets, or choose File > New material.",
            );
        };
        let (path, mut content) = (document.path().to_owned(), document.content().clone());
        preview(ui, workspace, &path);
        // Some defaults depend on the other fields.
        let (parsed, all) =
            (MaterialFile::parse(&content.to_string()), MaterialFile::description().fields());
        let (usual, shader) =
            (json::to_value(&parsed.clone().unwrap_or_default()), content["shader"].clone());
        if let Err(error) = parsed.and_then(|_| workspace.assets.material(&path)) {
            widgets::problem(ui, error.cause());
        }
        let matters = |field: &&Field| {
            field.kind != FieldKind::Other && usual.as_object().is_some_and(|it| field.matters(it))
        };
        let mut sections = all.chunk_by(|_, next| SECTIONS.iter().all(|it| it.1 != next.name));
        for (index, (title, _)) in SECTIONS.into_iter().enumerate() {
            let section = sections.next().unwrap_or_default();
            CollapsingHeader::new(title).default_open(index < 2).show_unindented(ui, |ui| {
                for field in section.iter().filter(matters) {
                    row(
                        ui,
                        &mut content,
                        &[&field.name],
                        (field, &usual[&field.name]),
                        &workspace.files,
                    );
                }
                if index == SECTIONS.len() - 1 {
                    shader_inputs(ui, &mut content, workspace);
                }
            });
        }
        // What one shader has declared means nothing to another.
        if content["shader"] != shader {
            ["textures", "parameters"]
                .into_iter()
                .for_each(|list| json_path::set(&mut content, &[list], None));
        }
        if let Some(document) = workspace.documents.data[FileKind::Material]
            .current_mut()
            .filter(|it| *it.content() != content)
        {
            document.push("Edit the material", content, widgets::gesture(ui.ctx()));
            workspace.focus_on(PANE.id);
        }
    }
}
