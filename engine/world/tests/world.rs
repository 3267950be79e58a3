//! The hierarchy, the registry and scene files, through the public API.

use std::{f32::consts::FRAC_PI_2, fs};

use riposte_world::{
    Component, FieldKind, Input, Key, PointLight, Registry, Scene, SceneEntity, Transform, World,
    files,
    glam::{Quat, Vec3},
};
use serde_json::json;

fn scene_error(entities: serde_json::Value) -> String {
    let scene = Scene::parse(&json!({ "version": 1, "entities": entities }).to_string());
    let spawn = |scene: Scene| scene.spawn(&mut World::default(), &Registry::default()).remove(0);
    scene.map_or_else(|error| error, spawn).to_string()
}

#[test]
fn a_child_turns_and_scales_with_its_parent() {
    let mut world = World::default();
    let turned = Transform {
        position: Vec3::Y,
        rotation: Quat::from_rotation_y(FRAC_PI_2),
        scale: Vec3::splat(2.0),
    };
    let (parent, child) = (world.spawn("", turned), world.spawn("", Transform::at(Vec3::X)));
    world.set_parent(child, Some(parent)).unwrap();
    world.present(1.0);
    for place in [world.world_transform(child), world.displayed(child)] {
        assert!(place.translation.abs_diff_eq([0.0, 1.0, -2.0].into(), 1e-5));
    }
    assert!(world.set_parent(parent, Some(child)).is_err());
    world.despawn(parent);
    assert!(world.ecs.is_empty());
}

#[test]
fn the_picture_lies_between_the_last_two_ticks() {
    let mut world = World::default();
    let mover = world.spawn("", Transform::default());
    world.begin_tick();
    world.insert(mover, Transform::at(Vec3::X * 4.0));
    let newcomer = world.spawn("", Transform::at(Vec3::X * 4.0));
    world.present(0.25);
    assert_eq!(world.displayed(mover).translation.x, 1.0);
    assert_eq!(world.displayed(newcomer).translation.x, 4.0);
}

#[test]
fn a_tap_between_ticks_is_seen_once() {
    let (mut input, space) = (Input::default(), Key::named("Space").unwrap());
    input.set(space, true);
    input.set(space, false);
    assert!(input.is_down(space) && input.was_pressed(space) && input.was_released(space));
    input.end_tick();
    assert!(!input.is_down(space) && !input.was_pressed(space));
}

#[test]
fn one_registration_describes_checks_and_stores_a_component() {
    /// Burns.
    #[derive(Default, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
    struct Torch {
        /// In seconds.
        #[schemars(range(min = 0.0, max = 60.0))]
        fuel: f32,
        lit: bool,
    }
    impl Component for Torch {
        const NAME: &str = "torch";
    }
    let (mut registry, mut world) = (Registry::default(), World::default());
    let torch = registry.register::<Torch>().get("torch").unwrap();
    assert_eq!((torch.doc(), torch.fields()[0].doc.as_str()), ("Burns.", "In seconds."));
    assert_eq!(torch.fields()[0].kind, FieldKind::Number(0.0..=60.0));

    let entity = world.spawn("", Transform::default());
    torch.update(&mut world, entity, &json!({ "fuel": 0.1 })).unwrap();
    assert!(torch.update(&mut world, entity, &json!({ "lit": true, "fuel": 61 })).is_err());
    assert_eq!(json!(torch.read(&world, entity)), json!({ "fuel": 0.1, "lit": false }));
}

#[test]
fn saving_keeps_every_byte_and_unknown_components() {
    let mut lamp = SceneEntity::new("lamp", "등불")
        .with(Transform::at(Vec3::splat(0.1)))
        .with(PointLight::default());
    lamp.components.insert("from_a_plugin".into(), json!({ "list": [{ "a": 1 }] }));
    let mut scene = Scene::default();
    scene.entities.push(lamp);
    let text = scene.to_text();
    assert!(text.contains("\"position\": [0.1, 0.1, 0.1],\n"), "{text}");
    assert_eq!(Scene::parse(&text).unwrap(), scene);
    assert_eq!(Scene::parse(&text).unwrap().to_text(), text);
}

#[test]
fn a_scene_saved_by_a_windows_editor_reads_the_same() {
    let (folder, mut scene) = (tempfile::tempdir().unwrap(), Scene::default());
    scene.entities.push(SceneEntity::new("a", "기사"));
    let text = format!("\u{feff}{}", scene.to_text().replace('\n', "\r\n"));
    for bytes in
        [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        fs::write(folder.path().join("s"), bytes).unwrap();
        assert_eq!(Scene::load(&folder.path().join("s")).unwrap(), scene);
    }
}

#[test]
fn damaged_scene_text_is_named_by_line() {
    for (text, expected) in [
        ("", "is empty"),
        ("{\n\"version\": 1,\n\"entities\": [", "line 3: is cut short"),
        ("{\n\"version\": 1,\n<<<<<<< HEAD\n", "line 3: has an unresolved merge conflict"),
        ("{\"version\": 2, \"rooms\": []}", "has format version 2"),
        ("{\"entities\": []}", "has no `version`"),
        ("{\"version\": 1,\n\"entities\": [{\"id\": 7}]}", "line 2: entities[0].id: invalid type"),
    ] {
        let error = Scene::parse(text).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn a_wrong_entity_is_named_with_its_field() {
    let with = |components| json!([{ "id": "a", "name": "Lamp", "components": components }]);
    let chain = |depth: usize| {
        (0..depth).map(|n| json!({ "id": n.to_string(), "parent": n.checked_sub(1).map(|it| it.to_string()) })).collect()
    };
    for (entities, expected) in [
        (json!([{ "id": "a" }, { "id": "a" }]), "the id `a` is used twice"),
        (
            json!([{ "id": "a", "parent": "b" }, { "id": "b", "parent": "a" }]),
            "entity `a` is its own ancestor",
        ),
        (json!([{ "id": "a", "parent": "z" }]), "no entity has its ancestor's id, `z`"),
        (chain(300), "more than 256 levels"),
        (with(json!({ "lamp": {} })), "entity `Lamp`: no component is called `lamp`"),
        (with(json!({ "point_light": { "power": 1 } })), "point_light has no field `power`"),
        (
            with(json!({ "point_light": { "range": -1 } })),
            "point_light.range: must be a number from 0.01",
        ),
        (
            with(json!({ "transform": { "rotation": [0, 0, 0, 0] } })),
            "transform.rotation: must be a quaternion",
        ),
    ] {
        let error = scene_error(entities);
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_write_replaces_the_file_in_one_step_and_leaves_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new folder/file");
    files::write(&path, b"old").unwrap();
    // A reader that has the old file open would see it change if it were rewritten in place.
    let reader = fs::File::open(&path).unwrap();
    files::write(&path, b"new").unwrap();
    assert_eq!(std::io::read_to_string(reader).unwrap(), "old");
    assert_eq!(fs::read(&path).unwrap(), b"new");
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    assert!(
        files::write(&path.join("below a file"), b"")
            .unwrap_err()
            .to_string()
            .contains("cannot be written")
    );
}

#[test]
fn places_are_world_transforms_in_a_small_world_and_in_a_large_one() {
    let (mut world, mut all) = (World::default(), Vec::new());
    for index in 0..60_u8 {
        let (step, parent) = (f32::from(index), all.last().copied().filter(|_| index % 4 != 0));
        let rotation = glam::Quat::from_rotation_z(step);
        let entity = world.spawn("", Transform { rotation, ..Transform::at(Vec3::X * step) });
        world.set_parent(entity, parent).unwrap();
        if index % 3 == 0 {
            let simulated = glam::Affine3A::from_rotation_x(step);
            world.insert(entity, riposte_world::Anchor { simulated, ..Default::default() });
        }
        all.push(entity);
        let places = world.places();
        all.iter().for_each(|it| assert_eq!(places.of(*it), world.world_transform(*it)));
    }
}
