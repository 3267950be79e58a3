use glam::Vec2;
use riposte_terrain::{Brush, Ground, Stroke};

use super::*;

/// It looks down on a new terrain, with the terrain tool in hand.
fn sculptor(sandbox: Sandbox) -> Driver {
    let mut driver = sandbox.open();
    driver.press(PLAIN, Key::Num7).press(PLAIN, Key::Y).click("Add a terrain");
    driver
}

fn ground(workspace: &Workspace) -> std::sync::Arc<Ground> {
    workspace.current_ground().unwrap()
}

fn height(workspace: &Workspace, x: f32, z: f32) -> Option<f32> {
    ground(workspace).height_at(Vec2::new(x, z))
}

fn dab(workspace: &mut Workspace, stroke: Stroke, x: f32, times: u32) {
    let brush =
        Brush { stroke, spot: Vec2::new(x, 0.0), radius: 12.0, strength: 1.0, is_reversed: false };
    let gesture = riposte_documents::Gesture::of(fastrand::u64(..));
    (0..times).for_each(|_| workspace.dab(&brush, gesture).unwrap());
}

fn with_terrain() -> Sandbox {
    let sandbox = Sandbox::bare();
    let mut workspace = sandbox.workspace();
    let all = riposte_documents::scene::presets::all();
    workspace.add_preset(all.iter().find(|it| it.name == "Terrain").unwrap(), Vec3::ZERO);
    dab(&mut workspace, Stroke::Raise, 100.0, 1);
    assert!(workspace.save_where(|_| true));
    sandbox
}

#[test]
fn a_stroke_is_one_step_and_is_saved_by_tile() {
    let mut driver = sculptor(Sandbox::bare());
    let raised =
        height(driver.drag_in_world([-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]).workspace(), 0.0, 0.0)
            .unwrap();
    assert!(raised > 0.0 && !driver.is_saved());
    assert_eq!(height(driver.undo().workspace(), 0.0, 0.0), Some(0.0));
    assert_eq!(driver.components("Terrain")["terrain"].get("edits"), None);
    driver.command("Redo").save();
    let edits = driver.components("Terrain")["terrain"]["edits"]
        .as_str()
        .unwrap()
        .replace(".json", "/height");
    assert_eq!(std::fs::read_dir(driver.sandbox.file(&edits)).unwrap().count(), 4);
    assert_eq!(height(&driver.sandbox.workspace(), 0.0, 0.0), Some(raised));

    driver.click("Cut holes").click_in_world([0.0; 3]);
    assert_eq!(height(driver.workspace(), 0.0, 0.0), None);
    assert_eq!(height(driver.undo().workspace(), 0.0, 0.0), Some(raised));
}

#[test]
fn brushes_flatten_smooth_erode_paint_and_plant() {
    let sandbox = with_terrain();
    let mut workspace = sandbox.workspace();
    let profile =
        |it: &Workspace| Vec::from_iter((-20..=20).map(|x| height(it, x as f32, 0.0).unwrap()));
    let steepest =
        |it: &Workspace| profile(it).windows(2).map(|it| (it[0] - it[1]).abs()).fold(0.0, f32::max);
    dab(&mut workspace, Stroke::Raise, 0.0, 12);
    let (hill, slope) = (profile(&workspace), steepest(&workspace));
    assert!(hill[20] > 5.0 && hill[8] == 0.0 && hill[32] == 0.0, "{hill:?}");

    dab(&mut workspace, Stroke::Erode, 0.0, 30);
    assert!(profile(&workspace) != hill && profile(&workspace)[20] <= hill[20]);
    workspace.travel(riposte_documents::history::Way::Back);
    assert_eq!(profile(&workspace), hill);
    dab(&mut workspace, Stroke::Smooth, 0.0, 60);
    assert!(steepest(&workspace) < 0.95 * slope);
    dab(&mut workspace, Stroke::Flatten(2.0), 0.0, 120);
    assert!(
        profile(&workspace)[16..25].iter().all(|it| (it - 2.0).abs() < 0.05),
        "{:?}",
        profile(&workspace)
    );

    dab(&mut workspace, Stroke::Layer(3), -50.0, 30);
    dab(&mut workspace, Stroke::Foliage(3), 50.0, 30);
    let ground = ground(&workspace);
    let layer = |x| {
        workspace
            .preview
            .sim
            .world
            .name(ground.layer_at(Vec2::new(x, 0.0)).entity.unwrap())
            .unwrap()
    };
    assert_eq!([layer(-50.0), layer(-70.0)], ["Sand", "Grass"]);
    let trunks = ground.trunks_in(ground.grid.area());
    assert!((8..25).contains(&trunks.len()), "{}", trunks.len());
}

#[test]
fn two_people_s_strokes_on_one_tile_are_both_kept() {
    let sandbox = with_terrain();
    let [mut one, mut other] = [(); 2].map(|()| sandbox.workspace());
    dab(&mut one, Stroke::Raise, 20.0, 5);
    dab(&mut other, Stroke::Raise, 60.0, 5);
    assert!(one.save_where(|_| true) && other.save_where(|_| true));
    let both = sandbox.workspace();
    assert_eq!(
        [height(&both, 20.0, 0.0), height(&both, 60.0, 0.0)],
        [height(&one, 20.0, 0.0), height(&other, 60.0, 0.0)]
    );
    assert!(height(&both, 20.0, 0.0) > Some(0.0));
}

#[test]
fn strokes_are_recovered_after_a_crash_and_never_made_twice() {
    let mut driver = with_terrain().open();
    driver
        .press(PLAIN, Key::Num7)
        .press(PLAIN, Key::Y)
        .drag_in_world([-3.0, 0.0, 0.0], [3.0, 0.0, 0.0])
        .poll();
    let (sandbox, raised) = (driver.sandbox.clone(), height(driver.workspace(), 0.0, 0.0));
    let folder = sandbox.home().of_project(driver.workspace().assets.project()).join("unsaved");
    let has_tiles = |file: std::fs::DirEntry| {
        std::fs::read_to_string(file.path()).is_ok_and(|it| it.contains("height"))
    };
    while !folder.read_dir().unwrap().flatten().any(has_tiles) {}
    drop(driver);
    // As if a later save had been cut short.
    let mut other = sandbox.workspace();
    dab(&mut other, Stroke::Raise, 0.0, 20);
    dab(&mut other, Stroke::Raise, 60.0, 5);
    assert!(other.save_where(|_| true));

    let theirs = height(&other, 60.0, 0.0);
    drop(other);
    let mut next = sandbox.open();
    next.click("Recover").save();
    assert!(raised > Some(0.0) && height(&sandbox.workspace(), 0.0, 0.0) == raised);
    assert_eq!(height(&sandbox.workspace(), 60.0, 0.0), theirs);
}

#[cfg(unix)]
#[test]
fn a_kill_during_a_save_loses_no_tile() {
    use std::io::{BufRead, BufReader};

    const PLACES: [f32; 4] = [-100.0, -30.0, 30.0, 100.0];
    if let Some(mut workspace) = super::saving::child_s_workspace() {
        loop {
            PLACES.into_iter().for_each(|x| dab(&mut workspace, Stroke::Raise, x, 1));
            println!("saving");
            assert!(workspace.save_where(|_| true));
        }
    }
    let (sandbox, mut random, mut before) = (with_terrain(), fastrand::Rng::with_seed(1), [0.0; 8]);
    for _ in 0..12 {
        let mut child = super::saving::run_this_test_again(&sandbox, "");
        let lines = BufReader::new(child.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        lines.filter(|line| line.ends_with("saving")).nth(1).unwrap();
        std::thread::sleep(std::time::Duration::from_micros(random.u64(..8000)));
        child.kill().and_then(|()| child.wait()).unwrap();
        let workspace = sandbox.workspace();
        let now = std::array::from_fn(|it| {
            height(&workspace, PLACES[it / 2], [-1.0, 1.0][it % 2]).unwrap()
        });
        assert!(
            now.iter().zip(before).all(|(now, before)| *now > before),
            "{now:?} after {before:?}"
        );
        before = now;
    }
}

#[test]
fn a_selection_becomes_a_subscene_and_is_unpacked_where_it_was() {
    let mut driver = Sandbox::bare().with_boxes(&[("Hut", [20.0, 1.0, 5.0], [2.0; 3])]).open();
    let original = driver.text();
    driver.click("Hut").command("Make subscene");
    let file = driver.components("Hut")["subscene"]["scene"].as_str().unwrap().to_owned();
    assert!(
        driver.sandbox.read(&file).contains("collider")
            && driver.components("Hut").get("collider").is_none()
    );
    assert_eq!(driver.places("Hut"), [[20.0, 0.0, 5.0], [20.0, 1.0, 5.0]]);
    assert_eq!(
        driver.command("Unpack subscene").places("Hut"),
        [[20.0, 0.0, 5.0], [20.0, 1.0, 5.0]]
    );
    assert!(!driver.text().contains("subscene"));
    assert_eq!(driver.undo().undo().text(), original);
}

#[test]
fn a_first_view_is_not_under_the_ground() {
    let sandbox = with_terrain();
    let mut workspace = sandbox.workspace();
    dab(&mut workspace, Stroke::Flatten(40.0), 0.0, 60);
    assert!(workspace.save_where(|_| true));
    drop(workspace);

    assert!(sandbox.open().workspace().view.camera.eye().y > 10.0);
}
