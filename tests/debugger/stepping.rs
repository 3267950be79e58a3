use riposte_game::Slots;

use super::*;

pub(super) const COUNTER: &str = "local M, STEP = {}, 2 --top
local function double(number)
  local twice = number * STEP --double
  return twice --doubled
end
function M:start()
  self.count, self.bag = 0, { 'key', gold = 3 } --begin
  wait(1) --wait
  self.has_waited = true --waited
end
function M:update(dt)
  self.count = self.count + 1 --count
  print(self.entity.name, self.count) --print
  local big = double(self.count) --call
  self.big = big --store
end --end
return M";

#[test]
fn a_breakpoint_shows_locals_upvalues_and_self() {
    let mut it = Debugged::new(&scripted(COUNTER, &["Crate"]));
    it.break_at("doubled", "number == 5").go(Motion::Continue).is_at(5, "doubled");
    assert_eq!(it.list(Scope::Locals(0)), ["number = 5", "twice = 10"]);
    assert_eq!(it.list(Scope::Upvalues(0)), ["STEP = 2"]);
    let own = it.debugger.variables(&mut it.game, &Scope::Locals(1).into()).unwrap().remove(0);
    assert_eq!(own.value, "{ bag = {…}, big = 8, count = 5, entity = Entity(Crate) }");
    assert_eq!(it.list(own.parts.unwrap().join("bag")), ["[1] = \"key\"", "gold = 3"]);
    assert_eq!(it.value("twice + self.count, STEP"), "15, 2");
    assert_eq!(it.value_in(1, "number, STEP, self.entity.position"), "nil, 2, vec3(0, 0, 0)");
    assert_eq!(it.value("for i = 1, 2 do print(i * twice) end"), "\"10\", \"20\"");
    assert_contains(it.value("twice.x"), "error: attempt to index a number");
    assert_contains(it.value("while true do end"), "ran too long");
}

#[test]
fn steps_go_over_into_and_out_of_calls_both_ways() {
    let mut it = Debugged::new(&scripted(COUNTER, &["Crate"]));
    it.break_at("call", "self.count == 3").go(Motion::Continue).break_nowhere();
    it.go(Motion::Over).is_at(3, "store").go(Motion::Back).is_at(3, "call");
    it.go(Motion::Into).is_at(3, "double").go(Motion::Back).is_at(3, "call");
    it.go(Motion::Into).go(Motion::Out).is_at(3, "store").go(Motion::BackInto).is_at(3, "doubled");
    it.go(Motion::Out).go(Motion::Out).is_at(4, "count").go(Motion::Back).is_at(3, "end");
    assert_eq!(it.value("big"), "6");
    it.go(Motion::Over).is_at(4, "count");
}

#[test]
fn a_step_keeps_to_its_coroutine_across_a_wait() {
    let mut it = Debugged::new(&scripted(COUNTER, &["Crate"]));
    it.break_at("wait", "").go(Motion::Continue).break_nowhere();
    it.go(Motion::Over)
        .is_at(61, "waited")
        .go(Motion::Back)
        .is_at(1, "wait")
        .go(Motion::Back)
        .is_at(1, "begin");
    it.go(Motion::Back).is_at(0, "return M");
    it.go(Motion::Over)
        .go(Motion::Over)
        .go(Motion::Over)
        .go(Motion::Over)
        .go(Motion::Over)
        .is_at(61, "count");
}

#[test]
fn a_breakpoint_can_be_for_one_entity_and_at_a_file_s_top() {
    let sandbox = scripted(COUNTER, &["Crate", "Barrel"]);
    let mut it = Debugged::with(&sandbox, Setup::default(), vec![Breakpoint::new(A, 1)]);
    it.is_at(0, "top").go(Motion::Back).is_at(0, "top");
    assert_contains(it.news.as_ref().unwrap(), "No earlier line");
    it.debugger
        .set_breakpoints(&[Breakpoint { entity: Some("Barrel".into()), ..it.breakpoint("count") }]);
    for tick in 1..4 {
        assert_eq!(
            it.go(Motion::Continue).is_at(tick, "count").value("self.entity.name"),
            "\"Barrel\""
        );
    }
    it.go(Motion::ContinueBack).is_at(2, "count");
    it.break_at("count", "self.nothing.x").go(Motion::Continue);
    assert_contains(it.reason(), "attempt to index a nil value");
}

#[test]
fn each_print_comes_once_and_only_when_its_line_has_run() {
    let mut it = Debugged::new(&scripted(COUNTER, &["Crate", "Barrel"]));
    assert_eq!(it.break_at("print", "").go(Motion::Continue).messages(), [""; 0]);
    assert_eq!(it.go(Motion::Continue).messages(), ["Crate\t1"]);
    assert_eq!(
        it.break_at("count", "tostring(self) == ''").run_to(2).messages(),
        ["Barrel\t1", "Crate\t2", "Barrel\t2"]
    );
}

#[test]
fn an_uncaught_error_stops_with_its_stack_alive() {
    let source = "return { update = function(self)
      pcall(error, 'caught')
      self.ticks = (self.ticks or 0) + 1
      coroutine.wrap(function(limit)
        local left = limit - self.ticks --left
        assert(left > 0, 'too late') --throw
      end)(70)
    end }";
    let mut it = Debugged::new(&scripted(source, &["Crate"]));
    assert_contains(it.go(Motion::Continue).is_at(70, "throw").reason(), "too late");
    assert_eq!(
        (it.list(Scope::Locals(0)), it.messages().len()),
        (vec!["limit = 70".into(), "left = 0".into()], 1)
    );
    it.go(Motion::Back)
        .go(Motion::Back)
        .is_at(70, "left")
        .go(Motion::Continue)
        .is_at(70, "throw")
        .messages();
    assert!(it.run_to(80).debugger.stop().is_none() && it.messages().is_empty());
}

#[test]
fn a_mended_script_starts_its_tick_over() {
    let source = "return { update = function(self)\n self.n = (self.n or 0) + 1\n if self.n == 9 then error('boom') end --fault\n end }";
    let sandbox = scripted(source, &["Crate"]);
    let mut it = Debugged::new(&sandbox);
    it.go(Motion::Continue).is_at(9, "fault").messages();
    sandbox.write(A, source.replace("error('boom')", "print('mended', self.n)"));
    it.game.assets().reload_changed();
    assert_eq!(it.run_to(12).messages(), ["mended\t9"]);
    assert_eq!(it.break_at("fault", "self.n == 9").go(Motion::ContinueBack).place().0, 9);
    assert_contains(it.go(Motion::ContinueBack).news.as_ref().unwrap(), "since files were edited");
}

#[test]
fn nothing_that_the_debugger_runs_changes_the_game() {
    let sandbox = scripted(
        &COUNTER.replace("self.big = big", "self.big = math.random(big)"),
        &["Crate", "Barrel"],
    );
    let mut it = Debugged::new(&sandbox);
    it.break_at("call", "math.random() < 0 or world.spawn('Stray') == nil or self.count == 40");
    it.go(Motion::Continue).is_at(40, "call");
    assert_eq!(it.value("self.count = 1000 self.entity:despawn() return self.count"), "1000");
    assert_eq!(it.value("self.count"), "40");
    it.go(Motion::Continue).run_to(70);
    assert_eq!(it.value("game.data.x = math.random() return 1"), "1");
    assert_eq!(it.run_to(100).game.state_hash(), sandbox.play().run(100).game.state_hash());
}

#[test]
fn a_script_that_runs_too_long_is_stopped_at_the_same_instruction() {
    let source = "return { update = function(self)
      self.n, self.text = 0, ('0123456789'):rep(10000) --begin
      while true do self.n = self.n + #(self.text .. '!') end
    end }";
    let sandbox = scripted(source, &["Crate"]);
    let (mut it, mut plain) = (Debugged::new(&sandbox), sandbox.play());
    assert_contains(&plain.run_with_errors(2)[0], "ran too long");
    assert_contains(it.break_at("begin", "false").run_to(2).reason(), "ran too long");
    assert_eq!(it.run_to(2).game.state_hash(), plain.game.state_hash());
}

#[test]
fn a_game_that_has_stopped_still_saves_to_the_disk_and_only_once_it_goes_on() {
    let source = "return { update = function(self)
      self.n = (self.n or 0) + 1
      if self.n == 5 then
        game.save('one')
        self.has_asked = true --asked
      end
    end }";
    let (sandbox, mut setup) = (scripted(source, &["Crate"]), Setup::default());
    (setup.scene_file, setup.slots) = (SCENE.into(), Slots::in_folder(sandbox.root.join("saves")));
    let (mut it, file) =
        (Debugged::with(&sandbox, setup, Vec::new()), sandbox.root.join("saves/one.save.json"));
    it.break_at("asked", "")
        .go(Motion::Continue)
        .go(Motion::Back)
        .go(Motion::Continue)
        .is_at(5, "asked");
    assert!(!file.exists());
    it.run_to(6).value("game.delete_save('one')");
    assert!(file.exists());
}
