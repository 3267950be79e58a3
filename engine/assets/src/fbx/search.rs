//! Finds the files that an FBX or OBJ names. It holds paths from its author's machine, often with
//! other letter case, and packs often ship a PNG where it names a PSD.

use crate::{decoding::LinkedFiles, has_extension};

/// What the names of folders for textures start with.
const FOLDER_NAMES: [&str; 5] = ["tex", "material", "map", "image", "skin"];

/// The names in a folder, given from the model's own with a closing slash.
fn list(linked: &LinkedFiles, folder: &str) -> Vec<String> {
    let entries = linked.resolve(folder).ok().and_then(|path| path.read_dir().ok());
    let entries = entries.into_iter().flatten().flatten();
    let mut names = Vec::from_iter(entries.filter_map(|it| it.file_name().into_string().ok()));
    names.sort();
    names
}

fn texture_folders(linked: &LinkedFiles, within: &str) -> Vec<String> {
    let is_likely = |name: &String| {
        let lower = name.to_lowercase();
        has_extension(name, "fbm") || FOLDER_NAMES.iter().any(|start| lower.starts_with(start))
    };
    list(linked, within).into_iter().filter(is_likely).map(|it| format!("{within}{it}/")).collect()
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The path from the model's folder to a file with one of some extensions, for one that it names.
pub(super) fn find(linked: &LinkedFiles, written: &str, extensions: &[&str]) -> Option<String> {
    let written = written.replace('\\', "/");
    let (folder, name) = written.split_at(written.rfind('/').map_or(0, |slash| slash + 1));
    let is_usable = |path: &String| {
        extensions.iter().any(|it| has_extension(path, it))
            && linked.resolve(path).is_ok_and(|it| it.is_file())
    };
    if is_usable(&written) {
        return Some(written);
    }
    let mut folders = vec![folder.to_owned(), String::new()];
    folders.extend(["", "../"].iter().flat_map(|within| texture_folders(linked, within)));
    let name = name.to_lowercase();
    let mut alike = Vec::new();
    for folder in folders {
        for other in list(linked, &folder) {
            let lower = other.to_lowercase();
            if stem(&lower) == stem(&name) {
                alike.push((lower != name, format!("{folder}{other}")));
            }
        }
    }
    alike.sort_by_key(|(has_other_extension, _)| *has_other_extension);
    alike.into_iter().map(|(_, path)| path).find(is_usable)
}
