use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, File},
    io::{self, BufWriter, Seek, Write},
    path::Path,
};

use riposte_world::{Error, Result};
use zip::{
    ZipArchive, ZipWriter,
    result::{ZipError, ZipResult},
    write::SimpleFileOptions,
};

use super::{
    contents::Source,
    manifest::{Entry, Manifest},
};

/// Tells an archive that may be replaced from one of the user's own.
const COMMENT: &str = "Exported by Riposte";

fn open_export(path: &Path) -> Option<ZipArchive<File>> {
    let archive = ZipArchive::new(File::open(path).ok()?).ok()?;
    (archive.comment() == COMMENT.as_bytes()).then_some(archive)
}

pub(super) fn is_an_export(path: &Path) -> bool {
    open_export(path).is_some()
}

/// What the export that wrote an archive put into its folder, as far as that can be read.
pub(super) fn entries(path: &Path) -> BTreeSet<Entry> {
    let Some(mut archive) = open_export(path) else { return BTreeSet::new() };
    let count = archive.len();
    let entry = |index| {
        let file = archive.by_index(index).ok()?;
        let path = file.name().ok()?.split_once('/')?.1.to_owned();
        Entry::read(&path, file).ok()
    };
    (0..count).filter_map(entry).collect()
}

/// A new export. Its file has no name, so nothing is left of it if compressing is cut short.
pub(super) struct Archive {
    file: File,
    zip: ZipArchive<File>,
    top: String,
    pub(super) manifest: Manifest,
}

impl Archive {
    /// Zips the contents and their manifest under the name `top`, on the disk that `folder` is on.
    pub(super) fn new(
        contents: &BTreeMap<String, Source>,
        top: &str,
        executable: &str,
        folder: &Path,
    ) -> Result<Self> {
        let blame =
            |error: ZipError| Error::new(format!("cannot be written: {error}")).in_file(folder);
        let file = tempfile::tempfile_in(folder).map_err(|error| blame(error.into()))?;
        let mut zip = ZipWriter::new(BufWriter::new(&file));
        let mut manifest = Manifest::new(executable, BTreeSet::new());
        let mut add = |path: &str, bytes: &[u8]| -> ZipResult<Entry> {
            let mode = if path == executable { 0o755 } else { 0o644 };
            let options = SimpleFileOptions::default().unix_permissions(mode);
            zip.start_file(format!("{top}/{path}"), options)?;
            zip.write_all(bytes)?;
            Ok(Entry::read(path, bytes)?)
        };
        for (path, source) in contents {
            manifest.files.insert(add(path, &source.read()?).map_err(blame)?);
        }
        add(&Manifest::path(), manifest.to_text().as_bytes()).map_err(blame)?;
        let finish = || -> ZipResult<_> {
            zip.set_comment(COMMENT)?;
            zip.finish()?.flush()?;
            ZipArchive::new(file.try_clone()?)
        };
        let zip = finish().map_err(blame)?;
        Ok(Self { file, zip, top: top.into(), manifest })
    }

    /// Writes one of its files into a folder.
    pub(super) fn extract(&mut self, path: &str, folder: &Path) -> Result<()> {
        let target = folder.join(path);
        let mut write = || -> ZipResult<()> {
            let mut source = self.zip.by_name(&format!("{}/{path}", self.top))?;
            fs::create_dir_all(target.parent().unwrap_or(folder))?;
            let mut options = File::options();
            #[cfg(unix)]
            if path == self.manifest.executable {
                std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
            }
            let mut file = options.write(true).create_new(true).open(&target)?;
            io::copy(&mut source, &mut file)?;
            Ok(file.sync_all()?)
        };
        write().map_err(|error| Error::new(format!("cannot be written: {error}")).in_file(&target))
    }

    pub(super) fn save(&mut self, path: &Path) -> Result<()> {
        let mut write = || {
            let mut file = File::create_new(path)?;
            self.file.rewind()?;
            io::copy(&mut self.file, &mut file)?;
            file.sync_all()
        };
        write().map_err(|error| Error::new(format!("cannot be written: {error}")).in_file(path))
    }
}
