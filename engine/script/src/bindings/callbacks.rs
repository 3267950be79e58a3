//! Describes what the engine calls in a script. `Scripts` does the calling.

use crate::api::Api;

pub(super) fn describe(api: &mut Api) {
    api.record(
        "Script",
        "The table that a script file returns, in which every field is optional. Each entity gets its own `self`, which keeps whatever you store in it and looks up anything else in this table. Every function may call `wait`, except `update`, `on_striking` and `on_struck`.",
        &[
            ("entity: Entity", "The entity that this copy runs on."),
            ("properties?: table<string, Property|boolean|number|string|Vec3|Quat>", "Declares settings that the inspector shows, and that a scene can set for each entity. Write each as its default value or as a `Property` table. They become fields of `self`."),
("saved?: table<string|integer, any>", "Declares which fields of `self` are kept in saved games. Write each as `name = starting_value`, or as `\"name\"` if it has no starting value."),
("runs_while_paused?: boolean", "Whether the script's `update`, timers and tweens keep running while the game is paused."),
("start?: fun(self: Script, loaded: boolean)", "Runs once, before the first `update`. `loaded` is true if a saved game has just been loaded, and this script had already started in that game."),
            ("update?: fun(self: Script, dt: number)", "Runs every tick, before animation and physics. `dt` is always 1/60."),
            ("on_interacted?: fun(self: Script, event: InteractionEvent)", "An entity with an `interactor`, such as the player, has used this entity's `interactable`."),
("on_targeted?: fun(self: Script, event: InteractionEvent)", "The entity has become the one that an `interactor` would use."),
("on_untargeted?: fun(self: Script, event: InteractionEvent)", "The entity is no longer the one that an `interactor` would use."),
("on_target_found?: fun(self: Script, event: SightEvent)", "The entity's `brain` has found a foe to fight, which is `event.target`."),
("on_target_lost?: fun(self: Script, event: SightEvent)", "The entity's `brain` has given up on its target, which was `event.target`."),
("on_noise_heard?: fun(self: Script, event: NoiseEvent)", "The entity's brain has heard a noise."),
("on_phase_changed?: fun(self: Script, event: PhaseEvent)", "The entity's `phases` component has moved on to a new phase, which is `event.phase`."),
("on_link_entered?: fun(self: Script, event: LinkEvent)", "A character with a `brain` has begun to cross a navmesh link, such as a jump or a ladder. Both that character and the entity with the `nav_link` or `ladder` get this event."),
("on_link_left?: fun(self: Script, event: LinkEvent)", "A character with a `brain` has finished crossing a navmesh link, or has given up. Both that character and the entity with the `nav_link` or `ladder` get this event."),
("on_looted?: fun(self: Script, event: LootEvent)", "The entity's `loot` has given the player something."),
("on_clicked?: fun(self: Script, event: Event)", "The player has pressed the entity's button widget."),
("on_changed?: fun(self: Script, event: ValueEvent)", "The player has set the entity's slider, toggle, drop-down or tabs."),
("on_right_clicked?: fun(self: Script, event: Event)", "The entity's widget has been clicked with the right button."),
("on_pointer_entered?: fun(self: Script, event: Event)", "The cursor has moved onto the entity's widget. Only widgets that the player can choose, such as buttons, get this event."),
("on_pointer_left?: fun(self: Script, event: Event)", "The cursor has moved off the entity's widget."),
("on_focus_gained?: fun(self: Script, event: Event)", "The entity's widget has gained the focus, so the keys and the gamepad now act on it."),
("on_focus_lost?: fun(self: Script, event: Event)", "The entity's widget has lost the focus, so the keys and the gamepad no longer act on it."),
("on_drag_started?: fun(self: Script, event: Event)", "The player has picked up the entity's `draggable` widget."),
("on_drag_dropped?: fun(self: Script, event: DropEvent)", "The player has dropped the widget `event.dragged` onto this entity's widget, which has `accepts_drops` turned on."),
("on_submitted?: fun(self: Script, event: TextEvent)", "The player has typed in the entity's field, and pressed Enter."),
("on_cancelled?: fun(self: Script, event: Event)", "The player has pressed `menu_back` in the entity's menu."),
("on_collision_began?: fun(self: Script, event: ContactEvent)", "Something solid has touched the entity."),
            ("on_collision_ended?: fun(self: Script, event: ContactEvent)", "Something solid has stopped touching the entity, or was removed while touching it."),
            ("on_trigger_entered?: fun(self: Script, event: ContactEvent)", "Something has entered the entity's sensor, or the entity has entered a sensor. A sensor is a collider that detects things without blocking them."),
            ("on_trigger_left?: fun(self: Script, event: ContactEvent)", "Something has left the entity's sensor, or the entity has left a sensor. This is also called if the other entity is removed while they overlap."),
            ("on_state_requested?: fun(self: Script, event: StateEvent)", "A request for a state has joined the queue of the entity's animation graph. The state may never be entered, since another request can win."),
            ("on_state_entered?: fun(self: Script, event: StateEvent)", "The entity's animation graph has entered a state, or a nested state machine."),
            ("on_state_left?: fun(self: Script, event: StateEvent)", "The entity's animation graph has left a state, or a nested state machine."),
            ("on_marker?: fun(self: Script, event: MarkerEvent)", "The entity's animation has passed a marker, which is a named moment in a clip."),
            ("on_footstep?: fun(self: Script, event: FootstepEvent)", "The entity's animation has passed a marker called `footfall` while the entity is standing on something."),
            ("on_scene_added?: fun(self: Script, event: SubsceneEvent)", "The entities of this entity's `subscene` have been loaded."),
            ("on_scene_removed?: fun(self: Script, event: SubsceneEvent)", "The entities of this entity's `subscene` have been unloaded."),
            ("on_window_opened?: fun(self: Script, event: MarkerEvent)", "The entity's animation has entered a window, which is a named span of time in a clip."),
            ("on_window_closed?: fun(self: Script, event: MarkerEvent)", "The entity's animation has left a window, which is a named span of time in a clip. This is also called if the clip is interrupted inside the window."),
            ("on_clip_finished?: fun(self: Script, event: ClipEvent)", "A clip that does not loop has reached its end, or its start if it plays backwards."),
            ("on_sequence_finished?: fun(self: Script, event: Event)", "The entity's `sequence` has played to its end, or has been skipped."),
            ("on_striking?: fun(self: Script, blow: Blow): boolean?", "Called just before a blow from this entity lands. The function may change `blow.damage`, or return false to cancel the blow. It cannot call `wait`."),
            ("on_struck?: fun(self: Script, blow: Blow): boolean?", "Called just before a blow lands on this entity, after the attacker's `on_striking`. The function may change `blow.damage`, or return false to cancel the blow. It cannot call `wait`."),
        ].iter().chain(riposte_combat::Happening::CALLBACKS).chain(riposte_dialogue::DialogueEvent::CALLBACKS).copied().collect::<Vec<_>>(),
    );
    api.record("Property", "The long way to declare one of a script's `properties`, for when a default value alone is not enough.", &[
("type?: \"boolean\"|\"number\"|\"string\"|\"strings\"|\"vec3\"|\"quat\"|\"color\"|\"entity\"|\"file\"", "The property's type. If left out, it is the type of `default`."),
("default?: any", "Its value unless a scene gives another."),
("doc?: string", "The property's tooltip in the inspector."),
("min?: number", "The lowest that a number may be."),
("max?: number", "The highest that a number may be."),
("choices?: string[]", "The values that a string property may have."),
("extensions?: string[]", "What a file's name may end in."),
]);
    api.record(
        "Event",
        "The fields that every event has. An event that you send yourself also has the fields that you gave it.",
        &[
            ("entity: Entity", "The entity that the event happened to, or nil if the event is not for any entity."),
            ("[string]: any", "Its other fields."),
        ],
    );
    api.record(
        "InteractionEvent",
        "A use of an `interactable`.",
        &[("by: Entity", "The entity with the `interactor`, such as the player.")],
    );
    api.record("ValueEvent", "What a control has been set to.", &[("value: number", "The control's new value. A slider gives 0 to 1, and a toggle gives 0 or 1. A drop-down or tabs give the number of the chosen option, counted from 1.")]);
    api.record(
        "DropEvent",
        "A widget that has been put down.",
        &[("dragged: Entity", "The widget that the player dragged and dropped.")],
    );
    api.record(
        "TextEvent",
        "What was typed in a field.",
        &[("text: string", "The text that the player typed, of up to 500 letters.")],
    );
    api.record(
        "SlotEvent",
        "The result of a save or a load: the event `saved`, `loaded`, `save_failed` or `load_failed`. These events are not for any entity, so listen with `events.on`.",
        &[
            ("slot: string", "The slot's name."),
            ("cause?: string", "Why the save or the load failed."),
            (
                "unrestored?: string",
                "After a load, lists whatever in the save no longer fits the game and was not restored. Each thing is on its own line.",
            ),
        ],
    );
    api.record(
        "ContactEvent",
        "Two things began or stopped touching.",
        &[("other: Entity", "The other entity in the contact. It may just have been despawned.")],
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
        "An event about a marker, which is a named moment in an animation clip, or a window, which is a named span of one.",
        &[("name: string", "The name of the marker or the window."), ("clip: string", "The name of the clip that has the marker or the window.")],
    );
    api.record(
        "FootstepEvent",
        "A foot has been put down.",
        &[
            ("ground: Entity", "The entity that was stepped on: a `water`, a `terrain_layer`, or anything else that is solid."),
            ("surface: string", "The name of the entity that was stepped on."),
        ],
    );
    api.record(
        "SubsceneEvent",
        "A subscene, which is a scene inside the running one, has been loaded or unloaded.",
        &[("scene: string", "The path of the subscene's file.")],
    );
    api.record("ClipEvent", "The end of a clip.", &[("clip: string", "The clip's name.")]);
}
