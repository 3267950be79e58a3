//! Reads a glTF file's document, and the buffers and images that it refers to.

use std::sync::Arc;

use percent_encoding::percent_decode_str;
use riposte_world::{Error, Result, fail};

use super::{
    container, convert_each,
    extensions::{self, MESHOPT, Meshopt, MeshoptBuffer},
    schema, size,
};
use crate::decoding::{Bytes, LinkedFiles};

pub(crate) struct File {
    pub(super) document: schema::Root,
    pub(super) buffers: Vec<Bytes>,
    /// The encoded bytes of each image that has a URI.
    pub(super) images: Vec<Option<Bytes>>,
}

impl File {
    pub(crate) fn open(bytes: &[u8], linked: &mut LinkedFiles) -> Result<Self> {
        let (document, binary) = container::parse(bytes)?;
        let buffers = convert_each(&document.buffers, "buffer", |index, buffer| {
            let others = buffer.extensions.as_ref().map(|it| &it.others);
            let packed: Option<MeshoptBuffer> = extensions::find(others, MESHOPT)?;
            let data = match (&buffer.uri, binary) {
                // Only readers that lack the extension need a fallback.
                _ if packed.is_some_and(|it| it.fallback) => return Ok(Bytes::default()),
                (Some(uri), _) => fetch(uri, linked)?,
                (None, Some(binary)) if index == 0 => Arc::new(binary.to_vec()),
                (None, _) if is_only_compressed(&document, index) => return Ok(Bytes::default()),
                (None, _) => fail!("is missing: it has no `uri` and no binary chunk"),
            };
            let wanted = size(buffer.byte_length);
            if data.len() < wanted {
                let name = buffer.uri.as_deref().filter(|uri| !uri.starts_with("data:"));
                let name = name.unwrap_or("its data");
                fail!("{name} is cut short: it has {} of its {wanted} bytes", data.len());
            }
            Ok(data)
        })?;
        let images = convert_each(&document.images, "image", |_, image| {
            image.uri.as_deref().map(|uri| fetch(uri, linked)).transpose()
        })?;
        Ok(Self { document, buffers, images })
    }
}

/// Whether every view of a buffer has its real data elsewhere, compressed.
fn is_only_compressed(document: &schema::Root, buffer: usize) -> bool {
    let mut views = document.buffer_views.iter().filter(|view| view.buffer.value() == buffer);
    views.all(|view| !matches!(Meshopt::of(view), Ok(None)))
}

fn fetch(uri: &str, linked: &mut LinkedFiles) -> Result<Bytes> {
    if let Ok(data) = data_url::DataUrl::process(uri) {
        let (bytes, _) = data.decode_to_vec().map_err(|_| Error::new("has damaged base64"))?;
        return Ok(Arc::new(bytes));
    }
    linked.fetch(&percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/"))
}
