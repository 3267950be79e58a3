//! Leaves out the moves that a fault does not need.

use riposte_game::BugReport;

use super::{Finding, Kind, bot::Bot, findings::Suspect, moves::Move};

/// The most ticks that one finding's shortening plays.
const MOST_TICKS: u64 = 60_000;

/// How many of some moves it takes until the fault shows, if it does.
fn moves_needed(
    bot: &mut Bot,
    suspect: &Suspect,
    moves: &[Move],
    spent: &mut u64,
) -> Option<usize> {
    for (count, next) in (1..).zip(moves) {
        let step = bot.act(next);
        *spent += u64::from(step.ticks);
        if suspect.shows_in(&step) {
            return Some(count);
        } else if step.is_final {
            break;
        }
    }
    None
}

/// Tries without each stretch of moves, and then with stretches half as long.
fn shortened(bot: &mut Bot, suspect: &Suspect, budget: u64) -> Vec<Move> {
    let (mut moves, mut spent) = (suspect.moves.clone(), 0);
    let mut length = moves.len() / 2;
    while length > 0 && spent < budget {
        bot.restart();
        let (mut start, mut before) = (0, bot.bookmark());
        while start + length < moves.len() && spent < budget {
            if let Some(needed) = moves_needed(bot, suspect, &moves[start + length..], &mut spent) {
                moves.truncate(start + length + needed);
                moves.drain(start..start + length);
                bot.restore(&before);
            } else {
                bot.restore(&before);
                spent += moves[start..start + length]
                    .iter()
                    .map(|it| u64::from(bot.act(it).ticks))
                    .sum::<u64>();
                (start, before) = (start + length, bot.bookmark());
            }
        }
        length = (length / 2).min(moves.len() / 2);
    }
    moves
}

/// `effort` is how many ticks the search has had.
pub(super) fn finding(bot: &mut Bot, suspect: Suspect, effort: u64) -> Finding {
    let share = if suspect.kind == Kind::Unreached { 200 } else { 20 };
    let moves = shortened(bot, &suspect, (effort / share).min(MOST_TICKS));
    let (mut replay, Suspect { kind, scene, position, message, .. }) =
        (bot.record(&moves), suspect);
    replay.report = Some(BugReport { reason: message.clone(), log: Vec::new() });
    Finding { kind, scene, position, message, replay }
}
