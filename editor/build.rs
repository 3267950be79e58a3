//! Lists the repository's own project, which the `demo` template builds into the program.

use std::{env, fs, io, path::Path};

const FOLDERS: [&str; 2] = ["assets", "scripts"];

fn list(root: &Path, folder: &str, found: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(root.join(folder))? {
        let entry = entry?;
        let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
        match entry.file_type()?.is_dir() {
            _ if path.contains("/.") || path == "scripts/types" || path == "assets/generators" => {}
            true => list(root, &path, found)?,
            false => found.push(path),
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut files = vec![".luarc.json".to_owned(), "riposte.toml".to_owned()];
    for folder in FOLDERS {
        println!("cargo::rerun-if-changed=../{folder}");
        list(Path::new(".."), folder, &mut files)?;
    }
    files.sort();
    let entries: String = files.iter().map(|path| format!("own!({path:?}),")).collect();
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&out).join("demo.rs"), format!("vec![{entries}]"))
}
