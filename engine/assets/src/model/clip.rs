use std::sync::Arc;

/// An animation as its file stores it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Clip {
    /// Unique in the model. A clip that the file does not name is `Animation <index>`.
    pub name: String,
    /// The time of the last key, in seconds.
    pub duration: f32,
    /// At most one for each property of each node.
    pub tracks: Vec<Track>,
}

/// The keys of one property of one node.
#[derive(Clone, Debug)]
pub struct Track {
    /// The node that moves.
    pub node: usize,
    /// What changes.
    pub property: Property,
    /// How it changes between keys.
    pub interpolation: Interpolation,
    /// In seconds; never empty and never decreasing.
    pub times: Arc<[f32]>,
    /// A value for each key or, if cubic, an in-tangent, a value and an out-tangent.
    pub values: Arc<[f32]>,
}

/// What a track changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    /// Three numbers a value.
    Position,
    /// Four numbers a value.
    Rotation,
    /// Three numbers a value.
    Scale,
    /// One number for each of the node's morph targets.
    Weights,
}

/// How a value changes between two keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Interpolation {
    /// Holds until the next key.
    Step,
    /// At a steady rate; along the shorter arc for a rotation.
    #[default]
    Linear,
    /// Along a Hermite spline.
    CubicSpline,
}

impl Interpolation {
    /// How many values a track stores for each key.
    pub fn values_per_key(self) -> usize {
        if self == Self::CubicSpline { 3 } else { 1 }
    }
}
