//! Opening a socket to every other process, and agreeing on the game.
//!
//! timely can open sockets too, but it waits for ever, and prints to standard output as it does.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream, ToSocketAddrs, UdpSocket};
use std::time::{Duration, Instant};

use super::hosts::Cluster;
use crate::checkpoint::{Header, Kind};
use crate::error::{Error, FileProblem, PeerProblem};
use crate::game::AnyRules;
use crate::runtime::Monitor;

/// How long the processes may take to appear.
pub const STARTUP_TIMEOUT: Duration = Duration::from_secs(25);
const ONE_TRY: Duration = Duration::from_secs(2);
const BETWEEN_TRIES: Duration = Duration::from_millis(10);
const GREETING: &str = "perfect-play cluster";
const TEXT_BYTES: usize = 256;

/// What each end of a socket says first: some lines of text, and the header of the game.
struct Hello {
    process: usize,
    /// The number of processes, the release and the game's facts.
    terms: [String; 3],
    header: Vec<u8>,
}

impl Hello {
    fn write(&self, mut socket: &TcpStream) -> io::Result<()> {
        let mut bytes =
            format!("{GREETING}\n{}\n{}\n", self.process, self.terms.join("\n")).into_bytes();
        bytes.resize(TEXT_BYTES, 0);
        bytes.extend(&self.header);
        socket.write_all(&bytes)
    }

    /// `None` for anything else, such as a probe of the port.
    fn read(mut socket: &TcpStream, timeout: Duration) -> Option<Self> {
        let mut bytes = [0; TEXT_BYTES + Header::BYTES];
        socket.set_nonblocking(false).and_then(|()| socket.set_read_timeout(Some(timeout))).ok()?;
        socket.read_exact(&mut bytes).ok()?;
        let text = String::from_utf8_lossy(&bytes[..TEXT_BYTES]);
        let [GREETING, process, count, release, facts, ..] = Vec::from_iter(text.lines())[..]
        else {
            return None;
        };
        Some(Self {
            process: process.parse().ok()?,
            terms: [count, release, facts].map(String::from),
            header: bytes[TEXT_BYTES..].into(),
        })
    }

    fn disagreement(&self, ours: &Self, rules: AnyRules<'_>) -> Option<String> {
        let game = match Header::parse(&self.header, "header")
            .and_then(|header| header.require_game(rules))
        {
            Err(FileProblem::OtherGame(how)) => Some(how),
            other => other.err().map(|problem| format!("its header {problem}")),
        };
        let mut terms = ["number of processes", "release", "list of facts"]
            .into_iter()
            .zip(&self.terms)
            .zip(&ours.terms);
        game.or_else(|| {
            terms.find(|((_, theirs), ours)| theirs != ours).map(|((what, theirs), ours)| {
                format!("its {what} is {theirs}, and this one's is {ours}")
            })
        })
    }
}

/// A socket for each other process. Each calls those before it, and is called by those after.
pub fn connect(
    cluster: &Cluster,
    rules: AnyRules<'_>,
    monitor: &Monitor,
) -> Result<Vec<Option<TcpStream>>, Error> {
    let (Cluster { hosts, process: me, .. }, deadline) =
        (cluster, Instant::now() + STARTUP_TIMEOUT);
    let failure = |process: usize, problem: PeerProblem| problem.of(process, &hosts[process]);
    let terms = [
        hosts.len().to_string(),
        env!("CARGO_PKG_VERSION").into(),
        format!("{:?}", rules.info.facts),
    ];
    let ours =
        Hello { process: *me, terms, header: Header::new(rules, Kind::Checkpoint).to_bytes() };
    let listener =
        listen(cluster).map_err(|error| failure(*me, PeerProblem::CannotListen(error)))?;

    monitor.begin("waiting for the others", None);
    let (mut sockets, mut disagreement): (Vec<_>, _) = (hosts.iter().map(|_| None).collect(), None);
    // All are greeted even after a disagreement, so that each learns of it at once.
    while let Some(missing) =
        (0..hosts.len()).find(|&other| other != *me && sockets[other].is_none())
    {
        monitor.poll()?;
        let left = deadline.saturating_duration_since(Instant::now());
        if left.is_zero() {
            return Err(disagreement.unwrap_or_else(|| failure(missing, PeerProblem::Absent)));
        }
        let (socket, timeout) = match missing < *me {
            // The other answers only when it has called all those before it.
            true => (call(&hosts[missing]), left),
            false => (listener.accept().ok().map(|(socket, _)| socket), ONE_TRY),
        };
        let greeted = socket.and_then(|socket| {
            Some((ours.write(&socket).ok().and_then(|()| Hello::read(&socket, timeout))?, socket))
        });
        let Some((hello, socket)) = greeted else {
            std::thread::sleep(BETWEEN_TRIES);
            continue;
        };
        let is_expected = if missing < *me {
            hello.process == missing
        } else {
            hello.process > *me && matches!(sockets.get(hello.process), Some(None))
        };
        let how = hello.disagreement(&ours, rules);
        if !is_expected {
            let how = how.unwrap_or_else(|| format!("a process calls itself {}, so two share a number or their lists of hosts differ", hello.process));
            return Err(failure(missing, PeerProblem::OtherGame(how)));
        }
        disagreement =
            disagreement.or(how.map(|how| failure(hello.process, PeerProblem::OtherGame(how))));
        sockets[hello.process] = Some(socket);
    }
    disagreement.map_or(Ok(sockets), Err)
}

fn listen(Cluster { hosts, process, listen_on }: &Cluster) -> io::Result<TcpListener> {
    let listed = &hosts[*process];
    let listener = match listen_on {
        Some(address) => {
            let port = listed.rsplit_once(':').and_then(|(_, port)| port.parse().ok()).unwrap_or(0);
            let host_only = |_| (address.trim_matches(['[', ']']), port).to_socket_addrs();
            let bound = address
                .to_socket_addrs()
                .or_else(host_only)
                .and_then(|found| TcpListener::bind(found.as_slice()));
            bound.map_err(|error| io::Error::new(error.kind(), format!("{address}: {error}")))?
        }
        None => TcpListener::bind(listed)?,
    };
    // Debian resolves a machine's own name to 127.0.1.1.
    let ip = listener.local_addr()?.ip();
    if listen_on.is_none()
        && ip.is_loopback()
        && let Some(caller) = hosts[process + 1..].iter().find(|host| is_remote(host))
    {
        return Err(io::Error::other(format!(
            "here it means {ip}, a loopback address that {caller} cannot reach. \
             List this machine's network address, or name one to listen on: --listen 0.0.0.0"
        )));
    }
    listener.set_nonblocking(true).map(|()| listener)
}

/// A machine can bind only its own addresses. Binding sends nothing.
fn is_remote(host: &str) -> bool {
    host.to_socket_addrs()
        .is_ok_and(|mut found| found.all(|address| UdpSocket::bind((address.ip(), 0)).is_err()))
}

fn call(host: &str) -> Option<TcpStream> {
    let socket = host
        .to_socket_addrs()
        .ok()?
        .find_map(|address| TcpStream::connect_timeout(&address, ONE_TRY).ok())?;
    // If nobody listens on a local port yet, the system may give the caller that very port: a TCP self-connection.
    (socket.local_addr().ok()? != socket.peer_addr().ok()?).then_some(socket)
}
