//! Text files, as people save them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use encoding_rs::UTF_8;

use super::failure::say;
use super::watchdog::{self, Phase};
use crate::error::Stop;
use crate::runtime::memory;
use crate::text::Bytes;

const MAX_BYTES: u64 = 2_000_000_000;

static STDIN_WAS_READ: AtomicBool = AtomicBool::new(false);

/// Where a person's lines come from, and whether that is a terminal.
pub fn keyboard() -> Result<(Box<dyn BufRead>, bool), String> {
    if !STDIN_WAS_READ.load(Relaxed) {
        return Ok((Box::new(io::stdin().lock()), io::stdin().is_terminal()));
    }
    match File::open(if cfg!(windows) { "CONIN$" } else { "/dev/tty" }) {
        Ok(terminal) => Ok((Box::new(BufReader::new(terminal)), true)),
        Err(_) => Err("the game's input took standard input, and there is no terminal to read moves from. Give the input as a file".into()),
    }
}

/// Reads a file, or standard input for `None` or `-`.
pub fn read_text(path: Option<&Path>) -> Result<String, String> {
    let path = path.filter(|path| *path != Path::new("-"));
    let name = path.map_or("standard input".into(), |path| path.display().to_string());
    let bytes = match path {
        Some(path) => File::open(path).and_then(|file| read_all(file.metadata()?.len(), file)),
        None => {
            if io::stdin().is_terminal() {
                say(
                    "Type the input, then Ctrl-D on a line of its own. Or name a file: see --help.",
                );
            }
            STDIN_WAS_READ.store(true, Relaxed);
            read_all(0, io::stdin().lock())
        }
    };
    if bytes.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::OutOfMemory) {
        watchdog::exit(Stop::Memory(memory::affordable()), Phase::Preparing);
    }
    bytes
        .map_err(|error| error.to_string())
        .and_then(decode)
        .map_err(|why| format!("cannot read {name}: {why}"))
}

fn read_all(known_size: u64, source: impl Read) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is larger than {}", Bytes(MAX_BYTES)));
    if known_size > MAX_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(known_size as usize);
    source.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}

fn decode(bytes: Vec<u8>) -> Result<String, String> {
    let (text, encoding, is_malformed) = UTF_8.decode(&bytes);
    let text = text.replace("\r\n", "\n");
    let text = if text.contains('\r') { text.replace('\r', "\n") } else { text };
    let line = |mark: char| text.find(mark).map(|at| 1 + text[..at].matches('\n').count());
    if let Some(line) = line('\0') {
        Err(format!(
            "line {line} is not UTF-8 text. Save the file as UTF-8, and a spreadsheet as CSV"
        ))
    } else if is_malformed {
        let line = line(char::REPLACEMENT_CHARACTER).unwrap_or(1);
        Err(format!("line {line} is not valid {}. Save the whole file as UTF-8", encoding.name()))
    } else {
        Ok(text)
    }
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_usual_encoding_and_line_ending_is_read() {
        let utf16 =
            |order: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(order).collect();
        let files: [Vec<u8>; 5] = [
            "café\n1\n".into(),
            "\u{feff}café\r\n1\r\n".into(),
            "café\r1\r".into(),
            utf16(u16::to_le_bytes, "\u{feff}café\r\n1\r\n"),
            utf16(u16::to_be_bytes, "\u{feff}café\n1\n"),
        ];
        for file in files {
            assert_eq!(decode(file).unwrap(), "café\n1\n");
        }
        assert!(decode(b"PK\x03\x04\n\0\0".into()).unwrap_err().contains("line 2"));
    }

    #[test]
    fn bytes_that_cannot_be_decoded_are_refused_with_their_line() {
        let files: [&[u8]; 4] = [
            b"a\ncaf\xe9\n",
            b"\xef\xbb\xbfa\ncaf\xe9\n",
            b"caf\xc3\xa9\r\ncaf\xe9\r\n",
            b"\xff\xfea\0\n\0\0\xd8b\0",
        ];
        for file in files {
            assert!(decode(file.into()).unwrap_err().starts_with("line 2 is not valid UTF-"));
        }
    }
}
