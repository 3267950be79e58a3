//! The host's side of a snapshot. The Lua values that it names are in the heap's copy.

use std::rc::Rc;

use mlua::Function;
use riposte_world::Input;

use super::{
    Host, Owner, Tween, Work,
    delivery::Delivery,
    instances::{Instance, Instances},
    jobs::Jobs,
    modules::Modules,
    saving::Carried,
};

pub(crate) struct HostSnapshot {
    modules: Modules,
    instances: Instances,
    jobs: Jobs,
    carried: Carried,
    delivery: Delivery,
    witness: Option<Function>,
    pretended_input: Input,
    // The parts above share these with the running game, so each comes with what it held.
    owners: Vec<(Rc<Owner>, Owner)>,
    scripts: Vec<(Rc<Instance>, Instance)>,
    tweens: Vec<(Rc<Tween>, f64)>,
}

impl HostSnapshot {
    /// How many scripts and jobs it holds.
    pub(crate) fn count(&self) -> usize {
        self.scripts.len() + self.jobs.all.len()
    }
}

impl Host {
    pub(crate) fn snapshot(&self) -> HostSnapshot {
        let (modules, instances) = (self.modules.borrow(), self.instances.borrow());
        let (jobs, delivery) = (self.jobs.borrow(), self.delivery.borrow());
        let owners = (modules.owners())
            .chain(instances.in_order.iter().map(|instance| &instance.owner))
            .chain(jobs.all.values().map(|job| &job.owner))
            .chain(delivery.conditions.values().map(|(_, owner)| owner));
        let tweens = jobs.all.values().filter_map(|job| match &job.work {
            Work::Tween(tween) => Some((tween.clone(), tween.ticks_done.get())),
            _ => None,
        });
        HostSnapshot {
            owners: owners.map(|owner| (owner.clone(), Owner::clone(owner))).collect(),
            scripts: instances
                .in_order
                .iter()
                .map(|it| (it.clone(), Instance::clone(it)))
                .collect(),
            tweens: tweens.collect(),
            modules: modules.clone(),
            instances: instances.clone(),
            jobs: jobs.clone(),
            carried: self.carried.borrow().clone(),
            delivery: delivery.clone(),
            witness: self.witness.borrow().clone(),
            pretended_input: self.pretended_input.borrow().clone(),
        }
    }

    /// Drops every Lua value that the host has come by since, and uses none of them.
    pub(crate) fn restore(&self, snapshot: &HostSnapshot) {
        // A new field must be listed here: if it holds Lua values, a restore has to replace it.
        let Self {
            modules,
            instances,
            jobs,
            carried,
            delivery,
            witness,
            pretended_input,
            // These never change, or mean nothing between two calls.
            lua: _,
            sim: _,
            meter: _,
            caller: _,
            sorted_keys: _,
            helpers: _,
            current: _,
            spawned: _,
            hook_depth: _,
        } = self;
        modules.replace(snapshot.modules.clone());
        instances.replace(snapshot.instances.clone());
        jobs.replace(snapshot.jobs.clone());
        carried.replace(snapshot.carried.clone());
        delivery.replace(snapshot.delivery.clone());
        witness.replace(snapshot.witness.clone());
        pretended_input.replace(snapshot.pretended_input.clone());
        for (owner, earlier) in &snapshot.owners {
            owner.go_back_to(earlier);
        }
        for (instance, earlier) in &snapshot.scripts {
            instance.go_back_to(earlier);
        }
        for (tween, ticks_done) in &snapshot.tweens {
            tween.ticks_done.set(*ticks_done);
        }
    }
}
