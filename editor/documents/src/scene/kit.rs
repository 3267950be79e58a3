//! Floors, walls and props on a grid, in storeys. They are ordinary entities, in a group for each
//! storey and, within it, one for each kind of piece.

use std::{collections::HashSet, f32::consts::FRAC_PI_2};

use glam::{IVec2, Quat, Vec2, Vec3, Vec3Swizzles};
use riposte_world::{Bounds, EntityId, Result, Transform, fail};

use super::{
    arranging::MOST_ADDED, names::Names, new_id, operations::set_transform, picking::Ruler,
    pieces::Piece,
};
use crate::OpenProject;

/// A floor that would be level with any ground on its storey, or under it, is raised to this. In metres.
const FLOOR_TOP: f32 = 0.05;
const THICKNESS: f32 = 0.25;

/// What a piece is, going by its proportions. A place on the grid holds one of each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Floor,
    Wall,
    Prop,
}

impl Role {
    pub fn of(size: Vec3) -> Self {
        let (long, short) = (size.x.max(size.z), size.x.min(size.z));
        if size.y < 0.25 * short {
            Self::Floor
        } else if short < 0.4 * long {
            Self::Wall
        } else {
            Self::Prop
        }
    }
}

/// A cell, or an edge of one, and which way the piece there faces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// In half cells along X and Z. A cell's middle is odd in both, and an edge's in the one that it runs along.
    pub at: IVec2,
    /// Whether a wall has its back to +X or +Z, and not its front.
    pub is_flipped: bool,
}

impl From<IVec2> for Spot {
    fn from(at: IVec2) -> Self {
        Self { at, is_flipped: false }
    }
}

/// A piece, and the grid that it goes on.
#[derive(Clone)]
pub struct Kit {
    pub piece: Piece,
    /// The box around a piece that is a file.
    pub bounds: Bounds,
    /// In metres.
    pub cell: f32,
    pub storey_height: f32,
    /// From 1, on the ground.
    pub storey: i32,
    pub quarter_turns: u8,
}

impl Default for Kit {
    fn default() -> Self {
        Self {
            piece: Piece::Floor,
            bounds: Bounds::EMPTY,
            cell: 3.0,
            storey_height: 3.0,
            storey: 1,
            quarter_turns: 0,
        }
    }
}

impl Kit {
    /// Takes up a model or a prefab. A floor or a wall also gives the grid its size.
    pub fn take_up(&mut self, path: &str, bounds: Bounds) {
        (self.piece, self.bounds) = (Piece::File(path.into()), bounds);
        let size = (bounds.size() * 20.0).round() / 20.0;
        if self.role() != Role::Prop && size.x.max(size.z) > 0.0 {
            self.cell = size.x.max(size.z);
        }
        if self.role() == Role::Wall && size.y > 0.0 {
            self.storey_height = size.y;
        }
    }

    /// The box around the piece, once it has its size.
    pub fn extent(&self) -> Bounds {
        let around = |size: Vec3| Bounds { min: size / -2.0, max: size / 2.0 };
        match self.piece {
            Piece::File(_) => self.bounds,
            Piece::Floor => around(Vec3::new(self.cell, THICKNESS, self.cell)),
            // Longer than its edge, so that corners are closed.
            Piece::Wall => around(Vec3::new(self.cell + THICKNESS, self.storey_height, THICKNESS)),
        }
    }

    pub fn role(&self) -> Role {
        match self.piece {
            Piece::File(_) => Role::of(self.bounds.size()),
            Piece::Floor => Role::Floor,
            Piece::Wall => Role::Wall,
        }
    }

    fn cell_at(&self, point: Vec2) -> IVec2 {
        (point / self.cell).floor().as_ivec2() * 2 + 1
    }

    fn corner_at(&self, point: Vec2) -> IVec2 {
        (point / self.cell).round().as_ivec2() * 2
    }

    /// The cell that a point is in or, for a wall, the edge that it is nearest to.
    pub fn spot_at(&self, point: Vec2) -> Spot {
        let cell = self.cell_at(point);
        let off = point / self.cell * 2.0 - cell.as_vec2();
        let side = if off.x.abs() > off.y.abs() {
            IVec2::X * off.x.signum() as i32
        } else {
            IVec2::Y * off.y.signum() as i32
        };
        if self.role() == Role::Wall {
            Spot { at: cell + side, is_flipped: side.element_sum() > 0 }
        } else {
            cell.into()
        }
    }

    /// What a freehand stroke passes over. Near a corner it could mean either wall, so it means none.
    pub fn stroke(&self, from: Vec2, to: Vec2) -> Vec<Spot> {
        let steps = (from.distance(to) / self.cell * 8.0).clamp(1.0, 4000.0) as u32;
        let points = (0..=steps).map(|step| from.lerp(to, step as f32 / steps as f32));
        let is_clear = |point: &Vec2| {
            self.role() != Role::Wall
                || (*point / self.cell - self.corner_at(*point).as_vec2() / 2.0).length() > 0.35
        };
        let mut spots = Vec::from_iter(points.filter(is_clear).map(|point| self.spot_at(point)));
        spots.dedup_by_key(|spot| spot.at);
        spots
    }

    /// A straight row along the axis that a drag has gone furthest on. Walls run from corner to corner.
    pub fn line(&self, from: Vec2, to: Vec2) -> Vec<Spot> {
        let is_wall = self.role() == Role::Wall;
        let [start, end] =
            [from, to].map(|it| if is_wall { self.corner_at(it) } else { self.cell_at(it) });
        let way = if (end - start).x.abs() >= (end - start).y.abs() {
            (end - start).with_y(0)
        } else {
            (end - start).with_x(0)
        };
        let steps = (i32::from(is_wall)..=way.abs().max_element()).step_by(2).take(MOST_ADDED + 1);
        let spots = Vec::from_iter(steps.map(|step| Spot::from(start + way.signum() * step)));
        if spots.is_empty() { vec![self.spot_at(from)] } else { spots }
    }

    /// The cells between two points or, for a wall, the edges round them, facing in.
    pub fn rectangle(&self, from: Vec2, to: Vec2) -> Vec<Spot> {
        let (low, high) = (self.cell_at(from.min(to)), self.cell_at(from.max(to)));
        let (xs, zs) = ((low.x..=high.x).step_by(2), (low.y..=high.y).step_by(2));
        if self.role() != Role::Wall {
            return zs
                .flat_map(|z| xs.clone().map(move |x| IVec2::new(x, z).into()))
                .take(MOST_ADDED + 1)
                .collect();
        }
        let spot = |x, z, is_flipped| Spot { at: IVec2::new(x, z), is_flipped };
        let along_x = xs.flat_map(|x| [spot(x, low.y - 1, false), spot(x, high.y + 1, true)]);
        along_x
            .chain(zs.flat_map(|z| [spot(low.x - 1, z, false), spot(high.x + 1, z, true)]))
            .take(MOST_ADDED + 1)
            .collect()
    }

    /// Where the piece stands, with its box centred on a spot of a storey at some height. It has no scale.
    pub fn place(&self, spot: Spot, height: f32) -> Transform {
        let (extent, turns) = (self.extent(), self.quarter_turns);
        let turns = match self.role() {
            Role::Wall => {
                u8::from((spot.at.x % 2 == 0) != (extent.size().x < extent.size().z))
                    + 2 * (turns + u8::from(spot.is_flipped))
            }
            _ => turns,
        };
        let rotation = Quat::from_rotation_y(f32::from(turns % 4) * FRAC_PI_2);
        let lift = match self.piece {
            Piece::File(_) if self.role() == Role::Floor && extent.max.y < 0.01 => {
                FLOOR_TOP - extent.max.y
            }
            Piece::File(_) => 0.0,

            Piece::Floor => FLOOR_TOP - extent.max.y,
            Piece::Wall => extent.max.y,
        };
        let middle = spot.at.as_vec2() * self.cell / 2.0;
        Transform {
            rotation,
            ..Transform::at(
                Vec3::new(middle.x, height + lift, middle.y)
                    - rotation * extent.center().with_y(0.0),
            )
        }
    }
}

fn storey_tag(storey: i32) -> String {
    format!("storey {storey}")
}

impl OpenProject {
    /// That of the storey's group, once it has one.
    pub fn storey_level(&self, kit: &Kit) -> f32 {
        let group = self.tagged_child(None, &storey_tag(kit.storey));
        group.map_or((kit.storey - 1) as f32 * kit.storey_height, |it| it.space.translation.y)
    }

    /// The groups of the storeys above one.
    pub fn storeys_above(&self, storey: i32) -> Vec<EntityId> {
        (storey + 1..=storey + 100)
            .filter_map(|above| self.tagged_child(None, &storey_tag(above)))
            .map(|it| it.id)
            .collect()
    }

    /// Those of the kit's role that stand on some spots of its storey.
    fn pieces_at(&self, kit: &Kit, spots: &[Spot]) -> Vec<(EntityId, IVec2)> {
        let (world, mut ruler) = (&self.preview.sim.world, Ruler::default());
        let spots = HashSet::<_>::from_iter(spots.iter().map(|spot| spot.at));
        let storey = self.tagged_child(None, &storey_tag(kit.storey));
        let groups = storey.iter().flat_map(|it| self.children_of(&it.id));
        let groups = groups.filter(|id| {
            self.record(id).is_some_and(|it| it.tags.iter().any(|tag| tag.starts_with("kit ")))
        });
        let pieces = groups.flat_map(|id| self.children_of(&id)).filter_map(|id| {
            let bounds = ruler.extent(world, std::slice::from_ref(&id));
            let spot = (bounds.center().xz() / kit.cell * 2.0).round().as_ivec2();
            (spots.contains(&spot) && Role::of(bounds.size()) == kit.role() && !self.is_member(&id))
                .then_some((id, spot))
        });
        pieces.collect()
    }

    /// Puts the kit's piece on some spots, in place of any of its role that are there.
    pub fn paint_kit(&mut self, kit: &Kit, spots: &[Spot]) -> Result<()> {
        if spots.len() > MOST_ADDED {
            fail!("One step can add {MOST_ADDED} entities at most.");
        }
        self.stop_scrubbing();
        let (fresh, level, replaced) = (
            self.record_for(&kit.piece, true)?,
            self.storey_level(kit),
            self.pieces_at(kit, spots),
        );
        // A stroke that passes over a gate must not undo the work that has gone into it.
        let does_something = |id: &EntityId| {
            ["opening", "interactable", "follow_path", "sequence", "script"]
                .iter()
                .any(|it| self.has(id, it))
        };
        let (kept, replaced): (Vec<_>, Vec<_>) =
            replaced.into_iter().partition(|it| does_something(&it.0));
        let replaced = Vec::from_iter(replaced.into_iter().map(|it| it.0));
        if let Some(record) = kept.first().and_then(|it| self.record(&it.0)) {
            self.log.say(format!(
                "{} does something, so it stays. Erase it, or use Replace with.",
                record.label()
            ));
        }
        let spots = Vec::from_iter(
            spots.iter().copied().filter(|spot| kept.iter().all(|it| it.1 != spot.at)),
        );
        self.edit(&format!("Paint {}", kit.piece.name()), None, |draft, project| {
            if spots.is_empty() {
                return;
            }
            project.remove_subtrees(draft, &replaced);
            let storey = project.holder(
                draft,
                None,
                [&storey_tag(kit.storey), &format!("Storey {}", kit.storey)],
                Vec3::Y * level,
            );
            let group = project.holder(
                draft,
                Some(&storey),
                [&format!("kit {}", kit.piece.name()), &format!("All {}", kit.piece.name())],
                Vec3::Y * level,
            );
            // A new piece looks and collides like the latest of its kind.
            let mut pattern = fresh.clone();
            let latest =
                project.children_of(&group.id).pop().and_then(|id| project.scene()?.entity(&id));
            for (name, fields) in
                latest.iter().filter(|it| it.prefab == fresh.prefab).flat_map(|it| &it.components)
            {
                let is_same_piece =
                    fresh.components.get(name).is_some_and(|own| own["path"] == fields["path"]);
                if is_same_piece {
                    pattern.components[name] = fields.clone();
                }
            }
            let (mut names, mut taken) = (Names::default(), HashSet::new());
            for spot in spots.iter().filter(|spot| taken.insert(spot.at)) {
                let (mut record, mut place) = (pattern.clone(), kit.place(*spot, level));
                if !matches!(kit.piece, Piece::File(_)) {
                    place.scale = kit.extent().size();
                }
                (record.id, record.parent) = (new_id(), Some(group.id.clone()));
                record.name = names.unused(&project.preview.sim.world, &pattern.name);
                set_transform(
                    &mut record,
                    Transform::from_matrix(&(group.space.inverse() * place.to_matrix())),
                );
                draft.add(record, None);
            }
        });
        Ok(())
    }

    /// Takes away the pieces of the kit's role on some spots.
    pub fn erase_kit(&mut self, kit: &Kit, spots: &[Spot]) {
        self.stop_scrubbing();
        let doomed = Vec::from_iter(self.pieces_at(kit, spots).into_iter().map(|it| it.0));
        self.edit("Erase", None, |draft, project| project.remove_subtrees(draft, &doomed));
    }
}
