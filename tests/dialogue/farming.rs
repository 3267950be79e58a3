use std::fs;

use riposte_dialogue::Farming;
use serde_json::Value;

use super::{CARD, card, harbourmaster, try_miller};
use crate::support::{Sandbox, assert_contains};

const FARMABLE: &str = "repeats = [1]
reactions.empathize = { affection = 10, trust = 10, respect = 12 }
secrets.cellar = { text = 'x', line = 'y', unlock = 'trust >= 60 and trust < 50' }";

#[test]
fn the_command_catches_a_card_that_was_made_to_be_farmed() {
    let project = Sandbox::new();
    let outcome = project
        .write(CARD, card(FARMABLE))
        .command(&["farm", "miller", "--json", "--plot", "plot.svg"]);
    assert_eq!(outcome.status, Some(1));
    let problems = serde_json::from_str::<Value>(&outcome.stdout).unwrap()["problems"].to_string();
    for expected in
        ["empathize is the best choice", "keeps paying affection +10", "reaches the secret cellar"]
    {
        assert_contains(&problems, expected);
    }
    assert_contains(fs::read_to_string(project.root.join("plot.svg")).unwrap(), "<polyline");
}

#[test]
fn two_exchanges_that_pay_only_together_are_a_loop() {
    let trade = "[exchanges]
        lend = { intent = 'inquire', choice = 'a', again = true, when = 'not item.cup', then.item.cup = 1 }
        give = { intent = 'empathize', choice = 'b', again = true, when = 'item.cup', then.item.cup = -1, change.trust = 5 }";
    let problems = Farming::find(&try_miller(trade).unwrap(), 6).problems;
    assert_eq!(Vec::from_iter(problems.iter().map(|it| it.kind)), ["loop"]);
    assert_contains(&problems[0].text, "exchange lend, then exchange give");
}

#[test]
fn what_can_only_be_typed_is_searched_too() {
    let typed =
        "examples = [{ intent = 'inquire', topic = 'mill', text = 'What lies under the mill?' }]
        topics = ['mill']
        secrets.cellar = { text = 'x', line = 'y', unlock = 'topic.mill' }
        taboos.beg = { text = 'x', line = 'y', examples = 'Spare a coin.', then.item.coin = 1 }";
    let farming = Farming::find(&try_miller(typed).unwrap(), 3);
    assert_contains(&farming.routes[0].moves[0], "(mill, risk 0)");
    assert_eq!(Vec::from_iter(farming.problems.iter().map(|it| it.kind)), ["loop"]);
    assert_contains(&farming.problems[0].text, "typed: the taboo beg keeps paying item.coin +1");
}

#[test]
fn the_demo_s_card_and_the_template_s_cannot_be_farmed() {
    let template = include_str!("../../editor/templates/new.character.toml").splitn(3, '\n').nth(2);
    for character in [harbourmaster(), try_miller(template.unwrap()).unwrap()] {
        let farming = Farming::find(&character, Farming::USUAL_TURNS);
        assert_eq!((farming.problems, farming.routes.len()), (Vec::new(), 1));
    }
}
