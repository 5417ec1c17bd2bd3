//! A solution's values as bytes, and the memory of those that have been read back.

use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

use dicerace_core::rules::Watch;

use super::layout::{Layout, PartValues};
use super::part::{Chunk, LANES};

const CHUNKS_AT_A_TIME: usize = 4096;

static KEPT_BYTES: AtomicUsize = AtomicUsize::new(0);

/// The memory of the kept solutions that are in use or being read. No budget counts it.
pub fn kept_bytes() -> usize {
    KEPT_BYTES.load(Ordering::Relaxed)
}

/// A solution's share of [`kept_bytes`].
#[derive(Debug)]
pub(super) struct KeptBytes(usize);

impl KeptBytes {
    pub fn new(layout: &Layout) -> Self {
        let bytes = layout.parts.values().map(|part| part.chunks * size_of::<Chunk>()).sum();
        KEPT_BYTES.fetch_add(bytes, Ordering::Relaxed);
        Self(bytes)
    }
}

impl Drop for KeptBytes {
    fn drop(&mut self) {
        KEPT_BYTES.fetch_sub(self.0, Ordering::Relaxed);
    }
}

pub(super) fn write_values(values: &PartValues, file: &mut dyn Write) -> io::Result<()> {
    let mut bytes = Vec::new();
    for chunks in values.values().flat_map(|part| part.chunks(CHUNKS_AT_A_TIME)) {
        bytes.clear();
        chunks.iter().for_each(|chunk| bytes.extend_from_slice(chunk.0.map(f64::to_le_bytes).as_flattened()));
        file.write_all(&bytes)?;
    }
    Ok(())
}

pub(super) fn read_values(layout: &Layout, file: &mut dyn Read, watch: &dyn Watch) -> io::Result<PartValues> {
    let (mut values, mut buffer) = (PartValues::new(), vec![[[0; 8]; LANES]; CHUNKS_AT_A_TIME]);
    for (&classes, part) in &layout.parts {
        watch.progress("Reading perfect play", Some(values.len() as f64 / layout.parts.len() as f64));
        let mut chunks = Vec::new();
        chunks.try_reserve_exact(part.chunks).map_err(io::Error::other)?;
        while chunks.len() < part.chunks {
            let buffer = &mut buffer[..CHUNKS_AT_A_TIME.min(part.chunks - chunks.len())];
            file.read_exact(buffer.as_flattened_mut().as_flattened_mut())?;
            chunks.extend(buffer.iter().map(|bytes| Chunk(bytes.map(f64::from_le_bytes))));
        }
        values.insert(classes, chunks);
    }
    Ok(values)
}
