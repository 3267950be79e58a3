use std::{
    fs::File,
    io::{self, BufWriter},
    path::Path,
};

use riposte_world::{Error, Result};
use tempfile::TempPath;
use zip::{ZipArchive, ZipWriter, result::ZipResult, write::SimpleFileOptions};

/// Tells an archive that may be replaced from one of the user's own.
const COMMENT: &str = "Exported by Riposte";

pub(super) fn is_an_export(path: &Path) -> bool {
    let archive = File::open(path).ok().and_then(|it| ZipArchive::new(it).ok());
    archive.is_some_and(|it| it.comment() == COMMENT.as_bytes())
}

fn add(
    zip: &mut ZipWriter<BufWriter<&File>>,
    path: &Path,
    name: &str,
    program: &str,
) -> ZipResult<()> {
    if path.is_file() {
        let mode = if name == program { 0o755 } else { 0o644 };
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        return Ok(io::copy(&mut File::open(path)?, zip).map(drop)?);
    }
    let mut inside =
        path.read_dir()?.map(|it| Ok(it?.file_name())).collect::<io::Result<Vec<_>>>()?;
    inside.sort();
    inside
        .iter()
        .try_for_each(|it| add(zip, &path.join(it), &format!("{name}/{}", it.display()), program))
}

/// Zips a folder's content under the name `top`, into a temporary file beside `archive`.
pub(super) fn write(
    folder: &Path,
    top: &str,
    executable: &str,
    archive: &Path,
) -> Result<TempPath> {
    let write = || -> ZipResult<TempPath> {
        // `create_new` gives the usual permissions, where tempfile's own are private to the owner.
        let file = tempfile::Builder::new()
            .make_in(archive.with_file_name(""), |it| File::create_new(it))?;
        let mut zip = ZipWriter::new(BufWriter::new(file.as_file()));
        zip.set_comment(COMMENT)?;
        add(&mut zip, folder, top, &format!("{top}/{executable}"))?;
        zip.finish()?.into_inner().map_err(io::Error::from)?.sync_all()?;
        Ok(file.into_temp_path())
    };
    write().map_err(|error| Error::new(format!("cannot be written: {error}")).in_file(archive))
}
