//! Puts a new export in an earlier one's place, file by file, and keeps what the user has added.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
};

use riposte_shell::EXPORT_FOLDER;
use riposte_world::{Error, Result, files};

use super::{blame, earlier::Earlier, manifest::Manifest, staging::Staging};

/// Where a file of the user's goes if the export needs its place.
const KEPT: &str = "replaced_files";

/// Makes the folders that the file goes to, and removes those that it leaves empty.
fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    fs::rename(from, to)?;
    for folder in from.ancestors().skip(1) {
        if fs::remove_dir(folder).is_err() {
            break;
        }
    }
    Ok(())
}

/// Renames each first path to its second. If one fails, those before it are undone.
fn move_all(moves: &[(PathBuf, PathBuf)]) -> Result<()> {
    for (done, (from, to)) in moves.iter().enumerate() {
        if let Err(error) = move_file(from, to) {
            moves[..done].iter().rev().for_each(|(from, to)| drop(move_file(to, from)));
            let cause = format!("cannot be moved to {}: {error}", to.display());
            return Err(Error::new(cause).in_file(from));
        }
    }
    Ok(())
}

/// The paths that will have a file, as a file system that ignores letter case sees them.
struct Places(BTreeSet<PathBuf>);

impl Places {
    fn fold(path: &Path) -> PathBuf {
        path.to_string_lossy().to_lowercase().into()
    }

    /// Whether a file there would be another, lie below one, or stand where a folder must be.
    fn is_taken(&self, path: &Path) -> bool {
        let path = Self::fold(path);
        path.ancestors().any(|above| self.0.contains(above))
            || self.0.range(path.clone()..).next().is_some_and(|next| next.starts_with(&path))
    }
}

/// Returns where the user's files that were in the way have gone.
pub(super) fn install(
    staging: &Staging,
    manifest: &Manifest,
    earlier: &Earlier,
    folder: &Path,
    archive: &Path,
) -> Result<Vec<PathBuf>> {
    let (exported, added) = earlier.split(&manifest.files);
    let (mut moves, mut kept) = (Vec::new(), Vec::new());
    let mut both = manifest.files.clone();
    for (number, (found, entry)) in exported.into_iter().enumerate() {
        moves.push((found.file.clone(), staging.old.join(number.to_string())));
        both.insert(entry);
    }
    let places = Places(manifest.files.iter().map(|it| Places::fold(it.path.as_ref())).collect());
    for found in added {
        let home = folder.join(&found.path);
        // One that a killed export has hidden goes back, unless another has taken its place.
        let is_blocked = found.file != home
            && (home.symlink_metadata().is_ok() || moves.iter().any(|(_, to)| *to == home));
        if places.is_taken(&found.path) || is_blocked {
            let mut number = 1;
            let target = loop {
                let target = folder.join(KEPT).join(number.to_string()).join(&found.path);
                if target.symlink_metadata().is_err() && !kept.contains(&target) {
                    break target;
                }
                number += 1;
            };
            moves.push((found.file.clone(), target.clone()));
            kept.push(target);
        } else if found.file != home {
            moves.push((found.file.clone(), home));
        }
    }
    moves.extend(
        manifest.files.iter().map(|it| (staging.new.join(&it.path), folder.join(&it.path))),
    );
    moves.push((staging.archive.clone(), archive.to_owned()));

    // If this is killed half-way, the next export must know the files of both.
    let executable = earlier.executable.as_ref().unwrap_or(&manifest.executable);
    let (draft, path) = (staging.new.join("both.json"), folder.join(Manifest::path()));
    files::write(&draft, Manifest::new(executable, both).to_text().as_bytes())?;
    fs::create_dir_all(folder.join(EXPORT_FOLDER)).map_err(blame(folder))?;
    fs::rename(&draft, &path).map_err(blame(&path))?;
    move_all(&moves)?;
    fs::rename(staging.new.join(Manifest::path()), &path).map_err(blame(&path))?;
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_move_undoes_those_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let [game, old, new, absent] =
            ["game", "old", "new", "absent"].map(|it| folder.path().join(it));
        fs::write(&game, "earlier").unwrap();
        fs::write(&new, "later").unwrap();
        let moves = [(game.clone(), old.clone()), (new.clone(), game.clone()), (absent, new)];
        assert!(move_all(&moves).is_err());
        assert_eq!((fs::read_to_string(game).unwrap(), old.exists()), ("earlier".into(), false));
    }
}
