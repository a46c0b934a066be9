//! Text files, as people save them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::text::Bytes;

const MAX_BYTES: u64 = 2_000_000_000;

static STDIN_IS_SPENT: AtomicBool = AtomicBool::new(false);

/// Where a person's lines come from, and whether that is a terminal.
pub fn keyboard() -> Result<(Box<dyn BufRead>, bool), String> {
    if !STDIN_IS_SPENT.load(Relaxed) {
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
                eprintln!(
                    "Type the input, then Ctrl-D on a line of its own. Or name a file: see --help."
                );
            }
            STDIN_IS_SPENT.store(true, Relaxed);
            read_all(0, io::stdin().lock())
        }
    };
    bytes
        .map_err(|error| error.to_string())
        .and_then(decode)
        .map_err(|why| format!("cannot read {name}: {why}"))
}

fn read_all(known_size: u64, source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if known_size > MAX_BYTES
        || source.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES
    {
        return Err(io::Error::other(format!("it is larger than {}", Bytes(MAX_BYTES))));
    }
    Ok(bytes)
}

fn decode(bytes: Vec<u8>) -> Result<String, String> {
    // UTF-16 without a byte order mark gives itself away by the zero half of its first letter.
    let encoding = match bytes[..] {
        [1..=255, 0, _, 0, ..] => Some(UTF_16LE),
        [0, 1..=255, 0, ..] => Some(UTF_16BE),
        _ => Encoding::for_bom(&bytes).map(|(encoding, _)| encoding),
    };
    let text = match encoding {
        Some(encoding) => encoding.decode(&bytes).0.into_owned(),
        None => String::from_utf8(bytes)
            .unwrap_or_else(|e| WINDOWS_1252.decode(e.as_bytes()).0.into_owned()),
    };
    let text =
        if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
    if let Some(at) = text.find('\0') {
        let line = 1 + text[..at].matches('\n').count();
        return Err(format!("line {line} is not text. Save a spreadsheet as CSV"));
    }
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_usual_encoding_and_line_ending_is_read() {
        let utf16 =
            |order: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(order).collect();
        let files: [Vec<u8>; 6] = [
            "café\n1\n".into(),
            "\u{feff}café\r\n1\r\n".into(),
            b"caf\xe9\r1\r".into(),
            utf16(u16::to_le_bytes, "\u{feff}café\r\n1\r\n"),
            utf16(u16::to_be_bytes, "\u{feff}café\n1\n"),
            utf16(u16::to_le_bytes, "café\n1\n"),
        ];
        for file in files {
            assert_eq!(decode(file).unwrap(), "café\n1\n");
        }
        assert!(decode(b"PK\x03\x04\n\0\0".into()).unwrap_err().contains("line 2"));
    }
}
