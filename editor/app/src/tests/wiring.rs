use super::*;

#[test]
fn a_lever_is_linked_to_a_gate_and_a_chest_to_its_lid_and_both_work_in_play() {
    let sandbox = Sandbox::bare().with_boxes(&[
        ("Lever", [-3.0, 0.5, 0.0], [0.4, 1.0, 0.4]),
        ("Gate", [3.0, 1.0, -2.0], [2.0, 2.0, 0.2]),
    ]);
    let mut driver = sandbox.open();
    driver
        .drag(driver.at("chest.obj"), driver.on_screen([0.0, 0.0, 2.0]))
        .click("Fold chest")
        .click("Node Lid");
    assert_eq!(
        (driver.selected(), driver.components("Lid")),
        (vec!["Lid".to_owned()], json!({ "node": { "name": "Lid" } }))
    );
    assert!(!driver.words().contains("Node Lid") && driver.words().contains("Node Base"));
    driver
        .press(PLAIN, Key::K)
        .drag_in_world([-3.0, 0.5, 0.2], [3.0, 1.0, -1.9])
        .sees("When Lever")
        .click("Wire them");
    driver
        .drag_in_world([0.6, 0.2, 1.7], [0.0, 1.2, 2.5])
        .sees("do this to Lid")
        .press(PLAIN, Key::Enter);
    assert_eq!(driver.components("Gate")["rigid_body"]["kind"], "kinematic");

    driver
        .drag(driver.at("hero.prefab.json"), driver.on_screen([-3.0, 0.0, 1.0]))
        .press(PLAIN, Key::F5)
        .press(PLAIN, Key::E);
    driver.ui.run_steps(120);
    assert_near(driver.place_of("Gate").position, [3.0, 2.8, -2.0], 1e-3);
    driver
        .press(PLAIN, Key::F5)
        .click("Hero")
        .fill("Position X", "0")
        .fill("Position Z", "3")
        .press(PLAIN, Key::F5)
        .press(PLAIN, Key::E);
    driver.ui.run_steps(120);
    assert!((driver.place_of("Lid").rotation * Vec3::Z).y > 0.9);
    assert_eq!(driver.errors(), "");
}

#[test]
fn a_copy_of_a_wired_thing_is_wired_to_its_own_part_and_a_prefab_of_it_too() {
    let mut driver = Sandbox::bare().open();
    driver
        .drag(driver.at("chest.obj"), driver.on_screen([0.0; 3]))
        .click("Fold chest")
        .click("Node Lid");
    driver.press(PLAIN, Key::K).drag_in_world([0.6, 0.2, -0.3], [0.0, 1.2, 0.5]).click("Wire them");
    driver
        .click("chest")
        .press(CTRL, Key::D)
        .command("make prefab")
        .type_line("box")
        .press(CTRL, Key::D);
    driver.workspace().with_world(|world| {
        let wires = world.in_order::<&riposte_sim::Wire>();
        assert_eq!(wires.len(), 3);
        for wire in wires {
            let [source, target] =
                world.ecs.get::<&riposte_sim::Wire>(wire).unwrap().ends(world, wire);
            assert_eq!([source, world.parent(target.unwrap())], [world.parent(wire); 2]);
        }
    });
}
