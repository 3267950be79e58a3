use egui::{Button, Color32, RichText, ScrollArea, Ui};
use egui_phosphor::regular as icons;
use riposte_documents::{
    documents::{Content, Documents, Open, Shelf},
    files::file_name,
};

use crate::{dialogs::Leaving, theme, widgets::named, workspace::Workspace};

/// A tab for each document of a shelf. Returns the path of one that was clicked.
pub(crate) fn show<C: Content>(
    ui: &mut Ui,
    workspace: &mut Workspace,
    shelf: fn(&Documents) -> &Shelf<C>,
) -> Option<String> {
    let (shelf, mut clicked, mut closed) = (shelf(&workspace.documents), None, None);
    ScrollArea::horizontal().id_salt("tabs").show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for document in &shelf.open {
                let (path, is_current) = (
                    document.path(),
                    shelf.current().is_some_and(|it| it.path() == document.path()),
                );
                let fill = if is_current { theme::RAISED } else { Color32::TRANSPARENT };
                egui::Frame::new()
                    .fill(fill)
                    .corner_radius(4)
                    .inner_margin(egui::Margin::symmetric(6, 1))
                    .show(ui, |ui| {
                        let name = RichText::new(format!(
                            "{} {}{}",
                            theme::file_icon(path),
                            file_name(path),
                            if document.is_saved() { "" } else { " •" }
                        ));
                        let tab = ui.add(
                            Button::new(name.color(if is_current {
                                theme::TEXT
                            } else {
                                theme::FAINT
                            }))
                            .frame(false),
                        );
                        let tab =
                            named(tab, &format!("Tab {}", file_name(path))).on_hover_text(path);
                        let close = named(
                            ui.add(Button::new(RichText::new(icons::X).weak()).frame(false)),
                            &format!("Close {}", file_name(path)),
                        );
                        if close.clicked() || tab.middle_clicked() {
                            closed = Some(path.to_owned());
                        } else if tab.clicked() {
                            clicked = Some(path.to_owned());
                        }
                    });
            }
        })
    });
    closed.into_iter().for_each(|path| workspace.leave(Leaving::Tab(path)));
    clicked
}
