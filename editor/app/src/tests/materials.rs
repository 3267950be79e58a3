use riposte_assets::{Material, Visual};

use super::*;

const MATERIAL: &str = "assets/materials/icon.material.json";

fn shown(driver: &Driver, name: &str) -> Option<Material> {
    driver.workspace().with_world(|world| {
        world.ecs.get::<&Visual>(world.find(name)?).ok()?.repainted().first().map(|it| it.1.clone())
    })
}

#[test]
fn a_dropped_picture_becomes_a_material_whose_edits_show_before_they_are_saved() {
    let sandbox = Sandbox::bare().with_boxes(&[
        ("A", [-2.0, 0.5, 0.0], [1.0; 3]),
        ("B", [0.0, 0.5, 0.0], [1.0; 3]),
        ("C", [2.0, 0.5, 0.0], [1.0; 3]),
    ]);
    let mut driver =
        sandbox.write("assets/icon.png", include_bytes!("../../../../assets/icon.png")).open();
    driver.drag(driver.at("icon.png"), driver.on_screen([-2.0, 0.5, 0.5]));
    assert!(
        shown(&driver, "A").unwrap().styling.unwrap().is_world_mapped
            && shown(&driver, "B").is_none()
    );
    driver.click("B").holding(CTRL).click("C");
    driver.drag(driver.at("icon.png"), driver.on_screen([0.0, 0.2, 0.5]));
    assert_eq!(
        ["A", "B", "C"].map(|name| driver.components(name)["shape"]["material"].clone()),
        [MATERIAL; 3]
    );

    driver.double_click("icon.material.json").fill("Color in hex", "#F00").fill("Tiling X", "3");
    assert_eq!(
        (
            shown(&driver, "C").unwrap().base_color.y,
            shown(&driver, "A").unwrap().styling.unwrap().tiling.x
        ),
        (0.0, 3.0)
    );
    assert!(sandbox.json(MATERIAL).get("color").is_none());
    assert_eq!(shown(driver.undo().undo(), "C").unwrap().base_color.y, 1.0);
    assert_eq!(
        driver.press(CTRL, Key::Y).save().sandbox.json(MATERIAL)["color"],
        json!([1.0, 0.0, 0.0])
    );

    driver.click("Assets pane").click("icon.png").press(PLAIN, Key::F2).type_line("bricks");
    assert_eq!(
        (&sandbox.json(MATERIAL)["color_map"], driver.errors()),
        (&json!("assets/bricks.png"), String::new())
    );
}

#[test]
fn a_material_goes_onto_the_slot_under_the_pointer_and_its_pane_lists_what_its_shader_declares() {
    let sandbox = Sandbox::bare();
    sandbox.write(
        CHEST,
        format!(
            "mtllib chest.mtl\n{}",
            CHEST_TEXT
                .replace("o Base", "o Base\nusemtl Wood")
                .replace("o Lid", "o Lid\nusemtl Iron")
        ),
    );
    sandbox
        .write("assets/models/chest.mtl", "newmtl Wood\nnewmtl Iron\n")
        .write(MATERIAL, r#"{ "version": 1, "shader": "assets/a.wgsl" }"#);
    let mut driver = sandbox.write("assets/a.wgsl", "var<private> sway = 0.25;\nfn displace(at: Point) -> vec3f { return at.normal * sway; }").open();
    driver.drag(driver.at("chest.obj"), driver.on_screen([0.0; 3]));
    driver.drag(driver.at("icon.material.json"), driver.on_screen([0.7, 1.2, 0.5]));
    assert_eq!(
        driver.components("chest")["model"]["materials"],
        json!({ "Iron": { "material": MATERIAL } })
    );
    driver.double_click("icon.material.json").click("Own shader").fill("Sway", "0.5").save();
    assert_eq!(sandbox.json(MATERIAL)["parameters"], json!({ "sway": 0.5 }));
}
