//! What scripts leave for later: timers, waiting coroutines, subscriptions and tweens.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use mlua::{Function, IntoLuaMulti, Table, Thread, Value};
use riposte_world::{Result, fail};
use rustc_hash::FxHashMap;

use super::{Host, Life, Owner, Pace, Topic, Tween, from_lua, tweens::Claims};
use crate::trace::Cause;

const MOST_JOBS: usize = 200_000;

/// Counts up, so jobs run in the order in which they were made.
pub(crate) type JobId = u64;

#[derive(Clone)]
pub(crate) enum Work {
    /// With the ticks between calls, if it repeats.
    Timer(Function, Option<f64>),
    Routine(Thread),
    Listener(Function),
    Tween(Rc<Tween>),
}

#[derive(Clone)]
pub(super) struct Job {
    pub(super) owner: Rc<Owner>,
    pub(super) work: Work,
    cause: Option<Rc<Cause>>,
    /// It wakes at whichever of these two comes first.
    ticks_left: Option<f64>,
    topic: Option<Topic>,
    /// What a routine is resumed with when its ticks have run out.
    reply: Value,
    /// A routine that is running can only be marked.
    is_cancelled: bool,
}

#[derive(Clone, Default)]
pub(super) struct Jobs {
    pub(super) all: BTreeMap<JobId, Job>,
    subscribers: BTreeSet<(Topic, JobId)>,
    /// By their thread's address.
    routines: FxHashMap<usize, JobId>,
    pub(super) claims: Claims,
    latest: JobId,
}

impl Jobs {
    fn add(&mut self, owner: Rc<Owner>, work: Work, cause: Option<Rc<Cause>>) -> Result<JobId> {
        if self.all.len() >= MOST_JOBS {
            fail!(
                "there are {MOST_JOBS} timers, tasks, tweens and subscriptions, which is the limit"
            );
        }
        self.latest += 1;
        match &work {
            Work::Routine(thread) => {
                self.routines.insert(thread.to_pointer().addr(), self.latest);
            }
            Work::Tween(tween) => self.claims.take_over(tween, self.latest),
            _ => {}
        }
        let job = Job {
            owner,
            work,
            cause,
            ticks_left: None,
            topic: None,
            reply: Value::Nil,
            is_cancelled: false,
        };
        self.all.insert(self.latest, job);
        Ok(self.latest)
    }

    fn park(&mut self, id: JobId, ticks: Option<f64>, topic: Option<Topic>, reply: Value) {
        if let Some(job) = self.all.get_mut(&id) {
            job.topic.take().map(|old| self.subscribers.remove(&(old, id)));
            self.subscribers.extend(topic.clone().map(|topic| (topic, id)));
            (job.ticks_left, job.topic, job.reply) = (ticks, topic, reply);
        }
    }

    pub(super) fn subscribed_to(&self, topic: Topic) -> impl Iterator<Item = JobId> + '_ {
        self.subscribers.range((topic.clone(), 0)..=(topic, JobId::MAX)).map(|(_, id)| *id)
    }

    /// Ends a job, and wakes those that wait for it.
    pub(super) fn finish(&mut self, id: JobId, is_complete: bool) {
        self.park(id, None, None, Value::Nil);
        match self.all.remove(&id).map(|job| job.work) {
            Some(Work::Routine(thread)) => drop(self.routines.remove(&thread.to_pointer().addr())),
            Some(Work::Tween(tween)) => self.claims.give_up(&tween, id),
            _ => {}
        }
        for waiter in self.subscribed_to(Topic::End(id)).collect::<Vec<_>>() {
            self.park(waiter, Some(0.0), None, Value::Boolean(is_complete));
        }
    }

    fn cancel(&mut self, id: JobId) {
        match self.all.get_mut(&id) {
            Some(Job {
                work: Work::Routine(_),
                ticks_left: None,
                topic: None,
                is_cancelled,
                ..
            }) => *is_cancelled = true,
            _ => self.finish(id, false),
        }
    }

    fn owned_by<'a>(&'a self, owner: &'a Rc<Owner>) -> impl Iterator<Item = (&'a JobId, &'a Job)> {
        self.all.iter().filter(|(_, job)| Rc::ptr_eq(&job.owner, owner))
    }

    pub(super) fn cancel_all_of(&mut self, owner: &Rc<Owner>) {
        self.owned_by(owner)
            .map(|(&id, _)| id)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|id| self.cancel(id));
    }

    pub(super) fn functions_of(&self, owner: &Rc<Owner>) -> Vec<Function> {
        self.owned_by(owner).filter_map(|(_, job)| job.work.function().cloned()).collect()
    }

    pub(super) fn replace_functions(&mut self, replaced: &Table) {
        for job in self.all.values_mut() {
            if let Work::Timer(function, _) | Work::Listener(function) = &mut job.work
                && let Ok(new) = replaced.raw_get(&*function)
            {
                *function = new;
            }
        }
    }

    pub(super) fn add_roots(&self, roots: &Table) -> mlua::Result<()> {
        for job in self.all.values() {
            roots.raw_push(job.ticks_left.unwrap_or(-1.0))?;
            match &job.work {
                Work::Routine(thread) => roots.raw_push(thread)?,
                Work::Tween(tween) => roots.raw_push(tween.ticks_done.get())?,
                _ => {}
            }
            job.work.function().map(|function| roots.raw_push(function)).transpose()?;
        }
        Ok(())
    }
}

impl Work {
    fn function(&self) -> Option<&Function> {
        match self {
            Self::Timer(function, _) | Self::Listener(function) => Some(function),
            Self::Tween(tween) => tween.function.as_ref(),
            Self::Routine(_) => None,
        }
    }
}

impl Host {
    /// Adds a job that is woken after some ticks, by a topic, or by whichever comes first.
    pub(crate) fn schedule(
        &self,
        owner: Rc<Owner>,
        work: Work,
        ticks: Option<f64>,
        topic: Option<Topic>,
    ) -> Result<JobId> {
        let mut jobs = self.jobs.borrow_mut();
        let known = match &work {
            Work::Routine(thread) => jobs.routines.get(&thread.to_pointer().addr()).copied(),
            _ => None,
        };
        let id = known.map_or_else(
            || jobs.add(owner, work, self.caller.tracebacks.cause.borrow().clone()),
            Ok,
        )?;
        jobs.park(id, ticks, topic, Value::Nil);
        Ok(id)
    }

    pub(crate) fn cancel(&self, id: JobId) {
        self.jobs.borrow_mut().cancel(id);
    }

    pub(crate) fn is_active(&self, id: JobId) -> bool {
        let jobs = self.jobs.borrow();
        jobs.all.get(&id).is_some_and(|job| {
            let is_replaced =
                matches!(&job.work, Work::Tween(tween) if jobs.claims.has_lost_all(tween, id));
            !(job.is_cancelled || is_replaced || job.owner.has_ended(&self.sim.borrow()))
        })
    }

    /// Calls a function in a coroutine, so that it may wait.
    pub(super) fn launch(
        &self,
        owner: &Rc<Owner>,
        function: Function,
        arguments: impl IntoLuaMulti,
    ) {
        match self.lua().create_thread(function) {
            Ok(thread) => self.resume(owner, &thread, arguments),
            Err(error) => drop(self.run_as(owner, || Err::<(), _>(from_lua(error)))),
        }
    }

    /// Runs a routine until it waits or ends.
    pub(crate) fn resume(&self, owner: &Rc<Owner>, thread: &Thread, arguments: impl IntoLuaMulti) {
        let find = || self.jobs.borrow().routines.get(&thread.to_pointer().addr()).copied();
        find().into_iter().for_each(|id| self.jobs.borrow_mut().park(id, None, None, Value::Nil));
        let went_well = self.run_as(owner, || {
            self.caller.resume(thread, arguments)?;
            let is_parked = find().is_some_and(|id| {
                let job = &self.jobs.borrow().all[&id];
                job.ticks_left.is_some() || job.topic.is_some()
            });
            // A plain `coroutine.yield` waits for one tick.
            if thread.is_resumable() && !is_parked {
                self.schedule(owner.clone(), Work::Routine(thread.clone()), Some(1.0), None)?;
            }
            Ok(())
        });
        if let Some(id) = find() {
            let is_sound = went_well.is_some() && !self.jobs.borrow().all[&id].is_cancelled;
            if !is_sound || !thread.is_resumable() {
                self.jobs.borrow_mut().finish(id, is_sound);
            }
        }
    }

    pub(super) fn drop_ended_jobs(&self) {
        let (sim, mut jobs) = (self.sim.borrow(), self.jobs.borrow_mut());
        let is_orphan = |job: &Job| match job.topic {
            Some(Topic::Event(_, Some(entity))) => !sim.world.ecs.contains(entity),
            _ => false,
        };
        let over = jobs.all.iter().filter(|(_, job)| job.owner.has_ended(&sim) || is_orphan(job));
        let over: Vec<_> = over
            .map(|(&id, job)| {
                (id, matches!(job.work, Work::Routine(_)) && !job.owner.has_ended(&sim))
            })
            .collect();
        for (id, waits_in_vain) in over {
            if waits_in_vain {
                jobs.park(id, Some(0.0), None, Value::Nil)
            } else {
                jobs.finish(id, false)
            }
        }
    }

    /// Passes one tick for a test's jobs, or for all the others.
    pub(crate) fn advance_jobs(&self, of_a_test: bool) {
        self.drop_ended_jobs();
        let is_due_now = |owner: &Owner| {
            (owner.pace.get() == Pace::BetweenTicks) == of_a_test
                && owner.is_ticking(&self.sim.borrow())
        };
        // What is scheduled from here on starts to count with the next tick.
        let (mut tweens, mut sleepers) = (Vec::new(), Vec::new());
        for (&id, job) in
            self.jobs.borrow_mut().all.iter_mut().filter(|(_, job)| is_due_now(&job.owner))
        {
            job.ticks_left.iter_mut().for_each(|ticks| *ticks -= 1.0);
            match &job.work {
                Work::Tween(_) => tweens.push(id),
                _ if job.ticks_left.is_some_and(|ticks| ticks < 0.5)
                    || matches!(job.topic, Some(Topic::End(_))) =>
                {
                    sleepers.push(id)
                }
                _ => {}
            }
        }
        // Tweens go first, so that what waits for one goes on in the tick in which it ends.
        for id in tweens {
            self.caller.because(self.cause_of(id), || self.advance_tween(id));
        }
        self.caller.announce("tweens");
        for id in sleepers {
            self.caller.because(self.cause_of(id), || self.wake(id));
        }
    }

    pub(super) fn cause_of(&self, id: JobId) -> Option<Rc<Cause>> {
        self.jobs.borrow().all.get(&id)?.cause.clone()
    }

    /// A job's owner and work, if it may run.
    pub(super) fn runnable(&self, id: JobId) -> Option<(Rc<Owner>, Work)> {
        let jobs = self.jobs.borrow();
        let job = jobs.all.get(&id).filter(|job| job.owner.is_awake(&self.sim.borrow()))?;
        Some((job.owner.clone(), job.work.clone()))
    }

    fn wake(&self, id: JobId) {
        let due =
            |job: &Job| Some((job.ticks_left.filter(|&ticks| ticks < 0.5)?, job.reply.clone()));
        let Some((ticks_left, reply)) = self.jobs.borrow().all.get(&id).and_then(due) else {
            return;
        };
        match self.runnable(id) {
            Some((owner, Work::Routine(thread))) => self.resume(&owner, &thread, reply),
            Some((owner, Work::Timer(function, period))) => {
                match period {
                    Some(period) => {
                        self.jobs.borrow_mut().park(id, Some(ticks_left + period), None, Value::Nil)
                    }
                    None => self.jobs.borrow_mut().finish(id, true),
                }
                self.launch(&owner, function, ());
            }
            _ => {}
        }
    }

    /// Whether a test's routine has yet to end.
    pub(crate) fn is_waiting(&self, id: JobId) -> bool {
        self.jobs.borrow().all.get(&id).is_some_and(|job| job.owner.life.get() == Life::Running)
    }
}
