//! Has widgets follow the game's values, with no script.

use std::collections::{BTreeMap, HashMap};

use riposte_combat::Status;
use riposte_ui::{BoundValues, placeholders};
use riposte_world::{ChangeCursor, Entity, Result, Widget, fail};
use serde_json::Value;

use crate::{Simulation, interaction::player};

/// Gives a level, and the most that it can be.
type Stat = fn(&Status) -> [f64; 2];

const STATS: [(&str, Stat); 9] = [
    ("health", |it| [it.health, it.max_health]),
    ("max_health", |it| [it.max_health; 2]),
    ("stamina", |it| [it.stamina, it.max_stamina]),
    ("max_stamina", |it| [it.max_stamina; 2]),
    ("hunger", |it| [it.hunger, 100.0]),
    ("thirst", |it| [it.thirst, 100.0]),
    ("load", |it| [it.load, it.capacity]),
    ("capacity", |it| [it.capacity; 2]),
    ("charge", |it| [it.charge, 1.0]),
];

/// A value as a text shows it, and as a bar does.
type Reading = (Value, f64);

fn reading(value: Value) -> Reading {
    let share = value.as_f64().or(value.as_bool().map(f64::from));
    let share = share.unwrap_or_else(|| (!value.is_null() && value != "").into());
    (value, share)
}

/// The names in a widget's text that its `args` leave to the game.
fn open_names(widget: &Widget) -> impl Iterator<Item = &str> {
    let names = [&widget.text, &widget.plural, &widget.tooltip]
        .into_iter()
        .filter(|_| widget.is_rich())
        .flat_map(|it| placeholders(it));
    names.filter(|name| !widget.args.contains_key(*name))
}

/// Reads values for widgets. A fighter is looked at only once.
struct Reader<'a> {
    sim: &'a mut Simulation,
    statuses: HashMap<Entity, Option<Status>>,
}

impl Reader<'_> {
    /// Whose values a widget may mean, the likeliest first.
    fn sources(&self, widget: Entity) -> Vec<Entity> {
        let (world, mut sources) = (&self.sim.world, Vec::new());
        for above in world.lineage(widget) {
            match world.ecs.get::<&Widget>(above).map(|it| it.source.clone()) {
                Ok(Some(id)) => return Vec::from_iter(world.entity(&id)),
                Ok(None) => {}
                Err(_) => sources.push(above),
            }
        }
        sources.extend(player(world));
        sources
    }

    fn stat(&mut self, entity: Entity, stat: Stat) -> Option<Reading> {
        let Simulation { combat, world, physics, .. } = &mut *self.sim;
        let [level, most] = stat(
            self.statuses
                .entry(entity)
                .or_insert_with(|| combat.status(world, physics, entity))
                .as_ref()?,
        );
        // In steps that are finer than a pixel, so that a bar that creeps is not drawn anew in every tick.
        Some((level.ceil().into(), (level / most.max(1e-9) * 1000.0).ceil() / 1000.0))
    }

    /// None if nothing has such a value now.
    fn read(&mut self, widget: Entity, name: &str) -> Result<Option<Reading>> {
        if let Some((_, stat)) = STATS.iter().find(|it| it.0 == name) {
            return Ok(self.sources(widget).into_iter().find_map(|it| self.stat(it, *stat)));
        }
        let Simulation { world, dialogue, settings, registry, .. } = &*self.sim;
        let value = match name.split_once('.') {
            Some(("item", name)) => Some(dialogue.story.item(name)?.into()),
            Some(("quest", name)) => Some(dialogue.story.quest(name)?.into()),
            Some(("fact", name)) => Some(dialogue.story.fact(name)?.into()),
            Some(("setting", name)) => settings.get(name).cloned(),
            Some((component, field)) => {
                let component = registry.get(component)?;
                component.field(field)?;
                self.sources(widget)
                    .into_iter()
                    .find_map(|it| component.read(world, it)?.remove(field))
            }
            None if name == "name" => {
                self.sources(widget).first().and_then(|it| world.name(*it)).map(Value::from)
            }
            None => fail!(
                "no value is called `{name}`; there are {}, name, item.NAME, quest.NAME, fact.NAME, setting.NAME and COMPONENT.FIELD",
                STATS.map(|it| it.0).join(", ")
            ),
        };
        Ok(value.map(reading))
    }

    fn follow(&mut self, entity: Entity) -> Result<()> {
        let parts = |it: &Widget| {
            (
                it.bind.clone(),
                it.show_if.clone(),
                Vec::from_iter(open_names(it).map(str::to_owned)),
                (it.value, it.visible),
            )
        };
        let (bind, show_if, names, before) = super::read(&self.sim.world, entity, parts);
        let mut now = before;
        if !show_if.is_empty() {
            let (name, is_wanted) =
                show_if.strip_prefix("not ").map_or((&*show_if, true), |rest| (rest, false));
            let reading =
                self.read(entity, name.trim()).map_err(|error| error.within("widget.show_if"))?;
            now.1 = reading.is_some_and(|it| it.1 != 0.0) == is_wanted;
        }
        if !bind.is_empty() {
            now.0 = self
                .read(entity, bind.trim())
                .map_err(|error| error.within("widget.bind"))?
                .map_or(now.0, |it| it.1 as f32);
        }
        // A name that means nothing stays in the text, where it is seen.
        let known = names.into_iter().filter_map(|name| {
            Some((self.read(entity, &name).ok()?.map_or("".into(), |it| it.0), name))
        });
        let values = BoundValues(BTreeMap::from_iter(known.map(|(value, name)| (name, value))));
        let world = &mut self.sim.world;
        if world.ecs.get::<&BoundValues>(entity).map_or(!values.0.is_empty(), |old| *old != values)
        {
            world.insert(entity, values);
        }
        if now != before
            && let Ok(widget) = world.ecs.query_one_mut::<&mut Widget>(entity)
        {
            (widget.value, widget.visible) = now;
        }
        Ok(())
    }
}

/// A cache of the widgets that follow anything.
#[derive(Clone, Default)]
pub(crate) struct Bindings {
    changes: ChangeCursor,
    bound: Vec<Entity>,
}

impl Simulation {
    /// Gives widgets the values that they are bound to.
    pub fn follow_bindings(&mut self) {
        let (world, Bindings { changes, bound }) = (&self.world, &mut self.bindings);
        let is_bound = |entity: &Entity| {
            super::read(world, *entity, |it| {
                !it.bind.is_empty() || !it.show_if.is_empty() || open_names(it).next().is_some()
            })
        };
        let changed = world
            .ecs
            .changed_in_any_order::<&Widget>(changes)
            .unwrap_or_else(|| world.in_order::<&Widget>());
        if !changed.is_empty() {
            bound.extend(changed);
            bound.retain(is_bound);
            world.ecs.sort_by_age(bound);
            bound.dedup();
        }
        let (bound, mut reader) = (bound.clone(), Reader { sim: self, statuses: HashMap::new() });
        for entity in bound {
            if let Err(error) = reader.follow(entity) {
                reader.sim.report_once(entity, error);
            }
        }
    }
}
