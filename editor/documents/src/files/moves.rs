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
    renames, stem,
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
    /// A file with no content goes.
    Write(Vec<(String, Option<Vec<u8>>)>),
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

fn label(verb: &str, paths: &[String]) -> String {
    match paths {
        [only] => format!("{verb} {}", file_name(only)),
        _ => format!("{verb} {} files", paths.len()),
    }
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

/// The folder of a terrain's tiles.
fn tile_folder(path: &str) -> Option<&str> {
    (FileKind::of(path) == FileKind::Terrain).then(|| riposte_terrain::EditsFile::folder(path))
}

impl OpenProject {
    /// Files with those that belong to them, and all that is in folders.
    fn files_at(&self, paths: &[String]) -> Vec<String> {
        let mut all = self.assets.project().files();
        all.retain(|file| {
            paths.iter().any(|path| {
                file == path
                    || is_within(file, path)
                    || tile_folder(path).is_some_and(|it| is_within(file, it))
                    || sidecars(path).any(|it| it == *file)
            })
        });
        all
    }

    /// Copies files, each under a name that is free and with the files that belong to it. Returns their paths.
    pub fn duplicate_files(&mut self, paths: &[String]) -> Result<Vec<String>> {
        let project = self.assets.project();
        let mut taken =
            BTreeSet::from_iter(project.files().into_iter().map(|it| it.to_lowercase()));
        let (mut copies, mut written) = (Vec::new(), Vec::new());
        for path in paths {
            // A test is known by how its name ends.
            let start = path.len() - file_name(path).len();
            let (name, ending) = path.split_at(start + stem(path).trim_end_matches("_test").len());
            let name = name
                .rsplit_once('_')
                .filter(|(_, end)| end.parse::<u32>().is_ok())
                .map_or(name, |it| it.0);
            let mut names = (2..).map(|number| format!("{name}_{number}{ending}"));
            let copy = names
                .find(|it| {
                    sidecars(it).all(|it| !taken.contains(&it.to_lowercase()))
                        && taken.insert(it.to_lowercase())
                })
                .unwrap_or_default();
            for (from, to) in [(path.clone(), copy.clone())]
                .into_iter()
                .chain(sidecars(path).zip(sidecars(&copy)))
            {
                if from == *path || project.resolve(&from)?.exists() {
                    written.push((to, Some(self.current_bytes(&from)?)));
                }
            }
            if let Some((from, to)) = tile_folder(path).zip(tile_folder(&copy)) {
                for tile in self.files_at(&[from.into()]) {
                    written.push((tile.replacen(from, to, 1), Some(self.current_bytes(&tile)?)));
                }
            }
            copies.push(copy);
        }
        self.edit_files(label("Duplicate", paths), FileEdit::Write(written)).map(|()| copies)
    }

    /// What is open counts as it is in the editor.
    fn current_bytes(&self, path: &str) -> Result<Vec<u8>> {
        match self.documents.unsaved().find(|it| it.path() == path) {
            Some(document) => Ok(document.snapshot()().text.into_bytes()),
            None => files::read(&self.assets.project().resolve(path)?),
        }
    }

    /// Moves or renames a file or a folder, and mends every reference to it.
    pub fn move_file(&mut self, from: &str, to: &str) -> Result<()> {
        let moves = self.moves_for(from, to)?;
        self.make_moves(label("Move", &[from.into()]), moves)
    }

    /// The same for some files that go into one folder.
    pub fn move_files(&mut self, paths: &[String], folder: &str) -> Result<()> {
        let mut moves = BTreeMap::new();
        for path in paths {
            moves.extend(self.moves_for(path, &format!("{folder}/{}", file_name(path)))?);
        }
        let mut targets = BTreeSet::new();
        if let Some(twin) = moves.values().find(|to| !targets.insert(to.to_lowercase())) {
            fail!("Two of these files would both become {twin}.");
        }
        self.make_moves(label("Move", paths), moves)
    }

    fn make_moves(&mut self, label: String, moves: BTreeMap<String, String>) -> Result<()> {
        if moves.is_empty() {
            Ok(())
        } else {
            self.edit_files(label, FileEdit::Move { moves, is_undo: false })
        }
    }

    fn moves_for(&self, from: &str, to: &str) -> Result<BTreeMap<String, String>> {
        check_path(to)?;
        let format = |path: &str| {
            path.rsplit('.').next().filter(|_| Model::is_file(path)).map(str::to_lowercase)
        };
        if FileKind::of(from) != FileKind::of(to) || format(from) != format(to) {
            fail!("Keep the name's ending, which says what kind of file it is.");
        }
        let target = |file: String| {
            let sidecar = sidecars(from).zip(sidecars(to)).find(|(old, _)| *old == file);
            let (from, to) = tile_folder(from)
                .zip(tile_folder(to))
                .filter(|_| file != from)
                .unwrap_or((from, to));
            let new = sidecar.map_or_else(|| file.replacen(from, to, 1), |(_, new)| new);
            (file, new)
        };
        let moves: BTreeMap<_, _> = self
            .files_at(&[from.into()])
            .into_iter()
            .map(target)
            .filter(|(old, new)| old != new)
            .collect();
        if let Some(fixed) = moves.keys().find_map(|path| Kind::of(path).only_path) {
            fail!("{fixed} must stay, since a game looks for it there.");
        }
        Ok(moves)
    }

    /// The files, saved or not, that would be left with a broken reference.
    pub fn users_of(&self, paths: &[String]) -> Result<BTreeSet<String>> {
        let doomed = self.files_at(paths);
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

    pub fn delete_files(&mut self, paths: &[String]) -> Result<()> {
        self.edit_files(label("Delete", paths), FileEdit::Delete(self.files_at(paths)))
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
            FileEdit::Write(all) => {
                let mut before = Vec::new();
                for (path, content) in all {
                    let file = project.resolve(path)?;
                    before.push((
                        path.clone(),
                        file.exists().then(|| self.current_bytes(path)).transpose()?,
                    ));
                    match content {
                        Some(bytes) => files::write(&file, bytes)?,
                        None => {
                            fs::remove_file(file).map_err(blame(path))?;
                            self.change_tabs(|project| project.documents.close(path));
                        }
                    }
                }
                FileEdit::Write(before)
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

    fn put_in_trash(&mut self, project: &Project, paths: &[String]) -> Result<PathBuf> {
        let trash =
            self.home.of_project(project).join("trash").join(format!("{:08x}", fastrand::u32(..)));
        for path in paths {
            files::write(&trash.join(path), &self.current_bytes(path)?)?;
        }
        for path in paths {
            fs::remove_file(project.resolve(path)?).map_err(blame(path))?;
            remove_emptied_folders(project, path);
            self.change_tabs(|project| project.documents.close(path));
        }
        Ok(trash)
    }
}
