//! Things that stand still or are carried. Each stands on its origin, with its front towards +Z.

mod boats;
mod buildings;
mod furniture;
mod gear;
mod nature;
mod outdoors;
mod vault;

use crate::{Recipe, kit::Model};

fn glb(name: &str, build: fn(&mut Model)) -> Vec<u8> {
    let mut model = Model::default();
    build(&mut model);
    model.to_glb(name)
}

/// Each function makes the file, and the node, of its name.
macro_rules! props {
    ($($module:ident: $($name:ident)*;)*) => {
        &[$($((
            concat!("assets/models/props/", stringify!($name), ".glb"),
            || glb(stringify!($name), $module::$name),
        ),)*)*]
    };
}

pub(crate) const FILES: &[Recipe] = props! {
    boats: skiff sloop;
    buildings: boathouse_roof cottage gateway house_frame house_roof inn lighthouse townhouse wall;
    furniture: bench bookcase bread chest letter sofa table train;
    gear: arrow axe bow compass dagger dummy flask hammer ladder pack rack shield sword;
    nature: apple_tree bush flowers pine rock tree;
    outdoors: barrel bollard brazier cage cargo fence lantern palisade pier signpost stall tent tower well;
    vault: arch banner ceiling coffer coffer_lid flagstones key lever lever_handle pillar portcullis sconce stonework;
};
