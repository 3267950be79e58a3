use std::{
    io::{self, BufRead},
    path::PathBuf,
};

use riposte_assets::{Assets, Project};
use riposte_dialogue::{Choice, Dialogue, Turn};
use riposte_shell::{VoiceArgs, print_line, print_note};

#[derive(clap::Args)]
pub struct Args {
    /// The name of a character's card or of a story, such as harbourmaster
    npc: String,
    /// The project's folder
    #[arg(long, value_name = "DIR", default_value = ".")]
    project: PathBuf,
    /// Decides which choices and variations come up
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many choices a turn has [default: as the card says]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(3..=4))]
    choices: Option<u8>,
    /// Start with part of the story, as in fact.met, quest.brother=1 or item.compass
    #[arg(long, value_name = "NAME[=N]")]
    given: Vec<String>,
    #[command(flatten)]
    voice: VoiceArgs,
}

/// Sets something like `quest.brother=1`. With no number, it is 1.
pub fn give(dialogue: &mut Dialogue, given: &str) -> riposte_world::Result<()> {
    let (name, number) = given.split_once('=').unwrap_or((given, "1"));
    let number =
        number.trim().to_lowercase().replace("true", "1").replace("false", "0").parse::<u16>();
    match (name.trim().to_lowercase().split_once('.'), number) {
        (Some(("fact", name)), Ok(number)) => dialogue.story.set_fact(name, number > 0),
        (Some(("quest", name)), Ok(number)) => dialogue.story.set_quest(name, number.into()),
        (Some(("item", name)), Ok(number)) => dialogue.story.give(name, number.into()),
        _ => {
            riposte_world::fail!("`{given}` must be like fact.met, quest.brother=1 or item.coin=5")
        }
    }
}

fn show(name: &str, turn: &Turn) {
    if let Some(heard) = &turn.heard {
        let changes = turn.changes.iter().filter(|it| it.amount != 0);
        let changes = changes.map(|it| format!(", {} {:+} to {}", it.axis, it.amount, it.value));
        print_line(format_args!("\n({heard}{})", String::from_iter(changes)));
    }
    print_line(format_args!("{name}: {}", turn.line));
    for (choice, number) in turn.choices.iter().zip(1..) {
        print_line(format_args!("  {number}. {}", choice.text));
    }
}

pub(crate) fn run(args: &Args, json: bool) -> anyhow::Result<()> {
    let assets = Assets::new(Project::open(&args.project)?);
    let (mut dialogue, mut services) = (Dialogue::default(), args.voice.services());
    args.given.iter().try_for_each(|it| give(&mut dialogue, it))?;
    dialogue.seed = args.seed;
    dialogue.start_named(&assets, &args.npc, args.choices.map(usize::from))?;
    let mut lines = io::stdin().lock().split(b'\n');
    loop {
        while dialogue.request().is_some() {
            let answer = services.wait(dialogue.request());
            dialogue.answer(answer);
        }
        let notices = dialogue.take_notices().into_iter().map(|it| it.to_string());
        services
            .take_notices()
            .into_iter()
            .chain(notices)
            .for_each(|it| print_note(format_args!("warning: {it}")));
        match dialogue.turn() {
            Some(turn) if json => print_line(serde_json::to_string(turn)?),
            turn => turn.into_iter().for_each(|turn| {
                show(
                    dialogue
                        .character()
                        .map(|it| it.name())
                        .or(turn.speaker.as_deref())
                        .unwrap_or(&args.npc),
                    turn,
                )
            }),
        }
        let Some(line) = dialogue.is_talking().then(|| lines.next()).flatten() else {
            return Ok(());
        };
        let line = String::from_utf8_lossy(&line?).trim().trim_start_matches('\u{feff}').to_owned();
        if dialogue.is_scripted() {
            let choices = dialogue.turn().map_or(&[][..], |it| &it.choices);
            let is_meant = |(choice, number): &(&Choice, usize)| {
                choice.only_goes_on()
                    || line.trim_end_matches(['.', ')']) == number.to_string()
                    || line.to_lowercase() == choice.text.to_lowercase()
            };
            match choices.iter().zip(1..).find(is_meant).map(|it| it.1) {
                Some(number) => dialogue.choose(number)?,
                None => print_note(format_args!(
                    "warning: a story takes only its choices, from 1 to {}",
                    choices.len()
                )),
            }
            continue;
        }
        // A number that is no choice is unclear, so that each line of input has one turn.
        match line.trim_end_matches(['.', ')']).parse().map(|number| dialogue.choose(number)) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => {
                print_note(format_args!("warning: {error}"));
                dialogue.say(&line)?;
            }
            Err(_) => dialogue.say(&line)?,
        }
    }
}
