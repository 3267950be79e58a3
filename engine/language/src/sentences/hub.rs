//! Downloads the files of one commit of a model from a Hugging Face hub, and resumes what broke off.

use std::{
    env,
    fs::{self, File},
    io::{self, BufRead, BufReader},
    path::Path,
    time::Duration,
};

use ring::digest::{Context, SHA256};
use riposte_world::{Error, Result, fail};
use ureq::{
    Body,
    http::{Method, Response, StatusCode, Uri},
};

use super::SentenceModel;

const HUB: &str = "https://huggingface.co";
/// The commit of the usual model that the manual's figures were measured with.
const USUAL_REVISION: &str = "4328cf26390c98c5e3c738b4460a05b95f4911f5";
const LARGEST_FILE: u64 = 8 << 30;
const LONGEST_SILENCE: Duration = Duration::from_secs(300);
const MOST_REDIRECTS: usize = 10;
const MOST_TRIES: usize = 3;
/// The extension of a file that is not yet whole, and of the file that holds its ETag.
pub(super) const PARTIAL: &str = "part";
const ETAG: &str = "etag";

pub(super) struct Hub {
    endpoint: Uri,
    token: Option<String>,
    model: String,
    /// A branch or a tag, until the hub's first answer names its commit.
    revision: String,
}

/// A response, with what the hub said of the file before it sent the request on to its storage.
struct Download {
    response: Response<Body>,
    etag: Option<String>,
}

fn is_plain(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it))
}

fn variable(name: &str) -> Option<String> {
    Some(env::var(name).ok()?.trim().to_owned()).filter(|it| !it.is_empty())
}

fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

fn redirected(from: &Uri, location: &str) -> Result<Uri> {
    let scheme = from.scheme_str().unwrap_or_default();
    let url = match from.authority() {
        _ if location.starts_with("//") => format!("{scheme}:{location}"),
        Some(host) if location.starts_with('/') => format!("{scheme}://{host}{location}"),
        _ => location.to_owned(),
    };
    url.parse().map_err(|error| Error::new(error).within("the hub's redirect"))
}

fn sha256(path: &Path) -> io::Result<String> {
    let (mut file, mut digest) = (BufReader::new(File::open(path)?), Context::new(&SHA256));
    loop {
        let bytes = file.fill_buf()?;
        let count = bytes.len();
        if count == 0 {
            return Ok(digest.finish().as_ref().iter().map(|it| format!("{it:02x}")).collect());
        }
        digest.update(bytes);
        file.consume(count);
    }
}

impl Hub {
    /// For `OWNER/NAME` or `OWNER/NAME@REVISION`.
    pub(super) fn new(source: &str) -> Result<Self> {
        let (model, revision) = match source.split_once('@') {
            Some(both) => both,
            None if source == SentenceModel::USUAL => (source, USUAL_REVISION),
            None => (source, "main"),
        };
        let is_name = model.split('/').count() == 2 && model.split('/').all(is_plain);
        if !is_name || !revision.split('/').all(is_plain) {
            let usual = SentenceModel::USUAL;
            fail!("`{source}` is neither a folder nor a model's name, such as {usual}");
        }
        let endpoint = variable("HF_ENDPOINT").unwrap_or(HUB.into()).parse::<Uri>();
        let Some(endpoint) = endpoint.ok().filter(|it| it.scheme().is_some()) else {
            fail!("HF_ENDPOINT must be like {HUB}");
        };
        let token = variable("HF_TOKEN");
        Ok(Self { endpoint, token, model: model.into(), revision: revision.into() })
    }

    /// What gets these very files again.
    pub(super) fn source(&self) -> String {
        format!("{}@{}", self.model, self.revision)
    }

    /// Follows redirects itself, since the hub's headers come with them, and since the token and
    /// the proxy are decided for each host.
    fn request(&mut self, method: Method, name: &str, offset: u64) -> Result<Download> {
        let (root, revision) = (self.endpoint.to_string(), self.revision.replace('/', "%2F"));
        let url =
            format!("{}/{}/resolve/{revision}/{name}", root.trim_end_matches('/'), self.model);
        let (mut uri, mut etag) = (url.parse::<Uri>().map_err(Error::new)?, None);
        for _ in 0..=MOST_REDIRECTS {
            let is_hub = uri.scheme() == self.endpoint.scheme()
                && uri.authority() == self.endpoint.authority();
            let config = crate::http::config(&uri).timeout_per_read(Some(LONGEST_SILENCE));
            let agent = config.build().new_agent();
            let mut request =
                if method == Method::HEAD { agent.head(&uri) } else { agent.get(&uri) };
            if let Some(token) = self.token.as_ref().filter(|_| is_hub) {
                request = request.header("Authorization", format!("Bearer {token}"));
            }
            if offset > 0 {
                request = request.header("Range", format!("bytes={offset}-"));
            }
            let response = request.call().map_err(Error::new)?;
            if let Some(commit) = header(&response, "x-repo-commit").filter(|it| is_plain(it)) {
                self.revision = commit.into();
            }
            // The storage's own ETag is no checksum, though it can look like one.
            let own =
                header(&response, "etag").filter(|_| is_hub && response.status().is_success());
            let given = header(&response, "x-linked-etag").or(own);
            etag =
                etag.or(given.map(|it| it.trim_start_matches("W/").trim_matches('"').to_owned()));
            match header(&response, "location").filter(|_| response.status().is_redirection()) {
                Some(location) => uri = redirected(&uri, location)?,
                None => return Ok(Download { response, etag }),
            }
        }
        fail!("the hub redirects more than {MOST_REDIRECTS} times")
    }

    fn refusal(&self, response: &Response<Body>) -> Error {
        let mut cause = format!("the hub answered {}", response.status());
        if let Some(message) = header(response, "x-error-message") {
            cause = format!("{cause}: {message}");
        }
        if matches!(response.status().as_u16(), 401 | 403) {
            cause += "; a private or gated model needs an HF_TOKEN that may read it";
        }
        match &self.token {
            Some(token) => Error::new(cause.replace(token, "(the token)")),
            None => Error::new(cause),
        }
    }

    /// Asks for what a partial file lacks, or for all if the hub's file is no longer the same one.
    fn resume(&mut self, name: &str, partial: &Path) -> Result<Download> {
        // Some mirrors name the commit and the ETag only in answer to HEAD.
        let etag = self.request(Method::HEAD, name, 0)?.etag;
        let mut get = |offset| -> Result<Download> {
            let download = self.request(Method::GET, name, offset)?;
            Ok(Download { etag: etag.clone().or(download.etag), ..download })
        };
        let offset = fs::metadata(partial).map_or(0, |it| it.len());
        if offset > 0
            && let Ok(known) = fs::read_to_string(partial.with_extension(ETAG))
        {
            let download = get(offset)?;
            let range = header(&download.response, "content-range").unwrap_or_default();
            let fits = download.etag.as_ref() == Some(&known)
                && range.starts_with(&format!("bytes {offset}-"));
            if fits || !matches!(download.response.status().as_u16(), 206 | 416) {
                return Ok(download);
            }
        }
        get(0)
    }

    /// Returns false if the model has no such file.
    pub(super) fn download(&mut self, name: &str, target: &Path) -> Result<bool> {
        let partial = target.with_added_extension(PARTIAL);
        let etag_file = partial.with_extension(ETAG);
        let blame = |error: io::Error| Error::new(error).in_file(&partial);
        let mut tries = 0;
        let etag = loop {
            let Download { response, etag } = self.resume(name, &partial)?;
            let code = header(&response, "x-error-code");
            let is_about_file = !matches!(code, Some("RepoNotFound" | "RevisionNotFound"));
            let mut file = match response.status() {
                StatusCode::OK => File::create(&partial),
                StatusCode::PARTIAL_CONTENT => File::options().append(true).open(&partial),
                StatusCode::NOT_FOUND if is_about_file => return Ok(false),
                _ => return Err(self.refusal(&response)),
            }
            .map_err(blame)?;
            match &etag {
                Some(etag) => fs::write(&etag_file, etag).map_err(blame)?,
                None => _ = fs::remove_file(&etag_file),
            }
            let mut body = response.into_body().into_with_config().limit(LARGEST_FILE).reader();
            tries += 1;
            match io::copy(&mut body, &mut file).and_then(|_| file.sync_all()) {
                Ok(()) => break etag,
                Err(error) if tries == MOST_TRIES => fail!("the download broke off: {error}"),
                Err(_) => {}
            }
        };
        // A large file's ETag is its SHA-256.
        if let Some(expected) = etag.filter(|it| it.len() == 2 * SHA256.output_len())
            && sha256(&partial).map_err(blame)? != expected
        {
            fs::remove_file(&partial).map_err(blame)?;
            fail!("was damaged on the way: its SHA-256 is not the one that the hub gives");
        }
        fs::rename(&partial, target).map_err(blame)?;
        Ok(true)
    }
}
