//! Writing the blocks of a table, and then its directory and header.

use std::io::{Seek, Write};
use std::path::Path;

use super::block::{Compressed, Draft, Shape};
use super::new_file::NewFile;
use crate::checkpoint::{Header, Kind};
use crate::error::{Error, FileProblem};
use crate::runtime::{Monitor, Workers, chunks};
use crate::solution::AnySolution;

/// Blocks that are compressed together, for each thread.
const BATCH: usize = 16;

pub(super) struct TableWriter<'a> {
    path: &'a Path,
    file: NewFile,
    header: Header,
    shape: Shape,
    directory: Vec<u8>,
    monitor: &'a Monitor,
    workers: &'a Workers,
}

impl<'a> TableWriter<'a> {
    pub fn new(path: &'a Path, solution: &'a AnySolution, order: Kind) -> Result<Self, Error> {
        let (rules, monitor, workers) = (solution.rules(), &*solution.monitor, &*solution.workers);
        monitor.begin("saving", Some(monitor.states()));
        let (mut header, shape) = (Header::new(rules, order), Shape::new(rules, order));
        let begun = NewFile::beside(path)
            .and_then(|mut file| file.out.write_all(&[0; Header::BYTES]).map(|()| file));
        let file = begun.map_err(|error| FileProblem::Write(error).at(path))?;
        header.directory = Header::BYTES as u64;
        Ok(Self { path, file, header, shape, directory: Vec::new(), monitor, workers })
    }

    /// Adds `count` blocks in order, each drafted on whichever thread is free.
    pub fn add(
        &mut self,
        count: usize,
        draft: &(dyn Fn(usize) -> Result<Draft, Error> + Sync),
    ) -> Result<(), Error> {
        let (path, shape) = (self.path, self.shape);
        let failed = |error| FileProblem::Write(error).at(path);
        let compress = |number| draft(number)?.compress(shape).map_err(failed);
        for numbers in chunks(0..count, BATCH * self.workers.count()) {
            let blocks = self.workers.map(numbers, &compress)?.into_iter();
            for Compressed { mut record, bytes, states } in blocks.filter(|block| block.states > 0)
            {
                self.file.out.write_all(&bytes).map_err(failed)?;
                record.offset = self.header.directory;
                self.directory.extend(record.to_bytes(self.header.blocks));
                self.header.directory += bytes.len() as u64;
                self.header.blocks += 1;
                self.header.states += states;
                self.monitor.worked(states)?;
            }
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<(), Error> {
        let finish = || {
            self.file.out.write_all(&self.directory)?;
            self.file.out.rewind()?;
            self.file.out.write_all(&self.header.to_bytes())?;
            self.file.finish()
        };
        finish().map_err(|error| FileProblem::Write(error).at(self.path))
    }
}
