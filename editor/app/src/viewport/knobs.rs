//! Dots to drag: a shape's faces, a collider's size, a light's range and a camera's field of view.

use std::rc::Rc;

use egui::{Color32, CursorIcon, Id, Painter, Rect, Response, Sense, Stroke, Ui};
use glam::{Quat, Vec3};
use riposte_documents::{
    Gesture,
    documents::Draft,
    scene::{
        picking::{self, Ruler},
        tidy,
    },
};
use riposte_physics::{Collider, ColliderShape};
use riposte_world::{Bounds, Camera, Entity, EntityId, PointLight, Transform, World, json};

use super::{Lens, group::Group, overlay::FRUSTUM_LENGTH, snaps};
use crate::{theme, widgets, workspace::Workspace};

const RADIUS: f32 = 5.5;
/// In metres.
const THINNEST: f32 = 0.01;
const SIDES: [(usize, f32, &str); 6] = [
    (0, 1.0, "+X"),
    (0, -1.0, "-X"),
    (1, 1.0, "+Y"),
    (1, -1.0, "-Y"),
    (2, 1.0, "+Z"),
    (2, -1.0, "-Z"),
];

/// Given how far the knob has come along its axis, in metres.
type Effect = Rc<dyn Fn(&mut Draft, &World, f32)>;

/// A dot that slides along a line in the world.
#[derive(Clone)]
pub(super) struct Knob {
    label: String,
    place: Vec3,
    axis: Vec3,
    color: Color32,
    effect: Effect,
}

impl Knob {
    /// How far along its line the point is that the pointer is nearest to.
    fn reach(&self, (origin, direction): picking::Ray) -> f32 {
        let across = self.axis - direction * self.axis.dot(direction);
        (origin - self.place).dot(across) / across.length_squared()
    }
}

/// Sets one number of a component.
fn measure(
    id: &EntityId,
    field: [&'static str; 2],
    value: impl Fn(f32) -> f32 + 'static,
) -> Effect {
    let id = id.clone();
    Rc::new(move |draft, _, way| {
        draft.set(
            &id,
            &field,
            Some(json::to_value(&((value(way) * 1e3).round() / 1e3).max(THINNEST))),
        )
    })
}

/// Each with a knob that has no effect yet, and the length in the world of one unit along its axis.
fn faces(
    world: &World,
    entity: Entity,
    bounds: Bounds,
) -> impl Iterator<Item = (usize, f32, Knob, f32)> {
    let space = world.world_transform(entity);
    SIDES.into_iter().map(move |(index, sign, name)| {
        let outward = space.transform_vector3(Vec3::AXES[index] * sign);
        let place = space.transform_point3(bounds.center()) + outward * bounds.size()[index] / 2.0;
        let knob = Knob {
            label: format!("{name} face"),
            place,
            axis: outward.normalize_or_zero(),
            color: theme::AXES[index],
            effect: Rc::new(|_, _, _| ()),
        };
        (index, sign, knob, outward.length())
    })
}

fn shape_knobs(world: &World, entity: Entity, id: &EntityId) -> Vec<Knob> {
    let (bounds, start) = (Ruler::default().own(world, entity), world.transform(entity));
    let with_effect = |(index, sign, knob, unit): (usize, f32, Knob, f32)| {
        let (id, length) = (id.clone(), bounds.size()[index] * unit);
        let opposite = if sign > 0.0 { bounds.min[index] } else { bounds.max[index] };
        let effect = move |draft: &mut Draft, world: &World, way: f32| {
            let mut new = start;
            new.scale[index] =
                (start.scale[index] * (length + way).max(THINNEST) / length * 1e4).round() / 1e4;
            new.position += start.rotation
                * Vec3::AXES[index]
                * opposite
                * (start.scale[index] - new.scale[index]);
            draft.transform(&id, world.transform(entity), new);
        };
        (length > 1e-4).then(|| Knob { effect: Rc::new(effect), ..knob })
    };
    faces(world, entity, bounds).filter(|_| !bounds.is_empty()).filter_map(with_effect).collect()
}

fn collider_knobs(world: &World, entity: Entity, id: &EntityId) -> Vec<Knob> {
    let Ok(Collider { shape, size, offset, radius, height, .. }) =
        world.ecs.get::<&Collider>(entity).map(|it| Collider::clone(&it))
    else {
        return Vec::new();
    };
    let space = world.world_transform(entity);
    let round = |label: &str, direction: Vec3, length: f32, field, factor: f32| {
        let outward = space.transform_vector3(direction);
        let effect =
            measure(id, ["collider", field], move |way| (length + way / outward.length()) * factor);
        Knob {
            label: label.into(),
            place: space.transform_point3(offset) + outward * length,
            axis: outward.normalize_or_zero(),
            color: theme::COLLIDER,
            effect,
        }
    };
    let girth =
        round("Collider radius", Vec3::new(1.0, 0.0, 1.0).normalize(), radius, "radius", 1.0);
    let face = |(index, sign, knob, unit): (usize, f32, Knob, f32)| {
        let id = id.clone();
        let effect = move |draft: &mut Draft, _: &World, way: f32| {
            let growth =
                Vec3::AXES[index] * ((way / unit * 1e3).round() / 1e3).max(THINNEST - size[index]);
            draft.set(&id, &["collider", "size"], Some(json::to_value(&tidy(size + growth))));
            draft.set(
                &id,
                &["collider", "offset"],
                Some(json::to_value(&tidy(offset + growth * sign / 2.0))),
            );
        };
        Knob {
            label: format!("Collider {}", knob.label),
            color: theme::COLLIDER,
            effect: Rc::new(effect),
            ..knob
        }
    };
    match shape {
        ColliderShape::Box => {
            faces(world, entity, Bounds::around([offset - size / 2.0, offset + size / 2.0]))
                .map(face)
                .collect()
        }
        ColliderShape::Sphere => vec![girth],
        ColliderShape::Capsule => {
            vec![girth, round("Collider height", Vec3::Y, height / 2.0, "height", 2.0)]
        }
        _ => Vec::new(),
    }
}

/// The selection, if that is one entity.
fn only_selected(workspace: &Workspace) -> Option<(&EntityId, Entity)> {
    let id = workspace.selection.primary().filter(|_| workspace.selection.ids().len() == 1)?;
    Some((id, workspace.preview.sim.world.entity(id)?))
}

pub(super) fn of_faces(workspace: &Workspace) -> Vec<Knob> {
    let (world, Some((id, entity))) = (&workspace.preview.sim.world, only_selected(workspace))
    else {
        return Vec::new();
    };
    [collider_knobs(world, entity, id), shape_knobs(world, entity, id)].concat()
}

/// Those of a light or a camera.
pub(super) fn of_selection(workspace: &Workspace) -> Vec<Knob> {
    let (world, Some((id, entity))) = (&workspace.preview.sim.world, only_selected(workspace))
    else {
        return Vec::new();
    };
    let (Transform { position, rotation, .. }, color) =
        (Transform::from_matrix(&world.world_transform(entity)), theme::ACCENT);
    let mut knobs = Vec::new();
    if let Ok(range) = world.ecs.get::<&PointLight>(entity).map(|it| it.range) {
        for (label, axis) in [
            ("Light range", Vec3::X),
            ("Light range, -X", Vec3::NEG_X),
            ("Light range, +Z", Vec3::Z),
            ("Light range, -Z", Vec3::NEG_Z),
        ] {
            let effect = measure(id, ["point_light", "range"], move |way| range + way);
            knobs.push(Knob {
                label: label.into(),
                place: position + axis * range,
                axis,
                color,
                effect,
            });
        }
    }
    if let Ok(rise) = world
        .ecs
        .get::<&Camera>(entity)
        .map(|it| (it.field_of_view.to_radians() / 2.0).tan() * FRUSTUM_LENGTH)
    {
        let angle = move |way: f32| {
            (2.0 * ((rise + way) / FRUSTUM_LENGTH).atan()).to_degrees().round().clamp(1.0, 170.0)
        };
        let place = position + rotation * Vec3::new(0.0, rise, -FRUSTUM_LENGTH);
        knobs.push(Knob {
            label: "Field of view".into(),
            place,
            axis: rotation * Vec3::Y,
            color,
            effect: measure(id, ["camera", "field_of_view"], angle),
        });
    }
    knobs
}

fn dot(ui: &Ui, painter: &Painter, place: egui::Pos2, label: &str, color: Color32) -> Response {
    let area = Rect::from_center_size(place, egui::Vec2::splat(3.0 * RADIUS))
        .intersect(painter.clip_rect());
    let response = widgets::named(ui.interact(area, Id::new(("knob", label)), Sense::DRAG), label);
    let is_lit = response.hovered() || response.dragged();
    painter.circle(
        place,
        RADIUS + 1.5 * f32::from(is_lit),
        color,
        Stroke::new(1.5, Color32::from_black_alpha(200)),
    );
    response.on_hover_cursor(CursorIcon::Grab).on_hover_text(label)
}

#[derive(Default)]
pub(super) struct Grip {
    /// The knob as it was, and how far along its line it was taken.
    knob: Option<(Knob, f32)>,
    /// The selection as it was, and the box around it.
    slid: Option<(Group, Bounds)>,
    /// Where the pointer took hold, until it has left that place.
    taken_at: Option<egui::Pos2>,
}

impl Grip {
    /// The pointer, once it has really moved. In the frame of the release it still counts.
    fn pointer(&mut self, ui: &Ui) -> Option<egui::Pos2> {
        let pointer = ui.input(|input| input.pointer.latest_pos())?;
        self.taken_at.take_if(|at| at.distance(pointer) > 3.0);
        self.taken_at.is_none().then_some(pointer)
    }

    pub(super) fn show_knobs(
        &mut self,
        ui: &Ui,
        painter: &Painter,
        lens: &Lens,
        knobs: &[Knob],
        workspace: &mut Workspace,
    ) {
        for knob in knobs {
            // One that points at the eye cannot be dragged.
            let is_usable = |at: &egui::Pos2| {
                lens.ray(*at).1.dot(knob.axis).abs() < 0.99 && knob.axis != Vec3::ZERO
            };
            let Some(place) = lens.point(knob.place).filter(is_usable) else { continue };
            if dot(ui, painter, place, &knob.label, knob.color)
                .drag_started_by(egui::PointerButton::Primary)
            {
                self.taken_at = ui.input(|input| input.pointer.press_origin());
                self.knob = self.taken_at.map(|at| (knob.clone(), knob.reach(lens.ray(at))));
            }
        }
        if let Some(((knob, taken), pointer)) =
            self.knob.clone().and_then(|held| Some((held, self.pointer(ui)?)))
        {
            let (start, step) = (
                knob.place.dot(knob.axis),
                if snaps(ui, workspace) { workspace.preferences.grid_step } else { 0.01 },
            );
            let way =
                ((start + knob.reach(lens.ray(pointer)) - taken) / step).round() * step - start;
            if way.abs() < 1e5 {
                workspace.edit(&knob.label, Some(Gesture::of("knob")), |draft, it| {
                    (knob.effect)(draft, &it.preview.sim.world, way)
                });
            }
        }
        self.knob.take_if(|_| !ui.input(|input| input.pointer.any_down()));
    }

    /// The dot in the middle of the move handles, which carries the selection over whatever is there.
    pub(super) fn show_slider(
        &mut self,
        ui: &Ui,
        painter: &Painter,
        lens: &Lens,
        group: &Group,
        workspace: &mut Workspace,
    ) {
        let world = &workspace.preview.sim.world;
        if lens.point(group.pivot.position).is_some_and(|at| {
            dot(ui, painter, at, "Slide over surfaces", Color32::WHITE)
                .drag_started_by(egui::PointerButton::Primary)
        }) {
            self.taken_at = ui.input(|input| input.pointer.press_origin());
            self.slid = Some((group.clone(), picking::extent(world, &group.ids)));
        }
        if let Some(((group, bounds), pointer)) =
            self.slid.clone().and_then(|held| Some((held, self.pointer(ui)?)))
        {
            let (point, normal) = workspace.surface(
                lens.ray(pointer),
                &picking::subtrees(world, &group.ids),
                snaps(ui, workspace),
            );
            let mut pivot = group.pivot;
            let leans = workspace.preferences.aligns_to_surface && normal.is_normalized();
            let foot = if leans { pivot.rotation * Vec3::Y } else { normal };
            let clearance = bounds
                .corners()
                .map(|corner| (pivot.position - corner).dot(foot))
                .into_iter()
                .fold(0.0, f32::max);
            if leans {
                pivot.rotation = Quat::from_rotation_arc(foot, normal) * pivot.rotation;
            }
            pivot.position = point + normal * (clearance * 1e3).round() / 1e3;
            group.follow(workspace, "Move", "slide".into(), pivot);
        }
        self.slid.take_if(|_| !ui.input(|input| input.pointer.any_down()));
    }
}
