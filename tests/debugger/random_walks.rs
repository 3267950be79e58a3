//! Random use of the debugger, on games that were not made for it.

use riposte_game::Replay;

use super::*;

const MOTIONS: [Motion; 5] =
    [Motion::Over, Motion::Into, Motion::Out, Motion::Back, Motion::BackInto];

/// Stops all over a recorded fight in the demo, and looks at everything there.
#[test]
fn a_replay_that_is_stepped_through_at_random_still_verifies() {
    let replay = Replay::load(&repository().join("tests/golden/cove.replay.json")).unwrap();
    let (sandbox, ticks) = (Sandbox::from_template("demo"), replay.ticks().min(400));
    let scene = replay.setup().read_scene(sandbox.assets().project()).unwrap();
    let (game, debugger) =
        Debugger::start(sandbox.assets(), &scene, replay.setup(), Some(replay.clone()), Vec::new())
            .unwrap();
    let (mut it, mut random) =
        (Debugged { game, debugger, sandbox, news: None }, fastrand::Rng::with_seed(1));
    for tick in (10..ticks).step_by(60) {
        it.run_to(tick).go(Motion::Into);
        for _ in 0..12 {
            let seen = |it: &mut Debugged| {
                (it.place(), it.debugger.stop().unwrap().frames.clone(), it.list(Scope::Locals(0)))
            };
            let before = seen(&mut it);
            assert_eq!(seen(it.go(Motion::Into).go(Motion::BackInto)), before);
            it.value("for _, other in ipairs(world.with('fighter')) do other:despawn() end return math.random()");
            it.go_until(MOTIONS[random.usize(..MOTIONS.len())], tick + 30);
            if it.debugger.stop().is_none() {
                it.go(Motion::Into);
            }
            for (_, scope) in it.debugger.scopes(0) {
                it.list(scope);
            }
        }
    }
    it.run_to(ticks);
    replay.verify(&it.game).unwrap();
    assert!(
        it.game.ticks() >= ticks && it.messages().iter().all(|line| !line.contains("diverges"))
    );
}
