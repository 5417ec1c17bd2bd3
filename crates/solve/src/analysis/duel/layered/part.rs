//! Where each position's value lies.
//!
//! A *block* holds the positions of one group of the mover's and one of the rival's, with a row for each of the mover's
//! sides and a column for each of the rival's. A *part* holds the blocks of one class of each. A block is also kept
//! *flipped*, with rows and columns exchanged, so that a move which ends the turn leads to a row too.

use std::cmp::Reverse;
use std::ops::Range;

use super::sides::Sides;

pub(super) const LANES: usize = 8;
/// A batch's new values should stay in the cache until they are written back.
const TASKS_IN_A_BATCH: usize = 32;
/// Less work than this is not worth handing to another thread.
const TASK_CHUNKS: usize = 512;

/// The values of neighbouring columns: one vector, and one line of the cache.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Chunk(pub [f64; LANES]);

/// The classes of the mover and the rival.
pub(super) type Classes = [usize; 2];

#[derive(Clone, Copy, Debug)]
pub(super) struct BlockShape {
    pub rows: usize,
    pub columns: usize,
    /// The first rows, which are columns once the turn has passed.
    pub waiting_rows: usize,
}

impl BlockShape {
    pub fn of(sides: &Sides, groups: [usize; 2]) -> Self {
        let [mover, rival] = groups.map(|group| &sides.groups[group]);
        Self { rows: mover.rows, columns: rival.columns, waiting_rows: mover.columns }
    }

    /// The chunks in a row.
    pub fn width(self) -> usize {
        self.columns.div_ceil(LANES)
    }

    pub fn flipped_width(self) -> usize {
        self.waiting_rows.div_ceil(LANES)
    }

    pub fn chunks(self) -> usize {
        self.rows * self.width()
    }

    pub fn flipped_chunks(self) -> usize {
        self.columns * self.flipped_width()
    }
}

#[derive(Debug)]
pub(super) struct Block {
    /// The mover's and the rival's.
    pub groups: [usize; 2],
    pub shape: BlockShape,
    /// Its first chunk among the part's values, and among the flipped ones.
    pub at: usize,
    pub flipped_at: usize,
}

/// Neighbouring blocks that one thread works on.
#[derive(Debug)]
pub(super) struct Task {
    pub blocks: Range<usize>,
    pub chunks: Range<usize>,
    pub flipped_chunks: Range<usize>,
}

/// Tasks that are worked on at the same time. Each reads the others as they were before, so threads change nothing.
#[derive(Debug)]
pub(super) struct TaskBatch {
    pub order: Reverse<u64>,
    pub tasks: Range<usize>,
}

#[derive(Debug, Default)]
pub(super) struct LayerPart {
    pub blocks: Vec<Block>,
    pub tasks: Vec<Task>,
    pub batches: Vec<TaskBatch>,
    pub chunks: usize,
    pub flipped_chunks: usize,
    /// The mover's groups and the rival's.
    groups: [Range<usize>; 2],
    /// By those: the place in `blocks`, if the two can face each other.
    places: Vec<u32>,
}

/// The groups of every block of a part.
pub(super) fn pairs(sides: &Sides, classes: Classes) -> impl Iterator<Item = [usize; 2]> {
    let [movers, rivals] = classes.map(|class| sides.classes[class].clone());
    let all = movers.flat_map(move |mover| rivals.clone().map(move |rival| [mover, rival]));
    all.filter(|&[mover, rival]| sides.groups[mover].can_face(&sides.groups[rival]))
}

impl LayerPart {
    pub fn new(sides: &Sides, classes: Classes) -> Self {
        let groups = classes.map(|class| sides.classes[class].clone());
        let mut part = Self { places: vec![u32::MAX; groups[0].len() * groups[1].len()], groups, ..Self::default() };
        // A block and its mirror image lead to each other, so the second should see the first one's new values.
        let key = |&[mover, rival]: &[usize; 2]| (sides.order([mover, rival]), mover < rival);
        let mut pairs = Vec::from_iter(pairs(sides, classes));
        pairs.sort_by_key(key);
        for alike in pairs.chunk_by(|a, b| key(a) == key(b)) {
            let (mut left, first_task) = (alike, part.tasks.len());
            while !left.is_empty() {
                left = part.add_task(sides, left);
            }
            for first in (first_task..part.tasks.len()).step_by(TASKS_IN_A_BATCH) {
                let tasks = first..part.tasks.len().min(first + TASKS_IN_A_BATCH);
                part.batches.push(TaskBatch { order: sides.order(alike[0]), tasks });
            }
        }
        part.blocks.shrink_to_fit();
        part
    }

    /// Makes a task of the first few of these blocks, and gives back the others.
    fn add_task<'a>(&mut self, sides: &Sides, mut pairs: &'a [[usize; 2]]) -> &'a [[usize; 2]] {
        let (first, at, flipped_at) = (self.blocks.len(), self.chunks, self.flipped_chunks);
        while self.chunks < at + TASK_CHUNKS
            && let Some(&groups) = pairs.split_off_first()
        {
            let (index, shape) = (self.index(groups), BlockShape::of(sides, groups));
            self.places[index] = self.blocks.len() as u32;
            self.blocks.push(Block { groups, shape, at: self.chunks, flipped_at: self.flipped_chunks });
            self.chunks += shape.chunks();
            self.flipped_chunks += shape.flipped_chunks();
        }
        self.tasks.push(Task {
            blocks: first..self.blocks.len(),
            chunks: at..self.chunks,
            flipped_chunks: flipped_at..self.flipped_chunks,
        });
        pairs
    }

    pub fn blocks_of(&self, task: &Task) -> &[Block] {
        &self.blocks[task.blocks.clone()]
    }

    #[inline]
    fn index(&self, [mover, rival]: [usize; 2]) -> usize {
        (mover - self.groups[0].start) * self.groups[1].len() + rival - self.groups[1].start
    }

    /// The groups must be of this part's classes.
    #[inline]
    pub fn block(&self, groups: [usize; 2]) -> Option<&Block> {
        self.blocks.get(self.places[self.index(groups)] as usize)
    }

    pub fn positions(&self) -> usize {
        self.blocks.iter().map(|block| block.shape.rows * block.shape.columns).sum()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.blocks[..]) + size_of_val(&self.places[..])
    }
}
