use std::{collections::BTreeMap, sync::Arc};

use fastrand::Rng;
use glam::Vec3Swizzles;
use riposte_assets::DataFile;
use riposte_documents::{
    Gesture,
    documents::Open,
    history::Way,
    scene::{
        Place, Preview, arranging::Edge, kit::Kit, nodes::free_nodes, pieces::Piece, presets,
        scatter::Brush, sequences::Scrub, terrain::Course,
    },
};
use riposte_terrain::Stroke;
use riposte_world::{EntityId, Scene, SceneEntity, World};
use serde_json::json;

use super::*;

const MATERIAL: &str = "assets/a.material.json";
const EDITS_PER_ROUND: u64 = 250;
const PREFABS: [&str; 2] = ["assets/lamp.prefab.json", "assets/street.prefab.json"];

fn sandbox() -> Sandbox {
    let (sandbox, lamp) =
        (Sandbox::new(), json!({ "point_light": {}, "look_at": { "target": "post" } }));
    let prefab = |inner: Value| {
        json!({ "version": 1, "entities": [{ "id": "post", "name": "Post", "components": { "shape": {} } }, inner] }).to_string()
    };
    sandbox
        .write(PREFABS[0], prefab(json!({ "id": "bulb", "parent": "post", "components": lamp })));
    sandbox
        .write(PREFABS[1], prefab(json!({ "id": "lamp", "parent": "post", "prefab": PREFABS[0] })));
    sandbox.write(CHEST, CHEST_TEXT).write(MATERIAL, r#"{ "version": 1 }"#);
    sandbox.replace(SCENE, "\"mass\": 20.0", "\"mass\": 2e1}, \"unknown\": {\"a\": [1,2]");
    sandbox
}

fn random_placing(
    workspace: &mut Workspace,
    random: &mut Rng,
    (other, point): (EntityId, Vec3),
    gesture: Option<Gesture>,
) {
    let (file, axis) = ([CHEST, PREFABS[0], PREFABS[1]][random.usize(..3)], random.usize(..3));
    let (mut kit, selected) =
        (Kit::default(), workspace.selection.primary().cloned().unwrap_or(other.clone()));
    (kit.piece, kit.storey, kit.quarter_turns) =
        (random.choice([Piece::Floor, Piece::Wall]).unwrap(), random.i32(1..3), random.u8(..4));
    if random.bool() {
        kit.take_up(file, workspace.measure(file).unwrap());
    }
    let spots = [Kit::rectangle, Kit::line, Kit::stroke][random.usize(..3)](
        &kit,
        point.xy() / 3.0,
        point.yz() / 3.0,
    );
    let path = workspace.path_of(&other).unwrap_or(other.clone());
    // A refusal changes nothing, which the test sees too.
    match random.u8(..23) {
        20 => {
            let stroke = random
                .choice([
                    Stroke::Raise,
                    Stroke::Erode,
                    Stroke::Hole,
                    Stroke::Layer(2),
                    Stroke::Foliage(3),
                ])
                .unwrap();
            let brush = riposte_terrain::Brush {
                stroke,
                spot: point.xz(),
                radius: 3.0,
                strength: 1.0,
                is_reversed: random.bool(),
            };
            workspace.dab(&brush, gesture.unwrap_or(Gesture::of(point.x.to_bits()))).unwrap();
        }
        21 => workspace.set_course(
            &path,
            random.choice([Course::Plain, Course::Road, Course::River]).unwrap(),
        ),
        22 => workspace.add_to_terrain("New", random.choice(["terrain_layer", "foliage"]).unwrap()),
        18 => {
            let (name, fields) =
                random.choice(riposte_documents::scene::widgets::presets()).unwrap();
            workspace.add_widget(name, fields);
        }
        19 => workspace.place_widget(
            &other,
            &[("x", point.x)],
            Some(riposte_world::WidgetAnchor::Top),
            None,
        ),
        0 => drop(workspace.paint_kit(&kit, &spots)),
        1 => workspace.erase_kit(&kit, &spots),
        2 => drop(workspace.make_array([2, 1, 2].into(), point)),
        3 => drop(workspace.duplicate_again()),
        4 => workspace.align(axis, [Edge::Low, Edge::Middle, Edge::High][random.usize(..3)]),
        5 => workspace.distribute(axis),
        6 => workspace.shift("Snap", gesture, vec![(other, point)]),
        7 => drop(workspace.replace_selection(file)),
        8 => drop(workspace.scatter(
            &Brush { path: file.into(), ..Brush::default() },
            (point.with_y(0.0), Vec3::Y),
            gesture,
        )),
        9 => workspace.unscatter(point.with_y(0.0), 4.0, gesture),
        10 => (0..3).for_each(|step| workspace.add_path_point(point * step as f32)),
        11 => drop(workspace.send_along(&selected, &path)),
        12 => drop(workspace.repeat_along(&path, Some(6.0))),
        13 => {
            let link = workspace.guess_link(selected, other);
            workspace.connect(&link)
        }
        14 => workspace.paint(MATERIAL, &other, random.bool().then_some("default")),
        15 => workspace.add_child(random.choice(&presets::all()).unwrap()),
        16 => workspace.use_file(CHEST, point, None),
        _ => {
            let world = &workspace.preview.sim.world;
            let holders = world.in_order::<()>().into_iter().flat_map(|it| {
                free_nodes(world, it)
                    .into_iter()
                    .map(move |node| (world.id(it).unwrap(), node.name))
            });
            if let Some((id, name)) = random.choice(Vec::from_iter(holders)) {
                workspace.take_node(&id, &name);
            }
        }
    }
}

fn random_edit(workspace: &mut Workspace, random: &mut Rng) {
    let all: Vec<EntityId> = workspace.with_world(|world| {
        world.in_order::<()>().into_iter().filter_map(|it| world.id(it)).collect()
    });
    let [other, first, second] =
        [(); 3].map(|()| random.choice(&all).cloned().unwrap_or("none".into()));
    workspace.selection.set([first, second].into_iter().take(random.usize(1..=2)));
    let point = Vec3::from([(); 3].map(|()| random.f32() * 10.0));
    let (field, gesture) = (
        |path: [&str; 2]| path.map(str::to_owned),
        random.bool().then(|| Gesture::of(random.u8(..2))),
    );
    let overrides =
        workspace.placer_of(&other).map(|it| workspace.overrides(it)).unwrap_or_default();
    match if all.len() > 150 { 0 } else { random.u8(..36) } {
        0 => workspace.delete(),
        1 => workspace.add_preset(random.choice(&presets::all()).unwrap(), point),
        2 => workspace.use_file(PREFABS[random.usize(..2)], point, None),
        3 => workspace.duplicate(),
        4 => workspace
            .reparent([Place::Top, Place::Under(&other), Place::Before(&other)][random.usize(..3)]),
        5 => workspace.group("Group", None),
        6 => workspace.clipboard = workspace.copied_text(),
        7 => workspace.open.paste(&workspace.clipboard),
        8 => workspace
            .set_field("Aim", gesture, &field(["look_at", "target"]), |_| other.as_str().into()),
        9 => workspace
            .set_field("Move", gesture, &field(["transform", "position"]), |_| json!(point)),
        10 => workspace.set_component(
            "Component",
            ["shape", "point_light", "look_at"][random.usize(..3)],
            random.bool(),
        ),
        11 => workspace.revert("Reset", &[(other, field(["transform", "position"]).into())]),
        12 => drop(workspace.apply_overrides(&overrides)),
        13 => workspace.unpack(&other),
        14 => workspace.drop_to_ground(),
        15 => drop(workspace.edit("Rename", gesture, |draft, _| {
            draft.record(&other).into_iter().for_each(|it| it.name = format!("\"이름\" {point}"))
        })),
        16 => (0..random.u8(1..3)).for_each(|_| workspace.travel(Way::Back)),
        17 => workspace.travel(Way::Forth),
        _ => random_placing(workspace, random, (other, point), gesture),
    }
}

fn texts(workspace: &Workspace) -> BTreeMap<String, String> {
    workspace.documents.all().map(|it| it.snapshot()()).map(|it| (it.path, it.text)).collect()
}

fn assert_preview_is_as_if_fresh(workspace: &Workspace) {
    let capture = |world: &World| -> BTreeMap<_, _> {
        world
            .in_order::<()>()
            .into_iter()
            .filter_map(|it| SceneEntity::capture(world, it, &workspace.registry))
            .map(|it| (it.id.clone(), it))
            .collect()
    };
    let mut fresh = Preview::new(
        riposte_sim::Simulation::new(workspace.assets.clone(), workspace.registry.clone(), ""),
        0,
    );
    fresh.follow(&workspace.documents.scenes);
    let (shown, fresh) = (capture(&workspace.preview.sim.world), capture(&fresh.sim.world));
    shown.keys().chain(fresh.keys()).for_each(|id| assert_eq!(shown.get(id), fresh.get(id)));
}

/// `RIPOSTE_EDITS` sets how many.
#[test]
fn random_edits_are_undone_to_the_same_bytes_and_redone() {
    let (wanted, mut made, mut seed) =
        (std::env::var("RIPOSTE_EDITS").map_or(2000, |it| it.parse().unwrap()), 0, 0);
    while made < wanted {
        seed += 1;
        fastrand::seed(seed);
        let (sandbox, mut random) = (sandbox(), Rng::with_seed(!seed));
        let mut workspace = sandbox.workspace();
        // What is placed by its size must not depend on how soon a model has loaded.
        workspace.assets.model(CHEST).unwrap();
        let original: BTreeMap<_, _> = [SCENE, PREFABS[0], PREFABS[1]]
            .map(|path| (path.to_owned(), sandbox.read(path)))
            .into();
        let state = |it: &Workspace| it.documents.scenes.current().unwrap().state();
        for step in 0..EDITS_PER_ROUND {
            let latest = state(&workspace);
            random_edit(&mut workspace, &mut random);
            made += u64::from(state(&workspace) > latest);
            if step % 25 == 0 {
                assert_preview_is_as_if_fresh(&workspace);
            }
        }
        while workspace.step_label(Way::Forth).is_some() {
            workspace.travel(Way::Forth);
        }
        let edited = texts(&workspace);
        assert_eq!(
            Scene::parse(&edited[SCENE]).as_ref(),
            Ok(&*workspace.scene().unwrap().scene),
            "seed {seed}"
        );
        for (way, expected) in [(Way::Back, &original), (Way::Forth, &edited)] {
            while workspace.step_label(way).is_some() {
                workspace.travel(way);
            }
            assert!(
                way == Way::Forth || workspace.documents.all().all(|it| it.is_saved()),
                "seed {seed}"
            );
            texts(&workspace)
                .iter()
                .for_each(|(path, text)| assert_eq!(*text, expected[path], "seed {seed}"));
            assert_preview_is_as_if_fresh(&workspace);
        }
    }
    println!("{made} edits, with {seed} seeds");
}

#[test]
fn random_keys_leave_the_scene_alone_and_are_undone_to_the_same_bytes() {
    const FILE: &str = "assets/a.sequence.json";
    let (sandbox, mut random, blank) =
        (sandbox(), Rng::with_seed(1), "{ \"version\": 1,  \"tracks\": [] }");
    let mut workspace = sandbox.write(FILE, blank).workspace();
    let scene = texts(&workspace)[SCENE].clone();
    workspace.open(FILE);
    for _ in 0..300 {
        let sequence = DataFile::parse(&texts(&workspace)[FILE]).map(Arc::new).unwrap();
        workspace.preview.scrub = Some(Scrub {
            owner: "crate".into(),
            sequence,
            time: random.f32() * 9.0,
            is_recording: true,
        });
        workspace.follow_documents();
        workspace
            .selection
            .set([random.choice(["crate", "plate", "plate-light", "sun"]).unwrap().into()]);
        match random.u8(..4) {
            0 => {
                workspace.set_field("Move", None, &["transform".into(), "position".into()], |_| {
                    json!([1, 2, 3])
                })
            }
            1 => workspace.set_field(
                "Colour",
                Some(Gesture::of(1)),
                &["shape".into(), "color".into()],
                |_| json!([0.5, 0, 1]),
            ),
            2 => workspace.drop_to_ground(),
            _ => workspace.travel(Way::Back),
        }
    }
    assert!(texts(&workspace)[FILE].len() > 2000);
    while workspace.step_label(Way::Back).is_some() {
        workspace.travel(Way::Back);
    }
    workspace.preview.scrub = None;
    workspace.follow_documents();
    assert_eq!((&*texts(&workspace)[FILE], &texts(&workspace)[SCENE]), (blank, &scene));
    assert_preview_is_as_if_fresh(&workspace);
}
