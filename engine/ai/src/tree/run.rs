//! One entity's way through a tree: the nodes that have children.

use std::{collections::BTreeMap, hash::Hasher};

use super::{Kind, Node, Tree};
use crate::ticks;

/// What ticking a node comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It is done.
    Success,
    /// It cannot be done, or has gone wrong.
    Failure,
    /// It is to be ticked again.
    Running,
}

use Outcome::{Failure, Running, Success};

impl From<bool> for Outcome {
    fn from(holds: bool) -> Self {
        if holds { Success } else { Failure }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    Idle,
    Running,
    /// Below a parallel: it has run to its end, and waits for the others.
    Finished,
}

/// It is small, since a tick of a crowd reads most nodes of every tree.
#[derive(Clone, Copy, Default)]
struct Slot {
    progress: Progress,
    /// Which of its children is running.
    child: u16,
    /// When its time is up, or its cooldown over.
    deadline: u64,
    /// When it was last ticked, in the low bits of the time, and what came of that.
    ticked: u32,
    outcome: Option<Outcome>,
}

impl Slot {
    fn is_running(&self) -> bool {
        self.progress == Progress::Running
    }
}

#[derive(Clone, Default)]
pub(crate) struct Run {
    slots: Vec<Slot>,
    now: u64,
}

fn address(node: &Node) -> String {
    format!("{}#{}", node.file, node.pointer)
}

impl Run {
    pub(crate) fn new(tree: &Tree, cooldowns: &BTreeMap<String, u32>) -> Self {
        let left = |node| {
            (!cooldowns.is_empty()).then(|| cooldowns.get(&address(node)).copied()).flatten()
        };
        let slot = |node| Slot { deadline: left(node).unwrap_or(0).into(), ..Slot::default() };
        Self { slots: tree.nodes.iter().map(slot).collect(), ..Self::default() }
    }

    /// The ticks left of each.
    pub(crate) fn cooldowns(&self, tree: &Tree) -> BTreeMap<String, u32> {
        let all = tree.nodes.iter().zip(&self.slots);
        let cooling = all.filter(|(node, slot)| {
            matches!(node.kind, Kind::Cooldown { .. }) && slot.deadline > self.now
        });
        cooling.map(|(node, slot)| (address(node), (slot.deadline - self.now) as u32)).collect()
    }

    pub(crate) fn trace<'a>(&self, tree: &'a Tree) -> Vec<(&'a str, &'a str, &'a str, Outcome)> {
        let entry = |(node, slot): (&'a Node, &Slot)| {
            let outcome = slot.outcome.filter(|_| slot.ticked == self.now as u32)?;
            // One that was interrupted later in the tick is not running.
            (outcome != Running || slot.is_running()).then_some((
                &*node.file,
                &*node.pointer,
                &*node.name,
                outcome,
            ))
        };
        tree.nodes.iter().zip(&self.slots).filter_map(entry).collect()
    }

    /// Of the nodes that are under way, or have time left.
    pub(crate) fn hash(&self, hasher: &mut dyn Hasher) {
        for (slot, index) in self.slots.iter().zip(0..) {
            if slot.progress != Progress::Idle || slot.deadline > self.now {
                hasher.write_u32(index);
                hasher.write_u32(u32::from(slot.child) << 2 | slot.progress as u32);
                hasher.write_u64(slot.deadline.saturating_sub(self.now));
            }
        }
    }

    pub(crate) fn tick(&mut self, tree: &Tree, leaves: &mut impl Leaves) {
        self.now += 1;
        Ticker { run: self, tree, leaves }.tick(0);
    }
}

/// What a tree needs of its brain.
pub(crate) trait Leaves {
    /// From 0 to 1.
    fn roll(&mut self) -> f32;
    /// `is_new` is false while the leaf goes on running.
    fn run(&mut self, node: &Node, is_new: bool) -> Outcome;
}

struct Ticker<'a, L> {
    run: &'a mut Run,
    tree: &'a Tree,
    leaves: &'a mut L,
}

impl<L: Leaves> Ticker<'_, L> {
    /// Stops a node and all that runs below it.
    fn halt(&mut self, index: usize) {
        let (node, slot) = (&self.tree.nodes[index], &mut self.run.slots[index]);
        if std::mem::take(&mut slot.progress) == Progress::Running {
            if let Kind::Cooldown { seconds } = node.kind {
                slot.deadline = self.run.now + u64::from(ticks(seconds));
            }
            node.children.iter().for_each(|&child| self.halt(child));
        }
    }

    fn tick(&mut self, index: usize) -> Outcome {
        let (node, slot, now) = (&self.tree.nodes[index], self.run.slots[index], self.run.now);
        let resumed = if slot.is_running() { slot.child.into() } else { 0 };
        let outcome = match node.kind {
            Kind::Selector { interrupts } => {
                self.in_order(index, if interrupts { 0 } else { resumed }, Failure)
            }
            Kind::Sequence { rechecks } => {
                self.in_order(index, if rechecks { 0 } else { resumed }, Success)
            }
            Kind::Parallel {} => self.together(&node.children),
            Kind::RandomSelector {} => self.at_random(index),
            Kind::Cooldown { .. } if now < slot.deadline => Failure,
            Kind::Cooldown { .. } => {
                let outcome = self.tick(node.children[0]);
                if outcome == Success {
                    self.run.slots[index].progress = Progress::Running;
                }
                outcome
            }
            Kind::UntilFail {} => {
                [Running, Success][usize::from(self.tick(node.children[0]) == Failure)]
            }
            Kind::Timed { .. } if slot.is_running() && now >= slot.deadline => Success,
            Kind::Timed { seconds, spread } => {
                if !slot.is_running() {
                    self.run.slots[index].deadline =
                        now + u64::from(ticks(seconds + spread * self.leaves.roll()));
                }
                [Running, Failure][usize::from(self.tick(node.children[0]) == Failure)]
            }
            Kind::Inverter {} => match self.tick(node.children[0]) {
                Running => Running,
                outcome => (outcome == Failure).into(),
            },
            Kind::TakeTurn { .. } => match self.leaves.run(node, !slot.is_running()) {
                Success => self.tick(node.children[0]),
                _ => Failure,
            },
            Kind::Subtree { .. } => self.tick(node.children[0]),
            _ => self.leaves.run(node, !slot.is_running()),
        };
        if outcome != Running {
            self.halt(index);
            node.children.iter().for_each(|&child| self.halt(child));
        }
        let slot = &mut self.run.slots[index];
        slot.progress = if outcome == Running { Progress::Running } else { Progress::Idle };
        (slot.ticked, slot.outcome) = (now as u32, Some(outcome));
        outcome
    }

    /// Ticks a child, which takes over from any other unless its outcome is `passing`.
    fn try_child(&mut self, index: usize, place: usize, passing: Outcome) -> Option<Outcome> {
        let children = &self.tree.nodes[index].children;
        let outcome = Some(self.tick(children[place])).filter(|it| *it != passing)?;
        let before = usize::from(std::mem::replace(&mut self.run.slots[index].child, place as u16));
        if place != before {
            self.halt(children[before]);
        }
        Some(outcome)
    }

    fn in_order(&mut self, index: usize, first: usize, passing: Outcome) -> Outcome {
        (first..self.tree.nodes[index].children.len())
            .find_map(|it| self.try_child(index, it, passing))
            .unwrap_or(passing)
    }

    fn together(&mut self, children: &[usize]) -> Outcome {
        let mut whole = Success;
        for &child in children {
            let before = self.run.slots[child].progress;
            match if before == Progress::Finished { Success } else { self.tick(child) } {
                Failure => return Failure,
                Running => whole = Running,
                Success if before == Progress::Idle => {}
                Success => self.run.slots[child].progress = Progress::Finished,
            }
        }
        whole
    }

    fn at_random(&mut self, index: usize) -> Outcome {
        let (slot, nodes) = (self.run.slots[index], &self.tree.nodes);
        let resumed = slot.is_running().then_some(slot.child.into());
        if let Some(outcome) = resumed.and_then(|it| self.try_child(index, it, Failure)) {
            return outcome;
        }
        let weight = |place: &usize| nodes[nodes[index].children[*place]].weight;
        let mut left = Vec::from_iter(
            (0..nodes[index].children.len()).filter(|it| Some(*it) != resumed && weight(it) > 0.0),
        );
        while !left.is_empty() {
            let mut mark = self.leaves.roll() * left.iter().map(weight).sum::<f32>();
            let drawn = left.iter().position(|it| (mark -= weight(it), mark < 0.0).1).unwrap_or(0);
            if let Some(outcome) = self.try_child(index, left.remove(drawn), Failure) {
                return outcome;
            }
        }
        Failure
    }
}
