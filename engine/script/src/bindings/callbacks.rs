//! Describes what the engine calls in a script. `Scripts` does the calling.

use crate::api::Api;

pub(super) fn describe(api: &mut Api) {
    api.record(
        "Script",
        "What a script file returns. Each entity gets its own `self`, which falls back on that table and keeps whatever is stored in it. Every function is optional.",
        &[
            ("entity: Entity", "The entity that this copy runs on."),
            ("start?: fun(self: Script)", "Runs once, before the first `update`."),
            ("update?: fun(self: Script, dt: number)", "Runs every tick, before animation and physics. `dt` is always 1/60."),
            ("on_collision_began?: fun(self: Script, event: ContactEvent)", "Something solid has touched the entity."),
            ("on_collision_ended?: fun(self: Script, event: ContactEvent)", "It has stopped touching, or is gone."),
            ("on_trigger_entered?: fun(self: Script, event: ContactEvent)", "Something entered the entity's sensor, or the entity entered one."),
            ("on_trigger_left?: fun(self: Script, event: ContactEvent)", "It has left, or is gone."),
            ("on_state_requested?: fun(self: Script, event: StateEvent)", "A request for a state has joined the queue. It may never be entered."),
            ("on_state_entered?: fun(self: Script, event: StateEvent)", "A state, or a nested machine, has begun."),
            ("on_state_left?: fun(self: Script, event: StateEvent)", "A state, or a nested machine, has ended."),
            ("on_marker?: fun(self: Script, event: MarkerEvent)", "A clip has passed a marker."),
            ("on_window_opened?: fun(self: Script, event: MarkerEvent)", "A clip has entered a marked window."),
            ("on_window_closed?: fun(self: Script, event: MarkerEvent)", "A clip has left a marked window, or was cut off in it."),
            ("on_clip_finished?: fun(self: Script, event: ClipEvent)", "A clip that does not loop has reached its end, or its start if it plays backwards."),
        ],
    );
    api.record(
        "ContactEvent",
        "Two things began or stopped touching.",
        &[("other: Entity", "The other one. It may have been despawned.")],
    );
    api.record(
        "StateEvent",
        "A change in an animation graph.",
        &[
            ("state: string", "The state's path, such as `ground/run`."),
            ("layer: string", "The layer's name. The first is `base`."),
        ],
    );
    api.record(
        "MarkerEvent",
        "A marker or a window.",
        &[("name: string", "Its name."), ("clip: string", "Its clip's name.")],
    );
    api.record("ClipEvent", "The end of a clip.", &[("clip: string", "The clip's name.")]);
}
