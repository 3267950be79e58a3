//! The event loop.

use std::{
    rc::Rc,
    time::{Duration, Instant},
};

use anyhow::{Context, anyhow};
use egui::{ViewportCommand, ViewportEvent, ViewportId, ViewportInfo, viewport::CursorGrab};
use riposte_render::Shaders;
use winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, ElementState, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    raw_window_handle::{HasDisplayHandle, RawDisplayHandle},
    window::{CursorGrabMode, Window, WindowId},
};

use crate::{App, fonts, screen::Screen, window_place::WindowPlace};

const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// How soon to try again when nothing could be shown, as while the window is minimised.
const RETRY_INTERVAL: Duration = Duration::from_millis(50);
/// A window that has not been asked to draw for this long is hidden, and its frames run undrawn.
const HIDDEN_AFTER: Duration = Duration::from_millis(100);

/// How a window opens.
#[non_exhaustive]
pub struct WindowSettings<'a> {
    /// Its place is remembered under this.
    pub title: &'a str,
    /// The first time.
    pub usual_size: [u32; 2],
    /// In place of both the usual and the remembered one.
    pub size: Option<[u32; 2]>,
    /// For its renderer.
    pub shaders: Shaders,
}

impl<'a> WindowSettings<'a> {
    /// It opens where it was last closed.
    pub fn new(title: &'a str, usual_size: [u32; 2]) -> Self {
        Self { title, usual_size, size: None, shaders: Shaders::open(None) }
    }
}

/// Opens a window, and returns once it has been closed. A process can do this only once.
pub fn open_window(settings: &WindowSettings, app: &mut dyn App) -> anyhow::Result<()> {
    let events = EventLoop::new()
        .map_err(|_| anyhow!("cannot open a window: no X11 or Wayland display can be reached"))?;
    let mut shell = Shell { settings, app, open: None, outcome: Ok(()), next_poll: Instant::now() };
    events.run_app(&mut shell)?;
    shell.outcome
}

struct Shell<'a> {
    settings: &'a WindowSettings<'a>,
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
    /// Since when it has waited to be asked to draw, or to run its next frame undrawn.
    asked_at: Option<Instant>,
    /// Whether the display says when to draw, as Wayland's does.
    is_paced: bool,
    /// Whether its latest try to draw has failed. No display asks again after that.
    has_failed: bool,
    place: WindowPlace,
    /// Whether the cursor is wanted, and has not been got yet.
    is_grab_due: bool,
    window: Rc<Window>,
}

impl Open {
    fn new(events: &ActiveEventLoop, settings: &WindowSettings) -> anyhow::Result<Self> {
        let place = WindowPlace::recall(settings, events);
        let attributes = place.apply(Window::default_attributes().with_title(settings.title));
        let display = events.display_handle().map(|it| it.as_raw());
        let is_paced = matches!(display, Ok(RawDisplayHandle::Wayland(_)));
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
            screen: Screen::new(window.clone(), &settings.shaders, is_paced)?,
            ui,
            info,
            next_frame: Some(Instant::now()),
            earliest: Instant::now(),
            asked_at: None,
            is_paced,
            has_failed: false,
            place,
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

    /// When to ask to draw or, if that has been done, when to stop waiting.
    fn due(&self) -> Option<Instant> {
        let wanted = self.next_frame?.max(self.earliest);
        Some(self.asked_at.map_or(wanted, |asked_at| wanted.max(asked_at + HIDDEN_AFTER)))
    }

    fn ask_to_draw_if_due(&mut self) {
        let now = Instant::now();
        if self.asked_at.is_none() && self.due().is_some_and(|due| due <= now) {
            self.asked_at = Some(now);
            self.window.request_redraw();
        }
    }

    /// Runs one frame, and returns whether the window stays open.
    fn frame(&mut self, app: &mut dyn App, is_drawn: bool) -> anyhow::Result<bool> {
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
        #[cfg(windows)]
        crate::win32::set_taskbar_icon(&self.window, &commands);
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

        self.screen.update_textures(output.textures_delta);
        if is_drawn {
            let (size, scale) = (self.window.inner_size().into(), output.pixels_per_point);
            let notifies = self.is_paced && app.display().vsync;
            let notify = || {
                if notifies {
                    self.window.pre_present_notify()
                }
            };
            self.has_failed = !self.screen.show(
                size,
                app,
                (context.tessellate(output.shapes, scale), scale),
                notify,
            )?;
        } else {
            self.window.request_redraw();
        }
        self.next_frame =
            Instant::now().checked_add(if self.has_failed { RETRY_INTERVAL } else { delay });
        self.asked_at = (!is_drawn).then(Instant::now);
        // While an edge is dragged, Windows runs a loop of its own, and only asks to draw.
        self.ask_to_draw_if_due();
        Ok(!closes)
    }
}

impl Shell<'_> {
    fn close(&mut self, events: &ActiveEventLoop, outcome: anyhow::Result<()>) {
        if let Some(open) = &self.open {
            open.place.remember(self.settings.title);
        }
        // The surface must go while the connection to the display is still there.
        (self.open, self.outcome) = (None, outcome);
        events.exit();
    }

    fn frame(&mut self, events: &ActiveEventLoop, is_drawn: bool) {
        match self.open.as_mut().map(|open| open.frame(self.app, is_drawn)) {
            None | Some(Ok(true)) => {}
            Some(ended) => self.close(events, ended.map(drop)),
        }
    }
}

impl ApplicationHandler for Shell<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.open.is_none() {
            match Open::new(events, self.settings) {
                Ok(open) => self.open = Some(open),
                Err(error) => self.close(events, Err(error)),
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(open) = &mut self.open else { return };
        if let WindowEvent::Moved(_) | WindowEvent::Resized(_) = event {
            open.place.follow(&open.window);
        }
        match event {
            WindowEvent::RedrawRequested => return self.frame(events, true),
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

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let (Some(open), now) = (&mut self.open, Instant::now()) else { return };
        if self.next_poll <= now {
            self.next_poll = now + POLL_INTERVAL;
            if self.app.poll() {
                open.next_frame = Some(now);
            }
        }
        let is_hidden = open.asked_at.is_some() && open.due().is_some_and(|due| due <= now);
        open.ask_to_draw_if_due();
        if is_hidden {
            let is_drawn = open.has_failed;
            self.frame(events, is_drawn);
        }
        let due = self.open.as_ref().and_then(Open::due);
        events.set_control_flow(ControlFlow::WaitUntil(
            due.map_or(self.next_poll, |due| due.min(self.next_poll)),
        ));
    }
}
