//! Timers, coroutines and tweens.

use super::play;

const NOW: &str = "local function now(...) print(math.floor(world.time() * 60 + 0.5), ...) end";

fn printed(start: &str, ticks: u32) -> Vec<String> {
    let mut play = play(&format!("{NOW} function M:start() {start} end"));
    play.run(ticks).printed().iter().map(|line| line.replace('\t', " ")).collect()
}

#[test]
fn waits_and_timers_count_whole_ticks_without_drift() {
    assert_eq!(printed("wait(0.5) now() wait() now()", 60), ["30", "31"]);
    let counted = "local n = 0 timer.every(0.025, function() n = n + 1 end) wait(3.01) now(n)";
    assert_eq!(printed(counted, 200), ["181 120"]);
    assert_eq!(printed("timer.after(0.1, now):cancel() timer.after(0.2, now)", 60), ["12"]);
}

#[test]
fn waiting_for_an_event_ends_with_it_or_the_timeout_or_the_entity() {
    let start = r#"local b = world.find("B")
        timer.after(0.1, function() b:send("go", { n = 7 }) end)
        timer.after(1, function() b:despawn() end)
        now(wait_for("go", b).n)
        now(wait_for("go", nil, 0.2) or "late")
        now(wait_for("go", b) or "gone")"#;
    assert_eq!(printed(start, 90), ["6 7", "18 late", "61 gone"]);
}

#[test]
fn a_tween_lands_exactly_and_a_newer_one_takes_over_its_fields() {
    let start = r#"local e = self.entity e:set("point_light", { intensity = 10 })
        local first = tween.to(e, { position = vec3(6, 0, 0), point_light = { intensity = 0 } }, 1, "linear")
        wait(0.5) now(e.position.x, e:get("point_light").intensity)
        tween.to(e, { position = vec3(-1, 0, 0) }, 0.25)
        first:wait() now(e.position.x, e:get("point_light").intensity)"#;
    assert_eq!(printed(start, 90), ["30 3.0 5.0", "60 -1.0 0.0"]);
}

#[test]
fn a_pause_stops_the_game_but_not_scripts_that_ask_to_run() {
    let mut play = play(
        "M.runs_while_paused = true function M:start() wait(5 / 60) game.set_paused(true) wait(1) game.set_paused(false) end",
    );
    assert_eq!(play.run(40).position("B").x, 5.0);
    assert_eq!(play.run(30).position("B").x, 10.0);
}
