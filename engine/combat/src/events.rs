use std::sync::Arc;

use riposte_world::{Entity, Event, EventValue};

macro_rules! happenings {
    ($($variant:ident $name:literal $doc:literal,)*) => {
        /// What a [`CombatEvent`] tells of the fighter that it is sent to.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Happening {
            $(#[doc = $doc] $variant,)*
        }

        impl Happening {
            /// For each, its Lua callback's signature and its description.
            pub const CALLBACKS: &[(&str, &str)] = &[$((concat!("on_", $name, "?: fun(self: Script, event: CombatEvent)"), $doc),)*];

            /// The event's name in Lua.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

happenings! {
    ActionAsked "action_asked" "The fighter has been asked to do the action `event.action`. It has not started yet, and may be refused.",
    ActionRefused "action_refused" "The action `event.action` could not start. `event.cause` says why.",
    ActionStarted "action_started" "The fighter has begun the action `event.action`.",
    ActionEnded "action_ended" "The fighter's action `event.action` is over. `event.cause` says why.",
    StaminaSpent "stamina_spent" "The fighter has paid `event.amount` of stamina. `event.cause` says what for.",
    StaminaRefunded "stamina_refunded" "The fighter has got `event.amount` of stamina back, because the action `event.action` never began.",
    RecoveryStopped "recovery_stopped" "The fighter's stamina has stopped recovering. `event.cause` says why.",
    RecoveryDelayed "recovery_delayed" "What stopped the fighter's stamina from recovering, `event.cause`, is over. The delay before it recovers starts from zero.",
    RecoveryStarted "recovery_started" "The delay is over, and the fighter's stamina has begun to recover.",
    Hit "hit" "The fighter's action `event.action` has taken `event.amount` of health from `event.other`.",
    Hurt "hurt" "The fighter has lost `event.amount` of health. `event.cause` says how, and `event.other` is the attacker, if any. Hunger and thirst do not send this.",
    DamageChanged "damage_changed" "One step in working out a blow's damage has changed it to `event.amount`. `event.cause` names the step, `event.action` the attack, and `event.other` the attacker.",
    Charged "charged" "The fighter has held the action `event.action` until it is fully charged.",
    Shot "shot" "The fighter's action `event.action` has launched the projectile `event.other`.",
    Impact "impact" "The entity's `projectile` has come to a stop against `event.other`, or is about to burst in the air.",
    Broken "broken" "The entity's `breakable` has lost the last of its health. `event.cause` says how, and `event.other` is the attacker, if any.",
    EffectStarted "effect_started" "The fighter now has `event.amount` stacks of the status effect `event.cause`. `event.other` is who caused it, if anyone.",
    EffectEnded "effect_ended" "The fighter's status effect `event.cause` has worn off or been cured.",
    Healed "healed" "The fighter has regained `event.amount` of health.",
    Blocked "blocked" "The fighter's guard has stopped the attack `event.action` by `event.other`.",
    GuardBroken "guard_broken" "Blocking the attack `event.action` by `event.other` has taken the last of the fighter's stamina.",
    Parried "parried" "The fighter has parried the attack `event.action` by `event.other`.",
    Dodged "dodged" "The attack `event.action` by `event.other` has reached the fighter while it was invulnerable, as in a roll.",
    Staggered "staggered" "`event.other` has thrown the fighter off balance, into the reaction `event.action`.",
    Died "died" "The fighter has lost the last of its health. `event.cause` says how, and `event.other` is the attacker, if any.",
    Revived "revived" "The fighter has been brought back to life.",
    LockedOn "locked_on" "The fighter has locked on to `event.other`.",
    LockedOff "locked_off" "The fighter has lost its lock on `event.other`. `event.cause` says why.",
    NeedChanged "need_changed" "One of the fighter's needs has crossed a threshold. `event.cause` is `hunger` or `thirst`, and `event.amount` is its level now.",
}

/// Something that has happened to a fighter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CombatEvent {
    /// What it was, which says what the other fields mean.
    pub what: Happening,
    /// An action's name.
    pub action: Option<Arc<str>>,
    /// Why.
    pub cause: Option<Arc<str>>,
    /// Of health, stamina or a need.
    pub amount: Option<f64>,
    /// The other fighter.
    pub other: Option<Entity>,
}

impl Happening {
    pub(crate) fn event(self) -> CombatEvent {
        CombatEvent { what: self, action: None, cause: None, amount: None, other: None }
    }

    pub(crate) fn of(self, action: &Arc<str>) -> CombatEvent {
        CombatEvent { action: Some(action.clone()), ..self.event() }
    }
}

impl CombatEvent {
    pub(crate) fn because(self, cause: &str) -> Self {
        Self { cause: Some(cause.into()), ..self }
    }

    pub(crate) fn amount(self, amount: f64) -> Self {
        Self { amount: Some(amount), ..self }
    }

    pub(crate) fn with(self, other: impl Into<Option<Entity>>) -> Self {
        Self { other: other.into(), ..self }
    }
}

impl Event for CombatEvent {
    fn name(&self) -> &str {
        self.what.name()
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        let text = |text: &Option<Arc<str>>| text.as_deref().map(|it| EventValue::Text(it.into()));
        let all = [
            ("action", text(&self.action)),
            ("cause", text(&self.cause)),
            ("amount", self.amount.map(EventValue::Number)),
            ("other", self.other.map(EventValue::Entity)),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}
