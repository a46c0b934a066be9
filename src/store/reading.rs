//! A table that stays in its file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use smallvec::SmallVec;

use super::block::{Block, MOST_CELLS, Shape};
use super::record::{Record, Start};
use crate::disk::{Header, Kind};
use crate::engine::Job;
use crate::error::{Error, FileProblem};
use crate::game::{Game, Rules, SharedRules};
use crate::runtime::Monitor;
use crate::table::{Internal, Scrambler, Shelf, Table, Visitor, mark};
use crate::value::Entry;

/// Records of the directory that are read together.
const PAGE: usize = 4096;
const WHAT: &str = "saved table";

/// A file whose header is sound and agrees with its length.
pub(super) struct Opened {
    path: PathBuf,
    file: Mutex<File>,
    pub header: Header,
}

impl Opened {
    pub fn new(path: &Path) -> Result<Self, Error> {
        let read = || -> io::Result<_> {
            let (file, mut bytes) = (File::open(path)?, Vec::new());
            (&file).take(Header::BYTES as u64).read_to_end(&mut bytes)?;
            Ok((file.metadata()?.len(), file, bytes))
        };
        let (length, file, bytes) = read().map_err(|error| FileProblem::Read(error).at(path))?;
        let header = Header::parse(&bytes, WHAT).map_err(|problem| problem.at(path))?;
        let wanted =
            header.blocks.saturating_mul(Record::BYTES as u64).saturating_add(header.directory);
        let opened = Self { path: path.into(), file: Mutex::new(file), header };
        if opened.header.kind == Kind::Checkpoint {
            Err(FileProblem::Foreign(WHAT).at(path))
        } else if length != wanted {
            let how = if length < wanted { "cut short" } else { "too long" };
            Err(opened
                .damaged(format!("it is {how}, at {length} bytes where there should be {wanted}")))
        } else {
            Ok(opened)
        }
    }

    fn damaged(&self, how: String) -> Error {
        FileProblem::Damaged(how).at(&self.path)
    }

    fn read(&self, offset: u64, len: usize) -> Result<Vec<u8>, Error> {
        let (mut file, mut bytes) =
            (self.file.lock().unwrap_or_else(PoisonError::into_inner), vec![0; len]);
        let read = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes));
        read.map(|()| bytes).map_err(|error| FileProblem::Read(error).at(&self.path))
    }

    fn page(&self, page: usize) -> Result<Vec<Record>, Error> {
        let first = (page * PAGE) as u64;
        let count = (self.header.blocks - first).min(PAGE as u64) as usize;
        let bytes =
            self.read(self.header.directory + first * Record::BYTES as u64, count * Record::BYTES)?;
        let records = (first..).zip(bytes.as_chunks().0).map(|(number, bytes)| {
            Record::parse(bytes, number).ok_or_else(|| {
                self.damaged(format!("the record of block {number} fails its checksum"))
            })
        });
        records.collect()
    }

    fn block(
        &self,
        number: usize,
        record: Record,
        shape: Shape,
        monitor: &Monitor,
    ) -> Result<Block, Error> {
        let damaged = |how: &str| self.damaged(format!("block {number} {how}"));
        let (cells, len) = (record.cells as usize, record.bytes as usize);
        if cells > MOST_CELLS
            || len > 2 * shape.most_bytes(cells) + 1024
            || record.offset.saturating_add(len as u64) > self.header.directory
        {
            return Err(damaged("has an impossible size"));
        }
        let bytes = self.read(record.offset, len)?;
        if crc32fast::hash(&bytes) != record.checksum {
            return Err(damaged("fails its checksum"));
        }
        Block::decompress(record, &bytes, shape, monitor)?.ok_or_else(|| damaged("is malformed"))
    }

    pub fn into_table<G: Game>(self, job: &Job<G>) -> Result<Box<dyn Table<G>>, Error> {
        let is_keyed = self.header.kind == Kind::Keyed;
        if !if is_keyed { Rules::<G>::ENCODED } else { Rules::<G>::INDEXED } {
            return Err(Error::MissingFact {
                work: "loading this table",
                facts: if is_keyed {
                    "`encoded` or `plain` in its `FACTS`"
                } else {
                    "`indexed` or `ranged` in its `FACTS`"
                },
            });
        }
        let shape =
            Shape::new::<G::Payoff>(is_keyed.then(|| Scrambler::new(job.shared.get().bits())));
        job.monitor.restored(self.header.states);
        Ok(Box::new(FileTable {
            rules: job.shared.clone(),
            blocks: Blocks::new(&Arc::new(self), shape, &job.monitor),
        }))
    }
}

/// The directory and the blocks, each read when it is first wanted.
struct Blocks {
    file: Arc<Opened>,
    shape: Shape,
    pages: Arc<Shelf<Vec<Record>>>,
    blocks: Shelf<Block>,
}

impl Blocks {
    fn new(file: &Arc<Opened>, shape: Shape, monitor: &Arc<Monitor>) -> Self {
        let opened = Arc::clone(file);
        let pages = Arc::new(Shelf::stored(monitor, move |page| {
            Ok((opened.page(page)?, PAGE * size_of::<Record>()))
        }));
        let (opened, directory, limits) =
            (Arc::clone(file), Arc::clone(&pages), Arc::clone(monitor));
        let blocks = Shelf::stored(monitor, move |number| {
            let record =
                directory.with(number / PAGE, |records: &Vec<_>| records[number % PAGE])?;
            let block = opened.block(number, record, shape, &limits)?;
            let bytes = block.bytes();
            Ok((block, bytes))
        });
        Self { file: Arc::clone(file), shape, pages, blocks }
    }

    /// The number of the last block that begins at or before `place`.
    fn find(&self, place: Start) -> Result<Option<usize>, Error> {
        let (mut low, mut high) = (0, (self.file.header.blocks as usize).div_ceil(PAGE));
        if high == 0 {
            return Ok(None);
        }
        while high - low > 1 {
            let middle = low.midpoint(high);
            *if self.pages.with(middle, |records| records[0].start <= place)? {
                &mut low
            } else {
                &mut high
            } = middle;
        }
        let before = self
            .pages
            .with(low, |records| records.partition_point(|record| record.start <= place))?;
        Ok((low * PAGE + before).checked_sub(1))
    }
}

pub(super) struct FileTable<G> {
    rules: SharedRules<G>,
    blocks: Blocks,
}

impl<G: Game> FileTable<G> {
    pub fn kind(&self) -> Kind {
        self.blocks.file.header.kind
    }

    pub fn for_each_block(
        &self,
        mut visit: impl FnMut(&Block) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (file, mut states) = (&self.blocks.file, 0);
        for number in 0..file.header.blocks as usize {
            let block = self.blocks.blocks.fetch(number)?;
            states += block.entries.count(|mark| mark != mark::ABSENT);
            visit(&block)?;
        }
        if states == file.header.states {
            return Ok(());
        }
        Err(file.damaged(format!(
            "it holds {states} states, and its header says {}",
            file.header.states
        )))
    }

    fn state(&self, block: &Block, cell: usize) -> Option<G::State> {
        let rules = self.rules.get();
        match self.blocks.shape.keys {
            Some(scrambler) => {
                Some(scrambler.state(rules, &block.key(cell).collect::<SmallVec<[_; 4]>>()))
            }
            None => {
                let inside =
                    |&(layer, index): &_| layer < rules.layers() && index < rules.size(layer);
                block
                    .place(cell)
                    .filter(inside)
                    .and_then(|(layer, index)| rules.stored_state(layer, index))
            }
        }
    }

    fn visit(
        &self,
        wanted: Option<Entry<G::Payoff>>,
        visit: &mut Visitor<'_, G>,
    ) -> Result<(), Error> {
        let stray =
            || self.blocks.file.damaged("it has an entry where the game has no state".into());
        self.for_each_block(|block| {
            block.entries.select(wanted).try_for_each(|(cell, entry)| {
                visit(&self.state(block, cell).ok_or_else(stray)?, entry)
            })
        })
    }
}

impl<G: Game> Table<G> for FileTable<G> {
    fn get(&self, state: &G::State) -> Result<Option<Entry<G::Payoff>>, Error> {
        let rules = self.rules.get();
        let key = match self.blocks.shape.keys {
            Some(scrambler) => scrambler.key(rules, state),
            None => rules.locate(state).map(|(_, index)| SmallVec::from_elem(index as u64, 1)),
        };
        let (layer, Some(key)) = (rules.layer(state) as u64, key) else { return Ok(None) };
        let Some(number) = self.blocks.find((layer, key[0]))? else { return Ok(None) };
        self.blocks.blocks.with(number, |block| {
            block.entries.get(match self.blocks.shape.keys {
                Some(_) => block.cell_of_key(layer, &key)?,
                None => block.cell_of_index((layer, key[0]))?,
            })
        })
    }

    fn scan(&self, visit: &mut Visitor<'_, G>) -> Result<(), Error> {
        self.visit(None, visit)
    }

    fn select(
        &self,
        entry: Entry<G::Payoff>,
        visit: &mut Visitor<'_, G>,
        _: Internal,
    ) -> Result<(), Error> {
        self.visit(Some(entry), visit)
    }

    fn tally(
        &self,
        count: &mut dyn FnMut(Entry<G::Payoff>, u64),
        _: Internal,
    ) -> Result<(), Error> {
        self.for_each_block(|block| {
            block.entries.tally(count);
            Ok(())
        })
    }
}
