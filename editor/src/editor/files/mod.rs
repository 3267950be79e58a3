//! The project's files: bringing in, moving and deleting them.

pub(crate) mod imports;
pub(crate) mod moves;
pub(crate) mod references;
mod renames;
pub(crate) mod thumbnails;

pub(crate) use riposte_assets::has_extension;

pub(crate) use crate::kinds::FileKind;

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A file's name without any extension.
pub(crate) fn stem(path: &str) -> &str {
    file_name(path).split('.').next().unwrap_or_default()
}

pub(crate) fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}
