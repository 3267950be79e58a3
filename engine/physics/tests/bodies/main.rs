//! Colliders, bodies, sensors and characters, in worlds that are built by hand.

mod characters;
mod motion;
mod sensors;
mod shapes;
mod yard;
