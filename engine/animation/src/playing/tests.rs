//! Seeded property tests of markers and windows.

use fastrand::Rng;
use riposte_world::{Entity, Events};

use super::{cues::OpenWindows, playhead::Playhead};
use crate::{MarkerReached, WindowEvent, rigging::Cue};

/// A phase that is often exactly at an end, or at a place where a step may also land.
fn random_phase(random: &mut Rng) -> f64 {
    let anywhere = random.f64();
    random.choice([0.0, 1.0, 0.25, 0.5, anywhere, anywhere]).unwrap()
}

/// Splits a number of passes into steps, some tiny and some of several passes.
fn random_steps(random: &mut Rng, mut remaining: f64) -> Vec<f64> {
    let mut steps = Vec::new();
    while remaining > 0.0 {
        let lengths = [0.0, 0.125, 0.25, 1.0, random.f64() * 0.05, random.f64() * 2.5];
        let step = random.choice(lengths).unwrap().min(remaining);
        steps.push(step);
        remaining -= step;
    }
    steps
}

fn play(cues: &[Cue], start: f64, looping: bool, steps: impl IntoIterator<Item = f64>) -> Events {
    let (mut playhead, mut windows, mut events) =
        (Playhead::at(start), OpenWindows::default(), Events::default());
    for step in steps {
        playhead.advance(step, looping, |segment| {
            windows.play(&"clip".into(), cues, segment, Entity::DANGLING, &mut events)
        });
    }
    windows.close_all(Entity::DANGLING, &mut events);
    events
}

#[test]
fn each_marker_fires_once_a_pass_and_in_order_whatever_the_steps() {
    for seed in 0..3000 {
        let random = &mut Rng::with_seed(seed);
        let marker = |index: usize| Cue {
            name: index.to_string().into(),
            start: random_phase(random),
            end: None,
        };
        let cues: Vec<Cue> = (0..5).map(marker).collect();
        let (looping, sign, passes) =
            (random.bool(), if random.bool() { 1.0 } else { -1.0 }, random.usize(1..5));
        let steps = random_steps(random, passes as f64).into_iter().map(|step| step * sign);
        let events = play(&cues, f64::from(sign < 0.0), looping, steps);

        let mut one_pass = cues.clone();
        one_pass.sort_by(|a, b| (a.start * sign).partial_cmp(&(b.start * sign)).unwrap());
        let expected = one_pass
            .iter()
            .map(|cue| &cue.name)
            .collect::<Vec<_>>()
            .repeat(if looping { passes } else { 1 });
        let fired: Vec<_> = events.of::<MarkerReached>().map(|(_, marker)| &marker.name).collect();
        assert_eq!(fired, expected, "seed {seed}");
    }
}

fn random_window(random: &mut Rng) -> [Cue; 1] {
    let (a, b) = (random_phase(random), random_phase(random));
    [Cue { name: "window".into(), start: a.min(b), end: Some(a.max(b)) }]
}

fn openings(events: &Events) -> Vec<bool> {
    events.of::<WindowEvent>().map(|(_, event)| event.open).collect()
}

#[test]
fn each_window_opens_and_closes_once_a_pass() {
    for seed in 0..3000 {
        let random = &mut Rng::with_seed(seed);
        let (window, sign, passes) =
            (random_window(random), if random.bool() { 1.0 } else { -1.0 }, random.usize(1..5));
        let steps = random_steps(random, passes as f64).into_iter().map(|step| step * sign);
        assert_eq!(
            openings(&play(&window, f64::from(sign < 0.0), true, steps)),
            [true, false].repeat(passes),
            "seed {seed}"
        );
    }
}

#[test]
fn windows_alternate_however_often_the_clip_reverses() {
    let mut seen = 0;
    for seed in 0..3000 {
        let random = &mut Rng::with_seed(seed);
        let (window, start, looping) = (random_window(random), random_phase(random), random.bool());
        let steps = random_steps(random, 4.0)
            .into_iter()
            .map(|step| if random.bool() { step } else { -step });
        let found = openings(&play(&window, start, looping, steps));
        assert_eq!(found, [true, false].repeat(found.len() / 2), "seed {seed}");
        seen += found.len();
    }
    assert!(seen > 3000);
}
