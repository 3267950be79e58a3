//! Describes what the engine calls in a script. `Scripts` does the calling.

use crate::api::Api;

pub(super) fn describe(api: &mut Api) {
    api.record(
        "Script",
        "What a script file returns. Each entity gets its own `self`, which falls back on that table and keeps whatever is stored in it. Every field is optional, and every function but `update` and the hooks of blows may wait.",
        &[
            ("entity: Entity", "The entity that this copy runs on."),
            ("properties?: table<string, Property|boolean|number|string|Vec3|Quat>", "Settings that the inspector shows and scenes hold, each as its default or as a `Property`. They become fields of `self`."),
("saved?: table<string|integer, any>", "The fields of `self` that saved games hold, as `name = first_value` or as `\"name\"`."),
("runs_while_paused?: boolean", "Whether its `update`, timers and tweens go on in a pause."),
("start?: fun(self: Script, loaded: boolean)", "Runs once, before the first `update`. `loaded` says that it had already started in the saved game that has been loaded."),
            ("update?: fun(self: Script, dt: number)", "Runs every tick, before animation and physics. `dt` is always 1/60."),
            ("on_interacted?: fun(self: Script, event: InteractionEvent)", "An `interactor` has used the entity's `interactable`."),
("on_targeted?: fun(self: Script, event: InteractionEvent)", "The entity has become the one that an `interactor` would use."),
("on_untargeted?: fun(self: Script, event: InteractionEvent)", "It no longer is."),
("on_target_found?: fun(self: Script, event: SightEvent)", "The entity's brain has come to know of a target."),
("on_target_lost?: fun(self: Script, event: SightEvent)", "It has given that target up."),
("on_noise_heard?: fun(self: Script, event: NoiseEvent)", "The entity's brain has heard a noise."),
("on_phase_changed?: fun(self: Script, event: PhaseEvent)", "The entity's `phases` have moved on."),
("on_link_entered?: fun(self: Script, event: LinkEvent)", "The entity's brain has begun to cross a link, or another has begun to cross its `nav_link` or `ladder`."),
("on_link_left?: fun(self: Script, event: LinkEvent)", "That walker is across, or has given up."),
("on_looted?: fun(self: Script, event: LootEvent)", "The entity's `loot` has given the player something."),
("on_clicked?: fun(self: Script, event: Event)", "The entity's button has been chosen."),
("on_changed?: fun(self: Script, event: ValueEvent)", "The player has set the entity's slider, toggle, drop-down or tabs."),
("on_right_clicked?: fun(self: Script, event: Event)", "The entity's widget has been clicked with the right button."),
("on_pointer_entered?: fun(self: Script, event: Event)", "The cursor has come onto the entity's widget, which the player can choose."),
("on_pointer_left?: fun(self: Script, event: Event)", "The cursor has left it."),
("on_focus_gained?: fun(self: Script, event: Event)", "The entity's widget has got the focus."),
("on_focus_lost?: fun(self: Script, event: Event)", "It has lost it."),
("on_drag_started?: fun(self: Script, event: Event)", "The player has picked up the entity's `draggable` widget."),
("on_drag_dropped?: fun(self: Script, event: DropEvent)", "The player has put a widget down on the entity's, which `accepts_drops`."),
("on_submitted?: fun(self: Script, event: TextEvent)", "The player has typed in the entity's field, and pressed Enter."),
("on_cancelled?: fun(self: Script, event: Event)", "The player has pressed `menu_back` in the entity's menu."),
("on_collision_began?: fun(self: Script, event: ContactEvent)", "Something solid has touched the entity."),
            ("on_collision_ended?: fun(self: Script, event: ContactEvent)", "It has stopped touching, or is gone."),
            ("on_trigger_entered?: fun(self: Script, event: ContactEvent)", "Something entered the entity's sensor, or the entity entered one."),
            ("on_trigger_left?: fun(self: Script, event: ContactEvent)", "It has left, or is gone."),
            ("on_state_requested?: fun(self: Script, event: StateEvent)", "A request for a state has joined the queue. It may never be entered."),
            ("on_state_entered?: fun(self: Script, event: StateEvent)", "A state, or a nested machine, has begun."),
            ("on_state_left?: fun(self: Script, event: StateEvent)", "A state, or a nested machine, has ended."),
            ("on_marker?: fun(self: Script, event: MarkerEvent)", "A clip has passed a marker."),
            ("on_footstep?: fun(self: Script, event: FootstepEvent)", "Its clip has passed a `footfall` marker while it stands on something."),
            ("on_scene_added?: fun(self: Script, event: SubsceneEvent)", "The entities of its `subscene` have come."),
            ("on_scene_removed?: fun(self: Script, event: SubsceneEvent)", "They have gone."),
            ("on_window_opened?: fun(self: Script, event: MarkerEvent)", "A clip has entered a marked window."),
            ("on_window_closed?: fun(self: Script, event: MarkerEvent)", "A clip has left a marked window, or was cut off in it."),
            ("on_clip_finished?: fun(self: Script, event: ClipEvent)", "A clip that does not loop has reached its end, or its start if it plays backwards."),
            ("on_sequence_finished?: fun(self: Script, event: Event)", "Its sequence has come to its end, or has been skipped."),
            ("on_striking?: fun(self: Script, blow: Blow): boolean?", "A blow of its own is about to land. It may change `blow.damage`, or return false to cancel it. It cannot wait."),
            ("on_struck?: fun(self: Script, blow: Blow): boolean?", "The same for a blow that is about to land on it, after the attacker's `on_striking`."),
        ].iter().chain(riposte_combat::Happening::CALLBACKS).chain(riposte_dialogue::DialogueEvent::CALLBACKS).copied().collect::<Vec<_>>(),
    );
    api.record("Property", "The long form of a property's declaration.", &[
("type?: \"boolean\"|\"number\"|\"string\"|\"strings\"|\"vec3\"|\"quat\"|\"color\"|\"entity\"|\"file\"", "That of `default` if left out."),
("default?: any", "Its value unless a scene gives another."),
("doc?: string", "Its tooltip."),
("min?: number", "The lowest that a number may be."),
("max?: number", "The highest."),
("choices?: string[]", "What a string may be."),
("extensions?: string[]", "What a file's name may end in."),
]);
    api.record(
        "Event",
        "What every event has. Your own also have the fields that you send.",
        &[
            ("entity: Entity", "What it happened to; nil if it is for no entity."),
            ("[string]: any", "Its other fields."),
        ],
    );
    api.record(
        "InteractionEvent",
        "A use of an `interactable`.",
        &[("by: Entity", "The `interactor`.")],
    );
    api.record("ValueEvent", "What a control has been set to.", &[("value: number", "A slider's is from 0 to 1, and a toggle's is 0 or 1. That of a drop-down or of tabs is the option, counted from 1.")]);
    api.record(
        "DropEvent",
        "A widget that has been put down.",
        &[("dragged: Entity", "What had been picked up.")],
    );
    api.record(
        "TextEvent",
        "What was typed in a field.",
        &[("text: string", "Up to 500 letters.")],
    );
    api.record(
        "SlotEvent",
        "`saved`, `loaded`, `save_failed` or `load_failed`, which are for no entity.",
        &[
            ("slot: string", "The slot's name."),
            ("cause?: string", "Why it failed."),
            (
                "unrestored?: string",
                "After a load: what found no place in the game, one thing a line.",
            ),
        ],
    );
    api.record(
        "ContactEvent",
        "Two things began or stopped touching.",
        &[("other: Entity", "The other one. It may just have been despawned.")],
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
    api.record(
        "FootstepEvent",
        "A foot has been put down.",
        &[
            ("ground: Entity", "A `water`, a `terrain_layer`, or anything else that is solid."),
            ("surface: string", "That entity's name."),
        ],
    );
    api.record("SubsceneEvent", "A subscene has come or gone.", &[("scene: string", "Its path.")]);
    api.record("ClipEvent", "The end of a clip.", &[("clip: string", "The clip's name.")]);
}
