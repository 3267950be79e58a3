//! Conversations that are written out in ink, and compiled by bladeink.

mod outline;
mod running;
mod source;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use bladeink_compiler::{Compiler, CompilerError, CompilerOptions};
use riposte_assets::{Assets, DataFile, has_extension};
use riposte_world::{Error, Result, fail};
use serde_json::Value;

use outline::Outline;
pub(crate) use running::{Bookmark, Step, value_of};
pub use source::InkSource;

/// A story, compiled.
#[derive(Debug)]
pub struct Ink {
    id: String,
    path: String,
    json: String,
    outline: Outline,
}

/// Each story by its path, as of a generation of the assets.
#[derive(Default)]
struct Compiled(Mutex<HashMap<String, (u64, Arc<Ink>)>>);

pub(crate) fn id_of(path: &str) -> String {
    let file = path.rsplit(['/', '\\']).next().unwrap_or_default().trim().to_lowercase();
    file.strip_suffix(".ink").unwrap_or(&file).to_owned()
}

impl Ink {
    /// What the name of its file ends in.
    pub const EXTENSION: &str = "ink";

    /// The path of the story that has one or, wherever it lies, a name such as `smith`.
    pub fn find(assets: &Assets, name: &str) -> Result<Option<String>> {
        let (mut files, id) = (assets.project().files(), id_of(name));
        files.retain(|it| has_extension(it, Self::EXTENSION) && id_of(it) == id);
        match &files[..] {
            [first, second, ..] => {
                Err(Error::new(format!("has the same name as {first}; rename one")).in_file(second))
            }
            _ => Ok(files.pop()),
        }
    }

    /// The story at a path, with the files that it includes.
    pub fn at(assets: &Assets, path: &str) -> Result<Arc<Self>> {
        let (cache, generation) = (assets.derived::<Compiled>(), assets.generation());
        let mut cache = cache.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = cache.get(path).filter(|it| it.0 == generation) {
            return Ok(known.clone());
        }
        let ink = Arc::new(Self::compile(assets, path, &assets.required::<InkSource>(path)?.0)?);
        cache.insert(path.into(), (generation, ink.clone()));
        Ok(ink)
    }

    /// The story that a file would hold with a text in it.
    pub fn compile(assets: &Assets, path: &str, text: &str) -> Result<Self> {
        let source = InkSource::parse(text).map_err(|error| error.in_file(path))?;
        let undeclared = running::FUNCTIONS.iter().filter(|(name, _)| !source.declares(name));
        let declarations = String::from_iter(
            undeclared.map(|(name, parameters)| format!("EXTERNAL {name}({parameters})\n")),
        );
        let include = |name: &str| {
            let file = assets.required::<InkSource>(&InkSource::beside(path, name));
            file.map(|it| it.for_the_compiler().0)
                .map_err(|error| CompilerError::invalid_source(error.to_string()))
        };
        let compiler = Compiler::with_options(CompilerOptions {
            count_all_visits: true,
            source_filename: Some(path.into()),
        });
        let compile = std::panic::AssertUnwindSafe(|| {
            compiler.compile_with_file_handler(
                &(declarations.clone() + &source.for_the_compiler().0),
                include,
            )
        });
        let json = match std::panic::catch_unwind(compile) {
            Ok(Ok(json)) => json,
            Ok(Err(
                CompilerError::InvalidSource { message, file, line }
                | CompilerError::UnsupportedFeature { message, file, line },
            )) => {
                let file = file
                    .filter(|it| it != path)
                    .map_or(path.into(), |name| InkSource::beside(path, &name));
                let (own, added) = (
                    assets.required::<InkSource>(&file).ok(),
                    if file == path { declarations.lines().count() } else { 0 },
                );
                let faulty = own.as_deref().filter(|_| file != path).unwrap_or(&source);
                let line = line.and_then(|it| {
                    faulty.for_the_compiler().1.get(it.saturating_sub(added + 1)).copied()
                });
                let line = line.or_else(|| faulty.line_for(&message)).unwrap_or(1);
                return Err(Error::new(message).in_file(file).at_line(line));
            }
            Err(_) => return Err(Error::new("is no ink that the compiler can read").in_file(path)),
        };
        let Ok(outline) = serde_json::from_str::<Value>(&json).map(|it| Outline::of(&it)) else {
            fail!("{path}: is nested too deeply");
        };
        if let Some(name) = outline.unknown_name() {
            let included = source.includes().into_iter().map(|name| InkSource::beside(path, &name));
            let mut elsewhere = included.filter_map(|file| {
                Some((assets.required::<InkSource>(&file).ok()?.line_with(name)?, file))
            });
            let (line, file) = source
                .line_with(name)
                .map(|line| (line, path.into()))
                .or_else(|| elsewhere.next())
                .unwrap_or((1, path.into()));
            return Err(Error::new(format!("there is no variable or function called `{name}`"))
                .in_file(file)
                .at_line(line));
        }
        Ok(Self { id: id_of(path), path: path.into(), json, outline })
    }

    /// Its file's name in lower case, with no extension. Scripts and saved games know it by that.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// That of its file.
    pub fn path(&self) -> &str {
        &self.path
    }
}
