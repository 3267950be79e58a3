//! Splits a `.glb` or `.gltf` file into its JSON and its binary chunk.

use riposte_world::{Result, fail, files, json};
use serde_json::Value;

use super::{mending::mend, schema::Root, unknown_extensions};

const MOST_OBJECTS: usize = 5_000_000;
pub(super) const HEADER_BYTES: usize = 12;
pub(super) const CHUNK_HEADER_BYTES: usize = 8;

pub(super) fn parse(bytes: &[u8]) -> Result<(Root, Option<&[u8]>)> {
    let (text, binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    // Each object takes far more memory than the few bytes that it takes in the file.
    if text.iter().filter(|&&byte| byte == b'{').count() > MOST_OBJECTS {
        fail!("has more than the limit of {MOST_OBJECTS} JSON objects");
    }
    let Ok(text) = files::decode_text(text) else {
        fail!("is not a glTF model: it is neither GLB nor JSON text");
    };
    // Some exporters pad the chunk with zeros, not spaces.
    let mut value: Value = json::parse(text.trim_end_matches('\0'))?;
    match value["asset"]["version"].as_str().unwrap_or_default() {
        "" => fail!("is not a glTF model: it has no `asset.version`"),
        version if !version.starts_with("2.") => fail!("is glTF {version}; export it as glTF 2.0"),
        _ => {}
    }
    mend(&mut value);
    let document: Root = json::from_value(value)?;
    let unknown = unknown_extensions(&document.extensions_required);
    if !unknown.is_empty() {
        fail!("requires {}, which Riposte does not support", unknown.join(" and "));
    }
    Ok((document, binary))
}

fn word(bytes: &[u8], at: usize) -> Result<usize> {
    match bytes.get(at..).and_then(|rest| rest.first_chunk()) {
        Some(word) => Ok(u32::from_le_bytes(*word) as usize),
        None => fail!("is cut short: it ends inside a header"),
    }
}

pub(super) fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let (version, length) = (word(bytes, 4)?, word(bytes, 8)?);
    if version != 2 {
        fail!("is GLB version {version}; export it as glTF 2.0");
    }
    if length > bytes.len() {
        fail!("is cut short: it has {} of its {length} bytes", bytes.len());
    }
    let Some((b"JSON", text, rest)) = next_chunk(&bytes[HEADER_BYTES.min(length)..length])? else {
        fail!("is damaged: its first chunk is not JSON");
    };
    let binary = next_chunk(rest)?.filter(|(kind, ..)| *kind == b"BIN\0");
    Ok((text, binary.map(|(_, data, _)| data)))
}

/// A chunk's type, its data, and the bytes after it.
type Chunk<'a> = (&'a [u8], &'a [u8], &'a [u8]);

fn next_chunk(bytes: &[u8]) -> Result<Option<Chunk<'_>>> {
    let Some((header, rest)) = bytes.split_at_checked(CHUNK_HEADER_BYTES) else {
        return Ok(None);
    };
    let Some((data, rest)) = rest.split_at_checked(word(header, 0)?) else {
        fail!("is cut short: a chunk runs past the end");
    };
    Ok(Some((&header[4..], data, rest)))
}
