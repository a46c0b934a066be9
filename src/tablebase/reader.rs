//! A table that stays in its file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use smallvec::smallvec;

use super::block::{Block, MAX_CELLS, Shape};
use super::record::{Record, Start};
use crate::checkpoint::{Header, Kind};
use crate::collections::BlockCache;
use crate::error::{Error, FileProblem};
use crate::game::{AnyRules, AnyState};
use crate::runtime::{Monitor, lock};
use crate::table::{AnyTable, SegmentVisitor};
use crate::value::AnyEntry;

/// Records of the directory that are read together.
const PAGE: usize = 4096;
const WHAT: &str = "saved table";

/// A file whose header is sound and agrees with its length.
pub(super) struct TableFile {
    path: PathBuf,
    file: Mutex<File>,
    pub header: Header,
    /// The directory, each page read when it is first wanted.
    pages: Vec<OnceLock<Vec<Record>>>,
}

impl TableFile {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let read = || -> io::Result<_> {
            let (file, mut bytes) = (File::open(path)?, Vec::new());
            (&file).take(Header::BYTES as u64).read_to_end(&mut bytes)?;
            Ok((file.metadata()?.len(), file, bytes))
        };
        let (length, file, bytes) = read().map_err(|error| FileProblem::Read(error).at(path))?;
        let header = Header::parse(&bytes, WHAT).map_err(|problem| problem.at(path))?;
        let wanted =
            header.blocks.saturating_mul(Record::BYTES as u64).saturating_add(header.directory);
        if header.kind == Kind::Checkpoint {
            return Err(FileProblem::Foreign(WHAT).at(path));
        } else if length != wanted {
            let how = if length < wanted { "cut short" } else { "too long" };
            let how = format!("it is {how}, at {length} bytes where there should be {wanted}");
            return Err(FileProblem::Damaged(how).at(path));
        }
        let pages = vec![OnceLock::new(); (header.blocks as usize).div_ceil(PAGE)];
        Ok(Self { path: path.into(), file: Mutex::new(file), header, pages })
    }

    fn damaged(&self, how: String) -> Error {
        FileProblem::Damaged(how).at(&self.path)
    }

    fn read(&self, offset: u64, len: usize) -> Result<Vec<u8>, Error> {
        let (mut file, mut bytes) = (lock(&self.file), vec![0; len]);
        let read = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes));
        read.map(|()| bytes).map_err(|error| FileProblem::Read(error).at(&self.path))
    }

    fn page(&self, page: usize) -> Result<&[Record], Error> {
        if let Some(records) = self.pages[page].get() {
            return Ok(records);
        }
        let first = (page * PAGE) as u64;
        let count = (self.header.blocks - first).min(PAGE as u64) as usize;
        let bytes =
            self.read(self.header.directory + first * Record::BYTES as u64, count * Record::BYTES)?;
        let records = (first..).zip(bytes.as_chunks().0).map(|(number, bytes)| {
            Record::parse(bytes, number).ok_or_else(|| {
                self.damaged(format!("the record of block {number} fails its checksum"))
            })
        });
        let records = records.collect::<Result<_, _>>()?;
        Ok(self.pages[page].get_or_init(|| records))
    }

    /// The number of the last block that begins at or before `place`.
    fn find(&self, place: Start) -> Result<Option<usize>, Error> {
        let (mut low, mut high) = (0, self.pages.len());
        if high == 0 {
            return Ok(None);
        }
        while high - low > 1 {
            let middle = low.midpoint(high);
            (low, high) =
                if self.page(middle)?[0].start <= place { (middle, high) } else { (low, middle) };
        }
        Ok((low * PAGE + self.page(low)?.partition_point(|record| record.start <= place))
            .checked_sub(1))
    }

    fn block(&self, number: usize, shape: Shape, monitor: &Monitor) -> Result<Block, Error> {
        let record = self.page(number / PAGE)?[number % PAGE];
        let damaged = |how: &str| self.damaged(format!("block {number} {how}"));
        let (cells, len) = (record.cells as usize, record.bytes as usize);
        if cells > MAX_CELLS
            || len > 2 * shape.max_bytes(cells) + 1024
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

    pub fn into_table(
        self,
        rules: AnyRules<'_>,
        monitor: &Arc<Monitor>,
    ) -> Result<Arc<dyn AnyTable>, Error> {
        let (is_keyed, work) = (self.header.kind == Kind::Keyed, "loading this table");
        if is_keyed && !rules.info.facts.encoded {
            return Err(Error::MissingFact { work, facts: "`encoded` or `plain` in its `FACTS`" });
        } else if !is_keyed && !rules.info.facts.indexed {
            return Err(Error::MissingFact { work, facts: "`indexed` or `ranged` in its `FACTS`" });
        }
        monitor.restored(self.header.states);
        let shape = Shape::new(rules, self.header.kind);
        let blocks = BlockCache::new(monitor.buffer() / 3, Block::bytes);
        Ok(Arc::new(FileTable { file: self, shape, blocks, monitor: Arc::clone(monitor) }))
    }
}

struct FileTable {
    file: TableFile,
    shape: Shape,
    blocks: BlockCache<Block>,
    monitor: Arc<Monitor>,
}

impl FileTable {
    fn load(&self, number: usize) -> Result<Block, Error> {
        self.file.block(number, self.shape, &self.monitor)
    }
}

impl AnyTable for FileTable {
    fn get(&self, rules: AnyRules<'_>, state: &AnyState) -> Result<Option<AnyEntry>, Error> {
        let place = match self.shape.keys {
            Some(scrambler) => {
                scrambler.key(rules, state).map(|key| (rules.layer(state) as u64, key))
            }
            None => {
                rules.locate(state).map(|(layer, index)| (layer as u64, smallvec![index as u64]))
            }
        };
        let Some((layer, key)) = place else { return Ok(None) };
        let Some(number) = self.file.find((layer, key[0]))? else { return Ok(None) };
        let block = self.blocks.get(number, || self.load(number))?;
        let cell = match self.shape.keys {
            Some(_) => block.cell_of_key(layer, &key),
            None => block.cell_of_index((layer, key[0])),
        };
        Ok(cell.and_then(|cell| block.entries.get(self.shape.kind, cell)))
    }

    fn for_each_segment(&self, visit: &mut SegmentVisitor<'_>) -> Result<(), Error> {
        let (header, mut states) = (&self.file.header, 0);
        for number in 0..header.blocks as usize {
            let block = self.blocks.scan(number, || self.load(number))?;
            states += block.entries.present();
            visit(block.segment(self.shape))?;
        }
        if states == header.states {
            return Ok(());
        }
        let how = format!("it holds {states} states, and its header says {}", header.states);
        Err(self.file.damaged(how))
    }

    fn file_order(&self) -> Option<Kind> {
        Some(self.file.header.kind)
    }

    fn is_on_disk(&self) -> bool {
        true
    }

    fn on_stray_entry(&self) -> Result<(), Error> {
        Err(self.file.damaged("it has an entry where the game has no state".into()))
    }
}
