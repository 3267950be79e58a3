std = "lua54"
read_globals = {
  "ai", "animator", "audio", "combat", "dialogue", "draw", "effects", "events", "input", "items", "physics", "quat", "quests",
  "sequence", "task", "terrain", "timer", "tween", "ui", "vec3", "wait", "wait_for", "world",
  game = { other_fields = true, fields = { data = { read_only = false, other_fields = true } } },
}
files["**/*_test.lua"].read_globals = { "test" }
files["**/testing.lua"].read_globals = { "test" }
files["tests/**/*.lua"].read_globals = { "test" }
-- A callback gets `self` whether it needs it or not.
self = false
-- The first is generated, and checked by lua-language-server. The second must not change.
exclude_files = { "scripts/types", "tests/fixtures" }
