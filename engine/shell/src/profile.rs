//! What `--profile` prints.

use riposte_game::{FunctionCost, Profiler};
use serde_json::{Value, json};

/// How many functions the table has.
const MOST_ROWS: usize = 20;

pub(crate) fn to_json(profiler: &Profiler) -> Value {
    let file = |it: &FunctionCost| json!({ "file": it.file, "calls": it.calls, "own_ms": it.own_ms, "allocated_bytes": it.allocated_bytes });
    let files = Vec::from_iter(profiler.files().iter().map(file));
    json!({ "ticks": profiler.ticks(), "held_bytes": profiler.held_bytes(), "files": files, "functions": profiler.functions() })
}

pub(crate) fn table(profiler: &Profiler) -> String {
    let ticks = profiler.ticks().max(1) as f64;
    let row = |cost: &FunctionCost, name: String| {
        let [calls, own, bytes] =
            [cost.calls as f64, cost.own_ms, cost.allocated_bytes as f64].map(|it| it / ticks);
        format!("{own:9.4} {calls:9.2} {bytes:9.0}  {name}\n")
    };
    let mut text = format!("For each tick:\n{:>9} {:>9} {:>9}\n", "own ms", "calls", "bytes");
    text.extend(profiler.files().iter().take(MOST_ROWS).map(|it| row(it, it.file.clone())));
    text.push('\n');
    text.extend(
        profiler
            .functions()
            .iter()
            .take(MOST_ROWS)
            .map(|it| row(it, format!("{} ({}:{})", it.name, it.file, it.line))),
    );
    text + &format!("\nLua holds {} KiB.", profiler.held_bytes() >> 10)
}
