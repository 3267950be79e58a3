use riposte_assets::DataFile;
use riposte_ui::Catalog;

use super::*;

const RUSSIAN: &str = r#"msgid ""
msgstr "Plural-Forms: nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2);\n"

msgid "{n} key"
msgid_plural "{n} keys"
msgstr[0] "ключ"
msgstr[1] "ключа"
msgstr[2] "ключей"

msgid "I owe {1} to {2}."
msgstr "{2}: {1}"

msgid "the king"
msgstr "король"

#, fuzzy
msgid "Guess"
msgstr "Нет"
"#;

#[test]
fn a_catalog_picks_plurals_fills_a_storys_gaps_and_leaves_guesses_out() {
    let catalog = Catalog::parse(&RUSSIAN.replace('\n', "\r\n")).unwrap();
    let forms = [1.0, 3.0, 11.0, 21.0]
        .map(|count| catalog.translate_plural(["{n} key", "{n} keys"], count));
    assert_eq!(forms, ["ключ", "ключа", "ключей", "ключ"]);
    assert_eq!(
        ["I owe {2} to the king.", "Guess"].map(|it| catalog.translate(it)),
        ["король: {2}", "Guess"]
    );
    assert_contains(
        Catalog::parse(&RUSSIAN.replace("? 1 : 2", "? 1 : 3")).unwrap_err(),
        "Plural-Forms",
    );
    for mistyped in ["\"король", "король", "“король”"] {
        assert_eq!(
            Catalog::parse(&RUSSIAN.replace("\"король\"", mistyped)).unwrap_err().line(),
            Some(14)
        );
    }
}

#[test]
fn texts_are_gathered_from_everywhere_and_translations_outlast_that() {
    let sandbox = Sandbox::new();
    sandbox.add(&[entity(
        "A",
        [0.0; 3],
        json!({
            "widget": { "text": "Scene", "options": ["Option"] },
            "script": { "path": "scripts/b.lua", "properties": { "locked_prompt": "Shut", "subtext": "No" } },
        }),
    )]);
    sandbox.script(
        "scripts/b.lua",
        "M.properties = { locked_prompt = '', subtext = '' } ui.text('Two \\z\r\n  lines')",
    );
    sandbox.write("scripts/a.lua", "ui.add({ text = '{n} key', plural = '{n} keys' }) print('Log', ui.text(\"It's \\\"on\\\"\")) -- text = 'No',");
    sandbox.write("assets/a.ink", "VAR n = 1\n* {n > 0} Go [on]ahead. # mood: x\n- I owe {n} to {n > 1: the king|you}. // No\n{ n:\n- 1: Branch.\n}\n-> END");
    sandbox
        .write("assets/a.character.toml", "version = 1\nname = 'Miller'")
        .write("assets/languages/ru.po", RUSSIAN);
    assert!(
        sandbox.command(&["strings", "--add", "ko", "--json"]).json()["missing"]["ko"].as_u64()
            > Some(10)
    );
    let read =
        |path: &str| sandbox.assets().project().read(path, |text| Ok(text.to_owned())).unwrap();
    let template = read("assets/languages/strings.pot");
    for text in [
        "Scene",
        "Option",
        "Shut",
        "Two lines",
        "{n} keys",
        "It's \\\"on\\\"",
        "Go on",
        "Branch.",
        "I owe {1} to {2}.",
        "the king",
        "you",
        "Miller",
        "Leave",
    ] {
        assert_contains(&template, &format!(" \"{text}\"\n"));
    }
    assert!(!template.contains("Log") && !template.contains("\"No\""));
    assert_contains(read("assets/languages/ru.po"), "#~ msgstr \"Нет\"");
    let korean = read("assets/languages/ko.po")
        .replace("\"Scene\"\nmsgstr \"\"", "\"Scene\"\nmsgstr \"장면\"");
    let warnings = sandbox
        .write("assets/languages/ko.po", korean)
        .command(&["check", "--json"])
        .json()["warnings"]
        .to_string();
    assert!(
        warnings.contains("no font has the letters 면장")
            && warnings.contains("has no translation of \\\"Option"),
        "{warnings}"
    );
}

#[test]
fn the_template_has_every_text_and_letter_in_its_languages_and_an_export_carries_them() {
    let sandbox = Sandbox::from_template("action-rpg");
    assert_eq!(sandbox.command(&["check", "--json"]).json(), json!({ "problems": [] }));
    sandbox.command(&["pack", "-o", "out", "--json"]).json();
    let packed =
        |path: &str| sandbox.assets().project().find(&format!("out/game/assets/{path}")).is_ok();
    let needed = [
        "fonts/LICENSE.txt",
        "fonts/NotoSansKR-subset.otf",
        "languages/ar.po",
        "stories/pedlar.ink",
        "icons/pelt.png",
        "main.theme.json",
        "quests.toml",
    ];
    assert_eq!(needed.map(packed), [true; 7]);
}

#[test]
fn a_language_changes_the_picture_and_arabic_is_joined_from_the_right() {
    let mut play = Sandbox::from_template("action-rpg").play_scene(
        "a",
        &[entity("A", [0.0; 3], json!({ "widget": { "text": "Settings", "text_size": 100 } }))],
    );
    let (mut screen, hash) = (Screen::default(), play.run(1).game.state_hash());
    let widths = ["en", "ko_KR", "ja", "ar"].map(|language| {
        screen.language = language;
        screen.draw(&mut play, [1280.0, 720.0]).rect(&play, "A").width()
    });
    // Two syllables and two kanji, and nine letters that would be over 450 wide if they stood apart.
    assert!(
        widths[0] > 350.0 && widths[1] == 184.0 && widths[2] == 200.0 && widths[3] < 420.0,
        "{widths:?}"
    );
    assert_eq!(play.game.state_hash(), hash);
    play.set("A", "widget", json!({ "revealed": 0.4 }));
    assert!(
        screen.draw(&mut play, [1280.0, 720.0]).vertices.iter().all(|it| it.pos.x > 620.0)
            && !screen.vertices.is_empty()
    );
}
