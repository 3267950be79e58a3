//! What the tests share.

pub(crate) mod figures;
pub(crate) mod models;
mod picture;
mod play;
mod sandbox;
pub(crate) mod window;
pub(crate) mod xvfb;

use glam::Vec3;

pub(crate) use picture::{Picture, Studio, overhead};
pub(crate) use play::Play;
pub(crate) use sandbox::{Outcome, Sandbox, entity, repository, riposte};

#[track_caller]
pub(crate) fn assert_near(found: impl Into<Vec3>, expected: impl Into<Vec3>, tolerance: f32) {
    let (found, expected) = (found.into(), expected.into());
    assert!(found.distance(expected) <= tolerance, "found {found}, expected {expected}");
}

#[track_caller]
pub(crate) fn assert_close(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}

#[track_caller]
pub(crate) fn assert_contains(text: impl ToString, expected: &str) {
    assert!(text.to_string().contains(expected), "expected `{expected}` in: {}", text.to_string());
}

pub(crate) fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) {
    // Generous, since it only bounds a failure.
    let started = std::time::Instant::now();
    while started.elapsed().as_secs() < 180 {
        if is_done() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    panic!("gave up waiting until {what}");
}
