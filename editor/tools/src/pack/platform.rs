//! What an export for Windows or for macOS has of its own.

use std::path::{Path, PathBuf};

use image::{DynamicImage, imageops::FilterType};
use riposte_shell::EXPORT_MAC_FOLDER;
use riposte_world::{Error, Result};

/// The first bytes of a 64-bit Mach-O program, and of one for several processors.
const MACH_O: [[u8; 4]; 2] = [[0xcf, 0xfa, 0xed, 0xfe], [0xca, 0xfe, 0xba, 0xbe]];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Platform {
    Linux,
    Windows,
    Mac,
}

/// An `.icns` file with one picture, which is a PNG file of 512 pixels a side.
fn icns(icon: &DynamicImage) -> Result<Vec<u8>> {
    let mut png = std::io::Cursor::new(Vec::new());
    let icon = icon.resize_exact(512, 512, FilterType::Lanczos3).into_rgba8();
    icon.write_to(&mut png, image::ImageFormat::Png).map_err(Error::new)?;
    let chunk =
        |kind: &[u8; 4], data: &[u8]| [kind, &(8 + data.len() as u32).to_be_bytes(), data].concat();
    Ok(chunk(b"icns", &chunk(b"ic09", png.get_ref())))
}

fn property_list(title: &str, name: &str) -> String {
    let title = crate::html::escaped(&title.replace(char::is_control, " "));
    let id = format!("riposte.game.{:016x}", xxhash_rust::xxh3::xxh3_64(name.as_bytes()));
    let texts = [
        ("CFBundleExecutable", name),
        ("CFBundleIconFile", "icon.icns"),
        ("CFBundleIdentifier", &id),
        ("CFBundleName", &title),
        ("CFBundlePackageType", "APPL"),
    ];
    let entries =
        texts.map(|(key, text)| format!("  <key>{key}</key><string>{text}</string>\n")).concat();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\"><dict>\n{entries}  \
         <key>NSHighResolutionCapable</key><true/>\n</dict></plist>\n"
    )
}

fn with_icon(program: &[u8], icon: &DynamicImage) -> anyhow::Result<Vec<u8>> {
    let mut program = editpe::Image::parse(program)?;
    let mut resources = program.resource_directory().cloned().unwrap_or_default();
    resources.set_main_icon(icon)?;
    program.set_resource_directory(resources)?;
    Ok(program.data().into())
}

impl Platform {
    pub(super) fn of(path: &Path, player: &[u8]) -> Self {
        if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("exe")) {
            Self::Windows
        } else if player.first_chunk().is_some_and(|it| MACH_O.contains(it)) {
            Self::Mac
        } else {
            Self::Linux
        }
    }

    /// The export's folder, from the one that the user names.
    pub(super) fn folder(self, output: &Path, name: &str) -> PathBuf {
        if self == Self::Mac { output.join(self.top(name)) } else { output.into() }
    }

    /// The export's folder in its archive.
    pub(super) fn top(self, name: &str) -> String {
        if self == Self::Mac { format!("{name}.app/Contents") } else { name.into() }
    }

    /// From the export's folder.
    pub(super) fn executable(self, name: &str) -> String {
        match self {
            Self::Linux => name.into(),
            Self::Windows => format!("{name}.exe"),
            Self::Mac => format!("{EXPORT_MAC_FOLDER}/{name}"),
        }
    }

    /// The player and the icon, as this system wants them. Each has its path from the export's folder.
    pub(super) fn files(
        self,
        (title, name): (&str, &str),
        (path, player): (&Path, Vec<u8>),
        icon: Vec<u8>,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        let picture = || {
            image::load_from_memory(&icon)
                .map_err(|error| Error::new(error).in_file(riposte_shell::ICON_FILE))
        };
        let player = match self == Self::Windows && player.starts_with(b"MZ") {
            true => with_icon(&player, &picture()?).map_err(|error| {
                Error::new(format!("cannot be given an icon: {error}")).in_file(path)
            })?,
            false => player,
        };
        let mut files = vec![(self.executable(name), player)];
        if self == Self::Mac {
            files.push(("Info.plist".into(), property_list(title, name).into()));
            files.push(("Resources/icon.icns".into(), icns(&picture()?)?));
        } else {
            files.push((super::contents::ICON.into(), icon));
        }
        Ok(files)
    }
}
