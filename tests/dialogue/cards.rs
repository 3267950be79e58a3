use riposte_dialogue::Character;

use super::{CARD, card, talk_to, try_miller};
use crate::support::{Sandbox, assert_contains};

#[test]
fn a_faulty_card_is_reported_by_file_and_line() {
    for (body, line, cause) in [
        ("goal = 'To", 3, "string"),
        ("\ngaol = 'x'", 4, "unknown field `gaol`"),
        ("choice_count = 5", 3, "from 3 to 4"),
        ("[axes]\ntrust = { start = 101 }", 4, "from 0 to 100"),
        ("[reactions]\n\nempathize = { trsut = 1 }", 5, "no axis called `trsut`"),
        ("[reactions]\nempathize = { trust = nan }", 4, "must be from"),
        ("[secrets.a]\ntext = 'x'\nline = 'y'\nunlock = 'trust >'", 6, "a name or a number is due"),
        (
            "[secrets.a]\ntext = 'x'\nunlock = 'fact.met'\nline = 'y'",
            5,
            "nothing here sets `fact.met`",
        ),
        ("[[lines]]\nto = 'greeting'\ntext = 'a'\n[[lines]]\nto = 'bye'\ntext = 'b'", 7, "`bye`"),
        ("[[choices]]\nintent = 'inquire'\ntext = []", 5, "is empty"),
        ("[voice]\nkey = 'sk-1'", 4, "unknown field `key`"),
        ("[voice]\nmax_tokens = 0", 4, "from 16 to 128000"),
        ("[voice]\nreasoning_effort = 'lo'", 4, "no effort called `lo`"),
    ] {
        let error = try_miller(body).unwrap_err();
        assert_eq!((error.file(), error.line()), (Some(CARD.as_ref()), Some(line)), "{error}");
        assert_contains(error, cause);
    }
    assert_contains(try_miller(&"#".repeat(1 << 20)).unwrap_err(), "1 MiB");
}

#[test]
fn check_and_talk_name_a_card_s_fault() {
    let project = Sandbox::from_template("empty");
    project.write(CARD, card("[reactions]\nflatter = {}"));
    let place = format!("{CARD}:4");
    let checked = project.command(&["check"]);
    assert_eq!(checked.status, Some(1));
    assert_contains(checked.stdout + &checked.stderr, &place);
    project.command(&["talk", "miller"]).assert_refused(&[&place, "flatter"]);
    project.command(&["talk", "baker"]).assert_refused(&["`baker`", "miller"]);
}

#[test]
fn a_card_lies_over_the_project_s_rules_however_it_was_saved() {
    let project = Sandbox::new();
    let rules = "version = 1\nintents.bribe.role = 'confront'\nreactions.bribe = { trust = 20 }\naxes.trust.start = 10";
    project.write(Character::RULES_FILE, rules);
    project.write(
        CARD,
        "\u{feff}Version = 1\r\nNAME = 'Miller'\r\n\r\n[Axes]\r\nTrust = { Start = 50 }\r\n",
    );
    let mut dialogue = talk_to(Character::of(&project.assets(), "MILLER").unwrap());
    dialogue.act("bribe", "daily", 0).unwrap();
    assert_eq!(dialogue.turn().unwrap().relationship["trust"], 60);
}
