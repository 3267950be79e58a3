//! The crowd benchmark's workload, as an ordinary game. `docs/performance.md` describes it.

use glam::Vec3;
use riposte_animation::Animator;
use riposte_assets::{Assets, ModelFile, Shape, ShapeKind};
use riposte_game::{Game, Setup};
use riposte_physics::{Character, Collider};
use riposte_world::{
    Bounds, Camera, Color, Environment, Error, Result, Scene, SceneEntity, Sun, TICK_SECONDS,
    ToneMapping, Transform,
};

use super::crowd::Mode;
use crate::posed_model::print_notices;

const CHARACTER_SIZE: f32 = 1.8;
const PHASE_STEP: f64 = 0.618_033_988_75;

/// The game, and the characters' scale.
pub(super) fn start(assets: &Assets, path: &str, count: u32, mode: Mode) -> Result<(Game, f32)> {
    let model = assets.model(path)?;
    print_notices(assets);
    let skinned = model.parts.iter().filter(|part| part.skin.is_some());
    let stored = Bounds::around(
        skinned
            .flat_map(|part| &model.primitives[part.primitives.clone()])
            .flat_map(|it| it.positions.iter().copied()),
    );
    let Some(clip) = model.clips.first().filter(|_| !stored.is_empty()) else {
        return Err(Error::new("needs a skinned mesh and a clip").in_file(path));
    };
    let scale = CHARACTER_SIZE / stored.size().max_element();

    let side = f64::from(count).sqrt().ceil() as u32;
    let coordinate = |cell: u32| 2.0 * cell as f32 - (side - 1) as f32;
    let stage = Vec::from_iter(
        (mode == Mode::Render).then(|| surroundings(2.0 * (side + 1) as f32)).into_iter().flatten(),
    );
    let mut game = Game::start(assets.clone(), &Scene::of(stage), Setup::default())?;
    let (mut file, mut animator) = (ModelFile::new(path), Animator::playing(&clip.name));
    file.levels_of_detail = false;
    for index in 0..count {
        let place =
            Transform::at(Vec3::new(coordinate(index % side), 0.0, coordinate(index / side)));
        animator.start = (f64::from(index) * PHASE_STEP).fract() as f32;
        let mut world = game.world_mut();
        let character = world.spawn("Character", Transform { scale: Vec3::splat(scale), ..place });
        world.insert(character, file.clone());
        world.insert(character, animator.clone());
    }
    if mode == Mode::Walk {
        set_walking(&mut game, 4.0 * (side + 4) as f32);
    }
    Ok((game, scale))
}

/// As a game would have them. The workload that is shared with other engines has none.
pub(super) fn allow_levels_of_detail(game: &mut Game) {
    for file in game.world_mut().ecs.query_mut::<&mut ModelFile>() {
        file.levels_of_detail = true;
    }
}

fn set_walking(game: &mut Game, width: f32) {
    let mut settings = Character::default();
    settings.radius = 0.35;
    let walkers = game.world().in_order::<&Animator>();
    {
        let mut world = game.world_mut();
        let floor = world.spawn(
            "Floor",
            Transform { scale: Vec3::new(width, 1.0, width), ..Transform::at(Vec3::NEG_Y / 2.0) },
        );
        world.insert(floor, Collider::default());
        for &walker in &walkers {
            world.insert(walker, settings.clone());
        }
    }
    game.add_simulation_system(move |sim| {
        for (index, &walker) in walkers.iter().enumerate() {
            let direction = glam::Vec2::from_angle(sim.ticks as f32 / 60.0 + index as f32);
            // They get their capsules in the first tick.
            sim.physics
                .move_character(
                    walker,
                    Vec3::new(direction.x, 0.0, direction.y) * 2.0 * TICK_SECONDS,
                )
                .ok();
        }
    });
}

/// Whether all are on the floor, and some have left the grid's whole metres.
pub(super) fn have_walked(game: &Game) -> bool {
    let world = game.world();
    let places = Vec::from_iter(
        world.in_order::<&Character>().into_iter().map(|it| world.transform(it).position),
    );
    places.iter().all(|place| place.y.abs() < 0.02)
        && places.iter().any(|place| place.x.fract().abs() > 0.1)
}

fn surroundings(width: f32) -> [SceneEntity; 3] {
    let (mut camera, eye) = (Camera::default(), Vec3::new(0.0, 0.8 * width, width));
    camera.field_of_view = 45.0;

    let mut ground = Shape::default();
    (ground.kind, ground.color) = (ShapeKind::Plane, Color([0.3, 0.4, 0.6]));
    (ground.roughness, ground.cast_shadows) = (1.0, false);

    // 3,000 lux under a white ambient of 80 cd/m², at an exposure value of 9.7.
    let mut sun = Sun::default();
    (sun.color, sun.illuminance, sun.shadow_distance) = (Color::WHITE, 3000.0, 2.0 * width);
    let mut sky = Environment::default();
    (sky.sky, sky.background, sky.tone_mapping) =
        (false, Color([0.1, 0.15, 0.3]), ToneMapping::None);
    (sky.zenith, sky.horizon, sky.ground) = (Color::WHITE, Color::WHITE, Color::WHITE);
    (sky.ambient, sky.exposure) = (80.0, -9.7 - 1.2_f32.log2());
    [
        SceneEntity::new("camera", "Camera")
            .with(Transform::at(eye).looking_along(-eye))
            .with(camera),
        SceneEntity::new("ground", "Ground")
            .with(Transform { scale: Vec3::splat(width), ..Transform::default() })
            .with(ground),
        SceneEntity::new("sun", "Sun")
            .with(Transform::default().looking_along(Vec3::new(-1.0, -2.0, -1.0)))
            .with(sun)
            .with(sky),
    ]
}
