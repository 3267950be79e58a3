use super::*;

fn parent(driver: &Driver, id: &str) -> Option<String> {
    driver.workspace().record(&id.into()).unwrap().parent.as_ref().map(ToString::to_string)
}

#[test]
fn dragging_a_row_reparents_it_in_place_but_never_into_a_loop() {
    let mut driver = Driver::new();
    let before = driver.place_of("Crate");
    assert_eq!(parent(driver.drag_onto("Crate", "Player"), "crate").unwrap(), "player");
    assert!(driver.place_of("Crate").to_matrix().abs_diff_eq(before.to_matrix(), 1e-5));
    assert!(driver.drag_onto("Player", "Crate").errors().contains("cannot be its own ancestor"));

    driver
        .drag(driver.at("Crate"), driver.control("Sun").rect().center_top() + egui::vec2(0.0, 2.0));
    assert_eq!(
        (
            parent(&driver, "crate"),
            driver.workspace().scene().unwrap().scene.entities[1].name.as_str()
        ),
        (None, "Crate")
    );
}

#[test]
fn rows_are_searched_by_name_or_component_and_chosen_in_ranges() {
    let mut driver = Driver::new();
    driver
        .fill("Name, tag or component", "STEP")
        .click("Step 1")
        .holding(Modifiers::SHIFT)
        .click("Step 3");
    assert_eq!(driver.selected(), ["Step 1", "Step 2", "Step 3"]);
    driver.fill("Name, tag or component", "point_light").sees("Plate light");
    assert!(!driver.words().contains("Crate"));
}

#[test]
fn hangul_is_composed_into_a_name_and_saved() {
    let mut driver = Driver::new();
    driver.click("Crate").press(PLAIN, Key::F2);
    for (begun, whole) in [("사", "상"), ("ㅈ", "자")] {
        driver
            .send(Event::Ime(egui::ImeEvent::Preedit {
                text: begun.into(),
                active_range_chars: None,
            }))
            .send(Event::Ime(egui::ImeEvent::Commit(whole.into())));
    }
    driver.press(PLAIN, Key::Enter).save();
    assert!(driver.sandbox.read(SCENE).contains(r#""name": "상자""#));
}

#[test]
fn entities_are_duplicated_and_pasted_into_another_scene_s_tab() {
    let mut driver = Driver::new();
    assert_eq!(driver.click("Plate").press(CTRL, Key::D).selected(), ["Plate 2"]);
    let copied = driver.send(Event::Copy).workspace().clipboard.clone();
    driver.press(CTRL, Key::N).type_line("cellar").send(Event::Paste(copied));
    assert_near(driver.place_of("Plate light").position, [0.0, 1.71, -3.0], 1e-3);
    assert!(!driver.has("Crate"));
    assert_eq!(driver.click("Tab main.scene.json").selected(), ["Plate 2"]);
    assert!(!driver.undo().has("Plate 2") && driver.click("Tab cellar.scene.json").has("Plate 2"));
    assert!(driver.send(Event::Paste("hello".into())).errors().contains("holds no entities"));
}

#[test]
fn deleting_clears_references_and_undo_brings_them_back() {
    let mut driver = Driver::new();
    let text = driver.text();
    assert_eq!(
        driver.click("Player").press(PLAIN, Key::Delete).components("Camera")["follow_camera"]["target"],
        Value::Null
    );
    assert_eq!(driver.undo().text(), text);
}
