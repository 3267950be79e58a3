//! Lists the files that templates build into the program: the repository's own project, which is the
//! `demo`, and the folder of the `action-rpg`.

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
        println!("cargo::rerun-if-changed=../../{folder}");
        list(Path::new("../.."), folder, &mut files)?;
    }
    files.sort();
    let entries: String = files.iter().map(|path| format!("own!({path:?}),")).collect();
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&out).join("demo.rs"), format!("vec![{entries}]"))?;

    list_template("action-rpg", Path::new(&out))
}

fn list_template(name: &str, out: &Path) -> io::Result<()> {
    let root = Path::new("../templates").join(name).canonicalize()?;
    let mut files = vec!["riposte.toml".to_owned()];
    println!("cargo::rerun-if-changed=../templates/{name}");
    FOLDERS.iter().try_for_each(|folder| list(&root, folder, &mut files))?;
    files.sort();
    let entry = |path: &String| format!("({path:?}, &include_bytes!({:?})[..]),", root.join(path));
    fs::write(
        out.join(format!("{name}.rs")),
        format!("[{}]", String::from_iter(files.iter().map(entry))),
    )
}
