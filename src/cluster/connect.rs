//! Opening a socket to every other process, and agreeing on the game.
//!
//! timely can open sockets too, but it waits for ever, and prints to standard output as it does.

use std::io;
use std::net::{SocketAddr, TcpListener, TcpStream, ToSocketAddrs, UdpSocket};
use std::time::{Duration, Instant};

use super::handshake::{Credentials, Handshake, Outcome};
use super::hosts::Cluster;
use crate::checkpoint::{Header, Kind};
use crate::error::{Error, FileProblem, PeerProblem};
use crate::game::AnyRules;
use crate::runtime::Monitor;

/// How long the processes may take to appear.
pub const STARTUP_TIMEOUT: Duration = Duration::from_secs(25);
const ONE_TRY: Duration = Duration::from_secs(2);
const BETWEEN_TRIES: Duration = Duration::from_millis(5);
/// Past this many callers that have not shown the key, the earliest is dropped. A process calls again.
const MAX_STRANGERS: usize = 128;
const TEXT_BYTES: usize = 256;
/// What the processes must agree on, besides the game.
const TERMS: [&str; 4] = ["number of processes", "release", "scratch folder", "list of facts"];

/// What each end of a socket says of itself: some lines of text, and the header of the game.
struct Hello {
    process: usize,
    terms: [String; TERMS.len()],
    header: Vec<u8>,
}

impl Hello {
    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = format!("{}\n{}\n", self.process, self.terms.join("\n")).into_bytes();
        bytes.resize(TEXT_BYTES, 0);
        bytes.extend(&self.header);
        bytes
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let text = String::from_utf8_lossy(&bytes[..TEXT_BYTES]);
        let [process, count, release, scratch, facts, ..] = Vec::from_iter(text.lines())[..] else {
            return None;
        };
        Some(Self {
            process: process.parse().ok()?,
            terms: [count, release, scratch, facts].map(String::from),
            header: bytes[TEXT_BYTES..].into(),
        })
    }

    fn disagreement(&self, ours: &Self, rules: AnyRules<'_>) -> Option<String> {
        match Header::parse(&self.header, "header").and_then(|header| header.require_game(rules)) {
            Err(FileProblem::OtherGame(how)) => return Some(how),
            Err(problem) => return Some(format!("its header {problem}")),
            Ok(_) => {}
        }
        let at = (0..TERMS.len()).find(|&at| self.terms[at] != ours.terms[at])?;
        let (what, theirs, ours) = (TERMS[at], &self.terms[at], &ours.terms[at]);
        Some(format!("its {what} is {theirs}, and this one's is {ours}"))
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
    let (release, facts) = (env!("CARGO_PKG_VERSION"), rules.info.facts);
    // Streaming takes more rounds of messages, in which all must join.
    let scratch = if monitor.streams() { "given" } else { "not given" };
    let terms = [hosts.len().to_string(), release.into(), scratch.into(), format!("{facts:?}")];
    let ours =
        Hello { process: *me, terms, header: Header::new(rules, Kind::Checkpoint).to_bytes() };
    let key = cluster.key.as_deref().unwrap_or_default();
    let (listener, credentials) = (listen(cluster)?, Credentials { key, hello: &ours.to_bytes() });

    monitor.begin("waiting for the others", None);
    let (mut sockets, mut disagreement): (Vec<_>, _) = (hosts.iter().map(|_| None).collect(), None);
    let (mut handshakes, mut absence) = (Vec::<Handshake>::new(), PeerProblem::Absent);
    // All are greeted even after a disagreement, so that each learns of it at once.
    while let Some(missing) =
        (0..hosts.len()).find(|&other| other != *me && sockets[other].is_none())
    {
        monitor.poll()?;
        if Instant::now() >= deadline {
            return Err(disagreement.unwrap_or_else(|| failure(missing, absence)));
        } else if missing < *me && !handshakes.iter().any(|handshake| handshake.is_caller) {
            let socket = call(&hosts[missing]);
            handshakes
                .extend(socket.and_then(|socket| Handshake::begin(socket, true, missing).ok()));
        }
        accept(&listener, *me, &mut handshakes);
        let under_way = handshakes.len();
        for mut handshake in std::mem::take(&mut handshakes) {
            let hello = match handshake.advance(credentials) {
                Outcome::Hello(bytes) => Hello::parse(&bytes),
                Outcome::Broken => None,
                Outcome::WrongKey if handshake.is_caller => {
                    return Err(failure(handshake.callee, PeerProblem::OtherKey));
                }
                Outcome::WrongKey => {
                    absence = PeerProblem::AbsentOrOtherKey;
                    None
                }
                Outcome::Pending => {
                    handshakes.push(handshake);
                    continue;
                }
            };
            let Some(hello) = hello else { continue };
            let is_expected = match handshake.is_caller {
                true => hello.process == handshake.callee,
                false => hello.process > *me && matches!(sockets.get(hello.process), Some(None)),
            };
            let how = hello.disagreement(&ours, rules);
            if !is_expected {
                let how = how.unwrap_or_else(|| format!("a process calls itself {}, so two share a number or their lists of hosts differ", hello.process));
                return Err(failure(missing, PeerProblem::OtherGame(how)));
            }
            disagreement =
                disagreement.or(how.map(|how| failure(hello.process, PeerProblem::OtherGame(how))));
            handshake.socket.set_nonblocking(false)?;
            sockets[hello.process] = Some(handshake.socket);
        }
        if handshakes.len() == under_way {
            std::thread::sleep(BETWEEN_TRIES);
        }
    }
    disagreement.map_or(Ok(sockets), Err)
}

/// Begins a handshake with some of those who are calling.
fn accept(listener: &TcpListener, me: usize, handshakes: &mut Vec<Handshake>) {
    let is_stranger = |handshake: &Handshake| !handshake.is_caller && !handshake.is_authenticated();
    for socket in listener.incoming().map_while(Result::ok).take(MAX_STRANGERS / 8) {
        handshakes.extend(Handshake::begin(socket, false, me));
    }
    let strangers = handshakes.iter().filter(|handshake| is_stranger(handshake)).count();
    let earliest = handshakes.extract_if(.., |handshake| is_stranger(handshake));
    earliest.take(strangers.saturating_sub(MAX_STRANGERS)).for_each(drop);
}

fn listen(Cluster { hosts, process, listen_on, key }: &Cluster) -> Result<TcpListener, Error> {
    let listed = &hosts[*process];
    let failure = |error: io::Error| {
        let error = match listen_on {
            Some(address) => io::Error::new(error.kind(), format!("{address}: {error}")),
            None => error,
        };
        PeerProblem::CannotListen(error).of(*process, listed)
    };
    let address = listen_on.as_ref().unwrap_or(listed);
    let port = listed.rsplit_once(':').and_then(|(_, port)| port.parse().ok()).unwrap_or(0);
    let host_only = |_| (address.trim_matches(['[', ']']), port).to_socket_addrs();
    let addresses: Vec<SocketAddr> =
        address.to_socket_addrs().or_else(host_only).map_err(failure)?.collect();
    if key.is_none() && addresses.iter().any(|address| !address.ip().to_canonical().is_loopback()) {
        let problem = format!(
            "other machines can reach {address}, so the cluster needs a key. \
             Give every process the same secret, with --cluster-key FILE or `Cluster::key`"
        );
        return Err(Error::Invalid { problem });
    }
    let listener = TcpListener::bind(&addresses[..]).map_err(failure)?;
    // Debian resolves a machine's own name to 127.0.1.1.
    let ip = listener.local_addr()?.ip();
    if listen_on.is_none()
        && ip.is_loopback()
        && let Some(caller) = hosts[process + 1..].iter().find(|host| is_remote(host))
    {
        return Err(failure(io::Error::other(format!(
            "here it means {ip}, a loopback address that {caller} cannot reach. \
             List this machine's network address, or name one to listen on: --listen 0.0.0.0"
        ))));
    }
    listener.set_nonblocking(true).map(|()| listener).map_err(failure)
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
