//! Reads typed numbers out of buffers.

use std::borrow::Cow;

use riposte_world::{Error, Result, fail};

use super::{
    File, convert_each,
    extensions::Meshopt,
    item, known, meshopt,
    schema::{
        self,
        accessor::{ComponentType, Type},
    },
    size,
};
use crate::decoding::{Budget, check_finite};

pub(super) struct Reader<'a> {
    pub(super) file: &'a File,
    pub(super) document: &'a schema::Root,
    pub(super) budget: Budget,
    views: Vec<Cow<'a, [u8]>>,
}

/// `f64` holds every one of these types exactly.
fn read_scalar(scalar: ComponentType, b: &[u8]) -> f64 {
    match scalar {
        ComponentType::I8 => (b[0] as i8).into(),
        ComponentType::U8 => b[0].into(),
        ComponentType::I16 => i16::from_le_bytes([b[0], b[1]]).into(),
        ComponentType::U16 => u16::from_le_bytes([b[0], b[1]]).into(),
        ComponentType::U32 => u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
        ComponentType::F32 => f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
    }
}

/// Maps a type's range to 0..1, or to -1..1 if it is signed.
pub(super) fn normalize(scalar: ComponentType, value: f32) -> f32 {
    match scalar {
        ComponentType::I8 => (value / 127.0).max(-1.0),
        ComponentType::U8 => value / 255.0,
        ComponentType::I16 => (value / 32767.0).max(-1.0),
        ComponentType::U16 => value / 65535.0,
        ComponentType::U32 | ComponentType::F32 => value,
    }
}

pub(super) fn scalar_of(accessor: &schema::Accessor) -> Result<ComponentType> {
    Ok(known(accessor.component_type, "component type")?.0)
}

/// The number of components in an element of an accessor.
pub(super) fn width_of(accessor: &schema::Accessor) -> Result<usize> {
    match known(accessor.type_, "type")? {
        Type::Mat2 | Type::Mat3 => fail!("holds small matrices, which nothing here can use"),
        other => Ok(other.multiplicity()),
    }
}

fn slice(bytes: &[u8], offset: usize, length: usize) -> Result<&[u8]> {
    bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
        let had = bytes.len();
        Error::new(format!(
            "is larger than its buffer: {length} bytes from byte {offset}, of {had}"
        ))
    })
}

impl<'a> Reader<'a> {
    pub(super) fn new(file: &'a File) -> Result<Self> {
        let (document, budget) = (&file.document, Budget::default());
        let part =
            |buffer, offset, length| slice(item(&file.buffers, buffer, "buffer")?, offset, length);
        let views = convert_each(&document.buffer_views, "buffer view", |_, view| {
            let Some(packed) = Meshopt::of(view)? else {
                let offset = view.byte_offset.map_or(0, size);
                return Ok(part(view.buffer.value(), offset, size(view.byte_length))?.into());
            };
            let bytes = part(packed.buffer, packed.byte_offset, packed.byte_length)?;
            budget.charge(packed.count, packed.byte_stride)?;
            Ok(meshopt::decode(&packed, bytes)?.into())
        })?;
        Ok(Self { file, document, budget, views })
    }

    pub(super) fn view(&self, index: usize) -> Result<&[u8]> {
        Ok(item(&self.views, index, "buffer view")?)
    }

    pub(super) fn accessor(&self, index: usize) -> Result<&'a schema::Accessor> {
        item(&self.document.accessors, index, "accessor")
    }

    /// Reads `width` finite numbers an element, one after another.
    pub(super) fn floats(&self, index: usize, width: usize) -> Result<Vec<f32>> {
        let normalized = self.accessor(index)?.normalized;
        let convert = |scalar, value: f64| match normalized {
            true => normalize(scalar, value as f32),
            false => value as f32,
        };
        let numbers = self.read(index, width, convert)?;
        check_finite(&numbers).map_err(|error| error.within(format_args!("accessor {index}")))?;
        Ok(numbers)
    }

    pub(super) fn indices(&self, index: usize) -> Result<Vec<u32>> {
        self.read(index, 1, |_, value| value as u32)
    }

    fn read<T: Copy + Default>(
        &self,
        index: usize,
        width: usize,
        convert: impl Fn(ComponentType, f64) -> T,
    ) -> Result<Vec<T>> {
        let accessor = self.accessor(index)?;
        self.read_accessor(accessor, width, convert)
            .map_err(|error| error.within(format_args!("accessor {index}")))
    }

    fn read_accessor<T: Copy + Default>(
        &self,
        accessor: &schema::Accessor,
        width: usize,
        convert: impl Fn(ComponentType, f64) -> T,
    ) -> Result<Vec<T>> {
        let (found, count) = (width_of(accessor)?, size(accessor.count));
        if found != width {
            fail!("has {found} numbers an element, where {width} are needed");
        }
        let scalar = scalar_of(accessor)?;
        let element = scalar.size() * width;
        let decode = |bytes: &[u8], into: &mut [T]| {
            for (number, bytes) in into.iter_mut().zip(bytes.chunks_exact(scalar.size())) {
                *number = convert(scalar, read_scalar(scalar, bytes));
            }
        };

        let offset = accessor.byte_offset.map_or(0, size);
        let dense = accessor.buffer_view.map(|view| self.elements(view, offset, count, element));
        let dense = dense.transpose()?;
        self.budget.charge(count, width * size_of::<T>())?;
        let mut numbers = vec![T::default(); count * width];
        for (bytes, into) in dense.into_iter().flatten().zip(numbers.chunks_exact_mut(width)) {
            decode(bytes, into);
        }

        if let Some(sparse) = &accessor.sparse {
            let (indices, values, changed) = (&sparse.indices, &sparse.values, size(sparse.count));
            let kind = known(indices.component_type, "type of sparse index")?.0;
            let places = self.elements(
                indices.buffer_view,
                size(indices.byte_offset),
                changed,
                kind.size(),
            )?;
            let values =
                self.elements(values.buffer_view, size(values.byte_offset), changed, element)?;
            for (place, bytes) in places.map(|it| read_scalar(kind, it) as usize).zip(values) {
                let Some(into) = numbers.chunks_exact_mut(width).nth(place) else {
                    fail!("has a sparse index, {place}, past its {count} elements");
                };
                decode(bytes, into);
            }
        }
        Ok(numbers)
    }

    /// The bytes of each of `count` elements, all of which are known to lie in the view.
    fn elements(
        &self,
        view: schema::Index<schema::buffer::View>,
        offset: usize,
        count: usize,
        element: usize,
    ) -> Result<impl Iterator<Item = &[u8]>> {
        let bytes = self.view(view.value())?;
        let stride = self.document.buffer_views[view.value()].byte_stride.map(|stride| stride.0);
        let stride = stride.filter(|&stride| stride > 0).unwrap_or(element);
        if stride < element {
            fail!("has elements of {element} bytes, but a stride of {stride}");
        }
        let length =
            count.checked_sub(1).map_or(0, |n| n.saturating_mul(stride).saturating_add(element));
        Ok(slice(bytes, offset, length)?.chunks(stride).map(move |bytes| &bytes[..element]))
    }
}
