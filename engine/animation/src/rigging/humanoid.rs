//! Finds which joint of a skeleton plays which human role.

use riposte_assets::{Assets, Model};
use riposte_world::{Error, Result};

use super::{lineage, notes::Notes, rig::Annotated};

pub(crate) const SIDES: [&str; 2] = ["left", "right"];
pub(crate) const FINGERS: [&str; 5] = ["thumb", "index", "middle", "ring", "little"];

/// Each limb's roles from the body outwards, with the words that rigs use for them.
const LIMBS: [&[(&str, &[&str])]; 2] = [
    &[
        ("shoulder", &["shoulder", "clavicle", "collar"]),
        ("upper_arm", &["upperarm", "arm", "uparm", "armupper"]),
        ("lower_arm", &["lowerarm", "forearm", "elbow", "armlower"]),
        ("hand", &["hand", "wrist"]),
    ],
    &[
        ("upper_leg", &["upperleg", "upleg", "thigh", "legupper"]),
        ("lower_leg", &["lowerleg", "shin", "calf", "leg", "knee", "leglower"]),
        ("foot", &["foot", "ankle"]),
        ("toes", &["toes", "toe", "toebase", "ball"]),
    ],
];

/// Words that say which tool made a rig, not which joint this is.
const NOISE: [&str; 13] = [
    "mixamorig",
    "def",
    "bip",
    "j",
    "c",
    "b",
    "cc",
    "base",
    "bone",
    "joint",
    "jnt",
    "skeleton",
    "character",
];

/// The joint, if any, that plays each role.
#[derive(Clone, Debug)]
pub(crate) struct Humanoid {
    pub(crate) roles: Vec<(String, Option<usize>)>,
}

/// A node's name, reduced to its side and its meaning: `mixamorig:LeftUpLeg` to left and `upleg`.
struct Label {
    side: Option<&'static str>,
    meaning: String,
}

impl Label {
    fn of(name: &str) -> Self {
        let mut spaced = String::new();
        let mut after_lower = false;
        for letter in name.rsplit(':').next().unwrap_or(name).chars() {
            if letter.is_uppercase() && after_lower {
                spaced.push(' ');
            }
            spaced.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
            after_lower = letter.is_lowercase();
        }
        let mut label = Self { side: None, meaning: String::new() };
        for word in spaced.split_whitespace() {
            match word {
                "l" | "left" => label.side = Some(SIDES[0]),
                "r" | "right" => label.side = Some(SIDES[1]),
                _ if NOISE.contains(&word) => {}
                _ => label.meaning += word,
            }
        }
        label
    }
}

struct Guesser<'a> {
    model: &'a Model,
    labels: Vec<Label>,
}

impl Guesser<'_> {
    /// The nodes on a side that lie below `above`, nearest to the root first.
    fn candidates(
        &self,
        side: Option<&'static str>,
        above: Option<usize>,
    ) -> impl Iterator<Item = usize> + '_ {
        (0..self.labels.len()).filter(move |&node| {
            self.labels[node].side == side
                && above.is_none_or(|above| lineage(self.model, node).skip(1).any(|it| it == above))
        })
    }

    fn find(
        &self,
        words: &[&str],
        side: Option<&'static str>,
        above: Option<usize>,
    ) -> Option<usize> {
        words.iter().find_map(|word| {
            self.candidates(side, above).find(|&node| self.labels[node].meaning == *word)
        })
    }

    fn common_ancestor(&self, a: Option<usize>, b: Option<usize>) -> Option<usize> {
        let b = b?;
        lineage(self.model, a?).find(|&node| lineage(self.model, b).any(|other| other == node))
    }

    /// The joints of a limb whose names differ only by number, as `leg_1` to `leg_4` do.
    fn numbered_limb(&self, word: &str, side: &'static str) -> Option<Vec<Option<usize>>> {
        let first = self.find(&[word], Some(side), None);
        let below = |&above: &usize| self.find(&[word], Some(side), Some(above));
        let mut joints = Vec::from_iter(std::iter::successors(first, below).map(Some));
        let other = if word == "arm" { ["hand", "wrist"] } else { ["foot", "ankle"] };
        if joints.len() < 3 || self.find(&other, Some(side), first).is_some() {
            return None;
        }
        if word == "arm" && joints.len() == 3 {
            joints.insert(0, None);
        }
        Some(joints)
    }

    fn limbs(&self, side: &'static str, roles: &mut Vec<(String, Option<usize>)>) {
        for (limb, word) in LIMBS.into_iter().zip(["arm", "leg"]) {
            let (mut above, numbered) = (None, self.numbered_limb(word, side));
            for (place, (role, words)) in limb.iter().enumerate() {
                let found = match &numbered {
                    Some(joints) => joints.get(place).copied().flatten(),
                    None => self.find(words, Some(side), above),
                };
                above = found.or(above);
                roles.push((format!("{side}_{role}"), found));
                if *role == "hand" {
                    self.fingers(side, found, roles);
                }
            }
        }
    }

    fn fingers(
        &self,
        side: &'static str,
        hand: Option<usize>,
        roles: &mut Vec<(String, Option<usize>)>,
    ) {
        for finger in FINGERS {
            let mut joints = self.candidates(Some(side), hand).filter(|&node| {
                let meaning = self.labels[node].meaning.replace("pinky", "little");
                let is_palm = finger != "thumb" && meaning.contains("metacarpal");
                hand.is_some() && meaning.contains(finger) && !is_palm
            });
            roles
                .extend((1..=3).map(|number| (format!("{side}_{finger}_{number}"), joints.next())));
        }
    }

    fn guess(&self) -> Humanoid {
        let mut limbs = Humanoid { roles: Vec::new() };
        SIDES.iter().for_each(|side| self.limbs(side, &mut limbs.roles));
        // The trunk is found by shape, since spines are numbered in every possible way.
        let meeting = |role: &str| {
            self.common_ancestor(
                limbs.joint(&format!("left_{role}")),
                limbs.joint(&format!("right_{role}")),
            )
        };
        let chest = meeting("upper_arm");
        let hips = self.common_ancestor(meeting("upper_leg"), chest);
        let mut spine: Vec<usize> = chest
            .iter()
            .flat_map(|&chest| lineage(self.model, chest))
            .take_while(|&node| hips.is_some_and(|hips| node != hips))
            .collect();
        spine.reverse();
        spine.pop();
        let root = hips.and_then(|hips| {
            lineage(self.model, hips).skip(1).find(|&node| self.labels[node].meaning == "root")
        });
        let neck = self.find(&["neck"], None, hips);
        let second_neck = || self.find(&["neck"], None, Some(neck?));
        let trunk = [
            ("root", root),
            ("hips", hips),
            ("spine", spine.first().copied()),
            ("upper_spine", spine.last().copied().filter(|_| spine.len() > 1)),
            ("chest", chest),
            ("neck", neck),
            ("head", self.find(&["head"], None, hips).or_else(second_neck)),
        ];
        Humanoid {
            roles: trunk
                .map(|(role, node)| (role.to_owned(), node))
                .into_iter()
                .chain(limbs.roles)
                .collect(),
        }
    }
}

impl Humanoid {
    /// Guesses from names and shape, then applies the corrections beside the model.
    pub(crate) fn of(source: &Annotated) -> Result<Self> {
        let model = &*source.model;
        let mut labels: Vec<_> = model.nodes.iter().map(|node| Label::of(&node.name)).collect();
        // A skinned mesh called `Head` is not the head's joint.
        for part in model.parts.iter().filter(|part| part.skin.is_some()) {
            labels[part.node] = Label::of("");
        }
        let mut humanoid = Guesser { model, labels }.guess();
        for (role, name) in source.notes.iter().flat_map(|notes| &notes.humanoid) {
            let blame = |error: Error| {
                error.within(format_args!("humanoid.{role}")).in_file(Notes::path_for(&source.path))
            };
            let slot = humanoid.roles.iter_mut().find(|(known, _)| known == role);
            let slot = slot
                .ok_or_else(|| blame(Error::new("is not a role; `riposte inspect` lists them")))?;
            slot.1 =
                name.as_deref().map(|name| model.node_named(name)).transpose().map_err(blame)?;
        }
        Ok(humanoid)
    }

    pub(crate) fn joint(&self, role: &str) -> Option<usize> {
        self.roles.iter().find(|(known, _)| known == role)?.1
    }
}

/// Every humanoid role, with the name of the model's joint that plays it.
pub fn humanoid_joints(assets: &Assets, model: &str) -> Result<Vec<(String, Option<String>)>> {
    let source = Annotated::load(assets, model)?;
    let name = |node: usize| source.model.nodes[node].name.clone();
    Ok(Humanoid::of(&source)?
        .roles
        .into_iter()
        .map(|(role, node)| (role, node.map(name)))
        .collect())
}
