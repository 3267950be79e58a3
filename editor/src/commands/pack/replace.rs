use std::{fs, path::PathBuf};

use riposte_world::{Error, Result};

/// Renames each first path to its second. If one fails, those before it are undone.
pub(super) fn move_all(moves: &[(PathBuf, PathBuf)]) -> Result<()> {
    for (done, (from, to)) in moves.iter().enumerate() {
        if let Err(error) = fs::rename(from, to) {
            moves[..done].iter().rev().for_each(|(from, to)| drop(fs::rename(to, from)));
            let cause = format!("cannot be moved to {}: {error}", to.display());
            return Err(Error::new(cause).in_file(from));
        }
    }
    Ok(())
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
