//! What goes where in an export's folder.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use riposte_assets::Project;
use riposte_shell::{EXPORT_FOLDER, EXPORT_SHADERS};
use riposte_world::{Result, files};

use super::{blame, manifest::Manifest, shaders};

pub(super) const ICON: &str = "icon.png";
pub(super) const LICENCES: &str = "licences";
const NOTICES: [(&str, &str); 2] = [
    ("riposte.txt", include_str!("../../../../LICENSE")),
    ("third-party.txt", include_str!("../../../../runtime/third-party.txt")),
];

pub(super) enum Source {
    File(PathBuf),
    Made(Vec<u8>),
}

impl Source {
    pub(super) fn read(&self) -> Result<Vec<u8>> {
        match self {
            Self::File(path) => files::read(path),
            Self::Made(bytes) => Ok(bytes.clone()),
        }
    }
}

/// `LICENSE-MIT`, `COPYING.LESSER` and `Credits.md` are, but not `license.key` or `notice.sh`.
pub(super) fn is_a_licence(name: &str) -> bool {
    const STARTS: [&str; 5] = ["license", "licence", "copying", "notice", "credits"];
    const DOCUMENTS: [&str; 9] =
        ["txt", "md", "markdown", "rst", "adoc", "htm", "html", "pdf", "rtf"];
    const SECRETS: [&str; 4] = ["key", "secret", "token", "password"];
    let is_a_document = name.rsplit_once('.').is_none_or(|(_, extension)| {
        DOCUMENTS.contains(&&*extension.to_lowercase()) || !extension.contains(char::is_lowercase)
    });
    let name = name.to_lowercase();
    let rest = STARTS.iter().find_map(|start| name.strip_prefix(start));
    let is_secret = |word: &str| SECRETS.contains(&word.trim_end_matches('s'));
    let has_secret = |rest: &str| rest.split(|it: char| !it.is_alphabetic()).any(is_secret);
    is_a_document && rest.is_some_and(|rest| !has_secret(rest))
}

/// By their paths from the export's folder. The manifest is not among them. `own` are the platform's.
pub(super) fn list(
    project: &Project,
    used: &BTreeSet<String>,
    own: Vec<(String, Vec<u8>)>,
) -> Result<BTreeMap<String, Source>> {
    let mut contents = BTreeMap::new();
    for path in used {
        contents.insert(format!("{EXPORT_FOLDER}/{path}"), Source::File(project.find(path)?));
    }
    contents.remove(&Manifest::path());
    for entry in project.root().read_dir().map_err(blame(project.root()))?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if is_a_licence(&name) && entry.path().is_file() {
            contents.insert(format!("{LICENCES}/{name}"), Source::File(project.find(&name)?));
        }
    }
    for (name, text) in NOTICES {
        contents.insert(format!("{LICENCES}/{name}"), Source::Made(text.into()));
    }
    contents.insert(
        format!("{EXPORT_FOLDER}/{EXPORT_SHADERS}"),
        Source::Made(shaders::bundle(project, used)?),
    );
    contents.extend(own.into_iter().map(|(path, bytes)| (path, Source::Made(bytes))));
    Ok(contents)
}
