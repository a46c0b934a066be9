//! The directory's record of one block.

/// Where a block begins: a layer, and an index or the head of a key.
pub(super) type Start = (u64, u64);

#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    pub start: Start,
    /// In a dense table, the cells of each layer that the block runs through.
    pub stride: u64,
    pub offset: u64,
    pub bytes: u32,
    pub cells: u32,
    pub checksum: u32,
}

/// Covers the record's number too, so that a record in the wrong place fails its checksum.
fn checksum(number: u64, fields: &[u8]) -> u32 {
    let mut sum = crc32fast::Hasher::new();
    sum.update(&number.to_le_bytes());
    sum.update(fields);
    sum.finalize()
}

impl Record {
    pub const BYTES: usize = 48;

    pub fn to_bytes(self, number: u64) -> Vec<u8> {
        let words = [self.start.0, self.start.1, self.stride, self.offset].map(u64::to_le_bytes);
        let halves = [self.bytes, self.cells, self.checksum].map(u32::to_le_bytes);
        let mut bytes = [words.as_flattened(), halves.as_flattened()].concat();
        bytes.extend(checksum(number, &bytes).to_le_bytes());
        bytes
    }

    /// `None` if it fails its checksum.
    pub fn parse(bytes: &[u8; Self::BYTES], number: u64) -> Option<Self> {
        let word = |at: usize| u64::from_le_bytes(bytes.as_chunks().0[at]);
        let half = |at: usize| u32::from_le_bytes(bytes.as_chunks().0[at]);
        let (start, stride, offset) = ((word(0), word(1)), word(2), word(3));
        let record =
            Self { start, stride, offset, bytes: half(8), cells: half(9), checksum: half(10) };
        (checksum(number, &bytes[..44]) == half(11)).then_some(record)
    }
}
