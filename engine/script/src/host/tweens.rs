//! Moves components' fields from one value to another over time.

use std::cell::Cell;

use glam::{Quat, Vec4};
use mlua::Function;
use riposte_world::{Component, Entity, Error, FieldKind, Result, Transform, fail, json};
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use super::{Host, JobId, Work};
use crate::Stage;

#[derive(Clone, Copy)]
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

impl Track {
    /// From where the field is now.
    pub(crate) fn new(
        stage: &Stage,
        entity: Entity,
        component: &str,
        name: &str,
        to: &Json,
    ) -> Result<Self> {
        let component = stage.registry.get(component)?;
        let (field, place) = (component.field(name)?, format!("{}.{name}", component.name()));
        if !matches!(
            field.kind,
            FieldKind::Number(_) | FieldKind::Vector | FieldKind::Rotation | FieldKind::Color
        ) {
            fail!("{place} is not a number, a vector, a rotation or a colour");
        }
        let to = field.kind.accept(to).map_err(|error| error.within(place))?;
        let now = component.read(&stage.world, entity);
        let now =
            now.ok_or_else(|| Error::new(format!("has no `{}` component", component.name())))?;
        let index = component.fields().iter().take_while(|other| other.name != name).count();
        Ok(Self {
            target: (entity, component.name(), index),
            ends: [numbers(&now[name]), numbers(&to)],
        })
    }

    /// Returns none if the component is gone.
    fn apply(&self, stage: &mut Stage, amount: f32) -> Option<()> {
        let ((entity, name, index), [from, to]) = (self.target, self.ends);
        let component = stage.registry.get(name).ok()?;
        let field = &component.fields()[index];
        let value = match field.kind {
            _ if amount >= 1.0 => to,
            FieldKind::Rotation => {
                Quat::from_vec4(from).slerp(Quat::from_vec4(to), amount).normalize().into()
            }
            _ => from.lerp(to, amount).max(from.min(to)).min(from.max(to)),
        };
        if name == Transform::NAME {
            let transform = stage.world.ecs.query_one_mut::<&mut Transform>(entity).ok()?;
            match field.name.as_str() {
                "rotation" => transform.rotation = Quat::from_vec4(value),
                "scale" => transform.scale = value.truncate(),
                _ => transform.position = value.truncate(),
            }
            return Some(());
        }
        let value = match field.kind {
            FieldKind::Number(_) => json::to_value(&value.x),
            FieldKind::Rotation => json::to_value(&value),
            _ => json::to_value(&value.truncate()),
        };
        component.is_on(&stage.world, entity).then_some(())?;
        component.update(&mut stage.world, entity, &json!({ &field.name: value })).ok()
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
#[derive(Default)]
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
            has_moved |= track.apply(&mut self.stage.borrow_mut(), amount as f32).is_some();
        }
        if let Some(function) = &tween.function {
            has_moved = self.run_as(&owner, || self.caller.call(function, amount)).is_some();
        }
        if time >= 1.0 || !has_moved {
            self.jobs.borrow_mut().finish(id, has_moved);
        }
    }
}
