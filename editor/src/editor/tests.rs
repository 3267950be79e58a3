//! Clicks the editor's real widgets, with no window.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, accesskit::Role, vec2};
use egui_kittest::{Harness, kittest::Queryable};
use glam::{Quat, Vec3};
use riposte_assets::Project;
use riposte_shell::App;
use riposte_world::{SceneEntity, Transform};

use super::{app::Editor, operations::new_id, workspace::Workspace};
use crate::commands::new::{Template, create};

struct Driver {
    ui: Harness<'static, Editor>,
    folder: tempfile::TempDir,
}

impl Driver {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        create(&folder.path().join("game"), Template::ThirdPerson).unwrap();
        Self::open(folder)
    }

    fn open(folder: tempfile::TempDir) -> Self {
        let editor = Editor::new(Project::open(&folder.path().join("game")).unwrap()).unwrap();
        let builder = Harness::builder().with_size([1400.0, 1100.0]).with_step_dt(1.0 / 60.0);
        let mut driver = Self {
            ui: builder.build_ui_state(|ui, editor: &mut Editor| editor.update(ui), editor),
            folder,
        };
        driver.settle();
        driver
    }

    fn workspace(&self) -> &Workspace {
        &self.ui.state().workspace
    }

    /// Runs frames until nothing is loading.
    fn settle(&mut self) {
        self.ui.run_steps(3);
        while self.workspace().imports.remaining() > 0
            || !self.workspace().assets.in_progress().is_empty()
        {
            self.ui.step();
        }
        self.ui.run_steps(3);
    }

    fn click(&mut self, label: &str) -> &mut Self {
        self.ui.get_by_role_and_label(Role::Button, label).click();
        // Long enough that the next click is not the second of a pair.
        self.ui.run_steps(30);
        self
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.ui.key_press_modifiers(modifiers, key);
        self.settle();
        self
    }

    fn type_line(&mut self, text: &str) -> &mut Self {
        self.ui.event(Event::Text(text.into()));
        self.press(Modifiers::NONE, Key::Enter)
    }

    fn drag_with(&mut self, button: PointerButton, from: Pos2, to: Pos2) -> &mut Self {
        let click = |pos, pressed| Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let moves = (1..=4).map(|step| Event::PointerMoved(from.lerp(to, step as f32 / 4.0)));
        for event in [Event::PointerMoved(from), click(from, true)]
            .into_iter()
            .chain(moves)
            .chain([click(to, false)])
        {
            self.ui.event(event);
            self.ui.step();
        }
        self.settle();
        self
    }

    fn drag(&mut self, from: Pos2, to: Pos2) -> &mut Self {
        self.drag_with(PointerButton::Primary, from, to)
    }

    fn row(&self, label: &str) -> Pos2 {
        self.ui.get_by_role_and_label(Role::Button, label).rect().center()
    }

    fn on_screen(&self, point: impl Into<Vec3>) -> Pos2 {
        self.ui.state().viewport.lens().point(point.into()).unwrap()
    }

    fn place_of(&self, name: &str) -> Transform {
        self.workspace().with_world(|world| {
            Transform::from_matrix(&world.world_transform(world.find(name).unwrap()))
        })
    }

    fn text(&self) -> String {
        self.workspace().document.scene().to_text()
    }

    fn console(&self) -> String {
        self.workspace().log.lines.iter().map(|(message, _)| format!("{message}\n")).collect()
    }
}

#[test]
fn a_model_is_imported_placed_equipped_saved_and_there_after_reopening() {
    let mut driver = Driver::new();
    let outside = driver.folder.path().join("기사 1.glb");
    std::fs::write(&outside, &riposte_art::files()[0].1).unwrap();
    driver.click("Import…").type_line(outside.to_str().unwrap());
    driver.drag(driver.row("기사 1.glb"), driver.on_screen([3.0, 0.0, 1.0]));
    driver.click("Add component").click("Collider");
    driver.drag(driver.row("player.lua"), driver.on_screen([3.0, 1.2, 1.0]));
    driver.press(Modifiers::COMMAND, Key::S);

    let reopened = Driver::open(driver.folder);
    let added = reopened.workspace().document.scene().entities.last().unwrap();
    assert_eq!(
        added.components.keys().collect::<Vec<_>>(),
        ["transform", "model", "collider", "script"]
    );
    assert_eq!(added.components["model"]["path"], "assets/models/기사 1.glb");
    assert!(reopened.place_of("기사 1").position.distance(Vec3::new(3.0, 0.0, 1.0)) < 0.02);
    assert_eq!(reopened.console(), "");
}

#[test]
fn a_click_selects_the_nearest_triangle_of_a_posed_mesh() {
    let mut driver = Driver::new();
    for (point, expected) in
        [([0.0, 1.6, 3.0], "Player"), ([0.3, 1.75, 3.0], "Ground"), ([0.0, 0.6, 0.0], "Crate")]
    {
        driver.press(Modifiers::NONE, Key::Escape).ui.state_mut().workspace.selected = None;
        driver.drag(driver.on_screen(point), driver.on_screen(point));
        assert_eq!(driver.workspace().selection().unwrap().name, expected);
    }
}

#[test]
fn each_gizmo_drag_changes_one_thing_and_is_one_undo_step() {
    let mut driver = Driver::new();
    let (before, text) = (driver.click("Crate").place_of("Crate"), driver.text());
    let (middle, up) = (driver.on_screen(before.position), vec2(0.0, -1.0));
    let moved = driver
        .drag(middle + up * 55.0, driver.on_screen(before.position + Vec3::Y) + up * 55.0)
        .place_of("Crate");
    assert!(
        moved.position.distance(before.position + Vec3::Y) < 0.1
            && moved.position.with_y(0.0) == Vec3::ZERO,
        "{moved:?}"
    );
    assert_eq!(driver.press(Modifiers::COMMAND, Key::Z).text(), text);

    let scaled =
        driver.click("Scale").drag(middle + up * 45.0, middle + up * 90.0).place_of("Crate");
    assert!(scaled.scale.distance(before.scale * Vec3::new(1.0, 2.0, 1.0)) < 0.05, "{scaled:?}");
    assert_eq!(driver.press(Modifiers::COMMAND, Key::Z).text(), text);

    // The ring about Y passes in front of the middle, and so below it on the screen.
    let turned = driver
        .press(Modifiers::NONE, Key::E)
        .drag(middle + vec2(15.0, 33.0), middle + vec2(60.0, 25.0))
        .place_of("Crate");
    assert!(
        turned.rotation.angle_between(Quat::IDENTITY) > 0.3
            && (turned.rotation * Vec3::Y).distance(Vec3::Y) < 1e-4,
        "{turned:?}"
    );
    assert_eq!(driver.press(Modifiers::COMMAND, Key::Z).text(), text);
    assert!(driver.workspace().document.is_saved());
    assert_eq!(driver.press(Modifiers::COMMAND, Key::Y).place_of("Crate"), turned);
}

#[test]
fn a_typed_angle_becomes_a_quaternion() {
    let mut driver = Driver::new();
    driver
        .click("Crate")
        .ui
        .get_all_by_role_and_label(Role::SpinButton, "Rotation")
        .nth(1)
        .unwrap()
        .click();
    driver.settle();
    assert!(
        driver
            .type_line("90")
            .place_of("Crate")
            .rotation
            .abs_diff_eq(Quat::from_rotation_y(90_f32.to_radians()), 1e-5)
    );
}

#[test]
fn the_camera_orbits_about_its_pivot_and_flies_with_the_right_button() {
    let mut driver = Driver::new();
    let (pivot, corner) = (driver.on_screen(Vec3::ZERO), driver.on_screen(Vec3::X * 3.0));
    driver.drag(pivot, pivot + vec2(120.0, 0.0));
    assert!(
        driver.on_screen(Vec3::ZERO).distance(pivot) < 0.1
            && driver.on_screen(Vec3::X * 3.0).distance(corner) > 20.0
    );
    driver.ui.key_down(Key::D);
    driver.drag_with(PointerButton::Secondary, pivot, pivot);
    assert!(driver.on_screen(Vec3::ZERO).x < pivot.x - 20.0);
}

#[test]
fn dragging_a_row_reparents_it_in_place_but_never_into_a_loop() {
    let mut driver = Driver::new();
    let before = driver.place_of("Crate");
    driver.drag(driver.row("Crate"), driver.row("Player"));
    assert_eq!(
        driver.workspace().document.entity(&"crate".into()).unwrap().parent,
        Some("player".into())
    );
    assert!(driver.place_of("Crate").to_matrix().abs_diff_eq(before.to_matrix(), 1e-5));
    assert!(
        driver
            .drag(driver.row("Player"), driver.row("Crate"))
            .console()
            .contains("cannot be its own ancestor")
    );
}

#[test]
fn play_takes_the_keys_and_stop_restores_the_scene() {
    let mut driver = Driver::new();
    let (text, before) = (driver.text(), driver.place_of("Crate"));
    driver.click("▶ Play").ui.key_down(Key::W);
    driver.ui.run_steps(200);
    driver.press(Modifiers::NONE, Key::Escape);
    assert!(driver.place_of("Crate").position.z < -1.0);
    assert_eq!((driver.click("⏹ Stop").text(), driver.place_of("Crate")), (text, before));
}

#[test]
fn a_script_s_error_reaches_the_console_and_the_editor_lives_on() {
    let mut driver = Driver::new();
    let script = driver.folder.path().join("game/scripts/player.lua");
    for (source, plays) in
        [("\nif then", false), ("return {\nupdate = function() error('oops') end }", true)]
    {
        std::fs::write(&script, source).unwrap();
        assert!(
            driver.click("▶ Play").console().starts_with("error: scripts/player.lua:2: "),
            "{}",
            driver.console()
        );
        assert_eq!(driver.workspace().is_editing(), !plays);
    }
    assert!(driver.click("⏹ Stop").workspace().is_editing());
}

#[test]
fn leaving_a_changed_scene_asks_first() {
    let mut driver = Driver::new();
    driver
        .click("Crate")
        .press(Modifiers::NONE, Key::Delete)
        .press(Modifiers::COMMAND, Key::Q)
        .click("Cancel");
    assert!(!driver.workspace().document.is_saved());
    driver.click("File").click("New scene…").type_line("cellar").click("Save changes");
    assert_eq!(driver.workspace().document.path(), "assets/scenes/cellar.scene.json");
    assert!(Driver::open(driver.folder).workspace().document.entity(&"crate".into()).is_none());
}

#[test]
fn unsaved_work_is_rescued_beside_its_scene() {
    let mut driver = Driver::new();
    assert_eq!(driver.ui.state_mut().workspace.rescue(), Ok(None));
    let copy = driver
        .click("Crate")
        .press(Modifiers::NONE, Key::Delete)
        .ui
        .state_mut()
        .workspace
        .rescue()
        .unwrap()
        .unwrap();
    assert_eq!(copy, "assets/scenes/main.rescued-1.scene.json");
    assert_eq!(
        std::fs::read_to_string(driver.folder.path().join("game").join(copy)).unwrap(),
        driver.text()
    );
}

#[test]
fn random_edits_keep_the_scene_valid_and_undo_to_the_same_bytes() {
    let mut driver = Driver::new();
    let (original, random) = (driver.text(), &mut fastrand::Rng::with_seed(1));
    let workspace = &mut driver.ui.state_mut().workspace;
    for step in 0..400 {
        let mut any = || {
            random
                .choice(&workspace.document.scene().entities)
                .map_or_else(new_id, |entity| entity.id.clone())
        };
        let (id, other) = (any(), any());
        match random.u8(..7) {
            0 => workspace.add(SceneEntity::new(new_id(), "Thing")),
            1 => workspace.delete(&id),
            2 => workspace.duplicate(&id),
            3 => workspace.reparent(&id, Some(&other)),
            4 => workspace.set_fields(
                &id,
                "Aim",
                None,
                "look_at",
                [("target", other.as_str().into())],
            ),
            5 => workspace.document.undo(),
            _ => workspace.modify(&id, "Rename", None, |entity| entity.name = step.to_string()),
        }
        let scene = workspace.document.scene();
        scene.check_hierarchy().unwrap();
        assert_eq!(scene.spawn(&mut Default::default(), &workspace.registry), []);
    }
    let edited = workspace.document.scene().to_text();
    (0..400).for_each(|_| workspace.document.undo());
    assert_eq!(workspace.document.scene().to_text(), original);
    while workspace.document.scene().to_text() != edited {
        assert!(workspace.document.labels()[1].is_some());
        workspace.document.redo();
    }
}
