//! The 256 bytes that begin a file, and bind it to its game.

use std::fmt::{self, Write};

use sha2::{Digest, Sha256};

use crate::error::{Error, FileProblem};
use crate::game::AnyRules;

const MAGIC: &[u8; 8] = b"PERFPLAY";
/// Only a game with chance needs this version. Any other is still written in version 1, which more releases read.
const VERSION: u32 = 2;
const TITLE_BYTES: usize = 176;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Checkpoint = 0,
    /// A table in the order of the game's index.
    Dense = 1,
    /// A table of sorted keys.
    Keyed = 2,
}

pub struct Header {
    version: u32,
    pub kind: Kind,
    pub symmetry: bool,
    digest: [u8; 32],
    /// A checksum of the layers, the index's size and the code's width, on which the layout depends.
    shape: u32,
    pub states: u64,
    pub blocks: u64,
    pub directory: u64,
    pub title: String,
}

struct Digesting(Sha256);

impl Write for Digesting {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.update(text);
        Ok(())
    }
}

impl Header {
    pub const BYTES: usize = 256;

    pub fn require_facts(rules: AnyRules<'_>, work: &'static str) -> Result<(), Error> {
        let stated = rules.info.facts;
        let facts = match (stated.identified, stated.indexed || stated.encoded) {
            (true, true) => return Ok(()),
            (false, true) => "`identified` in its `FACTS`",
            (true, false) => {
                "`encoded`, `indexed` or `ranged` in its `FACTS`, or `plain` for a state of fixed size"
            }
            (false, false) => {
                "`identified` in its `FACTS`, and one of `plain`, `encoded`, `indexed` and `ranged`"
            }
        };
        Err(Error::MissingFact { work, facts })
    }

    pub fn new(rules: AnyRules<'_>, kind: Kind) -> Self {
        let mut digesting = Digesting(Sha256::new());
        digesting.0.update([
            if rules.info.is_single_player { 1 } else { 2 },
            if rules.has_chance() { 2 } else { rules.has_outcomes().into() },
        ]);
        digesting.0.update(rules.info.must_end.map(|side| side as u8).as_slice());
        rules.write_identity(&mut digesting);
        let size = (kind != Kind::Keyed && rules.info.facts.indexed)
            .then(|| rules.size(rules.layer(&rules.game.start())));
        let bits = (kind != Kind::Dense && rules.info.facts.encoded).then(|| rules.bits());
        let shape = [rules.layers() as u64, size.unwrap_or(0) as u64, bits.unwrap_or(0).into()];
        Self {
            version: if rules.has_chance() { VERSION } else { 1 },
            kind,
            symmetry: rules.symmetry,
            digest: digesting.0.finalize().into(),
            shape: crc32fast::hash(shape.map(u64::to_le_bytes).as_flattened()),
            states: 0,
            blocks: 0,
            directory: 0,
            title: rules.title(TITLE_BYTES),
        }
    }

    /// A name for a file, which differs from game to game.
    pub fn file_stem(&self) -> String {
        self.digest[..12].iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [
            MAGIC,
            &self.version.to_le_bytes()[..],
            &[self.kind as u8, self.symmetry.into(), 0, 0],
            &self.digest,
            [self.states, self.blocks, self.directory].map(u64::to_le_bytes).as_flattened(),
            &self.shape.to_le_bytes(),
            self.title.as_bytes(),
        ]
        .concat();
        bytes.resize(Self::BYTES - 4, 0);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// `bytes` are the file's first, and `what` is the kind of file that it should be.
    pub fn parse(bytes: &[u8], what: &'static str) -> Result<Self, FileProblem> {
        if !bytes.starts_with(MAGIC) {
            return Err(FileProblem::Foreign(what));
        }
        let Some(bytes) = bytes.first_chunk::<{ Self::BYTES }>() else {
            return Err(FileProblem::Damaged("it is cut short".into()));
        };
        let half = |at: usize| u32::from_le_bytes(std::array::from_fn(|byte| bytes[at + byte]));
        let word = |at: usize| u64::from(half(at)) | u64::from(half(at + 4)) << 32;
        let is_whole = half(8) > 0 && crc32fast::hash(&bytes[..252]) == half(252);
        let kind = match [Kind::Checkpoint, Kind::Dense, Kind::Keyed].get(usize::from(bytes[12])) {
            _ if half(8) > VERSION => return Err(FileProblem::Newer(half(8))),
            Some(&kind) if is_whole => kind,
            _ => return Err(FileProblem::Damaged("its header fails its checksum".into())),
        };
        Ok(Self {
            version: half(8),
            kind,
            symmetry: bytes[13] == 1,
            digest: std::array::from_fn(|byte| bytes[16 + byte]),
            states: word(48),
            blocks: word(56),
            directory: word(64),
            shape: half(72),
            title: String::from_utf8_lossy(&bytes[76..252]).replace(char::is_control, ""),
        })
    }

    /// Refuses a header that these rules would not have written.
    pub fn require_game(&self, rules: AnyRules<'_>) -> Result<(), FileProblem> {
        let (ours, theirs) = (Self::new(rules, self.kind), &self.title);
        Err(FileProblem::OtherGame(if ours.title != *theirs {
            format!("it is of \"{theirs}\", and this is \"{}\"", ours.title)
        } else if ours.digest != self.digest {
            format!("it is of \"{theirs}\" with other input, or another player who must end it")
        } else if ours.symmetry != self.symmetry {
            format!("it was solved {} symmetry", if self.symmetry { "with" } else { "without" })
        } else if ours.shape != self.shape {
            format!("it is of \"{theirs}\" with other layers, another index or another encoding")
        } else {
            return Ok(());
        }))
    }
}
