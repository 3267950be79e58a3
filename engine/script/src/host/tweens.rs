//! Moves components' fields from one value to another over time.

use std::{cell::Cell, rc::Rc};

use glam::{Quat, Vec4};
use mlua::Function;
use riposte_sim::Simulation;
use riposte_world::{
    Component, Entity, Error, FieldKind, FieldValue, Result, Transform, fail, json, widen,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{Host, JobId, Owner, Pace, Work};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ease {
    Linear,
    In,
    Out,
    InOut,
}

impl Ease {
    pub(crate) fn named(name: Option<&str>) -> Result<Self> {
        Ok(match name.unwrap_or("in_out") {
            "linear" => Self::Linear,
            "in" => Self::In,
            "out" => Self::Out,
            "in_out" => Self::InOut,
            other => fail!("no easing is called `{other}`; there are linear, in, out, in_out"),
        })
    }

    fn at(self, time: f64) -> f64 {
        match self {
            Self::Linear => time,
            Self::In => time * time,
            Self::Out => time * (2.0 - time),
            Self::InOut => time * time * (3.0 - 2.0 * time),
        }
    }
}

/// An entity, a component, and the place of one of its fields.
type Target = (Entity, &'static str, usize);

/// One field on its way.
pub(crate) struct Track {
    target: Target,
    ends: [Vec4; 2],
}

fn numbers(value: &Json) -> Vec4 {
    let part = |index: usize| value.get(index).unwrap_or(value).as_f64().unwrap_or(0.0) as f32;
    Vec4::from([0, 1, 2, 3].map(part))
}

fn field_value(kind: &FieldKind, numbers: Vec4) -> FieldValue {
    match kind {
        FieldKind::Number(_) => FieldValue::Number(widen(numbers.x)),
        FieldKind::Rotation => FieldValue::Floats(numbers.into(), 4),
        _ => FieldValue::Floats(numbers.into(), 3),
    }
}

impl Track {
    /// From where the field is now.
    pub(crate) fn new(
        sim: &Simulation,
        entity: Entity,
        component: &str,
        name: &str,
        to: &Json,
    ) -> Result<Self> {
        let component = sim.registry.get(component)?;
        let (field, place) = (component.field(name)?, format!("{}.{name}", component.name()));
        if !matches!(
            field.kind,
            FieldKind::Number(_) | FieldKind::Vector | FieldKind::Rotation | FieldKind::Color
        ) {
            fail!("{place} is not a number, a vector, a rotation or a colour");
        }
        let to = field.kind.accept(to).map_err(|error| error.within(place))?;
        let now = component.read(&sim.world, entity);
        let now =
            now.ok_or_else(|| Error::new(format!("has no `{}` component", component.name())))?;
        let index = component.fields().iter().take_while(|other| other.name != name).count();
        Ok(Self {
            target: (entity, component.name(), index),
            ends: [numbers(&now[name]), numbers(&to)],
        })
    }

    /// Returns none if the component is gone.
    fn apply(&self, sim: &mut Simulation, amount: f32) -> Option<()> {
        let ((entity, name, index), [from, to]) = (self.target, self.ends);
        let component = sim.registry.get(name).ok()?;
        let field = &component.fields()[index];
        let value = match field.kind {
            _ if amount >= 1.0 => to,
            FieldKind::Rotation => {
                Quat::from_vec4(from).slerp(Quat::from_vec4(to), amount).normalize().into()
            }
            _ => from.lerp(to, amount).max(from.min(to)).min(from.max(to)),
        };
        if name == Transform::NAME {
            let transform = sim.world.ecs.query_one_mut::<&mut Transform>(entity).ok()?;
            match field.name.as_str() {
                "rotation" => transform.rotation = Quat::from_vec4(value),
                "scale" => transform.scale = value.truncate(),
                _ => transform.position = value.truncate(),
            }
            return Some(());
        }
        let value = field_value(&field.kind, value);
        component.is_on(&sim.world, entity).then_some(())?;
        component.set(&mut sim.world, entity, [(&field.name, value)]).ok()
    }
}

pub(crate) struct Tween {
    tracks: Vec<Track>,
    /// Is called with the amount on each tick.
    pub(super) function: Option<Function>,
    ticks: f64,
    ease: Ease,
    pub(super) ticks_done: Cell<f64>,
}

impl Tween {
    pub(crate) fn new(
        tracks: Vec<Track>,
        function: Option<Function>,
        ticks: f64,
        ease: Ease,
    ) -> Self {
        Self { tracks, function, ticks: ticks.round(), ease, ticks_done: 0.0.into() }
    }
}

/// Which tween moves each field: the newest that asked to.
#[derive(Clone, Default)]
pub(super) struct Claims(FxHashMap<Target, JobId>);

impl Claims {
    pub(super) fn take_over(&mut self, tween: &Tween, id: JobId) {
        self.0.extend(tween.tracks.iter().map(|track| (track.target, id)));
    }

    fn is_held(&self, track: &Track, id: JobId) -> bool {
        self.0.get(&track.target) == Some(&id)
    }

    pub(super) fn give_up(&mut self, tween: &Tween, id: JobId) {
        for track in &tween.tracks {
            if self.is_held(track, id) {
                self.0.remove(&track.target);
            }
        }
    }

    /// Whether newer tweens have taken all that one was moving.
    pub(super) fn has_lost_all(&self, tween: &Tween, id: JobId) -> bool {
        tween.function.is_none() && !tween.tracks.iter().any(|track| self.is_held(track, id))
    }
}

impl Host {
    pub(super) fn advance_tween(&self, id: JobId) {
        let Some((owner, Work::Tween(tween))) = self.runnable(id) else { return };
        tween.ticks_done.set(tween.ticks_done.get() + 1.0);
        let time = (tween.ticks_done.get() / tween.ticks).min(1.0);
        let amount = tween.ease.at(time);
        let mut has_moved = false;
        for track in
            tween.tracks.iter().filter(|track| self.jobs.borrow().claims.is_held(track, id))
        {
            has_moved |= track.apply(&mut self.sim.borrow_mut(), amount as f32).is_some();
        }
        if let Some(function) = &tween.function {
            has_moved = self.run_as(&owner, || self.caller.call(function, amount)).is_some();
        }
        if time >= 1.0 || !has_moved {
            self.jobs.borrow_mut().finish(id, has_moved);
        }
    }
}

/// A `tween.to` that is under way, in a saved game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedTween {
    tracks: Vec<SavedTrack>,
    ticks: u64,
    ticks_done: u64,
    ease: Ease,
    pace: Pace,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedTrack {
    component: String,
    field: String,
    from: Json,
    to: Json,
}

impl SavedTween {
    /// Moves the ends of its transform's tracks, as for another parent.
    pub fn map_transform(&mut self, convert: impl Fn(Transform) -> Transform) {
        for track in self.tracks.iter_mut().filter(|track| track.component == Transform::NAME) {
            for end in [&mut track.from, &mut track.to] {
                let mut fields = json::to_value(&Transform::default());
                fields[&track.field] = end.clone();
                if let Ok(transform) = json::from_value(fields) {
                    *end = json::to_value(&convert(transform))[&track.field].take();
                }
            }
        }
    }
}

impl Track {
    fn save(&self, sim: &Simulation) -> Option<SavedTrack> {
        let (_, component, index) = self.target;
        let field = &sim.registry.get(component).ok()?.fields()[index];
        let [from, to] = self.ends.map(|end| field_value(&field.kind, end).to_json());
        Some(SavedTrack { component: component.into(), field: field.name.clone(), from, to })
    }

    fn resume(sim: &Simulation, entity: Entity, saved: &SavedTrack) -> Result<Self> {
        let end = |value| Self::new(sim, entity, &saved.component, &saved.field, value);
        let (from, to) = (end(&saved.from)?, end(&saved.to)?);
        Ok(Self { target: to.target, ends: [from.ends[1], to.ends[1]] })
    }
}

impl Host {
    /// Each `tween.to` that still moves something, with its entity.
    pub(crate) fn save_tweens(&self) -> Vec<(Entity, SavedTween)> {
        let (jobs, sim, mut saved) = (self.jobs.borrow(), self.sim.borrow(), Vec::new());
        for (&id, job) in &jobs.all {
            let (Work::Tween(tween), Some(entity)) = (&job.work, job.owner.entity) else {
                continue;
            };
            let held = tween.tracks.iter().filter(|track| {
                let component = sim.registry.get(track.target.1);
                jobs.claims.is_held(track, id)
                    && component.is_ok_and(|it| it.is_on(&sim.world, entity))
            });
            let tracks = Vec::from_iter(held.filter_map(|track| track.save(&sim)));
            if !tracks.is_empty() {
                let (ticks, ticks_done) = (tween.ticks as u64, tween.ticks_done.get() as u64);
                let (ease, pace) = (tween.ease, job.owner.pace.get());
                saved.push((entity, SavedTween { tracks, ticks, ticks_done, ease, pace }));
            }
        }
        saved
    }

    /// Returns why any of its fields cannot go on. The others do.
    pub(crate) fn resume_tween(&self, entity: Entity, saved: &SavedTween) -> Vec<Error> {
        let (mut tracks, mut errors) = (Vec::new(), Vec::new());
        for track in &saved.tracks {
            match Track::resume(&self.sim.borrow(), entity, track) {
                Ok(track) => tracks.push(track),
                Err(error) => errors.push(error),
            }
        }
        let tween = Tween::new(tracks, None, saved.ticks.max(1) as f64, saved.ease);
        tween.ticks_done.set(saved.ticks_done as f64);
        let file = self.sim.borrow().scene_file.as_str().into();
        let owner = Owner::new(file, Some(entity), saved.pace);
        errors.extend(self.schedule(owner, Work::Tween(Rc::new(tween)), None, None).err());
        errors
    }
}
