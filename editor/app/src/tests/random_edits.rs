use std::collections::BTreeMap;

use fastrand::Rng;
use riposte_documents::{
    documents::Open,
    history::Way,
    scene::{Place, Preview, presets},
};
use riposte_world::{EntityId, Scene, SceneEntity, World};
use serde_json::json;

use super::*;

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
    sandbox.replace(SCENE, "\"mass\": 20.0", "\"mass\": 2e1}, \"unknown\": {\"a\": [1,2]");
    sandbox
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
        random.bool().then(|| riposte_documents::Gesture::of(random.u8(..2))),
    );
    let overrides =
        workspace.placer_of(&other).map(|it| workspace.overrides(it)).unwrap_or_default();
    match if all.len() > 150 { 0 } else { random.u8(..18) } {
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
        _ => workspace.travel(Way::Forth),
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
            texts(&workspace)
                .iter()
                .for_each(|(path, text)| assert_eq!(*text, expected[path], "seed {seed}"));
            assert_preview_is_as_if_fresh(&workspace);
        }
    }
    println!("{made} edits, with {seed} seeds");
}
