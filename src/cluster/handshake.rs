//! How two processes show each other that they hold the cluster's key, and then say who they are.
//!
//! Each sends a random challenge. The caller answers with HMAC-SHA-256 (RFC 2104) over both challenges. Only if that is right
//! does the callee answer, so a stranger learns nothing from which to guess the key. Both then send their hello.

use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

const GREETING: &[u8] = b"perfect-play cluster, with a key\n";
const CHALLENGE_BYTES: usize = 32;
const RESPONSE_BYTES: usize = 32;

/// What this process brings to every handshake.
#[derive(Clone, Copy)]
pub struct Credentials<'a> {
    pub key: &'a [u8],
    /// As long as that of any other process.
    pub hello: &'a [u8],
}

/// A handshake under way. It never waits, so a silent caller holds up no other.
pub struct Handshake {
    pub socket: TcpStream,
    pub is_caller: bool,
    /// The process that was called. It is part of each response, so that none can be passed on to another process.
    pub callee: usize,
    challenge: [u8; CHALLENGE_BYTES],
    awaited: Message,
    received: Vec<u8>,
}

#[derive(Clone, Copy)]
enum Message {
    Challenge,
    /// With the challenge that came before it.
    Response([u8; CHALLENGE_BYTES]),
    Hello,
}

pub enum Outcome {
    Pending,
    Hello(Vec<u8>),
    WrongKey,
    /// The other end has hung up, or speaks another protocol.
    Broken,
}

impl Handshake {
    pub fn begin(socket: TcpStream, is_caller: bool, callee: usize) -> io::Result<Self> {
        let mut challenge = [0; CHALLENGE_BYTES];
        getrandom::fill(&mut challenge).map_err(|error| io::Error::other(error.to_string()))?;
        socket.set_nonblocking(true)?;
        socket.set_nodelay(true)?;
        (&socket).write_all(&[GREETING, &challenge].concat())?;
        let (awaited, received) = (Message::Challenge, Vec::new());
        Ok(Self { socket, is_caller, callee, challenge, awaited, received })
    }

    pub fn is_authenticated(&self) -> bool {
        matches!(self.awaited, Message::Hello)
    }

    /// Reads and answers whatever has arrived.
    pub fn advance(&mut self, ours: Credentials<'_>) -> Outcome {
        match self.converse(ours) {
            Ok(outcome) => outcome,
            Err(error) if error.kind() == ErrorKind::WouldBlock => Outcome::Pending,
            Err(_) => Outcome::Broken,
        }
    }

    // All that is ever written fits the socket's buffer many times over, so only reading can block.
    fn converse(&mut self, ours: Credentials<'_>) -> io::Result<Outcome> {
        if let Message::Challenge = self.awaited {
            let message = self.receive(GREETING.len() + CHALLENGE_BYTES)?;
            let Some(Ok(theirs)) = message.strip_prefix(GREETING).map(TryInto::try_into) else {
                return Ok(Outcome::Broken);
            };
            if self.is_caller {
                self.respond(ours.key, theirs)?;
            }
            self.awaited = Message::Response(theirs);
        }
        if let Message::Response(theirs) = self.awaited {
            let response = self.receive(RESPONSE_BYTES)?;
            if self.mac(ours.key, theirs, !self.is_caller).verify_slice(&response).is_err() {
                // A response that is surely wrong tells a process with another key why it was dropped.
                let _ = self.socket.write_all(&[0; RESPONSE_BYTES]);
                return Ok(Outcome::WrongKey);
            } else if !self.is_caller {
                self.respond(ours.key, theirs)?;
            }
            self.socket.write_all(ours.hello)?;
            self.awaited = Message::Hello;
        }
        self.receive(ours.hello.len()).map(Outcome::Hello)
    }

    /// Keeps a part of a message for the next call, and reads nothing beyond its end.
    fn receive(&mut self, bytes: usize) -> io::Result<Vec<u8>> {
        let missing = (bytes - self.received.len()) as u64;
        (&self.socket).take(missing).read_to_end(&mut self.received)?;
        let message = std::mem::take(&mut self.received);
        if message.len() == bytes { Ok(message) } else { Err(ErrorKind::UnexpectedEof.into()) }
    }

    fn respond(&mut self, key: &[u8], theirs: [u8; CHALLENGE_BYTES]) -> io::Result<()> {
        self.socket.write_all(&self.mac(key, theirs, self.is_caller).finalize().into_bytes())
    }

    /// The two ends give different responses, so that neither can echo the other's.
    fn mac(&self, key: &[u8], theirs: [u8; CHALLENGE_BYTES], of_caller: bool) -> Hmac<Sha256> {
        let challenges =
            if self.is_caller { [self.challenge, theirs] } else { [theirs, self.challenge] };
        Hmac::<Sha256>::new_from_slice(key)
            .expect("HMAC takes a key of any length")
            .chain_update([u8::from(of_caller)])
            .chain_update((self.callee as u64).to_le_bytes())
            .chain_update(challenges.as_flattened())
    }
}
