//! Checks a graph's file and flattens its nested machines.

use std::{collections::BTreeMap, ops::RangeInclusive, sync::Arc};

use riposte_world::{Error, Result, TICK_SECONDS, fail};
use serde_json::Value;

use super::{
    BlendClip, Condition, Graph, Layer, MotionSpec, Parameter, Parameters, State, Transition,
    file::{GraphFile, LayerFile, StateFile, TransitionFile},
};

const ANY_STATE: &str = "*";
const SPEEDS: RangeInclusive<f32> = -100.0..=100.0;

fn within(range: RangeInclusive<f32>, value: f32, name: &str) -> Result<f32> {
    if !range.contains(&value) {
        fail!("`{name}` must be from {} to {}, not {value}", range.start(), range.end());
    }
    Ok(value)
}

pub(super) fn graph(file: GraphFile) -> Result<Graph> {
    let parameter = |(name, value): (String, Value)| match (&value, value.as_f64()) {
        (Value::Bool(flag), _) => Ok((name, Parameter::Flag(*flag))),
        (Value::String(kind), _) if kind.eq_ignore_ascii_case("trigger") => {
            Ok((name, Parameter::Trigger))
        }
        (_, Some(number)) if (number as f32).is_finite() => {
            Ok((name, Parameter::Number(number as f32)))
        }
        _ => fail!("parameter `{name}` must be a number, true, false or \"trigger\", not {value}"),
    };
    let parameters = Parameters(file.parameters.into_iter().map(parameter).collect::<Result<_>>()?);
    let GraphFile { start, states, transitions, .. } = file;
    let base = LayerFile {
        name: "base".into(),
        mask: Vec::new(),
        additive: false,
        weight: 1.0,
        start,
        states,
        transitions,
    };

    let mut layers = vec![layer(&base, &parameters)?];
    for upper in &file.layers {
        if layers.iter().any(|known| *known.name == upper.name) {
            fail!("two layers are called `{}`", upper.name);
        }
        layers.push(
            layer(upper, &parameters)
                .map_err(|e| e.within(format_args!("layer `{}`", upper.name)))?,
        );
    }
    let trigger_ticks = (within(0.0..=60.0, file.trigger_seconds, "trigger_seconds")?
        / TICK_SECONDS)
        .round()
        .max(1.0);
    Ok(Graph { parameters, trigger_ticks, layers })
}

fn layer(file: &LayerFile, parameters: &Parameters) -> Result<Layer> {
    let layer = Layer {
        name: file.name.as_str().into(),
        mask: file.mask.clone(),
        additive: file.additive,
        weight: within(0.0..=1.0, file.weight, "weight")?,
        states: vec![State::default()],
        transitions: Vec::new(),
        by_path: Default::default(),
    };
    let mut builder = Builder { layer, parameters, pending: Vec::new() };
    builder.add_machine(0, file.start.as_deref(), &file.states, &file.transitions)?;
    for (machine, transition) in std::mem::take(&mut builder.pending) {
        let place = |error: Error| error.within(format_args!("transition to `{}`", transition.to));
        builder.add_transition(machine, transition).map_err(place)?;
    }
    Ok(builder.layer)
}

struct Builder<'a> {
    layer: Layer,
    parameters: &'a Parameters,
    /// Transitions, each with its machine. They wait until every state is known.
    pending: Vec<(usize, &'a TransitionFile)>,
}

impl<'a> Builder<'a> {
    fn path_within(&self, machine: usize, name: &str) -> Arc<str> {
        match &*self.layer.states[machine].path {
            "" => name.into(),
            outer => format!("{outer}/{name}").into(),
        }
    }

    fn add_machine(
        &mut self,
        machine: usize,
        start: Option<&str>,
        states: &'a BTreeMap<String, StateFile>,
        transitions: &'a [TransitionFile],
    ) -> Result<()> {
        self.pending.extend(transitions.iter().map(|transition| (machine, transition)));
        for (name, file) in states {
            self.add_state(machine, name, file)
                .map_err(|error| error.within(format_args!("state `{name}`")))?;
        }
        let only = states.keys().next().filter(|_| states.len() == 1);
        let Some(start) = start.or(only.map(String::as_str)) else {
            fail!("needs some `states`, and a `start` that names the first");
        };
        if !states.contains_key(start) {
            fail!("`start` names `{start}`, which is not one of its states");
        }
        self.layer.states[machine].start = Some(self.find(machine, start)?);
        Ok(())
    }

    fn add_state(&mut self, machine: usize, name: &str, file: &'a StateFile) -> Result<()> {
        if name.is_empty() || name == ANY_STATE || name.contains('/') {
            fail!("a state's name cannot be empty or `*`, or contain `/`");
        }
        let is_machine =
            !file.states.is_empty() || !file.transitions.is_empty() || file.start.is_some();
        if u8::from(is_machine) + u8::from(file.clip.is_some()) + u8::from(file.blend.is_some()) > 1
        {
            fail!("can have only one of `clip`, `blend` and a machine of its own");
        }
        let (index, path) = (self.layer.states.len(), self.path_within(machine, name));
        self.layer.by_path.insert(path.clone(), index);
        self.layer.states.push(State {
            path,
            parent: Some(machine),
            motion: self.motion(file)?,
            ..State::default()
        });
        if is_machine {
            self.add_machine(index, file.start.as_deref(), &file.states, &file.transitions)?;
        }
        Ok(())
    }

    fn motion(&self, file: &StateFile) -> Result<MotionSpec> {
        let number =
            |name: Option<&String>| name.map(|name| self.parameters.number(name)).transpose();
        let mut motion = MotionSpec {
            clips: Vec::from_iter(file.clip.clone().map(|clip| BlendClip {
                clip,
                x: 0.0,
                y: 0.0,
                speed: 1.0,
            })),
            speed: within(SPEEDS, file.speed, "speed")?,
            speed_parameter: number(file.speed_parameter.as_ref())?,
            looping: file.looping,
            ..MotionSpec::default()
        };
        if let Some(blend) = &file.blend {
            motion.axes = [number(Some(&blend.x))?, number(blend.y.as_ref())?];
            motion.sync_marker.clone_from(&blend.sync_marker);
            for member in &blend.clips {
                within(0.01..=100.0, member.speed, "speed")?;
                within(-1e6..=1e6, member.x.abs().max(member.y.abs()), "x and y")?;
                if blend.y.is_none() && member.y != 0.0 {
                    fail!("`{}` has a `y`, but the blend names no `y` parameter", member.clip);
                }
                if let Some(twin) = motion
                    .clips
                    .iter()
                    .find(|twin| libm::hypotf(twin.x - member.x, twin.y - member.y) < 1e-4)
                {
                    fail!(
                        "`{}` and `{}` stand at the same point of the blend",
                        twin.clip,
                        member.clip
                    );
                }
                motion.clips.push(member.clone());
            }
            if motion.clips.is_empty() {
                fail!("its blend has no clips");
            }
        }
        Ok(motion)
    }

    fn find(&self, machine: usize, name: &str) -> Result<usize> {
        let mut paths = state_paths(&self.layer.states[machine].path, name);
        let found = paths.find_map(|path| self.layer.by_path.get(&*path));
        found.copied().ok_or_else(|| Error::new(format!("there is no state `{name}`")))
    }

    fn add_transition(&mut self, machine: usize, file: &TransitionFile) -> Result<()> {
        let to = self.find(machine, &file.to)?;
        let texts = file.when.iter().flat_map(|when| when.as_slice());
        let conditions = texts
            .map(|text| Condition::parse(text, self.parameters))
            .collect::<Result<Vec<_>>>()?;
        // With no condition, a transition waits for the state to play once through.
        let exit_time = file.exit_time.unwrap_or(f32::from(conditions.is_empty()));
        for name in file.from.as_slice() {
            let from = if name == ANY_STATE { machine } else { self.find(machine, name)? };
            self.layer.states[from].exits.push(self.layer.transitions.len());
            self.layer.transitions.push(Transition {
                to,
                conditions: conditions.clone(),
                fade: within(0.0..=10.0, file.fade, "fade")?,
                priority: file.priority,
                exit_time: within(0.0..=1e6, exit_time, "exit_time")?,
                restart: file.restart || from == to,
            });
        }
        Ok(())
    }
}

/// The paths that a state's name can stand for in the machine at a path: within that machine, and
/// then within each one around it. The first that exists is meant.
pub fn state_paths<'a>(machine: &'a str, name: &'a str) -> impl Iterator<Item = String> + 'a {
    let own = Some(machine).filter(|it| !it.is_empty());
    let machines = std::iter::successors(own, |path| Some(path.rsplit_once('/')?.0));
    machines.map(move |path| format!("{path}/{name}")).chain([name.to_owned()])
}
