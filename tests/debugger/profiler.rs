use super::*;

const WORKER: &str = "local util, M = require('util'), {}
function M:start()
  while true do wait() util.litter() end
end
function M:update()
  for _ = 1, 3 do util.add() end
  pcall(util.fail)
end
return M";
const UTIL: &str = "local util = {}
function util.add() local sum = 0 for i = 1, 100 do sum = sum + i end return sum end
function util.litter() return #('x'):rep(50000) end
function util.fail() error('caught') end
return util";

#[test]
fn a_profile_splits_scripts_by_file_and_function_and_leaves_the_game_alone() {
    let sandbox = scripted(WORKER, &["Worker"]);
    let plain = sandbox
        .write("scripts/util.lua", UTIL)
        .command(&["run", "--headless", "--ticks", "50", "--json"])
        .json();
    let run = sandbox
        .command(&["run", "--headless", "--ticks", "50", "--profile", "trace.json", "--json"])
        .json();
    assert_eq!(run["state_hash"], plain["state_hash"]);
    let function = |name: &str| {
        run["profile"]["functions"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["name"] == name)
            .unwrap()
    };
    let calls = ["M:start", "M:update", "util.add", "util.litter", "util.fail"]
        .map(|name| function(name)["calls"].as_u64().unwrap());
    assert_eq!(calls, [1, 50, 150, 49, 50]);
    let bytes = |name| function(name)["allocated_bytes"].as_u64().unwrap();
    assert!(
        bytes("util.litter") > 49 * 50_000 && bytes("util.add") < 5000 && bytes("M:start") < 50_000
    );
    assert!(function("M:update")["total_ms"].as_f64() > function("util.add")["total_ms"].as_f64());
    assert_eq!(run["profile"]["files"].as_array().unwrap().len(), 2);

    // Perfetto drops a slice that overlaps another without lying within it.
    let trace = parsed(&std::fs::read_to_string(sandbox.root.join("trace.json")).unwrap());
    let (mut open, mut parents) = (Vec::<(&str, i64)>::new(), std::collections::BTreeSet::new());
    for slice in trace["traceEvents"].as_array().unwrap().iter().filter(|it| it["ph"] == "X") {
        let [start, length] =
            ["ts", "dur"].map(|key| (slice[key].as_f64().unwrap() * 1e3).round() as i64);
        open.retain(|(_, end)| *end > start);
        assert!(open.iter().all(|(_, end)| start + length <= *end));
        parents.insert((open.last().map_or("", |it| it.0), slice["name"].as_str().unwrap()));
        open.push((slice["name"].as_str().unwrap(), start + length));
    }
    for pair in [
        ("", "Tick"),
        ("Tick", "physics"),
        ("updates and timers", "M:update"),
        ("M:update", "util.add"),
        ("M:start", "util.litter"),
    ] {
        assert!(parents.contains(&pair), "{pair:?} in {parents:?}");
    }
}
