//! The bytes of a checkpoint's file: raw little-endian arrays, and a CRC-32.
//!
//! What goes to a temporary file is written in the same way.

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use crc32fast::Hasher;

use crate::error::Error;
use crate::runtime::{Extent, Monitor};

/// Bytes that are copied and checksummed together, while they are in the cache.
const CHUNK: usize = 1 << 18;

/// What a checkpoint can hold.
pub trait Encode {
    fn encode(&self, out: &mut Writer) -> io::Result<()>;
}

pub trait Decode: Sized {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error>;
}

pub fn damaged() -> Error {
    Error::Io(io::ErrorKind::InvalidData.into())
}

/// The bytes of a value, for a temporary file.
pub fn to_bytes(value: &dyn Encode) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    value.encode(&mut Writer::new(&mut bytes, 0))?;
    Ok(bytes)
}

/// The inverse of [`to_bytes`].
pub fn from_bytes<T: Decode>(mut bytes: &[u8], monitor: &Monitor) -> Result<T, Error> {
    let length = bytes.len() as u64;
    Reader::new(&mut bytes, None, length, 0, monitor).read()
}

pub struct Writer<'a> {
    file: &'a mut dyn Write,
    sum: Hasher,
}

impl<'a> Writer<'a> {
    pub(super) fn new(file: &'a mut dyn Write, seed: u32) -> Self {
        Self { file, sum: Hasher::new_with_initial(seed) }
    }

    pub fn write_all(&mut self, parts: &[&dyn Encode]) -> io::Result<()> {
        parts.iter().try_for_each(|part| part.encode(self))
    }

    pub(super) fn integers<T: Pod>(&mut self, integers: &[T]) -> io::Result<()> {
        for chunk in cast_slice::<T, u8>(integers).chunks(CHUNK) {
            let mut chunk = std::borrow::Cow::Borrowed(chunk);
            if cfg!(target_endian = "big") {
                swap_bytes::<T>(chunk.to_mut());
            }
            self.sum.update(&chunk);
            self.file.write_all(&chunk)?;
        }
        Ok(())
    }

    pub(super) fn finish(self) -> io::Result<()> {
        self.file.write_all(&self.sum.finalize().to_le_bytes())?;
        self.file.flush()
    }
}

pub struct Reader<'a> {
    file: &'a mut dyn Read,
    path: Option<Arc<Path>>,
    sum: Hasher,
    offset: u64,
    length: u64,
    monitor: &'a Monitor,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        file: &'a mut dyn Read,
        path: Option<Arc<Path>>,
        length: u64,
        seed: u32,
        monitor: &'a Monitor,
    ) -> Self {
        Self { file, path, sum: Hasher::new_with_initial(seed), offset: 0, length, monitor }
    }

    /// The checksum is verified only at the end of the file, so until then the result may be garbage.
    pub fn read<T: Decode>(&mut self) -> Result<T, Error> {
        T::decode(self)
    }

    /// Reads `len` integers, and appends `padding` zeros.
    pub(super) fn array<T: Pod + Default>(
        &mut self,
        len: usize,
        padding: usize,
    ) -> Result<Vec<T>, Error> {
        if len as u64 > self.length / size_of::<T>() as u64 {
            return Err(damaged());
        }
        let mut integers = self.monitor.zeros(len + padding)?;
        self.integers(&mut integers[..len])?;
        Ok(integers)
    }

    fn integers<T: Pod>(&mut self, integers: &mut [T]) -> Result<(), Error> {
        for chunk in cast_slice_mut::<T, u8>(integers).chunks_mut(CHUNK) {
            self.file.read_exact(chunk)?;
            self.sum.update(chunk);
            self.offset += chunk.len() as u64;
            if cfg!(target_endian = "big") {
                swap_bytes::<T>(chunk);
            }
            if chunk.len() == CHUNK {
                self.monitor.poll()?;
            }
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<(), Error> {
        let mut sum = [0; 4];
        self.file.read_exact(&mut sum)?;
        if self.sum.finalize().to_le_bytes() == sum { Ok(()) } else { Err(damaged()) }
    }
}

fn swap_bytes<T>(bytes: &mut [u8]) {
    bytes.chunks_exact_mut(size_of::<T>()).for_each(<[u8]>::reverse);
}

impl Encode for u64 {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        out.integers(&[*self])
    }
}

impl Decode for u64 {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        let mut number = [0];
        from.integers(&mut number)?;
        Ok(number[0])
    }
}

impl Encode for usize {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        (*self as u64).encode(out)
    }
}

impl Decode for usize {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        from.read::<u64>()?.try_into().map_err(|_| damaged())
    }
}

impl<T: Pod> Encode for Vec<T> {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        self.len().encode(out)?;
        out.integers(self)
    }
}

impl<T: Pod + Default> Decode for Vec<T> {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        let len = from.read()?;
        from.array(len, 0)
    }
}

/// Its bytes are copied into the checkpoint.
impl Encode for Extent {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        self.read().map_err(io::Error::other)?.encode(out)
    }
}

/// Its bytes stay in the checkpoint.
impl Decode for Extent {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        let (bytes, path) = (from.read::<Vec<u8>>()?, from.path.clone().ok_or_else(damaged)?);
        from.monitor.poll()?;
        Ok(Self::in_file(path, from.offset - bytes.len() as u64, &bytes))
    }
}

/// A count, and then that many items.
pub struct List<T>(pub Vec<T>);

impl<T: Encode> Encode for [T] {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        self.len().encode(out)?;
        self.iter().try_for_each(|item| item.encode(out))
    }
}

impl<T: Encode + ?Sized> Encode for &T {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        T::encode(self, out)
    }
}

impl<T: Encode> Encode for List<T> {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        self.0[..].encode(out)
    }
}

impl<T: Decode> Decode for List<T> {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        let mut items = Vec::new();
        for _ in 0..from.read::<u64>()? {
            items.push(from.read()?);
        }
        Ok(Self(items))
    }
}

impl<A: Encode, B: Encode> Encode for (A, B) {
    fn encode(&self, out: &mut Writer) -> io::Result<()> {
        out.write_all(&[&self.0, &self.1])
    }
}

impl<A: Decode, B: Decode> Decode for (A, B) {
    fn decode(from: &mut Reader<'_>) -> Result<Self, Error> {
        Ok((from.read()?, from.read()?))
    }
}
