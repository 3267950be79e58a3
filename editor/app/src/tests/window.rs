use super::*;

fn snapshot(sandbox: &Sandbox) -> Vec<(PathBuf, std::time::SystemTime)> {
    let (mut found, mut pending) = (Vec::new(), vec![sandbox.file("")]);
    while let Some(path) = pending.pop() {
        pending.extend(path.read_dir().into_iter().flatten().map(|it| it.unwrap().path()));
        found.push((path.clone(), path.metadata().unwrap().modified().unwrap()));
    }
    found
}

#[test]
fn the_start_screen_creates_opens_and_remembers_projects() {
    let sandbox = Sandbox::new();
    let mut driver = sandbox.window(None);
    driver.ui.state_mut().start.location = sandbox.file("..").to_str().unwrap().into();
    driver.fill("Name", "game").sees("is not empty");
    assert!(driver.click("A floor, a sun and a camera").fill("Name", "내 게임").has("Floor"));
    assert!(
        driver
            .command("close project")
            .click("Open a project…")
            .type_line(sandbox.file("").to_str().unwrap())
            .has("Crate")
    );
    assert!(driver.command("close project").click("내 게임").has("Floor"));
    driver.command("close project").ui.state_mut().start.location =
        sandbox.file("..").to_str().unwrap().into();
    assert!(driver.click("Open the demo").sandbox.file("../Demo/scripts/house").exists());
    assert_eq!(driver.errors(), "");
}

#[test]
fn tabs_views_and_layout_are_remembered_and_no_project_file_is_touched() {
    let sandbox = Sandbox::new();
    let (before, mut driver) = (snapshot(&sandbox), sandbox.open());
    driver
        .click("Hide Crate")
        .click("Player")
        .press(PLAIN, Key::F)
        .click("Timeline pane")
        .click("Scrub");
    let place = driver.on_screen(Vec3::Z * 3.0);
    driver
        .command("player.lua")
        .click("Viewport pane")
        .click("Profiler pane")
        .poll()
        .save()
        .press(CTRL, Key::Q);
    assert!(driver.ui.state().editor.is_none());
    assert_eq!(snapshot(&sandbox), before);

    let mut again = sandbox.open();
    assert_eq!((again.on_screen(Vec3::Z * 3.0), again.workspace().view.hidden.len()), (place, 1));
    again
        .sees("Frame to frame")
        .click("Code pane")
        .sees("Tab player.lua")
        .command("reset layout")
        .sees("All files");
}

#[test]
fn an_idle_editor_asks_for_no_frame_in_any_pane() {
    let mut driver = Driver::new();
    driver
        .click("Player")
        .click("Create a new graph")
        .press(PLAIN, Key::Enter)
        .command("player.lua")
        .click("Code")
        .poll();
    for pane in ["Console", "Graph", "Viewport", "Timeline", "Tests", "Profiler"] {
        let window = driver.click(&format!("{pane} pane")).poll().ui.state_mut();
        window.editor.as_mut().unwrap().workspace.thumbnails.finish();
        driver.ui.run_steps(60);
        assert_eq!(
            driver.ui.output().viewport_output[&egui::ViewportId::ROOT].repaint_delay,
            std::time::Duration::MAX,
            "{pane}"
        );
        assert!((0..16).all(|_| !driver.ui.state_mut().poll()), "{pane}");
    }
}

#[test]
fn the_picture_is_drawn_once_and_again_at_the_display_s_new_scale() {
    let mut driver = Driver::new();
    let pictures = |driver: &mut Driver| {
        let mut drawn = None;
        driver.settle().ui.state_mut().picture(&mut |picture| drawn = Some(picture.placement()));
        drawn
    };
    let sharp = |driver: &Driver, scale: f32| {
        Some(riposte_shell::Placement::Texture(
            <[f32; 2]>::from(driver.workspace().picture_area.size() * scale)
                .map(|it| it.round() as u32),
        ))
    };
    assert_eq!([pictures(&mut driver), pictures(&mut driver)], [sharp(&driver, 1.0), None]);
    driver.ui.set_pixels_per_point(1.5);
    assert_eq!(pictures(&mut driver), sharp(&driver, 1.5));
}

#[test]
fn an_export_saves_first_and_its_failure_reaches_the_console() {
    let mut driver = Driver::new();
    driver.click("Crate").press(PLAIN, Key::Delete).click("Export").click("Save and export");
    // No player lies beside a test's own program.
    assert!(driver.awaits("riposte-player").is_saved());
    assert!(!driver.sandbox.file("export").exists());
}
