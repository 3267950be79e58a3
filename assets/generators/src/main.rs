//! Writes the generated files into the project in the current folder.

use std::{fs, io, path::Path};

fn main() -> io::Result<()> {
    riposte_art::files().into_iter().try_for_each(|(path, bytes)| {
        fs::create_dir_all(Path::new(path).with_file_name(""))?;
        fs::write(path, bytes)
    })
}
