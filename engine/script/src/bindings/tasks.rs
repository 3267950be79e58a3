//! Timers and coroutines.

use mlua::{Function, Lua, MultiValue};

use crate::{
    api::{Api, with_host},
    convert::{Handle, Name, Task, Ticks},
    host::{Host, Topic, Work},
    stdlib::engine_code,
    trace::Cause,
    vm::{Kind, callback},
};

/// Adds a job that belongs to the running script.
pub(super) fn schedule(
    lua: &Lua,
    work: Work,
    ticks: Option<f64>,
    topic: Option<Topic>,
) -> mlua::Result<Task> {
    let deed = match work {
        Work::Timer(..) => "set the timer",
        Work::Routine(_) => "spawned the task",
        Work::Listener(_) => "subscribed to it",
        Work::Tween(_) => "started the tween",
    };
    Host::of(lua)?.caller.because(Some(Cause::here(lua, deed)), || add_job(lua, work, ticks, topic))
}

fn add_job(lua: &Lua, work: Work, ticks: Option<f64>, topic: Option<Topic>) -> mlua::Result<Task> {
    with_host(lua, |host| {
        if let Some(Topic::Event(_, Some(entity))) = topic {
            Handle(entity).alive(&host.sim.borrow().world)?;
        }
        host.schedule(host.owner()?, work, ticks, topic).map(Task)
    })
}

fn park(lua: &Lua, ticks: Option<Ticks>, topic: Option<Topic>) -> mlua::Result<bool> {
    add_job(lua, Work::Routine(lua.current_thread()), ticks.map(|it| it.0), topic).map(|_| true)
}

fn is_active(lua: &Lua, Task(id): Task) -> mlua::Result<bool> {
    with_host(lua, |host| Ok(host.is_active(id)))
}

fn waiting_functions(lua: &Lua) -> mlua::Result<(Function, Function, Function)> {
    let for_time = |lua: &Lua, ticks: Option<Ticks>| park(lua, ticks.or(Some(Ticks(1.0))), None);
    let for_event = |lua: &Lua, (Name(name), entity, timeout): (_, Option<Handle>, _)| {
        park(lua, timeout, Some(Topic::Event(name.into(), entity.map(|it| it.0))))
    };
    let for_task = |lua: &Lua, task: Task| {
        Ok(is_active(lua, task)? && park(lua, None, Some(Topic::End(task.0)))?)
    };
    engine_code(lua, include_str!("waiting.lua"))?.call(lua.create_table_from([
        ("for_time", callback(lua, for_time)?),
        ("for_event", callback(lua, for_event)?),
        ("for_task", callback(lua, for_task)?),
    ])?)
}

pub(super) fn bind(api: &mut Api) -> mlua::Result<()> {
    let (wait, wait_for, wait_for_task) = waiting_functions(api.lua)?;
    let mut globals = api.globals();
    globals.given(
        "wait(seconds?: number)",
        "Goes on after a time, rounded to whole ticks, or else on the next tick.",
        wait,
    )?;
    globals.given(
        "wait_for(event: string, entity?: Entity, timeout?: number): Event?",
        "Goes on at the next event with a name, on an entity or anywhere. Returns nil if the seconds run out or the entity goes first.",
        wait_for,
    )?;

    let mut module = api.module("timer", "Calls functions later. They may wait.")?;
    module.raw(
        "after(seconds: number, action: fun()): Task",
        "Calls a function once.",
        |lua, (Ticks(ticks), action)| schedule(lua, Work::Timer(action, None), Some(ticks), None),
    )?;
    module.raw(
        "every(seconds: number, action: fun()): Task",
        "Calls a function again and again, at most once a tick, without drift.",
        |lua, (Ticks(ticks), action)| {
            schedule(lua, Work::Timer(action, Some(ticks)), Some(ticks), None)
        },
    )?;

    api.module("task", "Coroutines that the engine resumes.")?.raw(
        "spawn(action: function, ...: any): Task",
        "Runs a function, with arguments, until it first waits, and then returns.",
        |lua, (action, arguments): (Function, MultiValue)| {
            let thread = lua.create_thread(action)?;
            let task = schedule(lua, Work::Routine(thread.clone()), None, None)?;
            with_host(lua, |host| {
                host.owner().map(|owner| host.resume(&owner, &thread, arguments))
            })?;
            Ok(task)
        },
    )?;

    let doc =
        "A timer, a coroutine, a tween or a subscription. It ends with the script that made it.";
    let mut class = api.class(Kind::Task, doc)?;
    class.method("cancel()", "Ends it now, if it has not ended.", |lua, Task(id)| {
        with_host(lua, |host| {
            host.cancel(id);
            Ok(())
        })
    })?;
    class.method("is_active(): boolean", "Whether it has yet to end.", is_active)?;
    class.given(
        "wait(): boolean?",
        "Goes on when it ends. Returns whether it ran to its end, or nil if it had already ended.",
        wait_for_task,
    )?;
    class.metamethod("eq", |args| Ok((args.packed(1) == args.packed(2)).into()))?;
    class.metamethod("tostring", |args| Ok(format!("Task({})", args.task(1)?).into()))
}
