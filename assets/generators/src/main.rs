//! Writes the generated files into the project in the current folder. It needs `oggenc`.

use std::{
    fs,
    io::{self, Write},
    path::Path,
    process::{Command, Stdio},
};

fn compress(path: &str, wav: &[u8]) -> io::Result<()> {
    // With a fixed serial number, a sound that has not changed gives the same file.
    let mut encoder = Command::new("oggenc")
        .args(["--quiet", "--quality=5", "--serial=1", "--output", path, "-"])
        .stdin(Stdio::piped())
        .spawn()
        .map_err(|error| io::Error::other(format!("oggenc, from vorbis-tools: {error}")))?;
    encoder.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?.write_all(wav)?;
    if !encoder.wait()?.success() {
        return Err(io::Error::other(format!("oggenc could not write {path}")));
    }
    Ok(())
}

fn main() -> io::Result<()> {
    for (path, bytes) in riposte_art::files() {
        fs::create_dir_all(Path::new(path).with_file_name(""))?;
        fs::write(path, bytes)?;
    }
    fs::create_dir_all("assets/sounds")?;
    riposte_art::sounds().into_iter().try_for_each(|(path, wav)| compress(path, &wav))
}
