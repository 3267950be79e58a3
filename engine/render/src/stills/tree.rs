//! A tree of boxes over the copies of one primitive. Each node's instances lie side by side, so one
//! call draws them.

use std::{ops::Range, rc::Rc};

use glam::Vec3;
use riposte_gpu::Buffer;
use riposte_world::Bounds;

use crate::{
    batches::{Batch, far_side},
    culling::{Acuity, Overlap, distance_to},
    gpu_material::GpuMaterial,
    gpu_primitive::GpuPrimitive,
    occluders::Sight,
    scene::Item,
    variants::Deform,
};

/// Of no more copies than this, each is culled and given its level of detail by itself.
const FEW: usize = 64;
/// Of more, so many triangles cost less to draw than to sort out.
const LUMP: usize = 2048;
/// Something may be worth testing others against if its diagonal is this share of its distance.
const LOOMING: f32 = 0.25;

struct Node {
    bounds: Bounds,
    /// The shortest and the longest of its items' diagonals.
    diagonals: [f32; 2],
    /// How many of those have not been struck out.
    live: u32,
}

/// A node, with the instances below it.
#[derive(Clone)]
struct Branch {
    index: usize,
    instances: Range<u32>,
}

impl Branch {
    /// Nodes are in the order of a walk, and there are 2n − 1 of them over n instances.
    fn halves(&self) -> [Self; 2] {
        let (Range { start, end }, left) = (self.instances.clone(), self.instances.len() / 2);
        let middle = start + left as u32;
        [
            Self { index: self.index + 1, instances: start..middle },
            Self { index: self.index + 2 * left, instances: middle..end },
        ]
    }
}

pub(crate) struct Tree {
    pub(crate) primitive: Rc<GpuPrimitive>,
    pub(super) material: Rc<GpuMaterial>,
    pub(crate) casts_shadow: bool,
    mirrored: bool,
    has_levels: bool,
    root: Branch,
    nodes: Vec<Node>,
}

fn grow(items: &mut [&Item], nodes: &mut Vec<Node>) {
    let bounds = items.iter().fold(Bounds::EMPTY, |all, item| all.union(item.bounds));
    let (index, live) = (nodes.len(), items.len() as u32);
    nodes.push(Node { bounds, diagonals: [bounds.size().length(); 2], live });
    if live > 1 {
        let (axis, middle) = (bounds.size().max_position(), items.len() / 2);
        items.select_nth_unstable_by(middle, |a, b| {
            a.bounds.min[axis].total_cmp(&b.bounds.min[axis])
        });
        let (left, right) = items.split_at_mut(middle);
        grow(left, nodes);
        grow(right, nodes);
        let [left, right] = [index + 1, index + 2 * middle].map(|it| nodes[it].diagonals);
        nodes[index].diagonals = [left[0].min(right[0]), left[1].max(right[1])];
    }
}

impl Tree {
    /// Puts the items, which are alike, in the order of their instances. Those count from `first`.
    pub(super) fn new(items: &mut [&Item], first: u32) -> Self {
        let mut nodes = Vec::with_capacity(2 * items.len());
        grow(items, &mut nodes);
        let Item { primitive, material, casts_shadow, mirrored, has_levels, .. } = *items[0];
        let root = Branch { index: 0, instances: first..first + items.len() as u32 };
        Self {
            primitive: primitive.clone(),
            material: material.clone(),
            casts_shadow,
            mirrored,
            has_levels,
            root,
            nodes,
        }
    }

    pub(super) fn bounds(&self) -> Bounds {
        self.nodes[0].bounds
    }

    pub(super) fn is_empty(&self) -> bool {
        self.nodes[0].live == 0
    }

    /// Strikes an instance out, and returns its box.
    pub(super) fn remove(&mut self, instance: u32) -> Bounds {
        let mut branch = self.root.clone();
        loop {
            self.nodes[branch.index].live -= 1;
            if branch.instances.len() == 1 {
                return self.nodes[branch.index].bounds;
            }
            let [left, right] = branch.halves();
            branch = if left.instances.contains(&instance) { left } else { right };
        }
    }

    /// Visits nodes from the top. `visit` is given what it returned for the parent, and none ends a branch.
    fn walk<T: Copy>(
        &self,
        branch: &Branch,
        above: T,
        visit: &mut impl FnMut(&Node, &Range<u32>, T) -> Option<T>,
    ) {
        let node = &self.nodes[branch.index];
        if node.live > 0
            && let Some(state) = visit(node, &branch.instances, above)
            && branch.instances.len() > 1
        {
            for half in branch.halves() {
                self.walk(&half, state, visit);
            }
        }
    }

    /// Adds the instances that look large.
    pub(super) fn find_looming(&self, sight: &Sight, found: &mut Vec<u32>) {
        self.walk(&self.root, (), &mut |node, instances, ()| {
            let looms = node.diagonals[1] > LOOMING * distance_to(node.bounds, sight.eye)
                && sight.frustum.touches(node.bounds);
            found.extend((looms && instances.len() == 1).then_some(instances.start));
            looms.then_some(())
        });
    }

    /// The level of detail of all below a node, if they can share one. It is the same for every view.
    fn level(&self, node: &Node, count: usize, acuity: &Acuity) -> Option<usize> {
        let (distance, width) = (distance_to(node.bounds, acuity.eye), node.bounds.size().length());
        let finest = acuity.level(&self.primitive, distance, node.diagonals[1]);
        let is_lump = self.root.instances.len() > FEW && width < distance / 2.0;
        let is_even =
            || finest == acuity.level(&self.primitive, distance + width, node.diagonals[0]);
        (count == 1 || is_lump || is_even()).then_some(finest)
    }

    pub(super) fn add_batches<'a>(
        &'a self,
        region: &impl Fn(Bounds) -> Overlap,
        (acuity, forward): (&Acuity, Vec3),
        buffer: &'a Buffer,
        batches: &mut Vec<Batch<'a>>,
    ) {
        let (first, start) = (batches.len(), (Overlap::Part, (!self.has_levels).then_some(0)));
        self.walk(&self.root, start, &mut |node, instances, (overlap, level)| {
            let overlap = if overlap == Overlap::Whole { overlap } else { region(node.bounds) };
            if overlap == Overlap::Nothing {
                return None;
            }
            let count = instances.len();
            let level = level.or_else(|| self.level(node, count, acuity));
            let is_lump = |level: usize| {
                self.root.instances.len() > FEW
                    && count * self.primitive.levels[level].0.len() <= 3 * LUMP
            };
            let is_one_draw = |level: &usize| {
                node.live as usize == count
                    && (overlap == Overlap::Whole || count == 1 || is_lump(*level))
            };
            let Some(level) = level.filter(is_one_draw) else { return Some((overlap, level)) };
            match batches[first..].last_mut() {
                Some(last) if (last.level, last.instances.end) == (level, instances.start) => {
                    last.instances.end = instances.end
                }
                _ => batches.push(Batch {
                    primitive: &self.primitive,
                    material: &self.material,
                    level,
                    deform: Deform::Rigid,
                    mirrored: self.mirrored,
                    kept: Some(buffer),
                    instances: instances.clone(),
                    depth: far_side(node.bounds, forward),
                }),
            }
            None
        });
    }
}
