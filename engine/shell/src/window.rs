//! The event loop.

use std::{
    rc::Rc,
    time::{Duration, Instant},
};

use anyhow::{Context, anyhow};
use egui::{ViewportCommand, ViewportEvent, ViewportId, ViewportInfo, viewport::CursorGrab};
use riposte_game::Display;
use riposte_render::{Aids, Quality, View};
use riposte_world::World;
use winit::{
    application::ApplicationHandler,
    dpi::LogicalSize,
    event::{DeviceEvent, DeviceId, ElementState, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::{CursorGrabMode, Window, WindowId},
};

use crate::{fonts, screen::Screen};

const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// How soon to try again when nothing could be shown, as while the window is minimised.
const RETRY_INTERVAL: Duration = Duration::from_millis(50);

/// How much of a screen a window takes if it would not fit. The rest is for its frame, and for task bars.
const SHARE_OF_SCREEN: f64 = 0.9;

/// Where a picture goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Placement {
    /// Over the whole window, under the interface.
    Window,
    /// Into [`PICTURE_TEXTURE`](crate::PICTURE_TEXTURE), at a size in pixels. The texture keeps the
    /// last picture until there is another.
    Texture([u32; 2]),
}

/// A world to draw.
pub struct Picture<'a> {
    pub(crate) world: &'a World,
    pub(crate) view: View,
    pub(crate) placement: Placement,
    pub(crate) aids: Option<&'a Aids>,
    pub(crate) quality: Option<Quality>,
    pub(crate) is_fleeting: bool,
}

impl<'a> Picture<'a> {
    /// The world must have been presented.
    pub fn new(world: &'a World, view: View, placement: Placement) -> Self {
        Self { world, view, placement, aids: None, quality: None, is_fleeting: false }
    }

    /// Where it goes.
    pub fn placement(&self) -> Placement {
        self.placement
    }

    /// With none, `RIPOSTE_QUALITY` decides or, failing that, the kind of GPU.
    #[must_use]
    pub fn at(self, quality: Option<Quality>) -> Self {
        Self { quality, ..self }
    }

    /// Says whether another will soon replace it. A software driver then draws its texture at half size.
    #[must_use]
    pub fn fleeting(self, is_fleeting: bool) -> Self {
        Self { is_fleeting, ..self }
    }

    /// Adds what an editor shows.
    #[must_use]
    pub fn with(self, aids: &'a Aids) -> Self {
        Self { aids: Some(aids), ..self }
    }
}

/// What fills a window. It closes the window, or refuses to, through egui's viewport commands.
pub trait App {
    /// Handles a frame's input and lays out the interface.
    fn update(&mut self, ui: &mut egui::Ui);

    /// Calls `draw` once if there is a world to draw in this frame.
    fn picture(&mut self, draw: &mut dyn FnMut(Picture));

    /// To have this frame's passes timed, returns where the latest known milliseconds are to go.
    fn pass_times(&mut self) -> Option<&mut Vec<(String, f32)>> {
        None
    }

    /// How its frames are to be paced.
    fn display(&self) -> Display {
        Display::default()
    }

    /// Runs a few times a second, even when nothing is drawn. Returns whether a frame is needed.
    fn poll(&mut self) -> bool {
        false
    }
}

/// Opens a window, and returns once it has been closed. A process can do this only once.
pub fn open_window(title: &str, size: [u32; 2], app: &mut dyn App) -> anyhow::Result<()> {
    let events = EventLoop::new()
        .map_err(|_| anyhow!("cannot open a window: no X11 or Wayland display can be reached"))?;
    let mut shell =
        Shell { title, size, app, open: None, outcome: Ok(()), next_poll: Instant::now() };
    events.run_app(&mut shell)?;
    shell.outcome
}

struct Shell<'a> {
    title: &'a str,
    size: [u32; 2],
    app: &'a mut dyn App,
    open: Option<Open>,
    outcome: anyhow::Result<()>,
    next_poll: Instant,
}

struct Open {
    screen: Screen,
    ui: egui_winit::State,
    info: ViewportInfo,
    next_frame: Option<Instant>,
    /// Of the next frame, under a cap on their rate.
    earliest: Instant,
    /// Whether the cursor is wanted, and has not been got yet.
    is_grab_due: bool,
    window: Rc<Window>,
}

/// Shrinks a size that is larger than the screen, and keeps its shape.
fn within(size: LogicalSize<f64>, screen: LogicalSize<f64>) -> LogicalSize<f64> {
    let room = (screen.width / size.width).min(screen.height / size.height);
    let scale = if room > 0.0 && room < 1.0 { room * SHARE_OF_SCREEN } else { 1.0 };
    LogicalSize::new(size.width * scale, size.height * scale)
}

impl Open {
    fn new(
        events: &ActiveEventLoop,
        title: &str,
        [width, height]: [u32; 2],
    ) -> anyhow::Result<Self> {
        let monitor = events.primary_monitor().or_else(|| events.available_monitors().next());
        let screen = monitor.map(|it| it.size().to_logical(it.scale_factor()));
        let size = LogicalSize::new(width.into(), height.into());
        let attributes = Window::default_attributes()
            .with_title(title)
            .with_inner_size(screen.map_or(size, |screen| within(size, screen)));
        let window = Rc::new(events.create_window(attributes).context("cannot open a window")?);
        let context = egui::Context::default();
        fonts::add_hangul(&context);
        // Players press these by accident, as when Ctrl crouches and Q parries.
        context.options_mut(|options| {
            options.quit_shortcuts.clear();
            options.zoom_with_keyboard = false;
        });
        let ui = egui_winit::State::new(
            context,
            ViewportId::ROOT,
            &*window,
            Some(window.scale_factor() as f32),
            None,
            None,
        );
        let mut info = ViewportInfo::default();
        egui_winit::update_viewport_info(&mut info, ui.egui_ctx(), &window, true);
        Ok(Self {
            screen: Screen::new(window.clone())?,
            ui,
            info,
            next_frame: Some(Instant::now()),
            earliest: Instant::now(),
            is_grab_due: false,
            window,
        })
    }

    /// Passes an event on to egui, and returns whether it needs a frame.
    fn take_event(&mut self, mut event: WindowEvent) -> bool {
        let before = self.ui.egui_input().events.len();
        let needs_frame = self.ui.on_window_event(&self.window, &event).repaint;
        // egui-winit turns Ctrl with X, C or V into a clipboard event alone, and a game needs the
        // press. It does translate the release, so the press is made from one.
        let added = &self.ui.egui_input().events[before..];
        if let WindowEvent::KeyboardInput { event: key, is_synthetic: false, .. } = &mut event
            && key.state.is_pressed()
            && !added.iter().any(|it| matches!(it, egui::Event::Key { .. }))
        {
            key.state = ElementState::Released;
            _ = self.ui.on_window_event(&self.window, &event);
            for added in &mut self.ui.egui_input_mut().events[before..] {
                if let egui::Event::Key { pressed, .. } = added {
                    *pressed = true;
                }
            }
        }
        needs_frame
    }

    /// X11 refuses while another program has the cursor, as a window manager does during Alt+Tab.
    fn try_to_grab(&mut self) {
        // macOS can only lock it, and X11 only confine it.
        let modes = [CursorGrabMode::Locked, CursorGrabMode::Confined];
        self.is_grab_due = !modes.into_iter().any(|mode| self.window.set_cursor_grab(mode).is_ok());
    }

    fn due(&self) -> Option<Instant> {
        self.next_frame.map(|wanted| wanted.max(self.earliest))
    }

    /// Runs and draws one frame, and returns whether the window stays open.
    fn frame(&mut self, app: &mut dyn App) -> anyhow::Result<bool> {
        let period = Duration::from_secs_f32(app.display().frame_cap.map_or(0.0, f32::recip));
        self.earliest = (self.earliest + period).max(Instant::now());
        let context = self.ui.egui_ctx().clone();
        egui_winit::update_viewport_info(&mut self.info, &context, &self.window, false);
        let mut input = self.ui.take_egui_input(&self.window);
        input.viewports.insert(ViewportId::ROOT, self.info.clone());
        let asked_to_close = std::mem::take(&mut self.info.events).contains(&ViewportEvent::Close);

        let mut output = context.run_ui(input, |ui| app.update(ui));
        self.ui.handle_platform_output(&self.window, output.platform_output);
        let own = output.viewport_output.remove(&ViewportId::ROOT);
        let (mut commands, delay) =
            own.map_or((Vec::new(), Duration::MAX), |own| (own.commands, own.repaint_delay));
        let closes = commands.contains(&ViewportCommand::Close)
            || (asked_to_close && !commands.contains(&ViewportCommand::CancelClose));
        commands.retain(|command| {
            let ViewportCommand::CursorGrab(mode) = command else { return true };
            self.is_grab_due = *mode != CursorGrab::None;
            !self.is_grab_due
        });
        egui_winit::process_viewport_commands(
            &context,
            &mut self.info,
            commands,
            &self.window,
            &mut Vec::new(),
        );

        if self.is_grab_due {
            self.try_to_grab();
        }

        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let shown = self.screen.show(
            self.window.inner_size().into(),
            app,
            output.textures_delta,
            shapes,
            output.pixels_per_point,
        )?;
        self.next_frame = Instant::now().checked_add(if shown { delay } else { RETRY_INTERVAL });
        Ok(!closes)
    }
}

impl Shell<'_> {
    fn close(&mut self, events: &ActiveEventLoop, outcome: anyhow::Result<()>) {
        // The surface must go while the connection to the display is still there.
        (self.open, self.outcome) = (None, outcome);
        events.exit();
    }
}

impl ApplicationHandler for Shell<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.open.is_none() {
            match Open::new(events, self.title, self.size) {
                Ok(open) => self.open = Some(open),
                Err(error) => self.close(events, Err(error)),
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        match event {
            WindowEvent::Destroyed => return self.close(events, Ok(())),
            WindowEvent::CloseRequested => open.info.events.push(ViewportEvent::Close),
            other => {
                if !open.take_event(other) {
                    return;
                }
            }
        }
        open.next_frame = Some(Instant::now());
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(open), DeviceEvent::MouseMotion { delta }) = (&mut self.open, event) {
            open.ui.on_mouse_motion(delta);
        }
    }

    // Frames run here, not on redraw requests, which a hidden window may never get.
    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let (Some(open), now) = (&mut self.open, Instant::now()) else { return };
        let mut is_due = open.due().is_some_and(|due| due <= now);
        if self.next_poll <= now {
            self.next_poll = now + POLL_INTERVAL;
            is_due |= self.app.poll();
        }
        match if is_due { open.frame(self.app) } else { Ok(true) } {
            Ok(true) => events.set_control_flow(ControlFlow::WaitUntil(
                open.due().map_or(self.next_poll, |due| due.min(self.next_poll)),
            )),
            ended => self.close(events, ended.map(drop)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_that_is_larger_than_the_screen_shrinks_to_fit() {
        let on_deck = |size: [f64; 2]| <[u32; 2]>::from(within(size.into(), [1280, 800].into()));
        assert_eq!(on_deck([1280.0, 720.0]), [1280, 720]);
        assert_eq!(on_deck([1500.0, 900.0]), [1152, 691]);
    }
}
