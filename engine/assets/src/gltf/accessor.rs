//! Reads typed numbers out of buffers.

use std::borrow::Cow;

use riposte_world::{Error, Result, fail};

use super::{Budget, Source, check_finite, convert_each, item, meshopt, schema};

pub(super) struct Reader<'a> {
    pub(super) source: &'a Source,
    pub(super) document: &'a schema::Document,
    pub(super) budget: Budget,
    views: Vec<Cow<'a, [u8]>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Scalar {
    pub(super) fn of(component_type: u32) -> Result<Self> {
        Ok(match component_type {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            other => fail!("has the unknown component type {other}"),
        })
    }

    fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// `f64` holds every one of these types exactly.
    fn read(self, b: &[u8]) -> f64 {
        match self {
            Self::I8 => (b[0] as i8).into(),
            Self::U8 => b[0].into(),
            Self::I16 => i16::from_le_bytes([b[0], b[1]]).into(),
            Self::U16 => u16::from_le_bytes([b[0], b[1]]).into(),
            Self::U32 => u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
            Self::F32 => f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
        }
    }

    /// Maps the type's range to 0..1, or to -1..1 if it is signed.
    pub(super) fn normalize(self, value: f32) -> f32 {
        match self {
            Self::I8 => (value / 127.0).max(-1.0),
            Self::U8 => value / 255.0,
            Self::I16 => (value / 32767.0).max(-1.0),
            Self::U16 => value / 65535.0,
            Self::U32 | Self::F32 => value,
        }
    }
}

/// The number of components in an element of an accessor.
pub(super) fn width_of(accessor: &schema::Accessor) -> Result<usize> {
    Ok(match accessor.r#type.as_str() {
        "SCALAR" => 1,
        "VEC2" => 2,
        "VEC3" => 3,
        "VEC4" => 4,
        "MAT4" => 16,
        other => fail!("has the type `{other}`, which nothing here can use"),
    })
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
    pub(super) fn new(source: &'a Source) -> Result<Self> {
        let (document, budget) = (&source.document, Budget::default());
        let part = |buffer, offset, length| {
            slice(item(&source.buffers, buffer, "buffer")?, offset, length)
        };
        let views = convert_each(&document.buffer_views, "buffer view", |_, view| {
            let Some(packed) = &view.extensions.meshopt else {
                return Ok(part(view.buffer, view.byte_offset, view.byte_length)?.into());
            };
            let bytes = part(packed.buffer, packed.byte_offset, packed.byte_length)?;
            budget.charge(packed.count, packed.byte_stride)?;
            Ok(meshopt::decode(packed, bytes)?.into())
        })?;
        Ok(Self { source, document, budget, views })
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
        let convert = |scalar: Scalar, value: f64| match normalized {
            true => scalar.normalize(value as f32),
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
        convert: impl Fn(Scalar, f64) -> T,
    ) -> Result<Vec<T>> {
        let accessor = self.accessor(index)?;
        self.read_accessor(accessor, width, convert)
            .map_err(|error| error.within(format_args!("accessor {index}")))
    }

    fn read_accessor<T: Copy + Default>(
        &self,
        accessor: &schema::Accessor,
        width: usize,
        convert: impl Fn(Scalar, f64) -> T,
    ) -> Result<Vec<T>> {
        if width_of(accessor)? != width {
            fail!("is {}, where {width} numbers an element are needed", accessor.r#type);
        }
        let scalar = Scalar::of(accessor.component_type)?;
        let element = scalar.bytes() * width;
        let decode = |bytes: &[u8], into: &mut [T]| {
            for (number, bytes) in into.iter_mut().zip(bytes.chunks_exact(scalar.bytes())) {
                *number = convert(scalar, scalar.read(bytes));
            }
        };

        let elements = |view| self.elements(view, accessor.byte_offset, accessor.count, element);
        let dense = accessor.buffer_view.map(elements).transpose()?;
        self.budget.charge(accessor.count, width * size_of::<T>())?;
        let mut numbers = vec![T::default(); accessor.count * width];
        for (bytes, into) in dense.into_iter().flatten().zip(numbers.chunks_exact_mut(width)) {
            decode(bytes, into);
        }

        if let Some(schema::Sparse { count, indices, values }) = &accessor.sparse {
            let kind = Scalar::of(indices.component_type)?;
            let places =
                self.elements(indices.buffer_view, indices.byte_offset, *count, kind.bytes())?;
            let values = self.elements(values.buffer_view, values.byte_offset, *count, element)?;
            for (place, bytes) in places.map(|bytes| kind.read(bytes) as usize).zip(values) {
                let Some(into) = numbers.chunks_exact_mut(width).nth(place) else {
                    fail!("has a sparse index, {place}, past its {} elements", accessor.count);
                };
                decode(bytes, into);
            }
        }
        Ok(numbers)
    }

    /// The bytes of each of `count` elements, all of which are known to lie in the view.
    fn elements(
        &self,
        view: usize,
        offset: usize,
        count: usize,
        element: usize,
    ) -> Result<impl Iterator<Item = &[u8]>> {
        let bytes = self.view(view)?;
        let stride = self.document.buffer_views[view].byte_stride.filter(|&stride| stride > 0);
        let stride = stride.unwrap_or(element);
        if stride < element {
            fail!("has elements of {element} bytes, but a stride of {stride}");
        }
        let length =
            count.checked_sub(1).map_or(0, |n| n.saturating_mul(stride).saturating_add(element));
        Ok(slice(bytes, offset, length)?.chunks(stride).map(move |bytes| &bytes[..element]))
    }
}
