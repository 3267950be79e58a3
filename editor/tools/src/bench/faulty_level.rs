//! Generates a level of walled rooms, whole or with faults planted in it.

use fastrand::Rng;
use glam::{IVec2, Vec2, Vec3};
use riposte_assets::Project;
use riposte_world::{Result, Scene, files};
use serde_json::{Value, json};

use crate::playtest::Kind;

/// Rooms along each side, and each one's width in metres.
const SIDE: i32 = 4;
const ROOM: f32 = 10.0;
const WALL_HEIGHT: f32 = 3.5;
const DOOR: f32 = 2.4;
const STEPS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

const SHRINE: &str =
    "return { on_trigger_entered = function(self)\n  self.visits = FIRST + 1\nend }\n";
const HERMIT: &str = "return { on_blessing = function(self)\n  self.blessings = FIRST + 1\nend }\n";
const TALK: &str = "What do you want?
+ [Nothing.] -> END
+ [Who are you?] Nobody.
- Anything else?
+ [No.] -> END
+ [Where is the way out?] -> END
+ [I ask your blessing.] Kneel, then.
- Well?
+ [Never.] -> END
+ [I kneel.] Go in peace. # event: blessing
- -> END
";

/// A fault, and where it should be reported.
pub(super) struct Planted {
    pub(super) name: &'static str,
    pub(super) kind: Kind,
    pub(super) position: Vec3,
}

#[derive(Default)]
struct Builder {
    entities: Vec<Value>,
}

fn middle(room: IVec2) -> Vec2 {
    room.as_vec2() * ROOM
}

fn at(place: Vec2, height: f32) -> Vec3 {
    Vec3::new(place.x, height, place.y)
}

impl Builder {
    fn add(&mut self, name: &str, position: Vec3, mut components: Value) -> String {
        let id = format!("{name}-{}", self.entities.len());
        components["transform"]["position"] = json!(position);
        self.entities.push(json!({ "id": id, "name": name, "components": components }));
        id
    }

    fn block(&mut self, name: &str, [from, to]: [Vec2; 2], [bottom, top]: [f32; 2]) {
        let size = at((to - from).abs(), top - bottom);
        self.add(
            name,
            at(from.midpoint(to), bottom.midpoint(top)),
            json!({ "transform": { "scale": size }, "shape": {}, "collider": {} }),
        );
    }

    /// On one side of a room, with any opening's middle along it, and its width. Returns where that is.
    fn wall(&mut self, room: IVec2, side: IVec2, opening: Option<[f32; 2]>) -> Vec2 {
        let (along, across) = (side.perp().as_vec2().abs(), side.as_vec2().abs() * 0.2);
        let (line, [offset, width]) =
            (middle(room) + side.as_vec2() * ROOM / 2.0, opening.unwrap_or([0.0; 2]));
        for [from, to] in [[-ROOM / 2.0, offset - width / 2.0], [offset + width / 2.0, ROOM / 2.0]]
        {
            self.block(
                "Wall",
                [line + along * from - across, line + along * to + across],
                [0.0, WALL_HEIGHT],
            );
        }
        line + along * offset
    }

    /// With any hole in its middle, as wide and as deep as given.
    fn floor(&mut self, room: IVec2, hole: Option<[f32; 2]>) {
        let (here, half) = (middle(room), ROOM / 2.0);
        let Some([width, depth]) = hole else {
            return self.block("Floor", [here - half, here + half], [-4.0, 0.0]);
        };
        self.block("Pit", [here - width / 2.0, here + width / 2.0], [-4.0, -depth]);
        for side in STEPS.map(|it| it.as_vec2()) {
            self.block(
                "Floor",
                [
                    here + side * width / 2.0 - side.perp() * half,
                    here + (side + side.perp()) * half,
                ],
                [-4.0, 0.0],
            );
        }
    }

    fn gate(&mut self, doorway: Vec2, side: IVec2, lever: Vec2) {
        let size = at(side.perp().as_vec2().abs() * DOOR + side.as_vec2().abs() * 0.3, WALL_HEIGHT);
        let opening = json!({ "slide": [0, WALL_HEIGHT + 0.5, 0] });
        let gate = json!({ "collider": { "shape": "box", "size": size }, "rigid_body": { "kind": "kinematic" }, "opening": opening });
        let gate = self.add("Gate", at(doorway, WALL_HEIGHT / 2.0), gate);
        self.add(
            "Lever",
            at(lever, 1.0),
            json!({ "interactable": {}, "wire": { "action": "open", "target": gate } }),
        );
    }
}

/// A maze over the rooms: each but the first, with the one that it is entered from.
fn maze(random: &mut Rng) -> Vec<(IVec2, IVec2)> {
    let (mut links, mut rooms) = (Vec::new(), vec![IVec2::ZERO]);
    while rooms.len() < (SIDE * SIDE) as usize {
        let from = rooms[random.usize(..rooms.len())];
        let room = from + STEPS[random.usize(..4)];
        if room.min_element() >= 0 && room.max_element() < SIDE && !rooms.contains(&room) {
            rooms.push(room);
            links.push((room, from));
        }
    }
    links
}

/// Replaces the scene of a project from the third-person template. The same seed gives the same level either way.
pub(super) fn write(project: &Project, seed: u64, is_spoilt: bool) -> Result<Vec<Planted>> {
    let (mut random, mut builder) = (Rng::with_seed(seed), Builder::default());
    let (links, leaves) = loop {
        let links = maze(&mut random);
        let mut leaves = Vec::from_iter(
            links.iter().map(|it| it.0).filter(|room| links.iter().all(|it| it.1 != *room)),
        );
        random.shuffle(&mut leaves);
        if leaves.len() >= 4 {
            break (links, leaves);
        }
    };
    let [vault, shrine, hermit, pit] = [0, 1, 2, 3].map(|index| leaves[index]);
    let open_rooms =
        Vec::from_iter(links.iter().map(|it| it.0).filter(|room| ![vault, shrine].contains(room)));
    let is_inside = |room: IVec2| room.min_element() >= 0 && room.max_element() < SIDE;
    let outer = open_rooms
        .iter()
        .flat_map(|room| STEPS.map(|side| (*room, side)))
        .filter(|(room, side)| !is_inside(room + side));
    let outer = Vec::from_iter(outer);
    let (breach, gap) =
        (outer[random.usize(..outer.len())], [random.f32() * 6.0 - 3.0, 1.0 + random.f32() * 0.5]);
    let corner_of = |room, random: &mut Rng| {
        middle(room) + Vec2::new(random.f32() - 0.5, random.f32() - 0.5).signum() * 3.8
    };
    let [key, lever] =
        [(); 2].map(|()| corner_of(open_rooms[random.usize(..open_rooms.len())], &mut random));
    let locked_key = corner_of(vault, &mut random);

    let mut gap_place = Vec2::ZERO;
    for room in [IVec2::ZERO].into_iter().chain(links.iter().map(|it| it.0)) {
        // A shallow pit can be jumped out of.
        let hole = [2.0 + 2.0 * random.f32(), if is_spoilt { 2.5 } else { 0.8 }];
        builder.floor(room, (room == pit).then_some(hole));
        for side in
            STEPS.into_iter().filter(|side| side.min_element() == 0 || !is_inside(room + side))
        {
            let inner = links
                .iter()
                .find(|it| [(room, room + side), (room + side, room)].contains(it))
                .map(|it| it.0);
            let door = [random.f32() * 5.0 - 2.5, DOOR];
            let place = builder.wall(
                room,
                side,
                inner.map(|_| door).or(Some(gap).filter(|_| is_spoilt && (room, side) == breach)),
            );
            match inner {
                Some(inner) if inner == vault => {
                    builder.gate(place, side, if is_spoilt { locked_key } else { key })
                }
                Some(inner) if inner == shrine => builder.gate(place, side, lever),
                _ if (room, side) == breach => gap_place = place,
                _ => {}
            }
        }
    }
    builder.add("Treasure", at(middle(vault), 1.0), json!({ "interactable": {} }));
    let sensor = json!({ "shape": "box", "size": [2, 2, 2], "sensor": true });
    builder.add(
        "Shrine",
        at(middle(shrine), 1.0),
        json!({ "collider": sensor, "script": { "path": "scripts/shrine.lua" } }),
    );
    let speaker = json!({ "interactable": {}, "speaker": { "card": "assets/hermit.ink" }, "script": { "path": "scripts/hermit.lua" } });
    builder.add("Hermit", at(middle(hermit), 1.0), speaker);

    let mut scene = project.read(project.start_scene(), Scene::parse)?;
    scene.entities.retain(|it| ["camera", "sun", "player", "screens"].contains(&it.id.as_str()));

    scene.entities.extend(riposte_world::json::from_value::<Vec<_>>(builder.entities.into())?);
    let first = if is_spoilt { "self.never_set" } else { "0" };
    for (file, text) in [
        (project.start_scene(), scene.to_text()),
        ("scripts/shrine.lua", SHRINE.replace("FIRST", first)),
        ("scripts/hermit.lua", HERMIT.replace("FIRST", first)),
        ("assets/hermit.ink", TALK.into()),
    ] {
        files::write(&project.root().join(file), text.as_bytes())?;
    }
    let planted = [
        ("gap in a wall", Kind::FellOut, at(gap_place, 0.0)),
        ("pit", Kind::Stuck, at(middle(pit), -2.5)),
        ("key behind its own door", Kind::Unreached, at(locked_key, 1.0)),
        ("error behind a lever", Kind::ScriptError, at(middle(shrine), 0.0)),
        ("error behind a talk", Kind::ScriptError, at(middle(hermit), 0.0)),
    ];
    Ok(planted
        .into_iter()
        .filter(|_| is_spoilt)
        .map(|(name, kind, position)| Planted { name, kind, position })
        .collect())
}
