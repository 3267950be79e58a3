//! The project's folders, and their files as tiles.

use std::{collections::BTreeSet, rc::Rc};

use egui::{
    Align2, FontId, Id, Key, Modifiers, Rect, Response, ScrollArea, Sense, Ui, text::LayoutJob,
    vec2,
};
use egui_phosphor::regular as icons;
use indexmap::IndexSet;
use riposte_assets::has_extension;
use riposte_documents::files::{file_name, is_within, stem};
use riposte_kinds::FileKind;

use crate::{
    actions,
    dialogs::Purpose,
    dragging::DraggedFile,
    menu, theme, widgets,
    workspace::{Errand, Pane, PaneKind, PaneUi, Region, Workspace},
};

pub(super) const PANE: PaneKind =
    PaneKind::of::<AssetsPane>(Pane::ASSETS, icons::FOLDER, Region::Bottom);

const TILE: egui::Vec2 = vec2(96.0, 104.0);

#[derive(Default)]
pub(crate) struct AssetsPane {
    /// Empty for all files.
    folder: String,
    query: String,
    /// The last is where a Shift-click counts from.
    chosen: IndexSet<String>,
    /// The files, the folder and the query that the lists were made for.
    listed_for: (Rc<[String]>, String, String),
    folders: Vec<String>,
    shown: Rc<[String]>,
}

fn file_menu(ui: &mut Ui, workspace: &mut Workspace, paths: Vec<String>) {
    if let [only] = &paths[..]
        && widgets::button(ui, icons::PENCIL_SIMPLE, "Rename or move…").clicked()
    {
        workspace.ask_name(Purpose::Move(only.clone()));
    }
    if widgets::button(ui, icons::TRASH, "Delete…").clicked() {
        workspace.ask_to_delete(paths);
    }
}

fn tile_menu(ui: &mut Ui, workspace: &mut Workspace, path: &str) {
    let (kind, selected) = (FileKind::of(path), workspace.selection.primary().cloned());
    let placing = match kind {
        FileKind::Model | FileKind::Prefab | FileKind::Effect => Some("Place in the scene"),
        FileKind::Panorama => Some("Use as the sky"),
        FileKind::Material | FileKind::Image => selected.as_ref().map(|_| "Apply to the selection"),
        _ if kind.is_attachable() => selected.as_ref().map(|_| "Attach to the selection"),
        _ => None,
    };
    if placing.is_some_and(|label| widgets::button(ui, icons::PLUS, label).clicked()) {
        workspace.use_file_in_view(path, selected.as_ref());
    }
    if matches!(kind, FileKind::Model | FileKind::Prefab)
        && selected.is_some()
        && widgets::button(ui, icons::SWAP, "Replace the selection").clicked()
    {
        workspace.attempt(|it| it.replace_selection(path));
    }
    if kind == FileKind::Model
        && widgets::button(ui, icons::SLIDERS_HORIZONTAL, "Import settings…").clicked()
    {
        workspace.ask_import_settings(path);
    }
    if !kind.is_binary() {
        if widgets::button(ui, theme::file_icon(path), "Open").clicked() {
            workspace.open(path);
        }
        if widgets::button(ui, icons::ARROW_SQUARE_OUT, "Open in an outside editor").clicked() {
            workspace.attempt(|it| it.open_outside(path, 1));
        }
    }
    if widgets::button(ui, icons::COPY, "Copy its path").clicked() {
        ui.ctx().copy_text(path.into());
    }
    ui.separator();
}

impl AssetsPane {
    fn list(&mut self, files: &Rc<[String]>) {
        let (known, folder, query) = &self.listed_for;
        if Rc::ptr_eq(known, files) && *folder == self.folder && *query == self.query {
            return;
        }
        let above = files.iter().flat_map(|path| {
            path.match_indices('/').map(|(end, _)| path[..end].split('/').collect::<Vec<_>>())
        });
        self.folders =
            BTreeSet::from_iter(above).into_iter().map(|parts| parts.join("/")).collect();
        if !self.folders.contains(&self.folder) {
            self.folder.clear();
        }
        let matches = widgets::matcher(&self.query);
        let is_here = |path: &str| {
            !self.query.is_empty() || self.folder.is_empty() || is_within(path, &self.folder)
        };
        // A model's buffers mean nothing by themselves.
        self.shown = files
            .iter()
            .filter(|path| is_here(path) && matches(path) && !has_extension(path, "bin"))
            .cloned()
            .collect();
        // What is out of sight must not be deleted along with the rest.
        let shown = BTreeSet::from_iter(&*self.shown);
        self.chosen.retain(|path| shown.contains(path));
        self.listed_for = (files.clone(), self.folder.clone(), self.query.clone());
    }

    fn show_folders(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        ui.spacing_mut().item_spacing.y = 0.0;
        if widgets::row(ui, icons::SQUARES_FOUR, "All files", self.folder.is_empty()).clicked() {
            self.folder.clear();
        }
        for folder in &self.folders {
            let row = ui.horizontal(|ui| {
                ui.add_space(folder.matches('/').count() as f32 * 12.0);
                widgets::named(
                    widgets::row(ui, icons::FOLDER, file_name(folder), *folder == self.folder),
                    folder,
                )
            });
            if row.inner.clicked() {
                (self.folder, self.query) = (folder.clone(), String::new());
            } else if let Some(file) = widgets::dropped::<DraggedFile>(&row.inner) {
                let paths = if self.chosen.contains(&file.0) {
                    self.chosen()
                } else {
                    vec![file.0.clone()]
                };
                workspace.attempt(|it| it.move_files(&paths, folder));
            }
            if folder.contains('/') {
                row.inner.context_menu(|ui| file_menu(ui, workspace, vec![folder.clone()]));
            }
        }
    }

    fn paint_tile(&mut self, ui: &mut Ui, workspace: &mut Workspace, path: &str) -> Response {
        let (_, area) = ui.allocate_space(TILE);
        let tile = widgets::named(
            ui.interact(area, Id::new(("tile", path)), Sense::CLICK | Sense::DRAG),
            file_name(path),
        );
        let (painter, kind) = (ui.painter_at(area), FileKind::of(path));
        if self.chosen.contains(path) || tile.hovered() {
            painter.rect_filled(
                area,
                5.0,
                if self.chosen.contains(path) { theme::CHOSEN } else { theme::RAISED },
            );
        }
        let frame = Rect::from_min_size(area.min + vec2(12.0, 4.0), vec2(72.0, 68.0));
        painter.rect_filled(frame, 5.0, theme::WELL);
        let color = match kind {
            FileKind::Prefab => theme::PREFAB,
            FileKind::Scene => theme::ACCENT,
            _ if kind.is_attachable() && kind != FileKind::Sound => theme::PLAYING,
            _ => theme::FAINT,
        };
        match workspace.thumbnails.get(ui.ctx(), &workspace.open, path) {
            Some((texture, size)) => {
                let fitted =
                    Rect::from_center_size(frame.center(), size * frame.height() / size.max_elem());
                widgets::paint_texture(&painter, texture, fitted);
                painter.text(
                    frame.right_bottom() - vec2(3.0, 2.0),
                    Align2::RIGHT_BOTTOM,
                    theme::file_icon(path),
                    FontId::proportional(12.0),
                    color,
                );
            }
            None => drop(painter.text(
                frame.center(),
                Align2::CENTER_CENTER,
                theme::file_icon(path),
                FontId::proportional(30.0),
                color,
            )),
        }
        let name = if kind == FileKind::Other { file_name(path) } else { stem(path) };
        let mut name =
            LayoutJob::simple(name.into(), FontId::proportional(11.5), theme::TEXT, TILE.x - 4.0);
        (name.halign, name.wrap.max_rows, name.wrap.break_anywhere) =
            (egui::Align::Center, 2, true);
        painter.galley(
            frame.center_bottom() + vec2(0.0, 3.0),
            painter.layout_job(name),
            theme::TEXT,
        );
        tile.on_hover_text(path)
    }

    fn show_tile(&mut self, ui: &mut Ui, workspace: &mut Workspace, path: &str) {
        let tile = self.paint_tile(ui, workspace, path);
        tile.dnd_set_drag_payload(DraggedFile(path.into()));
        if tile.double_clicked() && self.chosen.contains(path) {
            if FileKind::of(path) == FileKind::Model {
                workspace.use_file_in_view(path, None)
            } else {
                workspace.open(path)
            }
        } else if tile.clicked() {
            self.choose(path, ui.input(|input| input.modifiers));
            let is_piece = matches!(FileKind::of(path), FileKind::Model | FileKind::Prefab);
            workspace.chosen_piece = is_piece.then(|| path.into());
        } else if (tile.secondary_clicked() || tile.drag_started()) && !self.chosen.contains(path) {
            self.choose(path, Modifiers::NONE);
        }
        tile.context_menu(|ui| {
            if self.chosen.len() == 1 {
                tile_menu(ui, workspace, path);
            }
            if widgets::button(ui, icons::COPY_SIMPLE, "Duplicate").clicked() {
                self.duplicate(workspace);
            }
            file_menu(ui, workspace, self.chosen());
        });
    }

    fn chosen(&self) -> Vec<String> {
        self.chosen.iter().cloned().collect()
    }

    fn choose(&mut self, path: &str, keys: Modifiers) {
        let place = |path: &str| self.shown.iter().position(|it| it == path);
        let anchor = self.chosen.last().filter(|_| keys.shift).and_then(|it| place(it));
        if let Some((anchor, clicked)) = anchor.zip(place(path)) {
            self.chosen =
                self.shown[anchor.min(clicked)..=anchor.max(clicked)].iter().cloned().collect();
            if anchor < clicked {
                self.chosen.reverse();
            }
        } else if !keys.command {
            self.chosen = [path.to_owned()].into();
        } else if !self.chosen.shift_remove(path) {
            self.chosen.insert(path.into());
        }
    }

    fn duplicate(&mut self, workspace: &mut Workspace) {
        let copies = workspace.duplicate_files(&self.chosen());
        self.chosen = workspace.log.check(copies).unwrap_or(self.chosen()).into_iter().collect();
    }

    fn handle_keys(&mut self, ui: &Ui, workspace: &mut Workspace) {
        let take_with_ctrl = |key| ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, key));
        if take_with_ctrl(Key::A) {
            self.chosen = self.shown.iter().cloned().collect();
        }
        let Some(last) = self.chosen.last().cloned() else { return };
        if widgets::take_key(ui, Key::F2) {
            workspace.ask_name(Purpose::Move(last));
        } else if widgets::take_key(ui, Key::Delete) {
            workspace.ask_to_delete(self.chosen());
        } else if take_with_ctrl(Key::D) {
            self.duplicate(workspace);
        }
    }
}

impl PaneUi for AssetsPane {
    fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let sought = workspace.errand.take_if(|it| matches!(it, Errand::ShowFile(_)));
        if let Some(Errand::ShowFile(path)) = &sought {
            (self.chosen, self.query) = ([path.clone()].into(), String::new());
            self.folder.retain(|_| is_within(path, &self.listed_for.1));
        }
        ui.horizontal(|ui| {
            if widgets::button(ui, actions::IMPORT.icon, actions::IMPORT.label).clicked() {
                (actions::IMPORT.run)(workspace);
            }
            widgets::named(
                ui.menu_button((icons::PLUS, "New"), |ui| {
                    menu::items(ui, workspace, &[actions::NEW])
                })
                .response,
                "New",
            );
            let search = widgets::line(ui, &mut self.query, "Search files", 240.0);
            workspace.release_search(&search, Pane::ASSETS);

            if workspace.focus == Pane::ASSETS
                && workspace.errand.take_if(|it| *it == Errand::Find).is_some()
            {
                search.request_focus();
            }
        });
        self.list(&workspace.files);
        if workspace.has_keys(ui, Pane::ASSETS) {
            self.handle_keys(ui, workspace);
        }
        egui::Panel::left("folders")
            .default_size(170.0)
            .frame(egui::Frame::new().inner_margin(egui::Margin { right: 6, ..Default::default() }))
            .show(ui, |ui| {
                ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| self.show_folders(ui, workspace));
            });
        let (shown, step) = (self.shown.clone(), TILE + ui.spacing().item_spacing);
        let columns = ((ui.available_width() - 8.0) / step.x).max(1.0) as usize;
        let mut tiles = ScrollArea::vertical().id_salt("tiles").auto_shrink(false);
        if let Some(place) =
            sought.and_then(|_| shown.iter().position(|it| self.chosen.contains(it)))
        {
            tiles = tiles.vertical_scroll_offset((place / columns) as f32 * step.y);
        }
        tiles.show_rows(ui, TILE.y, shown.len().div_ceil(columns), |ui, rows| {
            for row in shown.chunks(columns).skip(rows.start).take(rows.len()) {
                ui.horizontal(|ui| {
                    ui.add_space(6.0);
                    row.iter().for_each(|path| self.show_tile(ui, workspace, path));
                });
            }
        });
    }
}
