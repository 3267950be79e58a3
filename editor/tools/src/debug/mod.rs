//! `riposte debug`: the debugger, over the Debug Adapter Protocol.

mod adapter;
mod breakpoints;
mod launch;
mod running;
mod stopped;
mod window;
mod wire;

use std::{
    io,
    net::{Ipv4Addr, TcpListener},
    time::Duration,
};

use anyhow::Context;
use riposte_shell::print_note;

use adapter::Adapter;
use wire::Connection;

#[derive(clap::Args)]
pub struct Args {
    /// Wait for one client on this port of 127.0.0.1, in place of standard input and output. With 0, any free port is taken
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

fn connect(port: Option<u16>) -> anyhow::Result<Connection> {
    let Some(port) = port else { return Ok(Connection::new(io::stdin(), io::stdout())) };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port}"))?;
    print_note(format_args!("Waiting for a client on {}", listener.local_addr()?));
    let (stream, _) = listener.accept()?;
    stream.set_nodelay(true)?;
    Ok(Connection::new(stream.try_clone()?, stream))
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let mut adapter = Adapter::new(connect(args.port)?);
    while !adapter.is_done {
        if adapter.wants_window() {
            window::show(&mut adapter);
        }
        let is_idle = !adapter.is_running && !adapter.is_done;
        adapter.serve(if is_idle { Duration::MAX } else { Duration::ZERO });
        adapter.advance_headless();
    }
    adapter.connection.failure.take().map_or(Ok(()), Err)
}
