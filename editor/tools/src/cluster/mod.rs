//! Hands work to an existing Ray cluster, through `engine/gym/riposte_cluster.py`.
//!
//! Ray sends this program and the project to the nodes, schedules the requests, and repeats those whose
//! worker has died. A request says all that its answer depends on, so any worker gives the same one.

pub(crate) mod worker;

use std::{
    env, fs,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdout, Stdio},
};

use riposte_assets::Project;
use riposte_world::{Error, Result, Scene, fail, files};
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use crate::{pack::usage, python};
pub(crate) use worker::Request;

const BRIDGE: (&str, &str) =
    ("riposte_cluster.py", include_str!("../../../../engine/gym/riposte_cluster.py"));

/// A folder with all that a node needs. `more` names files beyond those that the scene uses.
pub(crate) fn parcel(project: &Project, scene: &Scene, more: &[String]) -> Result<TempDir> {
    let parcel = tempfile::tempdir().map_err(Error::new)?;
    let copy = |from: &Path, to: &Path| {
        let to = parcel.path().join(to);
        let made = to.parent().map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| fs::copy(from, to)).map_err(|error| Error::new(error).in_file(from))
    };
    let mut paths = usage::files_of_scene(project, &scene.to_text(), more.iter())?;
    paths.extend(project.files().into_iter().chain([Project::FILE.into()]));
    for path in paths {
        copy(&project.find(&path)?, &Path::new("project").join(path))?;
    }
    copy(&env::current_exe().map_err(Error::new)?, Path::new("riposte"))?;
    files::write(&parcel.path().join(BRIDGE.0), BRIDGE.1.as_bytes())?;
    Ok(parcel)
}

pub(crate) struct Cluster {
    bridge: Child,
    answers: BufReader<ChildStdout>,
    _parcel: TempDir,
}

impl Cluster {
    pub(crate) fn connect(address: &str, parcel: TempDir) -> Result<Self> {
        let program = python::own().map_err(Error::new)?.unwrap_or(python::SYSTEM.into());
        let mut command = python::command(&program, parcel.path());
        command.args(["-c", "import riposte_cluster; riposte_cluster.main()", address]);
        // An interruption at the terminal must leave it to finish the work in hand.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut bridge =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(|error| {
                Error::new(format!(
                    "cannot start {}: {error}; name a Python that has Ray in RIPOSTE_PYTHON",
                    program.display()
                ))
            })?;
        let answers = BufReader::new(bridge.stdout.take().expect("it is piped"));
        Ok(Self { bridge, answers, _parcel: parcel })
    }

    /// The answers are in the order of the requests.
    pub(crate) fn map<R: DeserializeOwned>(&mut self, requests: &[Request]) -> Result<Vec<R>> {
        if requests.is_empty() {
            return Ok(Vec::new());
        }
        let mut text = String::new();
        for request in requests {
            text += &(serde_json::to_string(request).map_err(Error::new)? + "\n");
        }
        // An empty line ends a batch. If the bridge is gone, reading says why.
        writeln!(self.bridge.stdin.as_ref().expect("it is piped"), "{text}").ok();
        let answer = |_| {
            let mut line = String::new();
            if self.answers.read_line(&mut line).map_err(Error::new)? == 0 {
                fail!("the connection to the Ray cluster has ended");
            }
            serde_json::from_str::<Result<R, String>>(&line)
                .map_err(Error::new)?
                .map_err(Error::new)
        };
        requests.iter().map(answer).collect()
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // Ray ends the job when its driver is gone.
        self.bridge.kill().and_then(|()| self.bridge.wait()).ok();
    }
}
