//! Keys in order of their leading bits.

/// Keys from one thread, parted into a power of two of pieces, and otherwise as they came.
pub(crate) struct Run {
    pub words: Vec<u64>,
    /// Where each piece begins, in words, and then the total.
    starts: Vec<usize>,
}

pub(crate) fn piece_of(head: u64, bits: u32) -> usize {
    head.unbounded_shr(64 - bits) as usize
}

impl Run {
    /// `buffer` is memory to use again.
    pub fn new(keys: &[u64], key_len: usize, piece_bits: u32, buffer: Vec<u64>) -> Self {
        // With a constant length, copying a key is no call.
        match key_len {
            1 => Self::scatter(keys, 1, piece_bits, buffer),
            _ => Self::scatter(keys, key_len, piece_bits, buffer),
        }
    }

    #[inline(always)]
    fn scatter(keys: &[u64], key_len: usize, piece_bits: u32, mut words: Vec<u64>) -> Self {
        let mut starts = vec![0; (1 << piece_bits) + 1];
        for key in keys.chunks_exact(key_len) {
            starts[piece_of(key[0], piece_bits) + 1] += key_len;
        }
        (1..starts.len()).for_each(|piece| starts[piece] += starts[piece - 1]);
        let mut next = starts.clone();
        words.reserve_exact(keys.len().saturating_sub(words.len()));
        words.resize(keys.len(), 0);
        for key in keys.chunks_exact(key_len) {
            let at = &mut next[piece_of(key[0], piece_bits)];
            words[*at..][..key_len].copy_from_slice(key);
            *at += key_len;
        }
        Self { words, starts }
    }

    pub fn pieces(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn piece(&self, number: usize) -> &[u64] {
        &self.words[self.starts[number]..self.starts[number + 1]]
    }
}

/// Buffers that threads hand back, since memory that is used again costs no page faults.
#[derive(Default)]
pub(super) struct Spare(std::sync::Mutex<Vec<Vec<u64>>>);

impl Spare {
    const MOST: usize = 512;

    /// It holds old words.
    pub fn take(&self) -> Vec<u64> {
        self.0.lock().ok().and_then(|mut buffers| buffers.pop()).unwrap_or_default()
    }

    pub fn give(&self, buffer: Vec<u64>) {
        if let Some(mut buffers) = self.0.lock().ok().filter(|buffers| buffers.len() < Self::MOST) {
            buffers.push(buffer);
        }
    }
}
