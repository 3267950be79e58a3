use super::*;

#[test]
fn several_assets_are_duplicated_moved_and_deleted_each_in_one_step() {
    let sandbox = Sandbox::new();
    let (exists, mut driver) = (|path: &str| sandbox.file(path).exists(), sandbox.open());
    driver.click("adventurer.glb").holding(CTRL).click("player.lua").press(CTRL, Key::D);
    assert!(
        [
            "assets/models/adventurer_2.glb",
            "assets/models/adventurer_2.anim.json",
            "scripts/player_2.lua"
        ]
        .into_iter()
        .all(exists)
    );
    driver.drag_onto("player_2.lua", "assets/graphs");
    assert!(exists("assets/graphs/adventurer_2.anim.json") && exists("assets/graphs/player_2.lua"));
    driver
        .click("block.ogg")
        .holding(Modifiers::SHIFT)
        .click("parry.ogg")
        .press(PLAIN, Key::Delete)
        .sees("Delete 4 files?")
        .click("Delete");
    assert!(!exists("assets/sounds/hit.ogg") && exists("assets/sounds/step.ogg"));
    driver.undo().undo().undo();
    assert!(
        exists("assets/sounds/hit.ogg")
            && !driver.workspace().files.iter().any(|it| it.contains("_2"))
    );
}

#[test]
fn a_child_keeps_its_own_size_and_fields_take_sums_and_hex() {
    let mut driver = Sandbox::new().open();
    driver.right_click("Ground").click("Add child ⏵").click("Box");
    assert_eq!(
        (driver
            .workspace()
            .record(driver.workspace().selection.primary().unwrap())
            .unwrap()
            .parent
            .clone()),
        Some("ground".into())
    );
    assert_near(driver.place_of("Box").scale, Vec3::ONE, 1e-3);
    driver.click("Crate").fill("Mass", "2 * (1,5 + 3)").fill("Color in hex", "ff8000");
    for nonsense in ["2 +", "1/0", "x", "((", "²"] {
        driver.fill("Mass", nonsense);
    }
    let components = driver.components("Crate");
    assert_eq!(
        (&components["rigid_body"]["mass"], &components["shape"]["color"]),
        (&json!(9.0), &json!([1.0, 0.502, 0.0]))
    );
}

#[test]
fn the_projects_form_keeps_comments_and_refuses_what_would_not_open() {
    let sandbox = Sandbox::new();
    let mut driver = sandbox.replace("riposte.toml", "name =", "# Ours.\nname =").open();
    driver
        .command("project settings")
        .fill("Title", "A \"game\"")
        .fill("Id", "a/b")
        .fill("Add an action, such as kick", "dash");
    driver.click("Bind a key to dash").type_line("f").click("Unbind space from jump").save();
    let project = Project::open(&sandbox.file("")).unwrap();
    let keys =
        |action: &str| Vec::from_iter(project.actions()[action].iter().map(|key| key.name()));
    assert_eq!(
        (project.name(), keys("dash"), keys("jump")),
        ("A \"game\"", vec!["f"], vec!["pad_south"])
    );
    assert!(
        sandbox.read("riposte.toml").contains("# Ours.")
            && driver.errors().contains("names a folder")
    );
    assert!(!driver.click("Reset jump").save().sandbox.read("riposte.toml").contains("jump"));
}

#[test]
fn code_is_completed_by_tab_or_a_click_and_enter_stays_a_line_break() {
    let sandbox = Sandbox::new();
    let mut driver = sandbox.write("scripts/a.lua", "").open();
    let typed = |driver: &mut Driver, text: &str| _ = driver.send(Event::Text(text.into()));
    typed(driver.double_click("a.lua").click("Code"), "phys");
    typed(driver.press(PLAIN, Key::Tab), ".");
    typed(driver.sees("Complete raycast").click("Complete raycast"), "() wor");
    typed(driver.sees("Complete world").press(PLAIN, Key::Enter), "wor");
    typed(driver.press(PLAIN, Key::Escape), "k");
    assert_eq!(driver.save().sandbox.read("scripts/a.lua"), "physics.raycast() wor\nwork");
}

#[test]
fn an_open_list_stays_put_as_overrides_appear_and_escape_closes_only_it() {
    let mut driver = Sandbox::bare().open();

    driver.drag(driver.at("hero.prefab.json"), driver.on_screen([0.0; 3]));
    let field = driver.at("Hidden nodes");
    let first = driver
        .workspace()
        .model_of(driver.workspace().selection.primary().unwrap())
        .map(|it| it.nodes[it.parts[0].node].name.clone())
        .unwrap();
    let tick = driver.click("Hidden nodes").at(&first);
    assert_eq!(
        (driver.click(&first).sees("Model hidden nodes").at(&first), driver.at("Hidden nodes")),
        (tick, field)
    );
    assert_eq!(driver.press(PLAIN, Key::Escape).selected(), ["Hero"]);
    assert!(driver.press(PLAIN, Key::Escape).selected().is_empty());
}

#[test]
fn flames_go_with_their_torch_and_copies_are_numbered_alike() {
    let mut driver = Sandbox::new().open();
    let particles = |driver: &Driver| {
        driver.workspace().with_world(|world| {
            riposte_effects::Effects::sprites(world, &Transform::default(), |_| true)
                .iter()
                .map(|it| it.corners.len())
                .sum::<usize>()
        })
    };
    assert!(particles(driver.command("add particles")) > 0);
    assert_eq!(particles(driver.undo()), 0);
    assert_eq!(
        driver.click("Camera").holding(CTRL).click("Sun").press(CTRL, Key::D).selected(),
        ["Camera 2", "Sun 2"]
    );
}

#[test]
fn a_tree_stays_in_view_when_its_pane_shrinks() {
    let mut driver = Sandbox::new().open();
    driver.command("new behaviour tree").type_line("a");
    let root = |driver: &Driver| {
        driver
            .ui
            .query_all_by(|it| it.label().is_some_and(|it| it.starts_with("Node ")))
            .map(|it| it.rect())
            .next()
            .unwrap()
    };
    let start = root(&driver).center() + egui::vec2(0.0, -14.0);
    driver.drag(start, start + egui::vec2(60.0, 150.0)).ui.set_size([900.0, 700.0].into());
    assert!(
        egui::Rect::from_min_size(Pos2::ZERO, [700.0, 680.0].into())
            .contains_rect(root(driver.settle()))
    );
}

#[test]
fn a_key_is_a_shortcut_again_once_a_found_file_has_been_dragged() {
    let mut driver = Sandbox::bare().open();
    driver.click("Search files").send(Event::Text("chest".into()));
    driver.drag(driver.at("chest.obj"), driver.on_screen(Vec3::ZERO));
    driver.press(PLAIN, Key::Num7).sees("From above").press(PLAIN, Key::Num7).sees("From below");
}

#[test]
fn an_added_component_is_scrolled_into_sight() {
    let mut driver = Driver::new();
    driver.ui.set_size(egui::vec2(1700.0, 600.0));
    let before = driver.settle().click("Walls").at("Position X");
    driver.click("Add component").type_line("fighter");
    driver.ui.run_steps(60);
    assert!(driver.ui.ctx.content_rect().contains(driver.at("Deadly fall")));
    assert!(driver.at("Position X").y < before.y);
}

#[test]
fn a_project_first_opens_on_its_scene_whatever_pane_another_left_on_top() {
    let sandbox = Sandbox::new();
    sandbox.open().click("Code pane").press(CTRL, Key::Q);
    create(&sandbox.file("other"), Template::ThirdPerson).unwrap();
    sandbox.window(Project::open(&sandbox.file("other")).ok()).sees("Perspective");
}
