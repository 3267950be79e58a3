use riposte_world::{Entity, Event, EventValue};

/// What the player did to the widget that this is sent to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum WidgetEvent {
    /// Chose the button.
    Clicked,
    /// Clicked it with the right button.
    RightClicked,
    /// Set it: a slider to a value, a toggle to 0 or 1, or a drop-down or tabs to an option, counted from 1.
    Changed(f32),
    /// Backed out of the menu.
    Cancelled,
    /// Moved the cursor onto it.
    PointerEntered,
    /// Moved the cursor off it.
    PointerLeft,
    /// Moved the focus to it.
    FocusGained,
    /// Moved the focus away.
    FocusLost,
    /// Picked it up.
    PickedUp,
    /// Put another widget down on it.
    Dropped(Entity),
}

impl Event for WidgetEvent {
    fn name(&self) -> &str {
        match self {
            Self::Clicked => "clicked",
            Self::RightClicked => "right_clicked",
            Self::Changed(_) => "changed",
            Self::Cancelled => "cancelled",
            Self::PointerEntered => "pointer_entered",
            Self::PointerLeft => "pointer_left",
            Self::FocusGained => "focus_gained",
            Self::FocusLost => "focus_lost",
            Self::PickedUp => "drag_started",
            Self::Dropped(_) => "drag_dropped",
        }
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        match *self {
            Self::Changed(value) => vec![("value", EventValue::Number(value.into()))],
            Self::Dropped(dragged) => vec![("dragged", EventValue::Entity(dragged))],
            _ => Vec::new(),
        }
    }
}

/// What the player has typed in the field that this is sent to.
#[derive(Clone, Debug, PartialEq)]
pub struct Submitted(pub String);

impl Event for Submitted {
    fn name(&self) -> &str {
        "submitted"
    }

    fn fields(&self) -> Vec<(&'static str, EventValue)> {
        vec![("text", EventValue::Text(self.0.clone()))]
    }
}
