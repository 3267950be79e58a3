//! Tells an earlier export's files in a folder from the user's.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use riposte_assets::Project;
use riposte_shell::EXPORT_FOLDER;
use riposte_world::Result;

use super::{
    archive, blame,
    contents::{ICON, LICENCES},
    in_the_way, leftovers,
    manifest::{Entry, Manifest},
};

pub(super) struct Found {
    pub(super) file: PathBuf,
    /// Its place in an export's folder.
    pub(super) path: PathBuf,
}

/// The files in those parts of a folder that exports write to.
#[derive(Default)]
pub(super) struct Earlier {
    /// The name of its program, if there has been an export.
    pub(super) executable: Option<String>,
    pub(super) leftovers: Vec<PathBuf>,
    found: Vec<Found>,
    written: BTreeSet<Entry>,
    /// Whether its manifest lists no files, as in version 1.
    is_unlisted: bool,
}

/// A link is listed as a file, and not followed.
fn list(root: &Path, path: PathBuf, found: &mut Vec<Found>) -> Result<()> {
    let file = root.join(&path);
    match file.symlink_metadata() {
        Ok(metadata) if metadata.is_dir() => {
            for entry in file.read_dir().map_err(blame(&file))? {
                list(root, path.join(entry.map_err(blame(&file))?.file_name()), found)?;
            }
        }
        Ok(_) => found.push(Found { file, path }),
        Err(_) => {}
    }
    Ok(())
}

impl Found {
    fn name(&self) -> String {
        Vec::from_iter(self.path.iter().map(|part| part.to_string_lossy())).join("/")
    }
}

impl Earlier {
    /// Refuses a folder that has something in the new export's place, unless it is an export.
    /// `own` are the paths of the new one's program and icon.
    pub(super) fn survey(folder: &Path, archive: &Path, own: &[String]) -> Result<Self> {
        if archive.symlink_metadata().is_ok() && !archive::is_an_export(archive) {
            return Err(in_the_way(archive));
        }
        if folder.join(EXPORT_FOLDER).is_symlink() {
            return Err(in_the_way(&folder.join(EXPORT_FOLDER)));
        }
        if let Some(program) = own.first().map(|it| folder.join(it)).filter(|it| it.is_dir()) {
            return Err(in_the_way(&program));
        }
        let mut earlier = Self { leftovers: leftovers::folders(folder), ..Self::default() };
        let mut roots = vec![folder.to_owned()];
        roots.extend(earlier.leftovers.iter().map(|it| it.join("old")));
        let mut names = BTreeSet::from([EXPORT_FOLDER, LICENCES, ICON].map(String::from));
        names.extend(own.iter().cloned());
        for root in &roots {
            let Some(manifest) = Manifest::find(root)? else { continue };
            earlier.is_unlisted |= manifest.files.is_empty();
            // A program is the export's even if it has been signed or stripped since.
            let program = &manifest.executable;
            if Path::new(program).file_name() == Some(program.as_ref()) {
                let copies = roots.iter().map(|root| root.join(program));
                earlier.written.extend(copies.filter_map(|file| Entry::of_file(program, &file)));
                names.insert(program.clone());
            }
            // After a kill, it lists the programs of both exports.
            let paths = manifest.files.iter().map(|entry| &entry.path);
            let is_name = |path: &&String| Path::new(path).file_name() == Some(path.as_ref());
            names.extend(paths.filter(is_name).cloned());
            earlier.written.extend(manifest.files);
            earlier.executable.get_or_insert(manifest.executable);
        }
        if earlier.is_unlisted {
            earlier.written.extend(archive::entries(archive));
        }
        for name in names {
            list(folder, name.into(), &mut earlier.found)?;
        }
        for root in &roots[1..] {
            list(root, PathBuf::new(), &mut earlier.found)?;
        }
        match earlier.found.first() {
            Some(found) if earlier.executable.is_none() => Err(in_the_way(&found.file)),
            _ => Ok(earlier),
        }
    }

    /// An export of version 1 took any file whose path a string spelt. Even with no archive to show
    /// that, such a copy must go, since it may hold a key.
    pub(super) fn count_copies(&mut self, project: &Project, namesakes: &BTreeSet<String>) {
        if self.is_unlisted {
            for path in namesakes {
                let name = format!("{EXPORT_FOLDER}/{path}");
                self.written.extend(Entry::of_file(&name, &project.root().join(path)));
            }
        }
    }

    /// The export's files, each with its entry, and the user's. Nothing is lost with a file that is
    /// just like one of the `new`, so that counts as the export's.
    pub(super) fn split(&self, new: &BTreeSet<Entry>) -> (Vec<(&Found, Entry)>, Vec<&Found>) {
        let (mut exported, mut added) = (Vec::new(), Vec::new());
        for found in self.found.iter().filter(|found| found.name() != Manifest::path()) {
            match Entry::of_file(&found.name(), &found.file) {
                Some(entry) if self.written.contains(&entry) || new.contains(&entry) => {
                    exported.push((found, entry));
                }
                _ => added.push(found),
            }
        }
        (exported, added)
    }
}
