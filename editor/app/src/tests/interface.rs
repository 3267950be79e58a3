use super::*;

fn add(driver: &mut Driver, kind: &str) {
    driver.click("Add a widget").type_line(kind);
}

#[test]
fn a_widget_is_dragged_sized_from_one_side_and_anchored_where_it_is() {
    let mut driver = Sandbox::bare().open();
    add(driver.press(PLAIN, Key::U), "Bar");
    let room = driver.workspace().picture_area;
    let room = room.with_min_y(room.top() + 34.0).shrink(4.0);
    let (middle, scale) = (room.center(), (room.size() / egui::vec2(1280.0, 720.0)).min_elem());
    let at = |x: f32, y: f32| middle + egui::vec2(x, y) * scale;
    let numbers = |driver: &Driver| {
        ["x", "y", "width"].map(|it| driver.components("Bar")["widget"][it].as_f64().unwrap())
    };
    assert_eq!(numbers(driver.drag(at(40.0, 0.0), at(-360.0, -300.0))), [-400.0, -300.0, 300.0]);
    assert_eq!(
        numbers(driver.drag(at(-250.0, -300.0), at(-150.0, -300.0))),
        [-350.0, -300.0, 400.0]
    );
    assert_eq!(numbers(driver.click("Anchor at the top left")), [90.0, 49.0, 400.0]);
    assert_eq!(numbers(driver.undo().undo()), [-400.0, -300.0, 300.0]);
}

#[test]
fn a_widget_too_small_for_its_handles_is_moved_by_its_middle() {
    let mut driver = Sandbox::bare().open();
    add(driver.press(PLAIN, Key::U), "Text");
    let room = driver.workspace().picture_area;
    let middle = room.with_min_y(room.top() + 34.0).center();
    let beside = middle + egui::vec2(0.0, 2.0);
    let widget =
        driver.drag(beside, beside + egui::vec2(0.0, 80.0)).components("Text")["widget"].clone();
    assert!(widget["y"].as_f64() > Some(70.0) && widget.get("height").is_none(), "{widget}");
}

#[test]
fn widgets_are_added_into_the_selected_grid_and_a_theme_is_made_in_its_pane() {
    let mut driver = Sandbox::bare().open();
    driver.press(PLAIN, Key::U);
    ["Grid", "Slot", "Slot"].into_iter().for_each(|kind| add(&mut driver, kind));
    driver
        .workspace()
        .with_world(|world| assert_eq!(world.children(world.find("Grid").unwrap()).len(), 2));
    driver
        .command("new theme")
        .type_line("own")
        .click("Focused")
        .fill("Fill in hex", "#f00")
        .save();
    assert_eq!(
        driver.sandbox.json("assets/own.theme.json")["styles"],
        json!({ "button": { "focused": { "fill": [1.0, 0.0, 0.0] } } })
    );
    assert_eq!(driver.errors(), "");
}

#[test]
fn a_cards_form_changes_its_text_and_keeps_its_comments() {
    let sandbox = Sandbox::bare();
    let mut driver =
        sandbox.write("assets/a.character.toml", "version = 1\nName = \"A\" # Hers.\n").open();
    driver
        .double_click("a.character.toml")
        .click("Form")
        .fill("name", "Ann")
        .click("Secrets")
        .fill("Add to secrets, by a name", "key")
        .save();
    let text = sandbox.read("assets/a.character.toml");
    assert!(
        text.starts_with("version = 1\nName = \"Ann\" # Hers.\n")
            && text.contains("[secrets.key]")
            && !text.contains("knowledge"),
        "{text}"
    );
}
