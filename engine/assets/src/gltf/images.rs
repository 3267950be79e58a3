//! Decodes the images that materials use, in parallel.

use std::collections::HashSet;

use rayon::prelude::*;
use riposte_world::Result;

use super::{MISSING, accessor::Reader};
use crate::{
    Image, Material,
    decoding::{Progress, images::decode},
};

/// An image that no material uses, such as a fallback in another format, stays empty.
pub(super) fn read(
    reader: &Reader,
    materials: &[Material],
    progress: &Progress,
) -> Result<Vec<Image>> {
    let maps = materials.iter().flat_map(|material| material.all_maps().enumerate());
    let uses: HashSet<_> =
        maps.filter_map(|(place, map)| Some((map?.image, Material::is_color_map(place)))).collect();
    let read_one = |(index, image): (usize, &super::schema::Image)| {
        let [as_color, as_data] = [true, false].map(|is_color| uses.contains(&(index, is_color)));
        let decode =
            |bytes| decode(&reader.budget, bytes, (as_color != as_data).then_some(as_color));
        let decoded = match &reader.file.images[index] {
            _ if !as_color && !as_data => Ok(Image::default()),
            Some(bytes) => decode(bytes),
            None => {
                reader.view(image.buffer_view.map_or(MISSING, |it| it.value())).and_then(decode)
            }
        };
        progress.advance();
        decoded.map_err(|error| {
            match image.uri.as_deref().filter(|uri| !uri.starts_with("data:")) {
                Some(uri) => error.within(format_args!("image `{uri}`")),
                None => error.within(format_args!("image {index}")),
            }
        })
    };
    reader.document.images.par_iter().enumerate().map(read_one).collect()
}
