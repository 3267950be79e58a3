//! What the paths in project files say, without looking at the disk.

use crate::Model;

/// Whether a name ends in a dot and an extension such as `glb` or `scene.json`, in any letter case.
pub fn has_extension(path: &str, extension: &str) -> bool {
    let (path, extension) = (path.as_bytes(), extension.as_bytes());
    path.len()
        .checked_sub(extension.len() + 1)
        .is_some_and(|dot| path[dot] == b'.' && path[dot + 1..].eq_ignore_ascii_case(extension))
}

/// Splits `models/a.glb#name` into the file and the name of something in it.
pub fn split_model_path(path: &str) -> Option<(&str, &str)> {
    let (mark, _) = path.match_indices('#').find(|&(mark, _)| Model::is_file(&path[..mark]))?;
    Some((&path[..mark], &path[mark + 1..]))
}

/// The file beside a model that has its name and another extension. It need not exist.
pub fn sidecar_path(model: &str, extension: &str) -> String {
    let file = split_model_path(model).map_or(model, |(file, _)| file);
    format!("{}.{extension}", file.rsplit_once('.').map_or(file, |(stem, _)| stem))
}

/// The way from a file's folder to another file.
pub fn relative_path(from: &str, to: &str) -> String {
    let (from, to): (Vec<_>, Vec<_>) = (from.split('/').collect(), to.split('/').collect());
    let folder = &from[..from.len() - 1];
    let shared = folder.iter().zip(&to[..to.len() - 1]).take_while(|(a, b)| a == b).count();
    "../".repeat(folder.len() - shared) + &to[shared..].join("/")
}
