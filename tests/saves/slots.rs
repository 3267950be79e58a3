//! Where saves are kept, and what a menu can show of them.

use std::fs;

use riposte_world::WallTime;

use super::ask;
use crate::{
    lua::project,
    support::{Sandbox, assert_contains},
};

#[test]
fn a_slot_has_its_time_play_time_scene_and_picture() {
    let project = project("");
    let mut play = project.play_saving();
    play.game.photograph_saves(|world| Some(world.find("A")?.id().to_be_bytes().into()));
    play.input.set_clock(WallTime { unix: 1_800_000_000, utc_offset: 9 * 3600 });
    play.run(150).game.save("Quick").unwrap();
    assert_eq!(
        ask(
            &mut play,
            "local it = game.save_info('QUICK') return it.time, it.date, it.play_time, it.scene, it.picture"
        ),
        r#"1800000002, "2027-01-15 17:00", 2.5, "assets/scenes/main.scene.json", "save:quick""#
    );
    assert!(play.game.slots().picture("quick").is_some());

    project.write("saves/broken.save.json", "{");
    assert_eq!(ask(&mut play, "game.save_info('broken'), game.save_info('none')"), "nil, nil");
    // The old picture would show another place.
    project.play_saving().game.save("quick").unwrap();
    assert!(play.game.slots().picture("quick").is_none());
}

#[test]
fn a_player_s_own_copy_is_a_slot_if_its_name_can_be_one() {
    let project = project("");
    let mut play = project.play_saving();
    play.run(1).game.save("a").unwrap();
    let text = fs::read(project.root.join("saves/a.save.json")).unwrap();
    project.write("saves/Backup.save.json", &text).write("saves/a (copy).save.json", &text);
    assert_eq!(
        ask(&mut play, "table.concat(game.saves(), ' '), game.save_info('backup') ~= nil"),
        "\"a backup\", true"
    );
    play.game.load("backup").unwrap();
}

#[test]
fn new_projects_of_one_title_have_folders_of_their_own_and_old_ones_keep_theirs() {
    let folder = |project: &Sandbox| project.assets().project().save_folder();
    for template in ["empty", "demo"] {
        let [one, other] = [(); 2].map(|()| Sandbox::from_template(template));
        assert_ne!(folder(&one), folder(&other));
        assert_contains(fs::read_to_string(one.root.join(".gitignore")).unwrap(), "/training");
    }
    let (project, settings) =
        (Sandbox::new(), "version = 1\nname = 'My Game!'\nstart_scene = 'a'\n");
    assert_eq!(folder(project.write("riposte.toml", settings)), "my-game-");
    project.write("riposte.toml", format!("{settings}id = '../other'\n"));
    project.command(&["check"]).assert_refused(&["riposte.toml:4: id: names a folder"]);
}
