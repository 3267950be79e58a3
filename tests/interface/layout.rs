use super::*;

const USUAL: [f32; 2] = [1280.0, 720.0];

#[test]
fn rows_grids_and_the_safe_area_place_widgets_at_any_size() {
    let mut play = Sandbox::new().add(&[]).play();
    lua(&mut play, &format!("{ADD}
        local row = add('Row', {{ kind = 'row', anchor = 'top_left', width = 600, padding = 20 }})
        add('Fixed', {{ kind = 'panel', width = 100, height = 50 }}, row)
        local grid = add('Grid', {{ kind = 'grid', columns = 3, gap = 15, grow = true }}, row)
        for i = 1, 4 do add('Cell' .. i, {{ kind = 'panel', height = 40 }}, grid) end
        add('Corner', {{ kind = 'panel', anchor = 'bottom_right', width = 10, height = 10 }}, add('Veil', {{ kind = 'panel' }}))"));
    let mut screen = Screen::default();
    screen.draw(&mut play, USUAL);
    assert_eq!(
        screen.rect(&play, "Cell2"),
        Rect::from_min_size(pos2(285.0, 20.0), vec2(140.0, 40.0))
    );
    assert_eq!(
        (screen.rect(&play, "Cell4").min, screen.rect(&play, "Row").height()),
        (pos2(130.0, 75.0), 135.0)
    );
    lua(&mut play, "ui.set_safe_margin(0.05)");
    screen.draw(&mut play, [3840.0, 2160.0]);
    assert_eq!(
        screen.rect(&play, "Fixed").min.round(),
        pos2(192.0 + 60.0, 108.0 + 3.0 * 42.5).round()
    );
    assert_eq!(
        (screen.rect(&play, "Veil").max, screen.rect(&play, "Corner").max.round()),
        (pos2(3840.0, 2160.0), pos2(3648.0, 2052.0))
    );
}

#[test]
fn a_long_list_fits_its_menu_and_scrolls_to_the_focus() {
    let mut play = Sandbox::new().add(&[]).play();
    lua(
        &mut play,
        &format!(
            "{ADD}
        local menu = add('Menu', {{ kind = 'menu', text = 'Many' }})
        local list = add('List', {{ kind = 'list' }}, menu)
        for i = 1, 500 do add('Item' .. i, {{ kind = 'button', text = 'Item' }}, list) end"
        ),
    );
    let mut screen = Screen::default();
    assert!(
        screen.draw(&mut play, USUAL).rect(&play, "Menu").height() <= 720.0
            && screen.vertices.len() < 5000
    );
    play.hold(&["up"]).run(1);
    assert!(
        screen
            .draw(&mut play, USUAL)
            .rect(&play, "List")
            .contains_rect(screen.rect(&play, "Item500"))
    );
}

#[test]
fn a_picture_that_is_kept_is_the_one_that_would_be_drawn_anew() {
    let mut play = Sandbox::new().add(&[]).play();
    let mut kept = Screen::default();
    for change in [
        &format!(
            "{ADD} a = add('A', {{ kind = 'column' }}) b = add('B', {{ text = 'one' }}, a) c = add('C', {{ kind = 'bar', anchor = 'top' }})"
        ),
        "b:set('widget', { text = 'three [key=jump]', rich = true })",
        "input.bind('jump', { 'backspace' })",
        "c.parent = a",
        "b:despawn()",
        "a:set('widget', { visible = false })",
        "c.parent = nil",
        "c:remove('widget')",
    ] {
        lua(&mut play, change);
        let places =
            |screen: &Screen| Vec::from_iter(screen.vertices.iter().map(|it| (it.pos, it.color)));
        assert_eq!(
            places(kept.draw(&mut play, USUAL)),
            places(Screen::default().draw(&mut play, USUAL)),
            "{change}"
        );
    }
}

#[test]
fn a_theme_lies_over_the_built_in_one_and_a_mistake_in_it_is_named() {
    let sandbox = Sandbox::new();
    sandbox.add(&[]);
    sandbox.write("assets/frame.png", include_bytes!("../../assets/icon.png"));
    let styles = json!({ "button": { "padding": [5, 5] }, "framed": { "picture": "assets/frame.png", "slice": 12, "tint": "#f00" } });
    let mut play = sandbox.data("assets/main.theme.json", json!({ "styles": styles })).play();
    lua(
        &mut play,
        &format!(
            "{ADD} add('A', {{ kind = 'button', style = 'framed', anchor = 'top_left', width = 200, height = 100 }})"
        ),
    );
    let mut screen = Screen::default();
    let red =
        screen.draw(&mut play, USUAL).vertices.iter().filter(|it| it.color == egui::Color32::RED);
    assert_eq!(
        Vec::from_iter(std::collections::BTreeSet::from_iter(red.map(|it| it.pos.x as u32))),
        [0, 12, 188, 200]
    );
    sandbox.data(
        "assets/main.theme.json",
        json!({ "styles": { "button": { "focused": { "fill": "red" } } } }),
    );
    sandbox.command(&["check"]).assert_refused(&[
        "main.theme.json",
        "styles.button.focused",
        "fill",
    ]);
}

#[test]
fn a_marker_waits_at_the_edge_that_its_place_lies_beyond() {
    let mut play = Sandbox::new()
        .add(&[entity("Eye", [0.0; 3], json!({ "camera": { "priority": 9 } }))])
        .play();
    lua(
        &mut play,
        &format!(
            "{ADD} add('Goal', {{ kind = 'panel', anchor = 'world', stays_on_screen = true, width = 16, height = 16 }}).position = vec3(-50, 0, 1)"
        ),
    );
    let rect = Screen::default().draw(&mut play, USUAL).rect(&play, "Goal");
    assert!(
        (0.0..60.0).contains(&rect.left()) && (rect.center().y - 360.0).abs() < 30.0,
        "{rect:?}"
    );
}

#[test]
fn values_are_never_read_as_tags() {
    let rich =
        riposte_ui::RichText::parse("[b]{who}[/b] has [[x] [key=jump] {odd} [odd]", &|name| {
            (name == "who").then(|| "[i]{who}".into())
        });
    assert_eq!(rich.text, "[i]{who} has [x] \u{fffc} {odd} [odd]");
    assert_eq!(
        Vec::from_iter(rich.emphases.iter().map(|(at, it)| (*at, it.bold, it.italic))),
        [(0, true, false), (8, false, false)]
    );
}
