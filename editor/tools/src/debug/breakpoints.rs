//! The `setBreakpoints` request.

use std::path::{Path, PathBuf};

use anyhow::Context;
use riposte_assets::Project;
use riposte_game::Breakpoint;
use riposte_script::Scripts;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Adapter;

#[derive(Deserialize)]
struct Arguments {
    source: Source,
    breakpoints: Option<Vec<Wanted>>,
    /// What older clients send.
    #[serde(default)]
    lines: Vec<usize>,
}

#[derive(Deserialize)]
struct Source {
    path: PathBuf,
}

#[derive(Deserialize)]
struct Wanted {
    line: usize,
    condition: Option<String>,
}

impl Adapter {
    /// A script's project, and its path there. Breakpoints may come before `launch` does.
    fn place_of(&self, path: &Path) -> anyhow::Result<(Project, String)> {
        let project = match &self.launch {
            Some(launch) => launch.assets.project().clone(),
            None => Project::open(
                path.ancestors()
                    .find(|it| it.join(Project::FILE).is_file())
                    .context("lies in no project")?,
            )?,
        };
        let real = project.root().join(path).canonicalize()?;
        let file = project.relative(&real).context("lies outside the project")?;
        Ok((project, file))
    }

    pub(super) fn set_breakpoints(&mut self, arguments: Value) -> anyhow::Result<Value> {
        let Arguments { source, breakpoints, lines } = serde_json::from_value(arguments)?;
        let wanted = breakpoints.unwrap_or_else(|| {
            lines.iter().map(|&line| Wanted { line, condition: None }).collect()
        });
        // From the disk, where the file may be newer than the game's.
        let code = self.place_of(&source.path).and_then(|(project, file)| {
            Ok((project.read(&file, |text| Scripts::lines_with_code(&file, text))?, file))
        });
        let (mut accepted, mut answers) = (Vec::new(), Vec::new());
        for Wanted { line, condition } in wanted {
            let placed =
                code.as_ref().map_err(|error| format!("{error:#}")).and_then(|(lines, file)| {
                    let line = lines
                        .range(line.saturating_add(self.line_offset)..)
                        .next()
                        .ok_or("There is no code on this line, or after it.")?;
                    Ok(Breakpoint {
                        condition: condition.unwrap_or_default(),
                        ..Breakpoint::new(file, *line)
                    })
                });
            answers.push(match &placed {
                Ok(breakpoint) => json!({ "verified": true, "line": breakpoint.line - self.line_offset, "source": { "path": source.path } }),
                Err(cause) => json!({ "verified": false, "line": line, "message": cause }),
            });
            accepted.extend(placed);
        }
        self.breakpoints.insert(source.path, accepted);
        Ok(json!({ "breakpoints": answers }))
    }

    pub(super) fn all_breakpoints(&self) -> Vec<Breakpoint> {
        let is_plain = self.launch.as_ref().is_some_and(|launch| launch.is_plain);
        self.breakpoints.values().flatten().filter(|_| !is_plain).cloned().collect()
    }
}
