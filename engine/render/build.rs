//! Compiles every variant of the shaders to SPIR-V, and writes a table of them.

use std::{env, error::Error, fs, path::Path};

use naga::{back::spv, valid};

const FOLDER: &str = "../../shaders";
const DEFORMS: [&str; 4] = ["", "SKINNED", "EXTRA", "SKINNED EXTRA"];

/// Each shader, with the lists of features from each of which a variant takes one entry.
const SHADERS: [(&str, &[&[&str]]); 6] = [
    ("surface", &[&["SHADED"], &DEFORMS, &["", "TEXTURED", "FULL", "FULL MASKED"]]),
    ("shadow", &[&DEFORMS, &["", "FULL MASKED"]]),
    ("sky", &[]),
    ("grid", &[]),
    ("outline", &[]),
    ("tone_map", &[&["", "NEUTRAL"]]),
];

fn main() {
    println!("cargo::rerun-if-changed={FOLDER}");
    if let Err(error) = compile_all() {
        eprintln!("{error}");
        std::process::exit(1);
    }
}

fn compile_all() -> Result<(), Box<dyn Error>> {
    let out = env::var("OUT_DIR")?;
    let mut table = String::new();
    for (shader, lists) in SHADERS {
        let mut variants = vec![Vec::new()];
        for list in lists {
            let extend = |base: &Vec<&'static str>| -> Vec<Vec<_>> {
                list.iter()
                    .map(|more| base.iter().copied().chain(more.split_whitespace()).collect())
                    .collect()
            };
            variants = variants.iter().flat_map(extend).collect();
        }
        for mut features in variants {
            features.sort_unstable();
            let file = Path::new(&out).join(format!("{shader}-{}.spv", features.join("-")));
            let words = compile(shader, &features)
                .map_err(|error| format!("shaders/{shader}.wesl {features:?}: {error}"))?;
            fs::write(&file, words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())?;
            table += &format!("({shader:?}, &{features:?}, include_bytes!({file:?})),\n");
        }
    }
    Ok(fs::write(Path::new(&out).join("shaders.rs"), format!("&[{table}]"))?)
}

fn compile(shader: &str, features: &[&str]) -> Result<Vec<u32>, Box<dyn Error>> {
    let mut linker = wesl::Wesl::new(FOLDER);
    linker.set_features(features.iter().map(|feature| (feature, true)));
    let source = linker.compile(&format!("package::{shader}").parse()?)?.to_string();
    let module =
        naga::front::wgsl::parse_str(&source).map_err(|error| error.emit_to_string(&source))?;
    let mut validator =
        valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::empty());
    let info = validator.validate(&module).map_err(|error| error.emit_to_string(&source))?;
    // Projections are already Vulkan's, so naga must not flip y. Points are drawn with FULL variants.
    let mut flags = spv::WriterFlags::empty();
    flags.set(spv::WriterFlags::FORCE_POINT_SIZE, features.contains(&"FULL"));
    let options = spv::Options {
        lang_version: (1, 3),
        flags,
        force_loop_bounding: false,
        ..spv::Options::default()
    };
    Ok(spv::write_vec(&module, &info, &options, None)?)
}
