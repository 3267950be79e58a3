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
    ActionAsked "action_asked" "The fighter has been asked to do `action`.",
    ActionRefused "action_refused" "`action` did not start, because of `cause`.",
    ActionStarted "action_started" "The fighter has begun `action`.",
    ActionEnded "action_ended" "`action` is over, because of `cause`.",
    StaminaSpent "stamina_spent" "It has paid `amount` for `cause`.",
    StaminaRefunded "stamina_refunded" "It has got `amount` back, since `action` never began.",
    RecoveryStopped "recovery_stopped" "`cause` has stopped its recovery.",
    RecoveryDelayed "recovery_delayed" "`cause` is over, and the wait for recovery starts from zero.",
    RecoveryStarted "recovery_started" "The wait is over.",
    Hit "hit" "Its `action` has taken `amount` from `other`.",
    Hurt "hurt" "It has lost `amount` of health to `cause`, from `other` if anyone. Needs do not send this.",
    DamageChanged "damage_changed" "`cause`, a step in the sum of the blow `action` from `other`, has made its damage `amount`.",
    Charged "charged" "It has held `action` until that is fully charged.",
    Shot "shot" "Its `action` has launched the projectile `other`.",
    Impact "impact" "Its `projectile` has come to a stop against `other`, or is about to burst in the air.",
    Broken "broken" "`cause`, from `other` if anyone, has taken the last health of its `breakable`.",
    EffectStarted "effect_started" "It now has `amount` stacks of the effect `cause`, from `other` if anyone.",
    EffectEnded "effect_ended" "The effect `cause` has worn off or been cured.",
    Healed "healed" "It has regained `amount`.",
    Blocked "blocked" "Its guard has stopped the `action` of `other`.",
    GuardBroken "guard_broken" "Blocking the `action` of `other` has taken its last stamina.",
    Parried "parried" "It has parried the `action` of `other`.",
    Dodged "dodged" "The `action` of `other` has met it while it was invulnerable.",
    Staggered "staggered" "`other` has thrown it into the reaction `action`.",
    Died "died" "`cause`, from `other` if anyone, has taken its last health.",
    Revived "revived" "It is whole again.",
    LockedOn "locked_on" "It has locked on to `other`.",
    LockedOff "locked_off" "It has lost its lock on `other`, because of `cause`.",
    NeedChanged "need_changed" "`cause`, which is `hunger` or `thirst`, has crossed a threshold and is now `amount`.",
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
