//! Mends the relative paths in a model's file when it, or a file that it uses, is moved.

use std::path::Path;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use riposte_world::{Result, files, json};
use serde_json::Value;

use super::container::{CHUNK_HEADER_BYTES, HEADER_BYTES, split_glb};
use crate::{project::tidy, relative_path};

const RESERVED: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'#').add(b'?').add(b':');

/// New content for the model at a path in a project, if it needs any after a move.
/// `moved` gives a path's new place, or none if it stays.
pub fn relink_gltf(
    bytes: &[u8],
    path: &str,
    moved: &dyn Fn(&str) -> Option<String>,
) -> Result<Option<Vec<u8>>> {
    let is_binary = bytes.starts_with(b"glTF");
    let chunk = if is_binary { split_glb(bytes)?.0 } else { bytes };
    let mut document: Value = json::parse(files::decode_text(chunk)?.trim_end_matches('\0'))?;
    let (new_path, mut has_changed) = (moved(path).unwrap_or(path.into()), false);
    for list in ["buffers", "images"] {
        let items = document.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        for uri in items.filter_map(|item| item.get_mut("uri")) {
            let Some(text) = uri.as_str().filter(|text| !text.starts_with("data:")) else {
                continue;
            };
            let relative = percent_decode_str(text).decode_utf8_lossy().replace('\\', "/");
            let old = tidy(&Path::new(path).with_file_name(&relative))
                .to_string_lossy()
                .replace('\\', "/");
            let new_way = relative_path(&new_path, &moved(&old).unwrap_or(old.clone()));
            if new_way != relative_path(path, &old) {
                (*uri, has_changed) =
                    (utf8_percent_encode(&new_way, RESERVED).to_string().into(), true);
            }
        }
    }
    if !has_changed || !is_binary {
        return Ok(has_changed.then(|| json::to_text(&document).into_bytes()));
    }
    let (mut text, start) = (document.to_string().into_bytes(), HEADER_BYTES + CHUNK_HEADER_BYTES);
    text.resize(text.len().next_multiple_of(4), b' ');
    let rest = &bytes[start + chunk.len()..];
    let [whole, own] =
        [start + text.len() + rest.len(), text.len()].map(|it| (it as u32).to_le_bytes());
    Ok(Some([&bytes[..8], &whole, &own, b"JSON", &text, rest].concat()))
}
