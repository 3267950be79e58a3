//! A private X server for one test.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

pub(crate) struct Xvfb {
    server: Child,
    /// Such as `:7`.
    pub(crate) display: String,
}

impl Xvfb {
    pub(crate) fn start() -> Self {
        // The server picks a free display, and prints its number once it is ready.
        let arguments =
            ["-displayfd", "1", "-screen", "0", "1600x1000x24", "-noreset", "-nolisten", "tcp"];
        let server = Command::new("Xvfb")
            .args(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut started = Self {
            server: server.expect("Xvfb is missing; `./run test` installs it"),
            display: ":".into(),
        };
        BufReader::new(started.server.stdout.as_mut().unwrap())
            .read_line(&mut started.display)
            .unwrap();
        started.display.truncate(started.display.trim_end().len());
        started
    }
}

impl Drop for Xvfb {
    fn drop(&mut self) {
        // A gentle signal lets it remove its socket.
        Command::new("sh").args(["-c", &format!("kill {}", self.server.id())]).status().ok();
        self.server.wait().ok();
    }
}
