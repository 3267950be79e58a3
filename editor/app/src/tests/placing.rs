use super::*;

/// It looks down on a plan of about 12 m.
fn plan(sandbox: Sandbox) -> Driver {
    let mut driver = sandbox.open();
    driver.press(PLAIN, Key::Num7);
    driver
}

#[test]
fn a_room_takes_four_steps_and_is_erased_painted_over_and_built_upon() {
    let mut driver = plan(Sandbox::bare());
    let (from, to) = ([-2.0, 0.0, -2.0], [2.0, 0.0, 2.0]);
    driver
        .press(PLAIN, Key::B)
        .drag_in_world(from, to)
        .click("Piece")
        .click("Plain wall")
        .drag_in_world(from, to);
    assert_eq!(
        driver.places("Plain floor"),
        [[-1.5, -0.075, -1.5], [-1.5, -0.075, 1.5], [1.5, -0.075, -1.5], [1.5, -0.075, 1.5]]
    );
    let walls = driver.places("Plain wall");
    assert_eq!((walls.len(), walls[0], walls[2]), (8, [-3.0, 1.5, -1.5], [-1.5, 1.5, -3.0]));
    assert_eq!((driver.place_of("Plain wall").rotation * Vec3::X).z.round(), 0.0);
    assert_eq!(driver.drag_in_world(from, to).places("Plain wall"), walls);

    driver
        .press(PLAIN, Key::K)
        .click_in_world([1.5, 3.0, 3.0])
        .press(PLAIN, Key::Enter)
        .press(PLAIN, Key::B);
    assert!(
        driver.drag_in_world(from, to).text().contains("opening")
            && driver.places("Plain wall").len() == 9
    );
    driver.undo().undo();

    driver.holding(Modifiers::SHIFT).click_in_world([1.5, 0.0, 2.8]);
    assert_eq!((driver.places("Plain wall").len(), driver.places("Plain floor").len()), (7, 4));
    assert_eq!(driver.undo().places("Plain wall"), walls);

    driver
        .press(PLAIN, Key::PageUp)
        .click("Line")
        .drag_in_world([-3.0, 3.0, 0.2], [3.1, 3.0, -0.4]);
    let upper = Vec::from_iter(driver.places("Plain wall").into_iter().filter(|it| it[1] > 3.0));
    assert_eq!(upper, [[-1.5, 4.5, 0.0], [1.5, 4.5, 0.0]]);
    assert_eq!(driver.press(PLAIN, Key::PageDown).workspace().hidden_entities().len(), 4);
    assert!(driver.press(PLAIN, Key::W).workspace().hidden_entities().is_empty());
}

#[test]
fn a_model_is_painted_by_strokes_turned_and_centred_on_its_cells() {
    let mut driver = plan(Sandbox::bare());
    driver
        .click("chest.obj")
        .press(PLAIN, Key::B)
        .press(PLAIN, Key::Space)
        .click("Stroke")
        .drag_in_world([-4.0, 0.0, 1.0], [2.0, 0.0, 1.0]);
    // Its box is 0.25 m off centre, which the turn takes from Z to X.
    assert_eq!(driver.places("chest"), [[-4.75, 0.0, 1.5], [-1.75, 0.0, 1.5], [1.25, 0.0, 1.5]]);
    assert_eq!(driver.components("chest")["collider"]["shape"], "mesh");
}

#[test]
fn a_tile_whose_top_is_at_its_origin_is_laid_clear_of_the_ground() {
    let sandbox = Sandbox::bare();
    sandbox.write("assets/tile.obj", "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\n");
    let mut driver = plan(sandbox);
    driver.fill("Search files", "tile").click("tile.obj").press(PLAIN, Key::B);
    assert_eq!(driver.click_in_world([1.0, 0.0, 1.0]).places("tile"), [[1.0, 0.05, 1.0]]);
}

#[test]
fn arrays_and_repeats_keep_their_steps_and_number_their_names_in_turn() {
    let mut driver =
        Sandbox::bare().with_boxes(&[("Post", [0.0, 1.0, 0.0], [0.5, 2.0, 0.5])]).open();
    driver
        .click("Post")
        .command("array")
        .fill("Count X", "3")
        .fill("Count Z", "2")
        .fill("Step Z", "1/4 + 2")
        .press(PLAIN, Key::Enter);
    assert_eq!(
        driver.places("Post"),
        [0.0, 0.5, 1.0].map(|x| [[x, 1.0, 0.0], [x, 1.0, 2.25]]).concat()
    );
    assert_eq!(driver.selected(), ["Post 2", "Post 3", "Post 4", "Post 5", "Post 6"]);
    driver
        .undo()
        .click("Post")
        .press(CTRL, Key::D)
        .fill("Position X", "2")
        .fill("Rotation Y", "90");
    driver.press(Modifiers::SHIFT, Key::D).press(Modifiers::SHIFT, Key::D);
    assert_eq!(
        driver.places("Post"),
        [[0.0, 1.0, -2.0], [0.0, 1.0, 0.0], [2.0, 1.0, -2.0], [2.0, 1.0, 0.0]]
    );
    driver.command("array").fill("Count X", "9999").fill("Count Y", "9999").click("Make copies");
    assert!(driver.errors().contains("50000 entities at most"));
}

#[test]
fn things_are_aligned_spread_snapped_and_replaced() {
    let boxes = [
        ("A", [-3.0, 0.5, 0.0], [1.0; 3]),
        ("B", [-1.5, 2.0, 0.0], [1.0; 3]),
        ("C", [3.0, 1.0, 0.0], [2.0; 3]),
    ];
    let mut driver = Sandbox::bare().with_boxes(&boxes).open();
    driver
        .click("A")
        .holding(Modifiers::SHIFT)
        .click("C")
        .command("align")
        .click("High sides Y")
        .click("Spread evenly X")
        .click("Done");
    assert_eq!([driver.places("A"), driver.places("B")], [[[-3.0, 1.5, 0.0]], [[0.0, 1.5, 0.0]]]);
    driver.click("B").press(PLAIN, Key::V).drag_in_world([0.48, 2.0, 0.48], [2.02, 2.0, 0.98]);
    assert_eq!(driver.places("B"), [[1.5, 1.5, 0.5]]);
    driver.undo().click("Bounds").drag_in_world([0.0, 1.5, 0.5], [3.05, 2.0, 0.0]);
    assert_eq!(driver.places("B"), [[3.0, 2.0, -0.5]]);
    driver.click("C").command("replace with").click(CHEST);
    assert_eq!(
        driver.components("chest"),
        json!({ "transform": { "position": [3.0, 0.0, 0.0], "scale": [1.0, 1.0, 1.0] }, "collider": {}, "model": { "path": CHEST } })
    );
}

#[test]
fn a_scatter_keeps_its_spacing_lies_on_the_surface_and_is_one_step() {
    let mut driver =
        plan(Sandbox::bare().with_boxes(&[("Table", [0.0, 0.25, 0.0], [30.0, 0.5, 30.0])]));
    driver.press(PLAIN, Key::N).click("chest.obj").drag_in_world([-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]);
    let roomy = Vec::from_iter(driver.places("chest").into_iter().map(Vec3::from));
    assert!(
        roomy.len() > 1 && roomy.windows(2).all(|pair| pair[0].distance(pair[1]) > 2.0),
        "{roomy:?}"
    );
    driver
        .undo()
        .fill("Spacing", "1")
        .fill("Radius", "2")
        .drag_in_world([-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]);
    let places = Vec::from_iter(driver.places("chest").into_iter().map(Vec3::from));
    assert!(
        places.len() >= 8 && places.iter().all(|it| it.y == 0.5 && it.z.abs() <= 2.01),
        "{places:?}"
    );
    assert!(places.iter().all(|a| places.iter().filter(|b| a.distance(**b) < 0.99).count() == 1));
    driver.holding(Modifiers::SHIFT).click_in_world([0.0; 3]);
    assert!(driver.places("chest").into_iter().all(|it| Vec3::from(it).length() > 1.99));
    assert!(driver.undo().undo().places("chest").is_empty() && driver.is_saved());
}

#[test]
fn a_drawn_path_takes_a_fence_a_platform_and_a_patrol() {
    let mut driver =
        plan(Sandbox::bare().with_boxes(&[("Rail", [-3.0, 0.5, 4.0], [2.0, 1.0, 0.6])]));
    driver.press(PLAIN, Key::P);
    for point in [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [4.0, 0.0, -4.0]] {
        driver.click_in_world(point);
    }
    let drawn = driver.text();
    driver.click("Point 2").press(PLAIN, Key::Delete).undo().press(PLAIN, Key::K);
    assert_eq!(driver.text(), drawn);
    driver.drag_in_world([-3.0, 1.0, 4.0], [4.0, 0.0, 0.0]).click("Lay copies along it");
    assert_eq!(
        driver.places("Rail "),
        [[1.0, 0.5, 0.0], [3.0, 0.5, 0.0], [4.0, 0.5, -3.0], [4.0, 0.5, -1.0]]
    );
    assert_eq!((driver.place_of("Rail 5").rotation * Vec3::X).z.round(), -1.0);
    driver.undo().drag_in_world([-3.0, 1.0, 4.0], [4.0, 0.0, 0.0]).click("Ride along it");
    driver.drag(driver.at("foe.prefab.json"), driver.on_screen([-3.0, 0.0, -3.0]));
    driver
        .drag_in_world([-3.0, 1.0, -3.0], [4.0, 0.0, -4.0])
        .click("Patrol it")
        .press(PLAIN, Key::F5);
    driver.ui.run_steps(150);
    assert!(
        driver.place_of("Rail").position.x == 4.0
            && driver.place_of("Foe").position.x > -2.0
            && driver.has("Navmesh")
    );
    assert_eq!(driver.errors(), "");
}
