//! Answers a client's requests.

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use anyhow::{bail, ensure};
use riposte_game::{Breakpoint, Motion, VariablePath};
use serde_json::{Value, json};

use super::{
    launch::Launch,
    running::Run,
    wire::{Connection, Request},
};

/// The protocol wants one, and a game's scripts take turns on one.
pub(super) const THREAD: i64 = 1;
const ERROR_FILTER: &str = "errors";

pub(super) struct Adapter {
    pub(super) connection: Connection,
    /// 1 for a client that counts lines from 0.
    pub(super) line_offset: usize,
    pub(super) breakpoints: BTreeMap<PathBuf, Vec<Breakpoint>>,
    pub(super) stops_on_errors: bool,
    pub(super) launch: Option<Launch>,
    is_configured: bool,
    pub(super) run: Option<Run>,
    /// Whether the client waits for a stop.
    pub(super) is_running: bool,
    /// What the client's references to variables stand for, from 1, until the game goes on.
    pub(super) references: Vec<VariablePath>,
    pub(super) has_failed: bool,
    pub(super) has_ended: bool,
    pub(super) is_done: bool,
}

fn capabilities() -> Value {
    json!({
        "supportsConfigurationDoneRequest": true,
        "supportsConditionalBreakpoints": true,
        "supportsStepBack": true,
        "supportsEvaluateForHovers": true,
        "supportsExceptionInfoRequest": true,
        "supportsTerminateRequest": true,
        "exceptionBreakpointFilters": [{ "filter": ERROR_FILTER, "label": "Uncaught errors", "default": true }],
    })
}

impl Adapter {
    pub(super) fn new(connection: Connection) -> Self {
        Self {
            connection,
            line_offset: 0,
            breakpoints: BTreeMap::new(),
            stops_on_errors: true,
            launch: None,
            is_configured: false,
            run: None,
            is_running: false,
            references: Vec::new(),
            has_failed: false,
            has_ended: false,
            is_done: false,
        }
    }

    /// Answers one request, if one comes in time.
    pub(super) fn serve(&mut self, patience: Duration) -> bool {
        let request = self.connection.receive(patience);
        if let Some(request) = &request {
            let outcome = self.answer(request);
            self.connection.respond(request, outcome);
            self.follow_up(&request.command);
        }
        self.is_done |= self.connection.is_closed;
        request.is_some()
    }

    fn answer(&mut self, Request { command, arguments, .. }: &Request) -> anyhow::Result<Value> {
        match command.as_str() {
            "initialize" => {
                self.line_offset = usize::from(arguments["linesStartAt1"] == false);
                return Ok(capabilities());
            }
            "launch" => {
                ensure!(self.launch.is_none(), "a game has been launched already");
                self.launch = Some(Launch::read(if arguments.is_null() {
                    json!({})
                } else {
                    arguments.clone()
                })?);
            }
            "configurationDone" => self.is_configured = true,
            "setBreakpoints" => return self.set_breakpoints(arguments.clone()),
            "setExceptionBreakpoints" => {
                self.stops_on_errors = arguments["filters"]
                    .as_array()
                    .is_some_and(|it| it.contains(&ERROR_FILTER.into()))
            }
            "threads" => return Ok(json!({ "threads": [{ "id": THREAD, "name": "Game" }] })),
            "stackTrace" => return self.stack_trace(arguments),
            "scopes" => return self.scopes(arguments),
            "variables" => return self.variables(arguments),
            "evaluate" => return self.evaluate(arguments),
            "exceptionInfo" => return self.exception_info(),
            "continue" => {
                return self.go(Motion::Continue).map(|()| json!({ "allThreadsContinued": true }));
            }
            "next" => self.go(Motion::Over)?,
            "stepIn" => self.go(Motion::Into)?,
            "stepOut" => self.go(Motion::Out)?,
            "stepBack" => self.go(Motion::Back)?,
            "reverseContinue" => self.go(Motion::ContinueBack)?,
            // These two are Riposte's own.
            "stepBackIn" => self.go(Motion::BackInto)?,
            "whoChanged" => self.who_changed(arguments)?,
            "pause" | "terminate" | "disconnect" => {}
            _ => bail!("`{command}` is not supported"),
        }
        Ok(json!({}))
    }

    /// Does what sends events, since those must come after the response.
    fn follow_up(&mut self, command: &str) {
        match command {
            "initialize" => self.connection.event("initialized", json!({})),
            "launch" | "configurationDone" if self.is_configured && self.run.is_none() => {
                self.start_next_game()
            }
            "evaluate" | "whoChanged" | "stepBackIn"
                if self.run.as_ref().is_some_and(Run::is_searching) =>
            {
                self.connection
                    .event("continued", json!({ "threadId": THREAD, "allThreadsContinued": true }))
            }
            "pause" => self.pause(),
            "terminate" => self.end(),
            "disconnect" => self.is_done = true,
            _ => {}
        }
    }
}
