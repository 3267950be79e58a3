std = "lua54"
read_globals = { "animator", "input", "physics", "quat", "vec3", "world" }
-- Generated, and checked by lua-language-server.
exclude_files = { "scripts/types" }
