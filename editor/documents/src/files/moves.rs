//! Moving, renaming and deleting files. These too are commands with an inverse.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use riposte_assets::{Model, Project, Rename, sidecar_path};
use riposte_kinds::{FileKind, Kind};
use riposte_world::{Error, Result, fail, files};

use super::{
    file_name, is_within,
    references::{self, Mending, Moved},
    renames,
};
use crate::{OpenProject, documents::UndoTarget};

pub enum FileEdit {
    Move {
        moves: BTreeMap<String, String>,
        is_undo: bool,
    },
    Delete(Vec<String>),
    /// From a folder of the trash.
    Restore(Vec<String>, PathBuf),
    /// With no content, the file goes.
    Write(String, Option<Vec<u8>>),
}

#[derive(Default)]
pub struct FileHistory {
    pub undo: Vec<(String, FileEdit)>,
    pub redo: Vec<(String, FileEdit)>,
    /// Those within documents, until the documents are saved.
    pub(super) unsaved_renames: Vec<Rename>,
}

/// Refuses a path that the editor would not list, or that some system could not store.
pub fn check_path(path: &str) -> Result<()> {
    if path.contains(['"', '\\', ':', '*', '?', '<', '>', '|']) || path.contains(char::is_control) {
        fail!("A name cannot have any of \" \\ : * ? < > | in it.");
    } else if path.split('/').any(|part| part.is_empty() || part.starts_with('.')) {
        fail!("A name cannot be empty, or start with a dot.");
    } else if !is_within(path, "assets") && !is_within(path, "scripts") {
        fail!("Files belong under assets/ or scripts/.");
    }
    Ok(())
}

fn blame(path: &str) -> impl Fn(std::io::Error) -> Error {
    move |error| Error::new(error).in_file(path)
}

fn remove_emptied_folders(project: &Project, path: &str) {
    let folders = Path::new(path).ancestors().skip(1).filter(|it| it.iter().count() > 1);
    folders.map(|folder| fs::remove_dir(project.root().join(folder))).find(|it| it.is_err());
}

fn rename(project: &Project, from: &str, to: &str) -> Result<()> {
    let target = project.resolve(to)?;
    target.parent().map(fs::create_dir_all).transpose().map_err(blame(to))?;
    fs::rename(project.resolve(from)?, target).map_err(blame(from))?;
    remove_emptied_folders(project, from);
    Ok(())
}

/// Does all of it or, if something fails, puts back what it had done.
fn move_on_disk(
    project: &Project,
    moves: &BTreeMap<String, String>,
    module_properties: &BTreeSet<String>,
    is_undo: bool,
) -> Result<()> {
    let moving: Vec<_> = moves.keys().map(String::as_str).collect();
    let moved = Moved { file: &|path| moves.get(path).cloned(), module_properties };
    let mended = references::relink_project(project, &moving, moved)?;
    let (mut written, mut renamed) = (Vec::new(), Vec::new());
    let mut attempt = || {
        for (path, mending) in &mended {
            let bytes = match mending {
                Mending::Rewrite(bytes) => bytes,
                Mending::Impossible(lost) => {
                    fail!("{path} would no longer find {lost}. Move the folder that holds both.")
                }
            };
            let file = project.resolve(path)?;
            let old = files::read(&file)?;
            files::write(&file, bytes).map(|()| written.push((file, old)))?;
        }
        moves.iter().try_for_each(|(from, to)| {
            rename(project, from, to).map(|()| renamed.push((to, from)))
        })?;
        renames::note_moves(project, moves, is_undo)
    };
    attempt().map_err(|error| {
        renamed.iter().for_each(|(to, from)| drop(rename(project, to, from)));
        written.iter().for_each(|(file, old)| drop(files::write(file, old)));
        project.shorten(error)
    })
}

/// The markers and the settings of a model, whether or not it has any.
fn sidecars(path: &str) -> impl Iterator<Item = String> {
    let extensions = Model::SIDECARS.into_iter().filter(|_| Model::is_file(path));
    extensions.map(|extension| sidecar_path(path, extension))
}

impl OpenProject {
    /// A file with those that belong to it, or all that is in a folder.
    fn files_at(&self, path: &str) -> Vec<String> {
        let mut all = self.assets.project().files();
        all.retain(|file| {
            file == path || is_within(file, path) || sidecars(path).any(|it| it == *file)
        });
        all
    }

    /// Moves or renames a file or a folder, and mends every reference to it.
    pub fn move_file(&mut self, from: &str, to: &str) -> Result<()> {
        check_path(to)?;
        let format = |path: &str| {
            path.rsplit('.').next().filter(|_| Model::is_file(path)).map(str::to_lowercase)
        };
        if FileKind::of(from) != FileKind::of(to) || format(from) != format(to) {
            fail!("Keep the name's ending, which says what kind of file it is.");
        }
        let target = |file: String| {
            let sidecar = sidecars(from).zip(sidecars(to)).find(|(old, _)| *old == file);
            let new = sidecar.map_or_else(|| file.replacen(from, to, 1), |(_, new)| new);
            (file, new)
        };
        let moves: BTreeMap<_, _> =
            self.files_at(from).into_iter().map(target).filter(|(old, new)| old != new).collect();
        if let Some(fixed) = moves.keys().find_map(|path| Kind::of(path).only_path) {
            fail!("{fixed} must stay, since a game looks for it there.");
        }
        if moves.is_empty() {
            Ok(())
        } else {
            self.edit_files(
                format!("Move {}", file_name(from)),
                FileEdit::Move { moves, is_undo: false },
            )
        }
    }

    /// The files, saved or not, that would be left with a broken reference.
    pub fn users_of(&self, path: &str) -> Result<BTreeSet<String>> {
        let doomed = self.files_at(path);
        let file = |path: &str| doomed.iter().any(|it| it == path).then(|| format!("{path}~"));
        let module_properties = &references::all_module_properties(self.assets.project());
        let moved = Moved { file: &file, module_properties };
        let on_disk = references::relink_project(
            self.assets.project(),
            &Vec::from_iter(doomed.iter().map(String::as_str)),
            moved,
        )?;
        let mut users: BTreeSet<_> = on_disk.into_iter().map(|(path, _)| path).collect();
        for draft in self.documents.unsaved().map(|it| it.snapshot()()) {
            users.extend(
                references::relink_text(&draft.path, &draft.text, moved)?.map(|_| draft.path),
            );
        }
        users.retain(|user| !doomed.contains(user));
        Ok(users)
    }

    pub fn delete_file(&mut self, path: &str) -> Result<()> {
        self.edit_files(
            format!("Delete {}", file_name(path)),
            FileEdit::Delete(self.files_at(path)),
        )
    }

    pub fn edit_files(&mut self, label: String, edit: FileEdit) -> Result<()> {
        let inverse = self.apply_to_files(&edit)?;
        self.file_history.undo.push((label, inverse));
        self.file_history.redo.clear();
        self.undo_target = UndoTarget::Files;
        Ok(())
    }

    /// Returns the inverse.
    pub fn apply_to_files(&mut self, edit: &FileEdit) -> Result<FileEdit> {
        self.is_played = false;
        self.follow_disk();
        let (project, present) = (self.assets.project().clone(), self.assets.project().files());
        let check_vacant = |new: &String, old: Option<&String>| match present
            .iter()
            .find(|it| it.to_lowercase() == new.to_lowercase() && Some(*it) != old)
        {
            Some(taken) => Err(Error::new("already exists").in_file(taken)),
            None => Ok(()),
        };
        let inverse = match edit {
            FileEdit::Move { moves, is_undo } => {
                moves.iter().try_for_each(|(old, new)| check_vacant(new, Some(old)))?;
                let module_properties = references::all_module_properties(&project);
                move_on_disk(&project, moves, &module_properties, *is_undo)?;
                self.follow_moves(moves, &module_properties);
                let moves = moves.iter().map(|(old, new)| (new.clone(), old.clone())).collect();
                FileEdit::Move { moves, is_undo: !is_undo }
            }
            FileEdit::Delete(paths) => {
                FileEdit::Restore(paths.clone(), self.put_in_trash(&project, paths)?)
            }
            FileEdit::Write(path, content) => {
                let file = project.resolve(path)?;
                let old = file.exists().then(|| files::read(&file)).transpose()?;
                match content {
                    Some(bytes) => files::write(&file, bytes)?,
                    None => fs::remove_file(file).map_err(blame(path))?,
                }
                FileEdit::Write(path.clone(), old)
            }
            FileEdit::Restore(paths, trash) => {
                paths.iter().try_for_each(|path| check_vacant(path, None))?;
                paths.iter().try_for_each(|path| {
                    files::write(&project.resolve(path)?, &files::read(&trash.join(path))?)
                })?;
                FileEdit::Delete(paths.clone())
            }
        };
        self.reload_project();
        Ok(inverse)
    }

    fn follow_moves(
        &mut self,
        moves: &BTreeMap<String, String>,
        module_properties: &BTreeSet<String>,
    ) {
        // Markers that have never been saved have no file to move, and go with their model all the same.
        let notes: BTreeMap<_, _> =
            moves.iter().flat_map(|(old, new)| sidecars(old).zip(sidecars(new))).collect();
        let moved = |path: &str| moves.get(path).or(notes.get(path)).cloned();
        for rename in &mut self.file_history.unsaved_renames {
            rename.within = rename.within.take().map(|path| moved(&path).unwrap_or(path));
        }
        self.change_tabs(|project| {
            let relinking = Moved { file: &moved, module_properties };
            project.documents.all_mut().for_each(|it| it.relink(relinking));
            let views = std::mem::take(&mut project.memory.views).into_iter();
            project.memory.views =
                views.map(|(path, view)| (moved(&path).unwrap_or(path), view)).collect();
        });
    }

    /// What is open goes in as it is in the editor.
    fn put_in_trash(&mut self, project: &Project, paths: &[String]) -> Result<PathBuf> {
        let trash =
            self.home.of_project(project).join("trash").join(format!("{:08x}", fastrand::u32(..)));
        for path in paths {
            let unsaved = self
                .documents
                .unsaved()
                .find(|it| it.path() == path)
                .map(|it| it.snapshot()().text.into_bytes());
            files::write(
                &trash.join(path),
                &unsaved.map_or_else(|| files::read(&project.resolve(path)?), Ok)?,
            )?;
        }
        for path in paths {
            fs::remove_file(project.resolve(path)?).map_err(blame(path))?;
            remove_emptied_folders(project, path);
            self.change_tabs(|project| project.documents.close(path));
        }
        Ok(trash)
    }
}
