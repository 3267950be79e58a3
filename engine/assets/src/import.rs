use std::{
    fs,
    path::{Path, PathBuf},
};

use riposte_world::{Error, Result, files};

use crate::{Assets, Model, decoding::Source};

const FOLDER: &str = "assets/models";

/// Checks a model, copies it and the files that it refers to into the project, and returns its path
/// there. Nothing is overwritten: the same content is reused, and other content gets a new name.
pub fn import_model(assets: &Assets, path: &Path) -> Result<String> {
    let project = assets.project();
    let source = Source::open(path, None)?;
    // Holding the model keeps it in the cache until the copy is looked up below.
    let _checked =
        assets.decode(&source, &path.file_name().unwrap_or_default().to_string_lossy())?;

    let own_file = &source.files[0].0;
    let inside = source.files.iter().all(|(file, _)| file.starts_with(project.root()));
    let target =
        if inside { own_file.clone() } else { copy_in(&source, &project.resolve(FOLDER)?)? };
    let relative = project.relative(&target);
    let relative = relative.ok_or_else(|| Error::new("its name is not Unicode").in_file(path))?;
    assets.reload(&relative)?;
    Ok(relative)
}

fn copy_in(source: &Source, folder: &Path) -> Result<PathBuf> {
    let mut attempt = 1;
    loop {
        let targets = layout(source, folder, attempt);
        let copies = || targets.iter().zip(source.files.iter().map(|(_, bytes)| bytes));
        let is_free = |(target, bytes): (&PathBuf, &std::sync::Arc<Vec<u8>>)| {
            !target.exists() || fs::read(target).is_ok_and(|there| there == **bytes)
        };
        if copies().all(is_free) {
            // The model's own file goes last, so that it never appears without the others.
            for (target, bytes) in copies().rev().filter(|(target, _)| !target.exists()) {
                files::write(target, bytes)?;
            }
            copy_sidecars(&source.files[0].0, &targets[0])?;
            return Ok(targets[0].clone());
        }
        attempt += 1;
    }
}

/// Brings along the markers and settings beside a model, unless the project already has some for it.
fn copy_sidecars(model: &Path, copy: &Path) -> Result<()> {
    for extension in Model::SIDECARS {
        let [from, to] = [model, copy].map(|model| model.with_extension(extension));
        if from.exists() && !to.exists() {
            files::write(&to, &files::read(&from)?)?;
        }
    }
    Ok(())
}

/// Where each file goes. Several files get a folder, in which their relative paths still hold.
fn layout(source: &Source, folder: &Path, attempt: u32) -> Vec<PathBuf> {
    let own_file = &source.files[0].0;
    let mut name = own_file.file_stem().unwrap_or_default().to_owned();
    if attempt > 1 {
        name.push(format!("-{attempt}"));
    }
    if source.files.len() == 1 {
        name.push(".");
        name.push(own_file.extension().unwrap_or("glb".as_ref()));
        return vec![folder.join(name)];
    }
    let paths = || source.files.iter().map(|(path, _)| path);
    let shared =
        own_file.ancestors().skip(1).find(|above| paths().all(|path| path.starts_with(above)));
    let depth = shared.map_or(0, |shared| shared.iter().count());
    paths()
        .map(|path| folder.join(&name).join(path.iter().skip(depth).collect::<PathBuf>()))
        .collect()
}
