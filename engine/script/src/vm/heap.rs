//! The memory of one Lua state, which can be copied out and back in.
//!
//! Lua's objects point at each other, so a copy must go back to the addresses that it came from.
//! Memory comes in chunks, and a copy keeps its chunks allocated for as long as it lives.
//! Copies share the bytes of a chunk that has not changed between them.

use std::{
    alloc::{self, Layout},
    cell::RefCell,
    ffi::{c_int, c_void},
    mem::MaybeUninit,
    ptr::{self, NonNull},
    rc::{Rc, Weak},
};

// Rust may not compare bytes that were never written, such as padding. C may.
unsafe extern "C" {
    fn memcmp(left: *const c_void, right: *const c_void, length: usize) -> c_int;
}

/// A page is a chunk of blocks of one size. It is aligned to its length, so a block finds its page.
const PAGE: usize = 16 << 10;
/// Blocks' sizes and addresses are multiples of this.
const GRAIN: usize = 16;
/// A larger block has a chunk to itself.
const LARGEST_IN_PAGE: usize = 1024;
/// The bytes of a birth, which comes first in its block.
const BIRTH: usize = size_of::<u64>();
const CLASSES: usize = (LARGEST_IN_PAGE + BIRTH).div_ceil(GRAIN) + 1;
const HEADER: usize = size_of::<Header>();
/// Empty pages that are kept, since most of a tick's garbage is made again in the next.
const MOST_SPARE: usize = 256;

/// The used part of a chunk, as it was. The box lets it be freed while a `Weak` remains.
type Contents = Box<[MaybeUninit<u8>]>;

struct Chunk {
    start: NonNull<Header>,
    layout: Layout,
    latest_copy: RefCell<Weak<Contents>>,
}

impl Chunk {
    /// # Safety
    /// It is one of a heap's chunks.
    unsafe fn contents(&self) -> Rc<Contents> {
        // SAFETY: it starts with a header, which says how much of it is used.
        let now: &[MaybeUninit<u8>] = unsafe {
            std::slice::from_raw_parts(self.start.as_ptr().cast(), self.start.as_ref().used)
        };
        let is_the_same = |old: &Rc<Contents>| {
            // SAFETY: both are this long.
            old.len() == now.len()
                && unsafe { memcmp(old.as_ptr().cast(), now.as_ptr().cast(), now.len()) } == 0
        };
        let latest = self.latest_copy.borrow().upgrade();
        latest.filter(is_the_same).unwrap_or_else(|| {
            let contents = Rc::new(Contents::from(now));
            self.latest_copy.replace(Rc::downgrade(&contents));
            contents
        })
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        // SAFETY: it was allocated with this layout, and no heap or copy has it any longer.
        unsafe { alloc::dealloc(self.start.as_ptr().cast(), self.layout) }
    }
}

/// The start of every chunk. Only a page uses more than the first two fields.
#[repr(C, align(16))]
struct Header {
    /// The chunk's place in [`Heap::chunks`].
    index: usize,
    /// How many of its bytes have been handed out at some time, with the header's.
    used: usize,
    block_size: usize,
    blocks_in_use: usize,
    /// The block that was freed last, which holds the address of the one before.
    freed: *mut u8,
    /// Its neighbours among the pages of its size that have room.
    previous: *mut Header,
    next: *mut Header,
}

impl Header {
    fn is_full(&self) -> bool {
        self.freed.is_null() && self.used + self.block_size > PAGE
    }
}

pub(super) struct Heap {
    chunks: Vec<Rc<Chunk>>,
    /// For each size of block, the first of the pages that have room.
    with_room: [*mut Header; CLASSES],
    spare: Vec<Rc<Chunk>>,
}

/// A heap as it was.
pub(super) struct HeapCopy {
    chunks: Vec<(Rc<Chunk>, Rc<Contents>)>,
    with_room: [*mut Header; CLASSES],
}

impl HeapCopy {
    /// With its share of what other copies hold too.
    pub(super) fn bytes(&self) -> usize {
        let shares = self.chunks.iter().map(|(_, it)| it.len() / Rc::strong_count(it));
        shares.sum::<usize>() + size_of_val(&*self.chunks)
    }
}

fn new_chunk(size: usize, alignment: usize) -> Option<Rc<Chunk>> {
    let layout = Layout::from_size_align(size, alignment).ok()?;
    // SAFETY: every chunk has a header, so the size is not zero.
    let start = NonNull::new(unsafe { alloc::alloc(layout) })?.cast();
    Some(Rc::new(Chunk { start, layout, latest_copy: RefCell::default() }))
}

/// The number that an object was given by [`Heap::allocate`].
///
/// # Safety
/// `object` was allocated with one, and has not been freed.
pub(super) unsafe fn birth_of(object: *const u8) -> u64 {
    // SAFETY: by the caller's promise, it lies just before.
    unsafe { object.sub(BIRTH).cast::<u64>().read() }
}

impl Heap {
    pub(super) fn new() -> Self {
        Self { chunks: Vec::new(), with_room: [ptr::null_mut(); CLASSES], spare: Vec::new() }
    }

    /// Memory aligned to 8 bytes, or null if the system has none.
    #[inline]
    pub(super) fn allocate(&mut self, size: usize, birth: Option<u64>) -> *mut u8 {
        let whole = size + birth.map_or(0, |_| BIRTH);
        let block = if size <= LARGEST_IN_PAGE { self.in_page(whole) } else { self.alone(whole) };
        let Some(birth) = birth.filter(|_| !block.is_null()) else { return block };
        // SAFETY: the block is aligned, and has room for the birth and then the object.
        unsafe {
            block.cast::<u64>().write(birth);
            block.add(BIRTH)
        }
    }

    #[inline]
    fn in_page(&mut self, size: usize) -> *mut u8 {
        let class = size.div_ceil(GRAIN);
        if self.with_room[class].is_null() && self.add_page(class).is_none() {
            return ptr::null_mut();
        }
        let page = self.with_room[class];
        // SAFETY: it is a page of this heap, with a freed block or room for a new one.
        unsafe {
            let mut block = (*page).freed;
            if block.is_null() {
                block = page.cast::<u8>().add((*page).used);
                (*page).used += (*page).block_size;
            } else {
                (*page).freed = block.cast::<*mut u8>().read();
            }
            (*page).blocks_in_use += 1;
            if (*page).is_full() {
                self.unlink(page);
            }
            block
        }
    }

    #[cold]
    fn add_page(&mut self, class: usize) -> Option<()> {
        let chunk = self.spare.pop().or_else(|| new_chunk(PAGE, PAGE))?;
        self.with_room[class] = self.adopt(chunk, HEADER, class * GRAIN);
        Some(())
    }

    fn alone(&mut self, size: usize) -> *mut u8 {
        let Some(chunk) = new_chunk(size.saturating_add(HEADER), GRAIN) else {
            return ptr::null_mut();
        };
        self.adopt(chunk, HEADER + size, 0).wrapping_add(1).cast()
    }

    fn adopt(&mut self, chunk: Rc<Chunk>, used: usize, block_size: usize) -> *mut Header {
        let (start, index) = (chunk.start.as_ptr(), self.chunks.len());
        let (freed, previous, next) = (ptr::null_mut(), ptr::null_mut(), ptr::null_mut());
        // SAFETY: the chunk has room for a header, and nothing in it is in use.
        unsafe {
            start.write(Header {
                index,
                used,
                block_size,
                blocks_in_use: 0,
                freed,
                previous,
                next,
            });
        }
        self.chunks.push(chunk);
        start
    }

    /// # Safety
    /// `object` came from this heap with this size, and is not used again.
    #[inline]
    pub(super) unsafe fn free(&mut self, object: *mut u8, size: usize) {
        let block = object.map_addr(|address| address & !(GRAIN - 1));
        // SAFETY: the size says which kind of chunk holds the block, and so where its header is.
        unsafe {
            if size > LARGEST_IN_PAGE {
                return drop(self.disown(block.cast::<Header>().sub(1)));
            }
            let page = block.map_addr(|address| address & !(PAGE - 1)).cast::<Header>();
            if (*page).is_full() {
                self.link(page);
            }
            block.cast::<*mut u8>().write((*page).freed);
            (*page).freed = block;
            (*page).blocks_in_use -= 1;
            if (*page).blocks_in_use == 0 {
                self.unlink(page);
                let chunk = self.disown(page);
                if self.spare.len() < MOST_SPARE {
                    self.spare.push(chunk);
                }
            }
        }
    }

    /// # Safety
    /// `header` is that of one of this heap's chunks.
    unsafe fn disown(&mut self, header: *mut Header) -> Rc<Chunk> {
        // SAFETY: every chunk of the heap starts with a header.
        unsafe {
            let index = (*header).index;
            let chunk = self.chunks.swap_remove(index);
            if let Some(moved) = self.chunks.get(index) {
                (*moved.start.as_ptr()).index = index;
            }
            chunk
        }
    }

    /// # Safety
    /// `page` is one of this heap's, and is not listed as having room.
    unsafe fn link(&mut self, page: *mut Header) {
        // SAFETY: the list holds only pages of this heap.
        unsafe {
            let next = std::mem::replace(&mut self.with_room[(*page).block_size / GRAIN], page);
            ((*page).previous, (*page).next) = (ptr::null_mut(), next);
            if !next.is_null() {
                (*next).previous = page;
            }
        }
    }

    /// # Safety
    /// `page` is listed as having room.
    unsafe fn unlink(&mut self, page: *mut Header) {
        // SAFETY: the list holds only pages of this heap.
        unsafe {
            let (previous, next) = ((*page).previous, (*page).next);
            if previous.is_null() {
                self.with_room[(*page).block_size / GRAIN] = next;
            } else {
                (*previous).next = next;
            }
            if !next.is_null() {
                (*next).previous = previous;
            }
        }
    }

    pub(super) fn copy(&self) -> HeapCopy {
        // SAFETY: these are this heap's chunks.
        let chunks = self.chunks.iter().map(|chunk| (chunk.clone(), unsafe { chunk.contents() }));
        HeapCopy { chunks: chunks.collect(), with_room: self.with_room }
    }

    /// # Safety
    /// The copy is of this heap, and nothing outside the heap goes on using a block made since.
    pub(super) unsafe fn restore(&mut self, copy: &HeapCopy) {
        for (chunk, contents) in &copy.chunks {
            let start = chunk.start.as_ptr().cast();
            // SAFETY: these bytes came from this chunk, which the copy has kept allocated.
            unsafe { ptr::copy_nonoverlapping(contents.as_ptr(), start, contents.len()) };
        }
        self.chunks = copy.chunks.iter().map(|(chunk, _)| chunk.clone()).collect();
        self.with_room = copy.with_room;
        // Some of them may be in use in the copy.
        self.spare.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_share_the_chunks_that_have_not_changed() {
        let mut heap = Heap::new();
        let blocks = [(); 10].map(|()| heap.allocate(100_000, None));
        // SAFETY: each block is this long.
        let fill = |block: *mut u8, byte| unsafe { block.write_bytes(byte, 100_000) };
        blocks.into_iter().for_each(|block| fill(block, 1));
        let first = heap.copy();
        fill(blocks[3], 2);
        let second = heap.copy();
        assert_eq!((first.bytes() + second.bytes()) / 100_000, 11);
    }

    #[test]
    fn blocks_keep_their_bytes_through_random_use_and_restores() {
        let (mut heap, mut random) = (Heap::new(), fastrand::Rng::with_seed(1));
        let mut blocks: Vec<(*mut u8, usize, u8)> = Vec::new();
        let mut copies = Vec::new();
        for step in 0..200_000 {
            // SAFETY: `blocks` lists what the heap holds, and goes back with it.
            unsafe {
                if random.bool() || blocks.is_empty() {
                    let most = [40, 1100, 5000][random.usize(..3)];
                    let (size, fill) = (random.usize(1..most), random.u8(..));
                    let block = heap.allocate(size, (fill % 2 == 0).then_some(fill.into()));
                    block.write_bytes(fill, size);
                    blocks.push((block, size, fill));
                } else {
                    let (block, size, fill) = blocks.swap_remove(random.usize(..blocks.len()));
                    assert!(std::slice::from_raw_parts(block, size).iter().all(|it| *it == fill));
                    assert!(fill % 2 == 1 || birth_of(block) == u64::from(fill));
                    heap.free(block, size);
                }
                if step % 3000 == 0 {
                    copies.push((heap.copy(), blocks.clone()));
                } else if step % 3000 == 1500 {
                    let (copy, held) = &copies[random.usize(..copies.len())];
                    heap.restore(copy);
                    blocks.clone_from(held);
                }
            }
        }
        for (block, size, _) in blocks {
            // SAFETY: as above.
            unsafe { heap.free(block, size) };
        }
        assert!(heap.chunks.is_empty());
    }
}
