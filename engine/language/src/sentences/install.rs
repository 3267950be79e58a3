//! Getting a sentence model from a hub or a folder.

use std::{
    env,
    fs::{self, File},
    io::{self, Read},
    path::Path,
    time::Duration,
};

use riposte_world::{Error, Result, fail};

use super::{FILES, KEPT_VECTORS, SentenceModel};

const HUB: &str = "https://huggingface.co";
const LARGEST_FILE: u64 = 8 << 30;
const LONGEST_SILENCE: Duration = Duration::from_secs(300);

fn fetch(source: &str, file: &str) -> Result<Box<dyn Read>> {
    if Path::new(source).is_dir() {
        let path = Path::new(source).join(file);
        return Ok(Box::new(File::open(&path).map_err(|error| Error::new(error).in_file(path))?));
    }
    let is_plain = |part: &str| {
        part.starts_with(char::is_alphanumeric)
            && part.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it))
    };
    if !source.split_once('/').is_some_and(|(owner, name)| is_plain(owner) && is_plain(name)) {
        fail!(
            "`{source}` is neither a folder nor a model's name, such as {}",
            SentenceModel::USUAL
        );
    }
    let hub = env::var("HF_ENDPOINT").unwrap_or(HUB.into());
    let url = format!("{}/{source}/resolve/main/{file}", hub.trim_end_matches('/'));
    let agent = crate::http::config().timeout_per_read(Some(LONGEST_SILENCE)).build().new_agent();
    let response = agent.get(&url).call().map_err(|error| Error::new(error).in_file(&url))?;
    Ok(Box::new(response.into_body().into_with_config().limit(LARGEST_FILE).reader()))
}

impl SentenceModel {
    /// Copies a model into a folder, from another or from the hub, and says as it begins each file.
    /// What the folder held is replaced only by a model that runs.
    pub fn install(source: &str, folder: &Path, begin: &mut dyn FnMut(&str)) -> Result<Self> {
        let blame = |error: io::Error| Error::new(error).in_file(folder);
        let parent = std::path::absolute(folder).map_err(blame)?.with_file_name("");
        fs::create_dir_all(&parent).map_err(blame)?;
        let new = tempfile::tempdir_in(parent).map_err(blame)?;
        for name in FILES {
            begin(name);
            let (mut from, mut to) =
                (fetch(source, name)?, File::create(new.path().join(name)).map_err(blame)?);
            let copied = io::copy(&mut from, &mut to).and_then(|_| to.sync_all());
            copied.map_err(|error| Error::new(error).within(name).in_file(source))?;
        }
        Self::open(new.path()).and_then(|it| it.embed(&["Hello."])).map_err(|error| {
            let name = error.file().and_then(|it| it.strip_prefix(new.path()).ok());
            let file = Path::new(source).join(name.unwrap_or(Path::new("")));
            error.renamed(file)
        })?;
        fs::create_dir_all(folder).map_err(blame)?;
        fs::remove_file(folder.join(KEPT_VECTORS)).ok();
        FILES
            .iter()
            .try_for_each(|it| fs::rename(new.path().join(it), folder.join(it)))
            .map_err(blame)?;
        Self::open(folder)
    }
}
