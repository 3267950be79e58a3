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
        "Pauses the calling function for `seconds`, while the rest of the game goes on. The time is rounded to whole ticks, which are the game's steps of 1/60 of a second. With no `seconds`, it pauses until the next tick.",
        wait,
    )?;
    globals.given(
        "wait_for(event: string, entity?: Entity, timeout?: number): Event?",
        "Pauses the calling function until the next event with this name, and returns that event. If you give an `entity`, only its events count. Returns nil if `timeout` seconds pass first, or if the entity is despawned.",
        wait_for,
    )?;

    let mut module = api
        .module("timer", "Calls your functions after a delay. Those functions may call `wait`.")?;
    module.raw(
        "after(seconds: number, action: fun()): Task",
        "Calls `action` once, after `seconds`.",
        |lua, (Ticks(ticks), action)| schedule(lua, Work::Timer(action, None), Some(ticks), None),
    )?;
    module.raw(
        "every(seconds: number, action: fun()): Task",
        "Calls `action` every `seconds`, but at most once a tick. The timing does not drift.",
        |lua, (Ticks(ticks), action)| {
            schedule(lua, Work::Timer(action, Some(ticks)), Some(ticks), None)
        },
    )?;

    api.module("task", "Runs functions as coroutines, so that they can call `wait` and be resumed by the engine.")?.raw(
        "spawn(action: function, ...: any): Task",
        "Starts `action` as a coroutine, and passes it the other arguments. It runs at once, and `task.spawn` returns when it first waits or ends.",
        |lua, (action, arguments): (Function, MultiValue)| {
            let thread = lua.create_thread(action)?;
            let task = schedule(lua, Work::Routine(thread.clone()), None, None)?;
            with_host(lua, |host| {
                host.owner().map(|owner| host.resume(&owner, &thread, arguments))
            })?;
            Ok(task)
        },
    )?;

    let doc = "A handle to a timer, a coroutine, a tween or an event subscription. A task ends with the script that made it, except that a `tween.to` ends with the entity that it moves.";
    let mut class = api.class(Kind::Task, doc)?;
    class.method("cancel()", "Ends it now, if it has not ended.", |lua, Task(id)| {
        with_host(lua, |host| {
            host.cancel(id);
            Ok(())
        })
    })?;
    class.method(
        "is_active(): boolean",
        "Returns true until the task has finished or been cancelled.",
        is_active,
    )?;
    class.given(
        "wait(): boolean?",
        "Pauses the calling function until the task ends. Returns whether the task ran to its end, or nil if it had already ended before the call.",
        wait_for_task,
    )?;
    class.metamethod("eq", |args| Ok((args.packed(1) == args.packed(2)).into()))?;
    class.metamethod("tostring", |args| Ok(format!("Task({})", args.task(1)?).into()))
}
