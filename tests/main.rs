//! End-to-end tests: whole games, pictures, the command line and the real window.

mod benchmarks;
mod brains;
mod cameras;
mod clips;
mod combat;
mod commands;
mod damaged_models;
mod dialogue;
mod exports;
mod generated_files;
mod graphs;
mod importing;
mod joints;
mod lua;
mod manual;
mod model_formats;
mod physics;
mod pictures;
mod replays;
mod rigging;
mod saves;
mod settings;
mod shared_models;
mod support;
mod third_person;
mod window;
