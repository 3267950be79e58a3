//! Clicks the editor's real widgets, with no window.

mod animation;
mod assets;
mod brains;
mod code;
mod combat;
mod debugger;
mod dialogue;
mod everyday;
mod hierarchy;
mod inspector;
mod interface;
mod lighting;
mod materials;
mod placing;
mod play;
mod prefabs;
mod random_edits;
mod renames;
mod saving;
mod sequences;
mod terrain;
mod tuning;
mod viewport;
mod window;
mod wiring;

use std::{path::PathBuf, rc::Rc};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, accesskit::Role};
use egui_kittest::{
    Harness, Node,
    kittest::{NodeT, Queryable},
};
use glam::Vec3;
use riposte_assets::Project;
use riposte_documents::memory::Home;
use riposte_shell::App;
use riposte_tools::new::{Template, create};
use riposte_world::Transform;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{editor::Editor, viewport::Lens, window::Window, workspace::Workspace};

const SCENE: &str = "assets/scenes/main.scene.json";
const CHEST: &str = "assets/models/chest.obj";
/// Two metres wide: a base and, above it, a lid.
const CHEST_TEXT: &str = "o Base\nv -1 0 -0.5\nv 1 0 -0.5\nv 1 1 0.5\nv -1 1 0.5\nf 4 3 2 1\no Lid\nv -1 1.2 0\nv 1 1.2 0\nv 1 1.2 1\nv -1 1.2 1\nf 8 7 6 5\n";
const CTRL: Modifiers = Modifiers::COMMAND;
const PLAIN: Modifiers = Modifiers::NONE;

/// A project and a home for the editor, which go with the test.
#[derive(Clone)]
struct Sandbox(Rc<TempDir>);

impl Sandbox {
    fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap().into());
        create(&sandbox.file(""), Template::ThirdPerson).unwrap();
        // Its pause menu would answer the Escape that frees the cursor.
        let screens = r#"{ "id": "screens", "name": "Screens", "prefab": "assets/prefabs/screens.prefab.json", "components": {} }"#;
        sandbox.replace(SCENE, &format!(",\n    {screens}"), "");
        sandbox
    }

    fn file(&self, path: &str) -> PathBuf {
        self.0.path().join("game").join(path)
    }

    fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.file(path)).unwrap()
    }

    fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Self {
        riposte_world::files::write(&self.file(path), bytes.as_ref()).unwrap();
        self
    }

    fn replace(&self, path: &str, old: &str, new: &str) -> &Self {
        assert!(self.read(path).contains(old), "{path} has no {old}");
        self.write(path, self.read(path).replacen(old, new, 1))
    }

    fn home(&self) -> Home {
        Home(self.0.path().join("home"))
    }

    fn workspace(&self) -> Workspace {
        Editor::new(Project::open(&self.file("")).unwrap(), self.home()).workspace
    }

    fn window(&self, project: Option<Project>) -> Driver {
        let builder = Harness::builder().with_size([1700.0, 1500.0]).with_step_dt(1.0 / 60.0);
        let ui = builder.build_ui_state(
            |ui, window: &mut Window| window.update(ui),
            Window::new(project, self.home()),
        );
        let mut driver = Driver { ui, sandbox: self.clone(), held: PLAIN };
        driver.settle();
        driver
    }

    /// With a ground and a chest's model, and nothing else.
    fn bare() -> Self {
        let sandbox = Self::new();
        let ground = json!({ "transform": { "position": [0, -0.5, 0], "scale": [60, 1, 60] }, "shape": {}, "collider": {} });
        let scene = json!({ "version": 1, "entities": [{ "id": "ground", "name": "Ground", "components": ground }] });
        sandbox.write(SCENE, scene.to_string()).write(CHEST, CHEST_TEXT);
        sandbox
    }

    /// Adds boxes, each with its name, place and size.
    fn with_boxes(self, boxes: &[(&str, [f32; 3], [f32; 3])]) -> Self {
        let mut scene = self.json(SCENE);
        for (name, position, scale) in boxes {
            let components = json!({ "transform": { "position": position, "scale": scale }, "shape": {}, "collider": {} });
            scene["entities"]
                .as_array_mut()
                .unwrap()
                .push(json!({ "id": name, "name": name, "components": components }));
        }
        self.write(SCENE, scene.to_string());
        self
    }

    fn open(&self) -> Driver {
        self.window(Some(Project::open(&self.file("")).unwrap()))
    }
}

struct Driver {
    ui: Harness<'static, Window>,
    sandbox: Sandbox,
    /// The keys that are down during clicks and drags.
    held: Modifiers,
}

impl Driver {
    fn new() -> Self {
        Sandbox::new().open()
    }

    fn editor(&self) -> &Editor {
        self.ui.state().editor.as_ref().unwrap()
    }

    fn workspace(&self) -> &Workspace {
        &self.editor().workspace
    }

    /// Runs frames until nothing is loading or seeking.
    fn settle(&mut self) -> &mut Self {
        let is_busy = |Editor { workspace, .. }: &Editor| {
            let seeks = workspace.play.as_ref().is_some_and(|it| it.is_busy());
            seeks
                || workspace.imports.remaining()
                    + workspace.jobs.len()
                    + workspace.assets.in_progress().len()
                    > 0
        };
        self.ui.run_steps(3);
        while self.ui.state().editor.as_ref().is_some_and(is_busy) {
            self.ui.step();
        }
        self.ui.run_steps(3);
        self
    }

    /// As if some seconds had passed.
    fn poll(&mut self) -> &mut Self {
        (0..8).for_each(|_| _ = self.ui.state_mut().poll());
        self.settle()
    }

    /// Of several controls with a name, the one that was drawn last, and so lies on top.
    fn control<'a>(&'a self, name: &'a str) -> Node<'a> {
        let mut controls =
            self.ui.query_all_by_label(name).filter(|it| it.accesskit_node().role() != Role::Label);
        controls.next_back().unwrap_or_else(|| panic!("no `{name}` among {}", self.words()))
    }

    fn at(&self, name: &str) -> Pos2 {
        self.control(name).rect().center()
    }

    /// All that is written in the window.
    fn words(&self) -> String {
        let all = self
            .ui
            .query_all_by(|_| true)
            .map(|it| it.accesskit_node())
            .filter(|it| it.role() != Role::TextRun);
        all.flat_map(|it| [it.label(), it.value()]).flatten().collect::<Vec<_>>().join(" | ")
    }

    #[track_caller]
    fn sees(&mut self, text: &str) -> &mut Self {
        assert!(self.words().contains(text), "no `{text}` among {}", self.words());
        self
    }

    /// For what another thread brings about. The number of tries only bounds a failure.
    #[track_caller]
    fn awaits(&mut self, text: &str) -> &mut Self {
        for _ in 0..3000 {
            if self.settle().words().contains(text) {
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        self.sees(text)
    }

    fn pointer(&mut self, button: PointerButton, path: &[Pos2], presses: usize) -> &mut Self {
        let modifiers = self.held;
        let click = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        let mut events = vec![Event::ModifiersChanged(modifiers), Event::PointerMoved(path[0])];
        for _ in 0..presses {
            events.push(click(path[0], true));
            events.extend(path[1..].iter().copied().map(Event::PointerMoved));
            events.push(click(path[path.len() - 1], false));
        }
        for event in events.into_iter().chain([Event::ModifiersChanged(PLAIN)]) {
            self.ui.event(event);
            self.ui.step();
        }
        self.held = PLAIN;
        // Long enough that the next click is not the second of a pair.
        self.ui.run_steps(if path.len() == 1 { 30 } else { 0 });
        self.settle()
    }

    fn holding(&mut self, keys: Modifiers) -> &mut Self {
        self.held = keys;
        self
    }

    fn click_at(&mut self, place: Pos2) -> &mut Self {
        self.pointer(PointerButton::Primary, &[place], 1)
    }

    fn click(&mut self, name: &str) -> &mut Self {
        self.click_at(self.at(name))
    }

    fn double_click(&mut self, name: &str) -> &mut Self {
        self.pointer(PointerButton::Primary, &[self.at(name)], 2)
    }

    fn right_click(&mut self, name: &str) -> &mut Self {
        self.pointer(PointerButton::Secondary, &[self.at(name)], 1)
    }

    fn drag_with(&mut self, button: PointerButton, from: Pos2, to: Pos2) -> &mut Self {
        self.pointer(button, &[0.0, 0.25, 0.5, 0.75, 1.0].map(|part| from.lerp(to, part)), 1)
    }

    fn drag(&mut self, from: Pos2, to: Pos2) -> &mut Self {
        self.drag_with(PointerButton::Primary, from, to)
    }

    fn drag_onto(&mut self, from: &str, to: &str) -> &mut Self {
        self.drag(self.at(from), self.at(to))
    }

    fn send(&mut self, event: Event) -> &mut Self {
        self.ui.event(event);
        self.settle()
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.ui.key_press_modifiers(modifiers, key);
        self.settle()
    }

    fn undo(&mut self) -> &mut Self {
        self.press(CTRL, Key::Z)
    }

    fn save(&mut self) -> &mut Self {
        self.press(CTRL, Key::S)
    }

    fn type_line(&mut self, text: &str) -> &mut Self {
        self.send(Event::Text(text.into())).press(PLAIN, Key::Enter)
    }

    fn fill(&mut self, field: &str, text: &str) -> &mut Self {
        self.click(field).press(CTRL, Key::A).type_line(text)
    }

    /// Runs whatever the palette finds first.
    fn command(&mut self, words: &str) -> &mut Self {
        self.press(CTRL, Key::P).type_line(words)
    }

    fn on_screen(&self, point: impl Into<Vec3>) -> Pos2 {
        Lens::new(self.workspace().shown_view(), self.workspace().picture_area)
            .point(point.into())
            .unwrap()
    }

    fn drag_in_world(&mut self, from: [f32; 3], to: [f32; 3]) -> &mut Self {
        self.drag(self.on_screen(from), self.on_screen(to))
    }

    fn click_in_world(&mut self, point: [f32; 3]) -> &mut Self {
        self.click_at(self.on_screen(point))
    }

    /// Where the entities are whose names start with a text, sorted.
    fn places(&self, name: &str) -> Vec<[f32; 3]> {
        let mut places = self.workspace().with_world(|world| {
            let named = world
                .in_order::<()>()
                .into_iter()
                .filter(|it| world.name(*it).unwrap().starts_with(name));
            Vec::from_iter(named.map(|it| {
                (Vec3::from(world.world_transform(it).translation) * 1e3)
                    .round()
                    .to_array()
                    .map(|it| it / 1e3 + 0.0)
            }))
        });
        places.sort_by(|a, b| a.partial_cmp(b).unwrap());
        places
    }

    fn has(&self, name: &str) -> bool {
        self.workspace().with_world(|world| world.find(name).is_some())
    }

    fn place_of(&self, name: &str) -> Transform {
        self.workspace().with_world(|world| {
            Transform::from_matrix(&world.world_transform(world.find(name).unwrap()))
        })
    }

    /// An entity's components as they come out.
    fn components(&self, name: &str) -> Value {
        let id = self.workspace().with_world(|world| world.id(world.find(name).unwrap()).unwrap());
        self.workspace().record(&id).unwrap().components.clone().into()
    }

    fn selected(&self) -> Vec<String> {
        self.workspace().with_world(|world| {
            self.workspace()
                .selection
                .ids()
                .filter_map(|id| world.name(world.entity(id)?))
                .collect()
        })
    }

    fn text(&self) -> String {
        self.workspace().scene().unwrap().scene.to_text()
    }

    fn is_saved(&self) -> bool {
        self.workspace().documents.unsaved().next().is_none()
    }

    fn console(&self) -> String {
        self.workspace().log.lines.iter().map(|(message, _)| format!("{message}\n")).collect()
    }

    fn errors(&self) -> String {
        self.workspace().log.errors().map(ToString::to_string).collect()
    }
}

#[track_caller]
fn assert_near(found: Vec3, expected: impl Into<Vec3>, within: f32) {
    let expected = expected.into();
    assert!(found.distance(expected) <= within, "{found} is not {expected}");
}
