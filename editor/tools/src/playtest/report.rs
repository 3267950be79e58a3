//! One HTML page, with a map of each scene from above.

use std::path::PathBuf;

use glam::Vec3;
use riposte_assets::Assets;
use riposte_game::{Game, Setup};
use riposte_physics::{Collider, outline};
use riposte_world::Bounds;

use super::{CELL_SIZE, Finding, Kind, Outcome};
use crate::html::{STYLE, escaped};

const MOST_LINES: usize = 30_000;
/// In metres, around all that is shown.
const MARGIN: f32 = 6.0;

/// The edges of a scene's colliders, as it starts.
fn level_lines(assets: &Assets, scene: &str) -> Vec<[Vec3; 2]> {
    let mut setup = Setup::default();
    setup.scene_file = scene.into();
    let game = setup
        .read_scene(assets.project())
        .and_then(|scene| Game::start(assets.clone(), &scene, setup));
    let Ok(mut game) = game else { return Vec::new() };
    game.present(1.0);
    let world = game.world();
    let lines =
        world.in_order::<&Collider>().into_iter().flat_map(|entity| outline(&world, entity));
    lines.filter(|[from, to]| (*from - *to).with_y(0.0).length() > 0.05).take(MOST_LINES).collect()
}

fn color(kind: Kind) -> &'static str {
    if kind == Kind::Unreached { "#b07800" } else { "#c62828" }
}

fn map(assets: &Assets, scene: &str, visited: &[Vec3], findings: &[Finding]) -> String {
    let here = || (1..).zip(findings).filter(|(_, it)| *it.scene == *scene);
    let bounds = Bounds::around(visited.iter().copied().chain(here().map(|(_, it)| it.position)));
    let (corner, size) = (bounds.min - MARGIN, bounds.max - bounds.min + 2.0 * MARGIN);
    let square = |it: &Vec3| {
        format!(
            "M{} {}h{CELL_SIZE}v{CELL_SIZE}h-{CELL_SIZE}z",
            it.x - CELL_SIZE / 2.0,
            it.z - CELL_SIZE / 2.0
        )
    };
    let cells: String = visited.iter().map(square).collect();
    let lines: String = level_lines(assets, scene)
        .iter()
        .map(|[a, b]| format!("M{:.2} {:.2}L{:.2} {:.2}", a.x, a.z, b.x, b.z))
        .collect();
    let radius = size.x.max(size.z) / 55.0;
    let mark = |(number, Finding { kind, position: Vec3 { x, z, .. }, message, .. }): (
        usize,
        &Finding,
    )| {
        format!(
            r##"<a href="#finding-{number}"><title>{}</title><circle cx="{x}" cy="{z}" r="{radius}" fill="{}"/><text x="{x}" y="{z}" font-size="{}" fill="white" text-anchor="middle" dominant-baseline="central">{number}</text></a>"##,
            escaped(message),
            color(*kind),
            radius * 1.3
        )
    };
    format!(
        r##"<h2>{}</h2>
<svg viewBox="{} {} {} {}" style="max-height: 80vh; background: #f4f4f4" role="img"><path d="{cells}" fill="#a9d7b4"/>
<path d="{lines}" fill="none" stroke="#444" stroke-width="0.7" vector-effect="non-scaling-stroke"/>{}</svg>
"##,
        escaped(scene),
        corner.x,
        corner.z,
        size.x,
        size.z,
        here().map(mark).collect::<String>()
    )
}

pub(super) fn page(assets: &Assets, outcome: &Outcome, replays: &[PathBuf]) -> String {
    let row = |(number, (finding, replay)): (usize, (&Finding, &PathBuf))| {
        format!(
            r#"<tr id="finding-{number}"><td>{number}</td><td style="color: {}">{}</td><td>{:.1}</td><td style="text-align: left">{}<small>{}</small></td></tr>"#,
            color(finding.kind),
            finding.kind.name(),
            finding.position,
            escaped(&finding.message),
            escaped(&replay.to_string_lossy())
        )
    };
    let rows: String = (1..).zip(outcome.findings.iter().zip(replays)).map(row).collect();
    let findings = match rows.is_empty() {
        true => "<p>Nothing was found.</p>".into(),
        false => format!(
            "<table><tr><th></th><th>Kind</th><th>Position</th><th>What, and its replay</th></tr>{rows}</table>\n<p>To open a replay in the debugger, drop its file on the editor, or run <code>riposte --replay FILE</code> in the project.</p>"
        ),
    };
    let maps: String = outcome
        .visited
        .iter()
        .map(|(scene, visited)| map(assets, scene, visited, &outcome.findings))
        .collect();
    format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>Playtest</title><style>{STYLE} :target {{ background: #ffe9a8 }}</style>
<h1>A playtest of {}</h1>\n<p>The bots played {} ticks. The maps show each scene from above, with the places where they stood in green.</p>\n{findings}\n{maps}</html>\n",
        escaped(assets.project().name()),
        outcome.progress.ticks
    )
}
