//! Showing a file in the pane for its kind, or in an outside editor.

use riposte_kinds::FileKind;
use riposte_world::{Error, Result};

use super::{Errand, Pane, Workspace};

impl Workspace {
    fn pane_with(&mut self, path: &str, as_text: bool) -> Result<Pane> {
        let kind = FileKind::of(path);
        if kind.is_binary() {
            self.errand = Some(Errand::ShowFile(path.into()));
            return self.assets.project().find(path).map(|_| Pane::ASSETS);
        }
        self.show_file(path, as_text)?;
        let own = self.panes.iter().find(|pane| !as_text && pane.opens.contains(&kind));
        Ok(own.map_or(Pane::CODE, |pane| pane.id))
    }

    /// Shows a file in the pane for its kind.
    pub(crate) fn open(&mut self, path: &str) {
        let pane = self.pane_with(path, false);
        self.reveal = self.log.check(pane);
    }

    /// Shows the place of an error: its line as text, if it has one.
    pub(crate) fn open_place_of(&mut self, error: &Error) {
        let Some(path) = error.file().and_then(|it| it.to_str()) else { return };
        let pane = self.pane_with(path, error.line().is_some());
        self.reveal = self.log.check(pane);
        self.errand = error.line().map(Errand::GoToLine).or(self.errand.take());
    }

    pub(crate) fn open_line(&mut self, path: &str, line: usize) {
        self.open_place_of(&Error::new("").in_file(path).at_line(line));
    }

    /// Opens a file in the user's own editor. Its path is never seen by a shell.
    pub(crate) fn open_outside(&mut self, path: &str, line: usize) -> Result<()> {
        self.save_where(|it| it == path);
        let file = self.assets.project().find(path)?;
        let fill = |word: &str| {
            word.replace("{line}", &line.to_string()).replace("{file}", &file.to_string_lossy())
        };
        let mut words: Vec<_> =
            self.preferences.outside_editor.split_whitespace().map(fill).collect();
        if words.is_empty() {
            return opener::open(&file).map_err(|error| {
                Error::new(format!("{error}; name an editor in File > Preferences"))
            });
        }
        words.extend((!self.preferences.outside_editor.contains("{file}")).then(|| fill("{file}")));
        let child = std::process::Command::new(&words[0]).args(&words[1..]).spawn();
        let mut child =
            child.map_err(|error| Error::new(format!("cannot start `{}`: {error}", words[0])))?;
        std::thread::spawn(move || child.wait());
        Ok(())
    }
}
