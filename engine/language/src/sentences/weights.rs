//! Reads a safetensors file piece by piece. Most of a multilingual model is words that never come up.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    ops::Range,
    path::Path,
    sync::{Mutex, PoisonError},
};

use ndarray::{Array1, Array2};
use riposte_world::{Error, Result, fail};
use safetensors::{Dtype, tensor::Metadata};

const LARGEST_HEADER: u64 = 16 << 20;

pub(super) struct Weights {
    file: Mutex<File>,
    metadata: Metadata,
    start: u64,
}

pub(super) fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|it| f32::from_le_bytes(*it)).collect()
}

impl Weights {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let (mut file, mut length) = (File::open(path).map_err(Error::new)?, [0; 8]);
        let damaged = || Error::new("is not a whole safetensors file");
        file.read_exact(&mut length).map_err(|_| damaged())?;
        let length = u64::from_le_bytes(length).min(LARGEST_HEADER);
        let mut header = vec![0; length as usize];
        file.read_exact(&mut header).map_err(|_| damaged())?;
        let metadata: Metadata = serde_json::from_slice(&header).map_err(|_| damaged())?;
        let (start, size) = (8 + length, file.metadata().map_err(Error::new)?.len());
        if size - start != metadata.data_len() as u64 {
            return Err(damaged());
        }
        Ok(Self { file: Mutex::new(file), metadata, start })
    }

    /// Some rows, or all, of a tensor whose rows have a width. A vector is one row.
    pub(super) fn rows(
        &self,
        name: &str,
        width: usize,
        rows: Option<Range<usize>>,
    ) -> Result<Array2<f32>> {
        let Some(info) = self.metadata.info(name) else { fail!("has no tensor `{name}`") };
        let count = match (info.dtype, info.shape.as_slice()) {
            (Dtype::F32, &[found]) if found == width => 1,
            (Dtype::F32, &[count, found]) if found == width => count,
            (kind, shape) => {
                fail!("`{name}` is {kind} {shape:?}, and must be F32 and {width} wide")
            }
        };
        let rows = rows.unwrap_or(0..count);
        if rows.end > count {
            fail!("`{name}` has {count} rows, and row {} is needed", rows.end - 1);
        }
        let (mut bytes, offset) =
            (vec![0; rows.len() * width * 4], info.data_offsets.0 + rows.start * width * 4);
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.start + offset as u64)).map_err(Error::new)?;
        file.read_exact(&mut bytes).map_err(Error::new)?;
        Array2::from_shape_vec((rows.len(), width), floats(&bytes)).map_err(Error::new)
    }

    pub(super) fn row(&self, name: &str, width: usize, row: usize) -> Result<Array1<f32>> {
        Ok(self.rows(name, width, Some(row..row + 1))?.row(0).to_owned())
    }
}
