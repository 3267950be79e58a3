use super::*;

#[test]
fn the_focus_goes_to_what_lies_in_the_direction_pressed() {
    passes(&Sandbox::new(), &format!("{ADD}
        local menu = ui.add({{ kind = 'menu' }})
        local grid = ui.add({{ kind = 'grid', columns = 3 }}, menu)
        for i = 1, 5 do add('' .. i, {{ kind = 'button', width = 60, height = 60, enabled = i ~= 2 }}, grid) end
        add('narrow', {{ kind = 'button', width = 40, anchor = 'right' }}, menu)
        add('wide', {{ kind = 'button' }}, menu)
        test.step()
        local seen = {{}}
        for way in ('right right down left down down down up'):gmatch('%a+') do
          test.tap('menu_' .. way)
          table.insert(seen, ui.focused().name)
        end
        test.equal(table.concat(seen, ' '), '3 3 narrow narrow wide 1 4 1')"));
}

#[test]
fn toggles_drop_downs_and_tabs_work_by_pad_and_by_mouse() {
    passes(&Sandbox::new(), "
        local tabs = ui.add({ kind = 'tabs', options = { 'A', 'B' } }, ui.add({ kind = 'menu' }))
        local toggle = ui.add({ kind = 'toggle', text = 'T' }, tabs)
        local list = ui.add({ kind = 'dropdown', text = 'D', options = { 'x', 'y', 'z' } }, tabs)
        test.click('T')
        test.equal({ test.await('changed', toggle).value, toggle:get('widget').checked }, { 1, true })
        test.fails(function() test.click('D') end)
        for key in ('right_bumper down south down south'):gmatch('%S+') do test.tap_key('pad_' .. key) end
        test.equal({ test.await('changed', list).value, ui.focused() }, { 2, list })
        test.click('D')
        test.tap('menu_back')
        test.click('D')
        test.click('z')
        test.equal(list:get('widget').selected, 3)
        test.click(tabs, 0.2)
        test.equal(tabs:get('widget').selected, 1)");
}

#[test]
fn the_mouse_drags_one_widget_onto_another_and_that_is_no_click() {
    let cell = |name| {
        entity(
            name,
            [0.0; 3],
            json!({ "widget": { "kind": "image", "draggable": true, "accepts_drops": true } }),
        )
    };
    let mut play = Sandbox::new().add(&[cell("A"), cell("B")]).play();
    for (over, keys) in [("A", &["mouse_left"][..]), ("B", &["mouse_left"]), ("B", &[])] {
        let id = play.game.world().id(play.entity(over)).unwrap();
        play.input.set(riposte_world::Key::MOUSE_LEFT, !keys.is_empty());
        play.input.point_at(Some((id, 0.5)));
        play.run(1);
    }
    assert_eq!(
        play.events("A"),
        ["pointer_entered", "focus_gained", "pointer_left", "drag_started", "focus_lost"]
    );
    assert_eq!(play.events("B"), ["pointer_entered", "focus_gained", "drag_dropped A"]);
}

#[test]
fn widgets_follow_a_fighter_and_the_story_with_no_script() {
    let sandbox = Sandbox::new();
    let bar = json!({ "widget": { "kind": "bar", "bind": "health", "text": "{health}/{max_health}", "rich": true, "show_if": "not item.cloak" } });
    let hero = json!({ "character": {}, "fighter": { "max_health": 80 }, "interactor": {} });
    let mut play =
        sandbox.add(&[entity("Hero", [0.0; 3], hero), entity("Bar", [0.0; 3], bar)]).play();
    lua(&mut play, "combat.strike(world.find('Hero'), { damage = 20 })");
    let bound = play
        .game
        .world()
        .ecs
        .get::<&riposte_ui::BoundValues>(play.entity("Bar"))
        .unwrap()
        .0
        .clone();
    assert_eq!(json!(bound), json!({ "health": 60.0, "max_health": 80.0 }));
    lua(&mut play, "dialogue.give('cloak')");
    assert_eq!(
        lua(
            &mut play,
            "local it = world.find('Bar'):get('widget') print(it.value) print(it.visible)"
        ),
        ["0.75", "false"]
    );
    sandbox.add(&[entity(
        "Odd",
        [0.0; 3],
        json!({ "widget": { "kind": "bar", "bind": "helth" } }),
    )]);
    sandbox.command(&["check"]).assert_refused(&["Odd", "widget.bind", "helth"]);
}

#[test]
fn a_menu_makes_its_themes_sounds() {
    let sandbox = Sandbox::new();
    sandbox.data(
        "assets/main.theme.json",
        json!({ "sounds": { "focus": "f.wav", "accept": "a.wav", "back": "b.wav" } }),
    );
    passes(&sandbox, "
        local menu = ui.add({ kind = 'menu' })
        for _ = 1, 2 do ui.add({ kind = 'button', text = 'B' }, menu) end
        test.step()
        for action, path in pairs({ menu_down = 'f.wav', menu_accept = 'a.wav', menu_back = 'b.wav' }) do
          test.tap(action)
          test.equal(test.await('sound_played').path, path)
        end");
}
