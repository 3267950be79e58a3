use super::*;

fn market() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "assets/items.csv",
        "Goods\r\n\r\nName;Weight;Stack;Price\r\nIron bar;2,5;4;10\r\ncoin;;0;\r\nGem;;;\r\n",
    );
    sandbox.write(
        "assets/loot.csv",
        "table,item,min,max,chance\nchest,Iron bar,2,3,\nchest,gem,,,25%\n",
    );
    sandbox.write("assets/shops.csv", "shop,item,price,stock\nsmith,iron_bar,,1\nsmith,gem,99,\n");
    sandbox
}

#[test]
fn items_stack_weigh_on_the_player_and_keep_their_cells_across_a_save() {
    let sandbox = market();
    let mut play = sandbox
        .add(&[entity(
            "Hero",
            [0.0; 3],
            json!({ "character": {}, "fighter": { "load": 1 }, "interactor": {} }),
        )])
        .play_saving();
    lua(&mut play, "dialogue.give('iron_bar', 6) dialogue.give('coin', 5) items.swap(1, 7)");
    lua(&mut play, "dialogue.give('gem')");
    play.game.save("slot").unwrap();
    let mut play = sandbox.play_saving();
    play.game.load("slot").unwrap();
    let listed = "for _, it in ipairs(items.bag()) do print(it.cell .. it.item .. it.count) end print(combat.status(world.find('Hero')).load)";
    assert_eq!(lua(play.run(1), listed), ["1gem1", "2iron_bar4", "7iron_bar2", "16.0"]);
}

#[test]
fn loot_goes_by_its_chances_and_is_given_once_and_shops_run_out() {
    passes(&market(), "
        local bars, gems = 0, 0
        for _ = 1, 1000 do
          local found = items.roll('Chest')
          bars, gems = bars + found[1].count, gems + #found - 1
        end
        test.near(bars, 2500, 60)
        test.near(gems, 250, 50)
        dialogue.give('coin', 30)
        test.equal({ { items.buy('smith', 'Iron bar') }, { items.buy('smith', 'iron_bar') }, { items.buy('smith', 'gem') } },
          { { true }, { false, 'sold_out' }, { false, 'too_dear' } })
        test.equal({ items.sell('iron_bar'), items.sell('iron_bar') == nil, dialogue.item('coin') }, { 5, true, 25 })
        local chest = world.spawn('Chest')
        chest:set('interactable')
        chest:set('loot', { table = 'chest' })
        world.spawn('Hero', vec3(0, 0, -0.5)):set('interactor')
        test.step(2)
        test.tap('interact')
        test.tap('interact')
        test.equal(test.await('looted', chest).count, dialogue.item('iron_bar'))");
}

#[test]
fn a_quest_starts_moves_on_and_rewards_by_its_conditions() {
    let sandbox = market();
    sandbox.write("assets/quests.toml", "version = 1\n[quests.Ore]\ntitle = 'Ore'\nstarts_if = 'fact.asked'
        objectives = [{ text = 'Dig', done_if = 'item.iron_bar >= 2', then = { item.coin = 7 } }, { text = 'Return' }]");
    passes(&sandbox, "
        dialogue.give('iron_bar', 2)
        test.step(3)
        test.equal(quests.log(), {})
        dialogue.set_fact('asked')
        test.step(5)
        local log = quests.log()[1]
        test.equal({ log.is_done, log.objectives[1].is_done, log.objectives[2].text, dialogue.item('coin') }, { false, true, 'Return', 7 })
        dialogue.set_quest('ore', 3)
        test.equal(quests.log()[1].is_done, true)");
    sandbox
        .write("assets/loot.csv", "table,item\nchest,gme\n")
        .command(&["check"])
        .assert_refused(&["assets/loot.csv", "gme"]);
}
