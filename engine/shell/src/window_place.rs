//! Where a window opens: where it was last closed, and within a screen.

use std::{collections::BTreeMap, path::PathBuf};

use glam::{DVec2, IVec2};
use riposte_world::{files, json};
use serde::{Deserialize, Serialize};
use winit::{
    dpi::{LogicalSize, PhysicalPosition},
    event_loop::ActiveEventLoop,
    monitor::MonitorHandle,
    window::{Window, WindowAttributes},
};

use crate::WindowSettings;

/// How much of a screen a window takes if it would not fit. The rest is for its frame, and for task bars.
const SHARE_OF_SCREEN: f64 = 0.9;
/// A window that is smaller than this, in points, is hard to find again.
const SMALLEST: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct WindowPlace {
    /// Of its frame, in pixels. Wayland tells none.
    corner: Option<IVec2>,
    /// In points, when it is not maximised.
    size: DVec2,
    is_maximized: bool,
}

struct Monitor {
    corner: IVec2,
    size: IVec2,
    scale: f64,
}

impl From<MonitorHandle> for Monitor {
    fn from(monitor: MonitorHandle) -> Self {
        let (corner, size) = (
            IVec2::from_array(monitor.position().into()),
            IVec2::from_array(monitor.size().into()),
        );
        Self { corner, size, scale: monitor.scale_factor() }
    }
}

fn file() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("riposte").join("windows.json"))
}

/// By their titles. Nothing of worth is lost with a damaged file.
fn remembered() -> BTreeMap<String, WindowPlace> {
    file().and_then(|it| json::parse(&files::read_text(&it).ok()?).ok()).unwrap_or_default()
}

impl WindowPlace {
    pub(crate) fn recall(settings: &WindowSettings, events: &ActiveEventLoop) -> Self {
        let sized = |[width, height]: [u32; 2], corner| Self {
            corner,
            size: DVec2::new(width.into(), height.into()),
            is_maximized: false,
        };
        let last =
            remembered().remove(settings.title).filter(|it| it.size.min_element() >= SMALLEST);
        let place = match settings.size {
            Some(size) => sized(size, last.and_then(|it| it.corner)),
            None => last.unwrap_or(sized(settings.usual_size, None)),
        };
        let monitors = events.primary_monitor().into_iter().chain(events.available_monitors());
        place.within(&Vec::from_iter(monitors.map(Monitor::from)))
    }

    /// On the monitor that its middle is on, or else on the first. It keeps its shape.
    fn within(self, monitors: &[Monitor]) -> Self {
        let holds = |monitor: &&Monitor| {
            let middle = self.corner.map(|it| {
                it.as_dvec2() + self.size * monitor.scale / 2.0 - monitor.corner.as_dvec2()
            });
            middle.is_some_and(|it| {
                it.cmpge(DVec2::ZERO).all() && it.cmplt(monitor.size.as_dvec2()).all()
            })
        };
        let own = monitors.iter().find(holds);
        let Some(monitor) = own.or(monitors.first()).filter(|it| it.size.min_element() > 0) else {
            return self;
        };
        let room = (monitor.size.as_dvec2() / monitor.scale / self.size).min_element();
        let size = self.size * if room < 1.0 { room * SHARE_OF_SCREEN } else { 1.0 };
        let furthest = monitor.corner + monitor.size - (size * monitor.scale).as_ivec2();
        let corner = own.and(self.corner).map(|it| it.min(furthest).max(monitor.corner));
        Self { corner, size, ..self }
    }

    pub(crate) fn apply(&self, attributes: WindowAttributes) -> WindowAttributes {
        let mut attributes = attributes
            .with_inner_size(LogicalSize::new(self.size.x, self.size.y))
            .with_maximized(self.is_maximized);
        attributes.position = self.corner.map(|it| PhysicalPosition::new(it.x, it.y).into());
        attributes
    }

    /// Call this when it has moved, or changed its size.
    pub(crate) fn follow(&mut self, window: &Window) {
        if window.fullscreen().is_some() || window.is_minimized() == Some(true) {
            return;
        }
        self.is_maximized = window.is_maximized();
        if !self.is_maximized {
            self.corner = window.outer_position().ok().map(|it| IVec2::new(it.x, it.y));
            self.size = DVec2::from_array(
                window.inner_size().to_logical::<f64>(window.scale_factor()).into(),
            );
        }
    }

    pub(crate) fn remember(&self, title: &str) {
        let mut all = remembered();
        if let Some(file) = file().filter(|_| all.insert(title.into(), *self) != Some(*self)) {
            files::write(&file, json::to_text(&json::to_value(&all)).as_bytes()).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(corner: Option<[i32; 2]>, size: [f64; 2]) -> (Option<[i32; 2]>, [f64; 2]) {
        let deck = Monitor { corner: IVec2::ZERO, size: IVec2::new(1280, 800), scale: 1.0 };
        let television =
            Monitor { corner: IVec2::new(1280, 0), size: IVec2::new(3840, 2160), scale: 2.0 };
        let place =
            WindowPlace { corner: corner.map(IVec2::from), size: size.into(), is_maximized: false };
        let place = place.within(&[deck, television]);
        (place.corner.map(Into::into), place.size.round().into())
    }

    #[test]
    fn a_window_that_is_larger_than_the_screen_shrinks_to_fit() {
        assert_eq!(fitted(None, [1280.0, 720.0]), (None, [1280.0, 720.0]));
        assert_eq!(fitted(None, [1500.0, 900.0]), (None, [1152.0, 691.0]));
    }

    #[test]
    fn a_window_keeps_its_monitor_unless_that_has_gone() {
        assert_eq!(fitted(Some([1400, 50]), [1500.0, 900.0]), (Some([1400, 50]), [1500.0, 900.0]));
        assert_eq!(fitted(Some([-100, 450]), [600.0, 400.0]), (Some([0, 400]), [600.0, 400.0]));
        assert_eq!(fitted(Some([-2000, 50]), [600.0, 400.0]), (None, [600.0, 400.0]));
    }
}
