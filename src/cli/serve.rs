//! `serve`.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::time::Duration;

use dicerace_shell::args::SettingArgs;
use dicerace_shell::failure::{Failure, Verdict, warn};
use dicerace_shell::files::read_solutions;
use dicerace_shell::output::print;
use dicerace_studio::api::Api;

use crate::web::{self, AllowedHost, Hosts};

#[derive(Debug, clap::Args)]
pub(super) struct ServeArgs {
    /// The game to offer first: a built-in game's name, or the path of a rules file
    #[arg(value_name = "GAME")]
    game: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingArgs,
    /// The port to listen on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8066)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets other devices in
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = ip_address)]
    host: IpAddr,
    /// Also answer to this host name and its pages, as behind a proxy; NAME:PORT works too (repeatable)
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<AllowedHost>,
    /// Stop any request that works for longer than this
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    time_limit: u32,
}

fn ip_address(text: &str) -> Result<IpAddr, &'static str> {
    let text = if text == "localhost" { "127.0.0.1" } else { text };
    text.parse().map_err(|_| "give an IP address, such as 127.0.0.1 or 0.0.0.0")
}

pub(super) fn run(args: &ServeArgs) -> Result<Verdict, Failure> {
    if args.game.is_none() && !args.settings.set.is_empty() {
        return Err(Failure::new("--set needs a GAME to change"));
    }
    let game = args.game.as_deref().map(|game| args.settings.load(game)).transpose()?;
    let api = Api::new(game.as_ref()).map_err(Failure::new)?;
    drop(game);
    read_solutions();

    let listener = listen(SocketAddr::new(args.host, args.port))?;
    let mut address = listener.local_addr()?;
    if args.host.is_unspecified() {
        address.set_ip(if args.host.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    print(&format!("http://{address}/\n"))?;
    if !args.host.is_loopback() {
        warn(&format!("warning: anyone who can reach port {} of this computer can use the page", address.port()));
    }
    warn("Open that address in a browser. Press Ctrl-C to stop.");
    let hosts = Hosts::new(args.host, args.allow_host.clone());
    web::serve(listener, api, hosts, Duration::from_secs(args.time_limit.into()))?;
    Ok(Verdict::Done)
}

fn listen(address: SocketAddr) -> Result<TcpListener, Failure> {
    TcpListener::bind(address).map_err(|error| {
        let (port, host) = (address.port(), address.ip());
        Failure::new(match error.kind() {
            io::ErrorKind::AddrInUse => format!(
                "port {port} is already in use on {host}\n  help: choose another with --port, or let --port 0 pick one"
            ),
            io::ErrorKind::AddrNotAvailable => format!("{host} is not an address of this computer"),
            _ => format!("cannot listen on {address}: {error}"),
        })
    })
}
