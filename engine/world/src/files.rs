//! Reading files within a size limit, and writing them so that a crash loses nothing.

use std::{fs, io, io::Write, path::Path};

use crate::{Error, Result};

const MIB: u64 = 1 << 20;
/// The most that any file may have.
pub const MAX_BINARY_BYTES: u64 = 1024 * MIB;
const MAX_TEXT_BYTES: u64 = 256 * MIB;

/// Reads a file of at most 1 GiB.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_at_most(path, MAX_BINARY_BYTES)
}

/// Reads a text file of at most 256 MiB: UTF-8, or whatever its byte order mark says.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_at_most(path, MAX_TEXT_BYTES)?;
    decode_text(&bytes).map_err(|error| error.in_file(path))
}

/// Decodes UTF-8, or whatever a byte order mark says.
pub fn decode_text(bytes: &[u8]) -> Result<String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(Error::new("is not UTF-8 text; save it as UTF-8")),
    }
}

/// Reads a file of at most some bytes.
pub fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let blame = |cause: String| Error::new(cause).in_file(path);
    let unreadable = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => blame("no such file".into()),
        _ => blame(format!("cannot be read: {error}")),
    };
    let metadata = fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(blame("is not a file".into()));
    }
    if metadata.len() > limit {
        return Err(blame(format!("is larger than the limit of {} MiB", limit / MIB)));
    }
    fs::read(path).map_err(unreadable)
}

/// Replaces or creates a file and its folders. At every moment the old or the new file is whole.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes)
        .map_err(|error| Error::new(format!("cannot be written: {error}")).in_file(path))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Writing through a link keeps the link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    // `create_new` gives the usual permissions, where tempfile's own are private to the owner.
    let mut temporary =
        tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    if let Ok(old) = fs::metadata(&path) {
        if !old.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        } else if old.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.write_all(bytes)?;
    temporary.as_file().sync_all()?;
    temporary.persist(&path)?;
    #[cfg(unix)]
    fs::File::open(folder)?.sync_all()?;
    Ok(())
}

/// Refuses a file whose format version this release cannot read.
pub fn check_version(found: Option<u64>, current: u64) -> Result<()> {
    match found {
        None | Some(0) => crate::fail!("has no `version`; the current one is {current}"),
        Some(newer) if newer > current => crate::fail!(
            "has format version {newer}, and this Riposte reads up to {current}; update Riposte"
        ),
        Some(_) => Ok(()),
    }
}
