use riposte_game::{Command, Tweak};

use super::*;

const VAULT: &str = "local M, alarms = {}, 0
local function price() return 7 end
function M:start()
  self.gold, self.bag, self.ticks = 10, {}, 0 --begin
  self.answer = wait_for('bell').note --answer
end
function M:update()
  self.ticks = self.ticks + 1
  self.gold = self.gold + 0
  if self.ticks == 100 then
    self.gold = price() --priced
    table.insert(self.bag, 'key') --bagged
    self.entity.position = vec3(1, 2, 3) --moved
    alarms = alarms + 1 --alarm
    events.send('bell', { note = 'ding' })
    self.gold = 8 --again
    game.data.flags = { open = true } --flagged
  elseif self.ticks == 200 then
    tween.to(self.entity, { scale = vec3(2, 2, 2) }, 0.5)
  end
end
return M";

#[test]
fn a_change_is_traced_to_its_line_half_a_minute_before() {
    let (mut it, own) =
        (Debugged::new(&scripted(VAULT, &["Vault"])), || Scope::Script("Vault".into()));
    it.run_to(1900).who_changed(own(), &["gold"]).is_at(100, "again");
    assert_eq!(
        (it.reason(), it.value("self.gold")),
        ("This line changes `self.gold` from 7 to 8.".into(), "7".into())
    );
    it.who_changed(own(), &["gold"])
        .is_at(100, "priced")
        .who_changed(own(), &["gold"])
        .is_at(1, "begin");
    it.who_changed(own(), &["gold"]).is_at(1, "begin");
    assert_eq!(it.news.as_deref(), Some("`self.gold` has not changed since the game began."));

    it.run_to(150).who_changed(own(), &["bag"]).is_at(100, "bagged");
    it.run_to(150).who_changed(own(), &["answer"]).is_at(100, "answer");
    it.run_to(150).who_changed(Scope::File(A.into()), &["alarms"]).is_at(100, "alarm");
    it.run_to(150).who_changed(Scope::GameData, &["flags", "open"]).is_at(100, "flagged");
    it.run_to(150)
        .who_changed(Scope::Entity("Vault".into()), &["transform", "position"])
        .is_at(100, "moved");
}

#[test]
fn a_field_is_found_by_its_names_even_while_it_is_nil() {
    let mut it = Debugged::new(&scripted(VAULT, &["Vault"]));
    it.break_at("flagged", "").go(Motion::Continue).go(Motion::Over);
    let mut find = |names: &str| {
        it.debugger
            .variables(&mut it.game, &Scope::Named(0, names.into()).into())
            .map(|all| all[0].clone())
    };
    for (names, path, value) in [
        ("self.nothing", "self.nothing", "nil"),
        ("self['bag'][1]", "self.bag[1]", "\"key\""),
        ("self.entity.position", "transform.position", "[1.0, 2.0, 3.0]"),
        ("alarms", "alarms", "1"),
        ("game.data.flags.open", "game.data.flags.open", "true"),
    ] {
        let found = find(names).unwrap();
        assert_eq!(
            (found.path.to_string(), &*found.value, found.path.is_lasting()),
            (path.into(), value, true)
        );
    }
    for names in ["self.gold.x", "self.gold + 1", "nobody.x", ""] {
        assert!(find(names).is_err(), "{names}");
    }
}

#[test]
fn or_to_the_rule_or_the_tuning_that_made_it() {
    let sandbox = scripted(VAULT, &["Vault"]);
    sandbox.add(&[entity("Stone", [0.0, 50.0, 0.0], json!({ "rigid_body": {} }))]);
    let mut it = Debugged::new(&sandbox);
    it.run_to(300)
        .who_changed(Scope::Entity("Vault".into()), &["transform", "scale"])
        .is_at(230, "");
    assert_contains(it.reason(), "(tweens)");
    it.who_changed(Scope::Entity("Stone".into()), &["transform", "position"]).is_at(229, "");
    assert_contains(it.reason(), "(physics)");

    let tweak = Tweak {
        entity: "Vault".into(),
        component: "transform".into(),
        field: "position".into(),
        value: json!([9, 9, 9]),
    };
    it.run_to(310);
    it.debugger.run_command(&mut it.game, Command::Set(tweak));
    it.run_to(400)
        .who_changed(Scope::Entity("Vault".into()), &["transform", "position"])
        .is_at(311, "");
    assert_contains(it.reason(), "tuning");
    it.who_changed(Scope::Entity("Vault".into()), &["transform", "position"]).is_at(100, "moved");
}

#[test]
fn a_fighter_s_health_is_traced_to_a_script_or_to_combat() {
    let source = "return { start = function()
      wait(0.5)
      combat.strike(world.find('Player'), { damage = 5 }) --hurt
    end }";
    let sandbox = scripted(source, &["Curse"]);
    sandbox.add(&[
        entity("Player", [0.0; 3], json!({ "fighter": {}, "character": {} })),
        entity("Floor", [0.0, -0.5, 0.0], json!({ "shape": {}, "collider": {} })),
    ]);
    let (mut it, player) = (Debugged::new(&sandbox), riposte_world::EntityId::from("Player"));
    let health = [VariablePath::FIGHTER_STATUS, "health"];
    it.run_to(100).who_changed(Scope::Entity(player.clone()), &health).is_at(31, "hurt");
    assert_eq!(it.reason(), "This line changes `health` from 100.0 to 95.0.");

    let fire = "local fire = world.spawn('Fire') fire.position = world.find('Player').position fire:set('hazard', { size = vec3(4, 4, 4) })";
    it.run_to(100);
    it.debugger.run_command(&mut it.game, Command::Lua(fire.into()));
    it.run_to(130).who_changed(Scope::Entity(player), &health);
    assert_contains(it.reason(), "The engine (combat) has changed `health` from 95.0 to ");
    assert_contains(it.reason(), "Its events: `");
}

#[test]
fn running_back_comes_to_each_earlier_breakpoint_and_then_to_the_start() {
    let mut it = Debugged::new(&scripted(stepping::COUNTER, &["Crate"]));
    it.run_to(500).break_at("store", "math.fmod(self.count, 200) == 0");
    it.go(Motion::ContinueBack).is_at(400, "store").go(Motion::ContinueBack).is_at(200, "store");
    assert!(it.go(Motion::ContinueBack).debugger.stop().is_none() && it.game.ticks() == 0);
    it.go(Motion::Continue).is_at(200, "store");
}
