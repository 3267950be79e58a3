//! Lua values in saved games: sharing, cycles and metatables.

use super::{ask, load_patched};
use crate::{
    lua::project,
    support::{Sandbox, assert_contains},
};

const ITEMS: &str = r#"local Item = {}
Item.__index = Item
function Item:label() return "a " .. self.name end
local Sword = setmetatable({}, Item)
function Sword:swing() return "swish" end
local Coins = { __add = function(a, b) return a.count + b end }
return {
    item = function(name) return setmetatable({ name = name }, Item) end,
    sword = function() return setmetatable({ name = "sword" }, { __index = Sword }) end,
    coins = function(count) return setmetatable({ count = count }, Coins) end,
}"#;

fn saved(body: &str) -> Sandbox {
    let project = project(&format!(
        "local items = require('items') M.saved = {{ 'held', spare = items.item('rope') }}
        function M:start(loaded) if not loaded then {body} end end"
    ));
    project.write("scripts/items.lua", ITEMS).play_saving().run(1).game.save("a").unwrap();
    project
}

#[test]
fn shared_and_cyclic_tables_stay_so_at_any_depth() {
    let project = saved(
        "local sword = {} sword.itself, sword.all = sword, game.data
        self.held, game.data.bag, game.data.worth = sword, { sword }, { [sword] = 3 }
        for count = 1, 50000 do game.data.chain = { next = game.data.chain, count = count } end",
    );
    let question = "local it, length = world.find('A'):script().held, 0
        local link = game.data.chain while link do link, length = link.next, length + 1 end
        return it == game.data.bag[1], it.itself == it, it.all == game.data, game.data.worth[it], length";
    assert_eq!(ask(&mut load_patched(&project).0, question), "true, true, true, 3, 50000");
}

#[test]
fn metatables_come_back_in_another_run_and_outlast_their_absence() {
    let project = saved("self.held, game.data.purse = items.sword(), items.coins(4)");
    let question = "local it = world.find('A'):script()
        return it.held:swing(), it.held:label(), it.spare:label(), game.data.purse + 1";
    let answer = r#""swish", "a sword", "a rope", 5"#;
    assert_eq!(ask(&mut load_patched(&project).0, question), answer);

    let (mut play, unrestored) =
        load_patched(project.write("scripts/items.lua", ITEMS.replace("Coins", "Money")));
    assert_contains(unrestored, "`Coins` of scripts/items.lua");
    play.run(1).game.save("a").unwrap();
    assert_eq!(
        ask(&mut load_patched(project.write("scripts/items.lua", ITEMS)).0, question),
        answer
    );
}

#[test]
fn classes_come_back_though_made_late_or_listed_or_moved_into_a_folder() {
    let classes = |kinds: &str| {
        format!(
            "local Item = {{}}
            function Item:new(it) self.__index = self return setmetatable(it or {{}}, self) end
            function Item:label() return 'a ' .. self.name end
            local kinds = {{}}
            for name in ('{kinds}'):gmatch('%a+') do table.insert(kinds, Item:new({{ name = name }})) end
            return {{ kinds = kinds, item = function() return {{}} end }}"
        )
    };
    let project = project(
        "function M:start(loaded) if not loaded then game.data.held = require('items').kinds[1]:new() end end",
    );
    project
        .write("scripts/items.lua", classes("sword potion"))
        .play_saving()
        .run(1)
        .game
        .save("a")
        .unwrap();
    std::fs::remove_file(project.root.join("scripts/items.lua")).unwrap();
    let (mut play, unrestored) =
        load_patched(project.write("scripts/items/init.lua", classes("apple sword potion")));
    assert_eq!((&*ask(&mut play, "game.data.held:label()"), &*unrestored), ("\"a sword\"", ""));
}

#[test]
fn a_metatable_that_cannot_be_kept_is_named() {
    let body = "function M:start() game.data.bag = { 1, setmetatable({}, { __call = function() end }) } end";
    let error = project(body).play().run(1).game.save("a").unwrap_err();
    assert_contains(error, "`game.data.bag[2].(metatable).__call`: a function cannot be saved");
}

#[test]
fn a_save_cannot_give_a_table_a_finalizer() {
    let project = saved("self.held = items.sword()");
    let text = std::fs::read_to_string(project.root.join("saves/a.save.json")).unwrap();
    let mut play =
        project.write("saves/a.save.json", text.replace("__index", "__gc")).play_saving();
    assert_contains(play.game.load("a").unwrap_err(), "`__gc` is not supported");
}
