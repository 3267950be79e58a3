//! A program's window on a private X server, driven with xdotool.

use std::{
    fs,
    process::{Child, Command},
};

use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

use super::{Outcome, Sandbox, wait_until, xvfb::Xvfb};

pub(crate) struct Window {
    pub(crate) program: Child,
    pub(crate) id: String,
    pub(crate) project: Sandbox,
    pub(crate) server: Xvfb,
}

impl Window {
    pub(crate) fn open(command: Command, project: Sandbox) -> Self {
        Self::open_on(Xvfb::start(), command, project)
    }

    pub(crate) fn open_on(server: Xvfb, mut command: Command, project: Sandbox) -> Self {
        let log = fs::File::create(project.root.join("log")).unwrap();
        command
            .current_dir(&project.root)
            .env("DISPLAY", &server.display)
            .stdout(log.try_clone().unwrap())
            .stderr(log);
        let mut window =
            Self { program: command.spawn().unwrap(), id: String::new(), project, server };
        wait_until("the window is there", || {
            assert!(window.program.try_wait().unwrap().is_none(), "{}", window.log());
            window.id = window
                .xdotool(&format!("search --onlyvisible --pid {}", window.program.id()))
                .trim()
                .into();
            !window.id.is_empty()
        });
        window.xdotool(&format!("windowfocus --sync {}", window.id));
        window
    }

    pub(crate) fn xdotool(&self, arguments: &str) -> String {
        Outcome::of(
            Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.server.display),
        )
        .stdout
    }

    /// None once the window has gone.
    pub(crate) fn pixel(&self, x: i16, y: i16) -> Option<[u8; 3]> {
        let (server, _) = x11rb::connect(Some(&self.server.display)).ok()?;
        let asked =
            server.get_image(ImageFormat::Z_PIXMAP, self.id.parse().ok()?, x, y, 1, 1, u32::MAX);
        let &[blue, green, red] = asked.ok()?.reply().ok()?.data.first_chunk()?;
        Some([red, green, blue])
    }

    pub(crate) fn log(&self) -> String {
        fs::read_to_string(self.project.root.join("log")).unwrap()
    }

    pub(crate) fn wait_for_line(&self, line: &str) {
        let before = self.log().len();
        wait_until(line, || {
            self.log()[before..].contains(line) || self.log().trim_end().ends_with(line)
        });
    }

    pub(crate) fn assert_exits_cleanly(&mut self) {
        wait_until("the program has ended", || self.program.try_wait().unwrap().is_some());
        assert!(self.program.wait().unwrap().success(), "{}", self.log());
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.program.kill().ok();
        self.program.wait().ok();
    }
}
