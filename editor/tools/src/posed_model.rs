//! What `inspect` and `render` share: a loose model file, posed.

use std::sync::Arc;

use riposte_animation::Animation;
use riposte_assets::{Assets, Model, Pose, Project};
use riposte_shell::print_note;
use riposte_world::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A .glb, .gltf, .fbx or .obj file. Add #NAME or #INDEX for a scene other than its default
    pub(super) model: String,
    /// The clip to pose it with, by index or name
    #[arg(long, value_name = "INDEX")]
    clip: Option<String>,
    /// The time in the clip, in seconds. It does not loop [default: 0]
    #[arg(long, value_name = "S", requires = "clip", allow_negative_numbers = true, value_parser = finite)]
    time: Option<f32>,
    /// Take the clip from another model, and retarget it
    #[arg(long, value_name = "MODEL", requires = "clip")]
    clips_from: Option<String>,
}

pub(super) fn finite(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("expected a number")
}

pub(super) struct PosedModel {
    pub(super) assets: Assets,
    pub(super) model: Arc<Model>,
    pub(super) pose: Pose,
}

pub(super) fn loose_assets() -> Result<Assets> {
    Project::loose(".".as_ref()).map(Assets::new)
}

pub(super) fn print_notices(assets: &Assets) {
    assets.take_notices().iter().for_each(|notice| print_note(format_args!("warning: {notice}")));
}

impl Args {
    pub(super) fn load(&self) -> Result<PosedModel> {
        let assets = loose_assets()?;
        let model = assets.model(&self.model)?;
        let pose = match &self.clip {
            Some(clip) => Animation::sample(
                &assets,
                &self.model,
                &self.clip_name(&assets, clip)?,
                self.time.unwrap_or(0.0),
            )?,
            None => model.rest_pose.clone(),
        };
        print_notices(&assets);
        Ok(PosedModel { assets, model, pose })
    }

    fn clip_name(&self, assets: &Assets, wanted: &str) -> Result<String> {
        let file = self.clips_from.as_ref().unwrap_or(&self.model);
        let source = assets.model(file)?;
        let index = wanted
            .parse()
            .or_else(|_| source.clip_named(wanted))
            .map_err(|error| error.in_file(file))?;
        let missing = || {
            Error::new(format!(
                "has no clip {index}; it has {}, numbered from 0",
                source.clips.len()
            ))
            .in_file(file)
        };
        let name = &source.clips.get(index).ok_or_else(missing)?.name;
        Ok(self.clips_from.as_ref().map_or(name.clone(), |file| format!("{file}#{name}")))
    }
}
