use std::path::PathBuf;

use anyhow::Context;
use riposte_assets::{Assets, Project};
use riposte_dialogue::Character;
use riposte_language::SentenceModel;
use riposte_shell::{print_line, print_note};

#[derive(clap::Args)]
pub struct Args {
    /// OWNER/NAME or OWNER/NAME@REVISION on Hugging Face, or a folder with config.json, tokenizer.json and model.safetensors
    #[arg(default_value = SentenceModel::USUAL)]
    source: String,
    /// A project whose examples to prepare now, so that its first talk is quick
    #[arg(long, value_name = "DIR", default_value = ".")]
    project: PathBuf,
}

pub(crate) fn run(args: &Args, json: bool) -> anyhow::Result<()> {
    let folder = SentenceModel::usual_folder()
        .context("there is no data folder; set RIPOSTE_SENTENCE_MODEL")?;
    let model = SentenceModel::install(&args.source, &folder, &mut |file| {
        print_note(format_args!("Getting {file}"))
    })?;
    if let Ok(assets) = Project::open(&args.project).map(Assets::new) {
        for card in assets.project().files().iter().filter(|it| Character::is_card(it)) {
            print_note(format_args!("Preparing {card}"));
            let prepared = Character::of(&assets, card).and_then(|it| model.hearing(&it));
            prepared
                .err()
                .into_iter()
                .for_each(|error| print_note(format_args!("warning: {error}")));
        }
    }
    let source = model.source().unwrap_or_else(|| args.source.clone());
    match json {
        true => {
            print_line(serde_json::json!({ "folder": folder.to_string_lossy(), "source": source }))
        }
        false => print_line(format_args!("Installed in {}, from {source}", folder.display())),
    }
    Ok(())
}
