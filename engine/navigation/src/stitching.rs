//! Joins tiles to each other, and links to the polygons at their ends.

use std::sync::{Arc, OnceLock};

use glam::{IVec2, Vec3, Vec3Swizzles};
use indexmap::IndexSet;
use rayon::prelude::*;

use crate::{
    Link, Paths,
    baking::{Rim, Tile},
    paths::{Edge, Node},
    profile::each_in,
};

/// In the order of a tile's rims.
pub(crate) const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

fn around(tile: IVec2) -> impl Iterator<Item = IVec2> {
    each_in([tile - 1, tile + 1])
}

impl Rim {
    fn at(&self, along: i32) -> Vec3 {
        let share = (along - self.span[0]) as f32 / (self.span[1] - self.span[0]).max(1) as f32;
        self.ends[0].lerp(self.ends[1], share)
    }
}

impl Paths {
    /// Takes in tiles that have just been baked. [`place_links`](Self::place_links) must follow.
    pub(crate) fn replace(&mut self, baked: Vec<(IVec2, Arc<Tile>)>) {
        let mut touched = IndexSet::new();
        for (place, tile) in baked {
            let joined = self.tiles.entry(place).or_default();
            joined.tile = tile;
            touched.extend(around(place));
        }
        self.stitch(&touched);
    }

    /// The last tile takes its place in the list. [`place_links`](Self::place_links) must follow.
    pub(crate) fn remove(&mut self, place: IVec2) {
        let last = self.tiles.last().map(|it| *it.0);
        self.tiles.swap_remove(&place);
        self.stitch(&[place].into_iter().chain(last).flat_map(around).collect());
    }

    fn stitch(&mut self, touched: &IndexSet<IVec2>) {
        let touched = Vec::from_iter(touched.iter().filter_map(|it| self.tiles.get_index_of(it)));
        let edges: Vec<_> = touched.par_iter().map(|it| self.edges_of(*it)).collect();
        for (index, edges) in touched.into_iter().zip(edges) {
            self.tiles[index].edges = edges.into();
        }
    }

    fn edges_of(&self, index: usize) -> Vec<Vec<Edge>> {
        let Some((&place, joined)) = self.tiles.get_index(index) else { return Vec::new() };
        let mut edges = vec![Vec::new(); joined.tile.polygons.len()];
        for portal in &joined.tile.portals {
            let [a, b] = portal.polygons;
            for (from, to) in [(a, b), (b, a)] {
                edges[from as usize].push(Edge {
                    to: Node(index as u32, to),
                    ends: portal.ends,
                    link: None,
                });
            }
        }
        for (side, offset) in SIDES.iter().enumerate() {
            let Some((beyond, _, other)) = self.tiles.get_full(&(place + offset)) else { continue };
            for own in &joined.tile.rims[side] {
                for theirs in &other.tile.rims[(side + 2) % 4] {
                    let shared = [own.span[0].max(theirs.span[0]), own.span[1].min(theirs.span[1])];
                    let is_level = |along: &i32| {
                        (own.at(*along).y - theirs.at(*along).y).abs()
                            < self.profile().height() / 4.0
                    };
                    if shared[0] <= shared[1] && shared.iter().all(is_level) {
                        let (to, ends) =
                            (Node(beyond as u32, theirs.polygon), shared.map(|it| own.at(it)));
                        edges[own.polygon as usize].push(Edge { to, ends, link: None });
                    }
                }
            }
        }
        let (radius, heights) = (self.profile().radius(), self.profile().step_height().max(0.15));
        for link in around(place).filter_map(|it| self.tiles.get(&it)).flat_map(|it| &it.tile.links)
        {
            // The ends of a stride are samples, which thinning leaves up to three steps from the mesh.
            let reach = radius * if link.is_stride { 2.25 } else { 1.75 };
            // Its polygon may lie in this tile though it starts just outside.
            let is_near = |offset: f32| self.profile().tile_at(link.start.xz() + offset);
            if is_near(-reach).cmple(place).all()
                && is_near(reach).cmpge(place).all()
                && let Some((from, edge)) = self.edge_of(link, reach, heights)
                && from.0 as usize == index
                && (self.tiles.get_index(edge.to.0 as usize))
                    .is_some_and(|it| (it.0 - place).abs().max_element() <= 1)
            {
                edges[from.1 as usize].push(edge);
            }
        }
        edges
    }

    fn edge_of(&self, link: &Link, reach: f32, heights: f32) -> Option<(Node, Edge)> {
        let from = self.locate_within(link.start, reach, [heights; 2])?;
        let to = self.locate_within(link.end, reach, [heights; 2])?;
        let link = match link.entity {
            // One that is placed by hand may be a little off the ground.
            Some(_) => Link {
                start: link.start.with_y(from.point.y),
                end: link.end.with_y(to.point.y),
                ..*link
            },
            None => *link,
        };
        Some((
            from.node,
            Edge { to: to.node, ends: [from.point, to.point], link: Some(link.into()) },
        ))
    }

    /// Each comes with the radius of the largest walker that fits.
    pub(crate) fn place_links(&mut self, links: &[(Link, f32)]) {
        self.placed.clear();
        for (link, _) in links.iter().filter(|it| self.recipe.profile.radius() <= it.1) {
            if let Some((from, edge)) = self.edge_of(link, self.reach(), self.profile().height()) {
                self.placed.entry(from).or_default().push(edge);
            }
        }
        self.islands = OnceLock::new();
    }
}
