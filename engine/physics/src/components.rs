use std::borrow::Cow;

use glam::Vec3;
use riposte_assets::{ColliderFit, Visual};
use riposte_world::Component;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The form of a [`Collider`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ColliderShape {
    /// The box around the entity's model or shape.
    Bounds,
    /// The convex hull of the entity's model or shape.
    Convex,
    /// The very triangles of the entity's model or shape.
    Mesh,
    /// A box of a given size.
    Box,
    /// A ball of a given radius.
    Sphere,
    /// An upright capsule.
    Capsule,
}

/// Makes an entity solid, or makes it a sensor, which only detects what enters it. The collider belongs to the nearest
/// `rigid_body` or `character` on the entity or above it, and is static if there is none. It follows the entity's
/// scale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Collider {
    /// The collider's shape. `bounds` (a box), `convex` (a hull with no hollows) and `mesh` (the exact triangles) fit
    /// the entity's model at rest or its `shape` component, and are a one-metre cube if it has neither. On a dynamic
    /// body, `mesh` acts as `convex`.
    pub shape: ColliderShape,
    /// The lengths of the box's sides, in metres.
    #[schemars(with = "[f32; 3]", extend("when" = {"shape": ["box"]}))]
    pub size: Vec3,
    /// The radius of the sphere or the capsule, in metres.
    #[schemars(range(min = 0.001), extend("when" = {"shape": ["sphere", "capsule"]}))]
    pub radius: f32,
    /// From end to end, in metres.
    #[schemars(range(min = 0.001), extend("when" = {"shape": ["capsule"]}))]
    pub height: f32,
    /// Moves it away from the entity, in metres.
    #[schemars(with = "[f32; 3]")]
    pub offset: Vec3,
    /// A sensor blocks nothing, and reports what enters and leaves it.
    pub sensor: bool,
    /// From 0, ice, to about 1, rubber.
    #[schemars(range(min = 0.0, max = 10.0), extend("when" = {"sensor": [false]}))]
    pub friction: f32,
    /// The share of its speed that survives a bounce.
    #[schemars(range(min = 0.0, max = 1.0), extend("when" = {"sensor": [false]}))]
    pub bounciness: f32,
    /// The name of the collider's collision layer, which others can list in `ignores`. Letter case does not matter, and
    /// a game can have 32 layers.
    pub layer: String,
    /// The collision layers that this collider passes through and does not sense. Cameras are on the layer `camera`.
    pub ignores: Vec<String>,
}

pub(crate) type ColliderParts<'a> =
    (Option<&'a Collider>, Option<&'a Visual>, Option<&'a Character>);

impl Collider {
    /// An entity's own, or else the one that its model's import settings give to every copy.
    pub(crate) fn of((own, visual, character): ColliderParts<'_>) -> Option<Cow<'_, Self>> {
        if let Some(own) = own {
            return Some(Cow::Borrowed(own));
        }
        let shape = match visual.filter(|_| character.is_none())?.model().settings.collider {
            ColliderFit::None => return None,
            ColliderFit::Bounds => ColliderShape::Bounds,
            ColliderFit::Convex => ColliderShape::Convex,
            ColliderFit::Mesh => ColliderShape::Mesh,
        };
        Some(Cow::Owned(Self { shape, ..Self::default() }))
    }
}

impl Component for Collider {
    const NAME: &str = "collider";
}

impl Default for Collider {
    fn default() -> Self {
        Self {
            shape: ColliderShape::Bounds,
            size: Vec3::ONE,
            radius: 0.5,
            height: 2.0,
            offset: Vec3::ZERO,
            sensor: false,
            friction: 0.5,
            bounciness: 0.0,
            layer: "default".into(),
            ignores: Vec::new(),
        }
    }
}

/// What moves a [`RigidBody`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BodyKind {
    /// Gravity, contacts and impulses.
    Dynamic,
    /// Its transform. It pushes dynamic bodies aside.
    Kinematic,
    /// Nothing.
    Static,
}

/// Joins the colliders on and below an entity into one body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RigidBody {
    /// `dynamic` falls and can be pushed; `kinematic` follows its transform and pushes others;
    /// `static` stays put.
    pub kind: BodyKind,
    /// In kilograms.
    #[schemars(range(min = 0.001), extend("when" = {"kind": ["dynamic"]}))]
    pub mass: f32,
    /// A factor on gravity.
    #[schemars(range(min = -100.0, max = 100.0), extend("when" = {"kind": ["dynamic"]}))]
    pub gravity_scale: f32,
    /// How quickly it slows down by itself, per second.
    #[schemars(range(min = 0.0), extend("when" = {"kind": ["dynamic"]}))]
    pub damping: f32,
}

impl Component for RigidBody {
    const NAME: &str = "rigid_body";
}

impl Default for RigidBody {
    fn default() -> Self {
        Self { kind: BodyKind::Dynamic, mass: 20.0, gravity_scale: 1.0, damping: 0.05 }
    }
}

/// An upright capsule, standing on the entity's origin, that walks where a script or root motion
/// asks. It falls, slides along walls, climbs steps and pushes dynamic bodies. It takes the place of
/// a `rigid_body` and of solid colliders on the entity and below, and ignores scale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Character {
    /// In metres.
    #[schemars(range(min = 0.01, max = 100.0))]
    pub radius: f32,
    /// From sole to crown, in metres.
    #[schemars(range(min = 0.02, max = 200.0))]
    pub height: f32,
    /// The highest step that it walks up, in metres.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub step_height: f32,
    /// The steepest slope that it walks up, in degrees.
    #[schemars(range(min = 0.0, max = 89.0))]
    pub max_slope: f32,
    /// In kilograms. Of two that overlap, the lighter gives way more.
    #[schemars(range(min = 0.001))]
    pub mass: f32,
    /// How hard it can push, in newtons.
    #[schemars(range(min = 0.0))]
    pub push_force: f32,
    /// A factor on gravity.
    #[schemars(range(min = 0.0, max = 100.0))]
    pub gravity_scale: f32,
    /// The name of the character's collision layer, which others can list in `ignores`. Letter case does not matter,
    /// and a game can have 32 layers.
    pub layer: String,
    /// The layers that it passes through.
    pub ignores: Vec<String>,
}

impl Component for Character {
    const NAME: &str = "character";
}

impl Default for Character {
    fn default() -> Self {
        Self {
            radius: 0.4,
            height: 1.8,
            step_height: 0.35,
            max_slope: 50.0,
            mass: 80.0,
            push_force: 700.0,
            gravity_scale: 2.0,
            layer: "default".into(),
            ignores: Vec::new(),
        }
    }
}
