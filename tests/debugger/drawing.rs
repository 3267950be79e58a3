use super::*;

const ARTIST: &str = "return { update = function(self)
  draw.line(vec3(-9, 0, -5), vec3(9, 0, -5), { color = '#ff00ff' })
  if not self.has_drawn then
    self.has_drawn = true
    draw.arrow(vec3(0, 0, 0), vec3(0, 0, 0))
    draw.box(vec3(0, 1, -5), vec3(1, 1, 1), { seconds = 1, rotation = quat.yaw(1) })
    draw.circle(vec3(0, 0, 0), 1) draw.sphere(vec3(0, 0, 0), 1) draw.capsule(vec3(0, 0, 0), vec3(0, 1, 0), 1)
    draw.text(12.5) draw.text('here', vec3(0, 0, -5), { color = vec3(1, 0, 0) })
  end
end }";

#[test]
fn a_figure_stays_for_a_tick_or_its_seconds_and_is_not_hashed() {
    let mut play = scripted(ARTIST, &["Artist"]).play();
    let counts =
        [1, 1, 58, 1].map(|ticks| play.run(ticks).game.simulation().drawing.figures().count());
    assert_eq!(counts, [8, 2, 2, 1]);
    let before = play.game.state_hash();
    play.game.evaluate("for i = 1, 20000 do draw.text(i, nil, { seconds = 9 }) end");
    assert_eq!(
        (play.game.simulation().drawing.figures().count(), play.game.state_hash()),
        (10_000, before)
    );
    play.game.evaluate("draw.line(vec3(0, 0, 0), vec3(1, 1, 1), { color = 'reddish' })");
    assert_contains(&play.run_with_errors(1)[0], "`reddish` is no colour");
}

#[test]
fn a_run_shows_it_and_an_export_does_not() {
    let sandbox = scripted(ARTIST, &["Artist"]);
    sandbox.add(&[entity("Camera", [0.0; 3], json!({ "camera": {} }))]);
    let magenta = || {
        let run = sandbox.command(&[
            "run",
            "--headless",
            "--ticks",
            "2",
            "--size",
            "160x90",
            "--quality",
            "low",
            "--screenshot",
            "s.png",
            "--json",
        ]);
        let picture = image::open(sandbox.root.join("s.png")).unwrap().into_rgb8();
        (
            picture.pixels().filter(|it| it[0] > 200 && it[1] < 140 && it[2] > 200).count(),
            run.json()["state_hash"].clone(),
        )
    };
    let (shown, hash) = magenta();
    sandbox.write("export.json", "{}");
    assert!(shown >= 150, "{shown}");
    assert_eq!(magenta(), (0, hash));
}
