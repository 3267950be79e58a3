//! From bytes to ONNX's messages, and from those to numbers.

use half::f16;
use riposte_world::{Error, Result, fail};
use rten_onnx::{
    onnx::{DataLocation, DataType, ModelProto, TensorProto},
    protobuf::varint::read_varint,
};

use super::Tensor;

const DEEPEST: usize = 16;

/// The kinds of message that hold others.
#[derive(Clone, Copy)]
enum Message {
    Model,
    Graph,
    Node,
    Attribute,
    Tensor,
    ValueInfo,
    Type,
    TensorType,
    Shape,
    Sequence,
    Leaf,
}

impl Message {
    /// What the parser reads a field as, by its number in `onnx.proto`.
    fn child(self, field: u64) -> Option<Self> {
        Some(match (self, field) {
            (Self::Model, 7) | (Self::Attribute, 6) => Self::Graph,
            (Self::Model, 8 | 14) | (Self::Tensor, 13) | (Self::Shape, 1) => Self::Leaf,
            (Self::Graph, 1) => Self::Node,
            (Self::Graph | Self::Attribute, 5) => Self::Tensor,
            (Self::Graph, 11..=13) => Self::ValueInfo,
            (Self::Node, 5) => Self::Attribute,
            (Self::ValueInfo, 2) | (Self::Sequence, 1) => Self::Type,
            (Self::Type, 1) => Self::TensorType,
            (Self::Type, 4) => Self::Sequence,
            (Self::TensorType, 2) => Self::Shape,
            _ => return None,
        })
    }
}

pub(crate) fn decode(bytes: &[u8]) -> Result<ModelProto> {
    if check_framing(bytes, Message::Model, 0).is_none() {
        fail!("it is cut short, damaged, or of another format");
    }
    ModelProto::parse_buf(bytes).map_err(Error::new)
}

/// The parser allocates whatever length a field claims, and recurses without a limit.
fn check_framing(mut bytes: &[u8], message: Message, depth: usize) -> Option<()> {
    if depth > DEEPEST {
        return None;
    }
    while !bytes.is_empty() {
        let tag = read_varint(&mut bytes).ok()?;
        let (field, wire_type) = (tag >> 3, tag & 7);
        let length = match wire_type {
            0 => read_varint(&mut bytes).map(|_| 0).ok()?,
            1 => 8,
            2 => usize::try_from(read_varint(&mut bytes).ok()?).ok()?,
            5 => 4,
            _ => return None,
        };
        let content = bytes.split_off(..length)?;
        match (message, field, wire_type) {
            // After a part of a packed float or double, the parser would read on from the wrong place.
            (Message::Tensor, 4, 2) if length % 4 != 0 => return None,
            (Message::Tensor, 10, 2) if length % 8 != 0 => return None,
            _ => {}
        }
        if let Some(child) = message.child(field) {
            check_framing(content, child, depth + 1)?;
        }
    }
    Some(())
}

fn unpack<const SIZE: usize>(bytes: &[u8], number: impl Fn([u8; SIZE]) -> f32) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&bytes| number(bytes)).collect()
}

pub(super) fn read_tensor(tensor: &TensorProto) -> Result<Tensor> {
    if tensor.data_location == Some(DataLocation::EXTERNAL) {
        fail!("is kept in another file; export the network as one file");
    }
    let raw = tensor.raw_data.as_ref().map(|bytes| bytes.borrow());
    let values = match (tensor.data_type.unwrap_or(DataType(0)), raw.as_deref()) {
        (DataType::FLOAT, Some(raw)) => unpack(raw, f32::from_le_bytes),
        (DataType::FLOAT, None) => tensor.float_data.clone(),
        (DataType::DOUBLE, Some(raw)) => unpack(raw, |bytes| f64::from_le_bytes(bytes) as f32),
        (DataType::DOUBLE, None) => tensor.double_data.iter().map(|&it| it as f32).collect(),
        (DataType::FLOAT16, Some(raw)) => unpack(raw, |bytes| f16::from_le_bytes(bytes).to_f32()),
        (DataType::FLOAT16, None) => {
            tensor.int32_data.iter().map(|&bits| f16::from_bits(bits as u16).to_f32()).collect()
        }
        (other, _) => fail!("is of the type {other}, and must be FLOAT, DOUBLE or FLOAT16"),
    };
    let Ok(shape) = tensor.dims.iter().map(|&length| usize::try_from(length)).collect() else {
        fail!("has the shape {:?}", tensor.dims)
    };
    Tensor::new(shape, values)
}
