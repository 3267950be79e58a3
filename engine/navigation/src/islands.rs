//! Which parts of a mesh can be reached from which. It saves a search from flooding a whole level.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use crate::{
    LinkKind, LinkKinds, Paths,
    paths::{Node, Spot},
    profile::TILE,
};

/// An island is all that can be walked to with no link.
pub(crate) struct Islands {
    /// For each polygon of each tile.
    numbers: Vec<Vec<u32>>,
    /// For each island, where its links lead.
    bridges: Vec<Vec<(Node, LinkKind)>>,
}

impl Islands {
    fn of(paths: &Paths) -> Self {
        let mut numbers =
            Vec::from_iter(paths.tiles.values().map(|it| vec![u32::MAX; it.tile.polygons.len()]));
        let mut bridges = Vec::new();
        for (first, _) in (0..paths.tiles.len()).flat_map(|tile| paths.nodes_of(tile)) {
            if numbers[first.0 as usize][first.1 as usize] != u32::MAX {
                continue;
            }
            let (mut waiting, mut own) = (vec![first], Vec::new());
            while let Some(node) = waiting.pop() {
                if std::mem::replace(
                    &mut numbers[node.0 as usize][node.1 as usize],
                    bridges.len() as u32,
                ) == u32::MAX
                {
                    for edge in paths.edges(node) {
                        match &edge.link {
                            Some(link) => own.push((edge.to, link.kind)),
                            None if numbers[edge.to.0 as usize][edge.to.1 as usize] == u32::MAX => {
                                waiting.push(edge.to)
                            }
                            None => {}
                        }
                    }
                }
            }
            bridges.push(own);
        }
        Self { numbers, bridges }
    }

    fn number(&self, Node(tile, index): Node) -> usize {
        self.numbers[tile as usize][index as usize] as usize
    }
}

impl Paths {
    /// The goal's own spot if that can be reached, and else the nearest that can.
    pub(crate) fn nearest_reachable(
        &self,
        start: Spot,
        goal: Vec3,
        end: Option<Spot>,
        kinds: LinkKinds,
    ) -> Spot {
        let islands = self.islands.get_or_init(|| Arc::new(Islands::of(self)));
        let (mut is_reached, mut waiting) =
            (vec![false; islands.bridges.len()], vec![islands.number(start.node)]);
        while let Some(island) = waiting.pop() {
            if !std::mem::replace(&mut is_reached[island], true) {
                let bridges = islands.bridges[island].iter().filter(|it| kinds.has(it.1));
                waiting.extend(bridges.map(|it| islands.number(it.0)));
            }
        }
        if let Some(end) = end.filter(|it| is_reached[islands.number(it.node)]) {
            return end;
        }
        let distance = |place| {
            let [min, max] = [place, place + 1].map(|it| self.profile().place(it * TILE));
            goal.xz().clamp(min, max).distance(goal.xz())
        };
        let mut tiles = Vec::from_iter(self.tiles.keys().map(|it| distance(*it)).enumerate());
        tiles.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut best = start;
        for (tile, least) in tiles {
            if least > best.point.distance(goal) {
                break;
            }
            for (node, polygon) in
                self.nodes_of(tile).filter(|it| !it.1.is_fringe && is_reached[islands.number(it.0)])
            {
                let point = polygon.nearest(goal);
                if point.distance(goal) < best.point.distance(goal) {
                    best = Spot { node, point };
                }
            }
        }
        best
    }
}
