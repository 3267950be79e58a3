//! Writes the generated files into the project in the current folder.

fn main() -> std::io::Result<()> {
    riposte_art::files().into_iter().try_for_each(|(path, bytes)| std::fs::write(path, bytes))
}
