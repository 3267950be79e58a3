use riposte_game::assets::Project;
use riposte_world::Error;

use crate::{hud::read_image, speakers::read_sound};

/// What is wrong with a project's sounds and images.
pub fn check_media(project: &Project) -> Vec<Error> {
    let problem = |file: &String| match file.rsplit('.').next()?.to_lowercase().as_str() {
        "wav" | "ogg" | "flac" | "mp3" => read_sound(project, file).err(),
        "png" | "jpg" | "jpeg" | "webp" => read_image(project, file).err(),
        _ => None,
    };
    project.files().iter().filter_map(problem).collect()
}
