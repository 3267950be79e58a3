//! Navmeshes beside the character controller, on levels that are built by hand and from seeds.

mod baking;
mod changes;
mod random;
mod rough_ground;
mod routes;
mod site;
