use riposte_script::reference;
use riposte_shell::print_line;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Page {
    /// Every component, in Markdown
    Components,
    /// The Lua API, in Markdown
    Lua,
    /// The Lua API, as annotations for lua-language-server
    Annotations,
    /// Every number of combat, stamina and needs, as TOML
    Balance,
    /// Every setting of duels and training, as TOML
    Duel,
}

#[derive(clap::Args)]
pub struct Args {
    /// Which one
    page: Page,
}

pub(crate) fn run(args: &Args, json: bool) -> anyhow::Result<()> {
    let text = match args.page {
        Page::Components => reference::components_page(&riposte_game::registry()),
        Page::Balance => riposte_combat::Balance::DEFAULTS.into(),
        Page::Duel => riposte_game::Arena::DEFAULTS.into(),
        Page::Lua => reference::lua_page()?,
        Page::Annotations => reference::annotations(&riposte_game::registry())?,
    };
    if json {
        print_line(serde_json::json!({ "text": text }))
    } else {
        print_line(text.trim_end())
    }
    Ok(())
}
