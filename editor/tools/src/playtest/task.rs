//! Where an exploration starts, and what it does.

use std::{collections::BTreeSet, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{map::Square, moves::Move};

/// A state of the game, as the moves that lead to it.
pub(super) struct Node {
    pub(super) id: usize,
    pub(super) parent: Option<Arc<Node>>,
    pub(super) moves: Vec<Move>,
}

impl Node {
    /// From the start of the game.
    pub(super) fn path(&self) -> Vec<Move> {
        let lineage =
            Vec::from_iter(std::iter::successors(Some(self), |node| node.parent.as_deref()));
        lineage.iter().rev().flat_map(|node| node.moves.iter().cloned()).collect()
    }
}

/// A node goes to a cluster as the list of those above it, since a deep nest could not be read.
mod lineage {
    use serde::{Deserializer, Serializer};

    use super::{Arc, Deserialize, Move, Node, Serialize};

    pub(super) fn serialize<S: Serializer>(node: &Arc<Node>, out: S) -> Result<S::Ok, S::Error> {
        let all = std::iter::successors(Some(node), |node| node.parent.as_ref());
        Vec::from_iter(all.map(|node| (node.id, &node.moves))).serialize(out)
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(source: D) -> Result<Arc<Node>, D::Error> {
        let all = Vec::<(usize, Vec<Move>)>::deserialize(source)?.into_iter();
        let last =
            all.rfold(None, |parent, (id, moves)| Some(Arc::new(Node { id, parent, moves })));
        last.ok_or_else(|| serde::de::Error::custom("a task has no state"))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Task {
    #[serde(with = "lineage")]
    pub(super) from: Arc<Node>,
    /// What it does first.
    pub(super) route: Vec<Move>,
    /// For how many ticks it then does as a seed says.
    pub(super) free_ticks: u32,
    pub(super) seed: u64,
    /// Where bots have been, near the place that it starts from.
    pub(super) known: BTreeSet<Square>,
    pub(super) is_blind: bool,
}
