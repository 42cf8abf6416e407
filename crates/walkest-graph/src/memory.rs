//! Hints to the processor and the kernel. Neither can change any value.

#![allow(unsafe_code)]

use crate::NodeId;

/// Defines a hint from its name on each processor that has one. On others it does nothing.
macro_rules! hint {
    ($(#[$doc:meta])* $name:ident, $x86:ident, $arm:literal) => {
        $(#[$doc])*
        #[inline(always)]
        pub fn $name<T>(items: &[T], index: usize) {
            let address = items.as_ptr().wrapping_add(index);
            #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
            // SAFETY: the target has the instruction, and a prefetch of any address cannot fault.
            unsafe {
                use std::arch::x86_64::{$x86, _mm_prefetch};
                _mm_prefetch::<$x86>(address.cast());
            }
            #[cfg(all(target_arch = "aarch64", not(miri)))]
            // SAFETY: a prefetch of any address cannot fault, and it changes no register or flag.
            unsafe {
                std::arch::asm!($arm, in(reg) address, options(nostack, readonly, preserves_flags));
            }
            let _ = address;
        }
    };
}

hint! {
    /// Starts to load the cache line of `items[index]`, which need not exist.
    prefetch, _MM_HINT_T0, "prfm pldl1keep, [{}]"
}

hint! {
    /// As [`prefetch`], for a line that should not push others out of the larger caches.
    prefetch_once, _MM_HINT_NTA, "prfm pldl1strm, [{}]"
}

/// An empty vector with room for `capacity` items that will be read in random order. On Linux it
/// asks for huge pages, without which nearly every such read also misses the address cache.
pub(crate) fn for_random_reads<T>(capacity: usize) -> Vec<T> {
    let mut items = Vec::with_capacity(capacity);
    // SAFETY: the vector holds no value yet.
    unsafe { use_huge_pages(&mut items) };
    items
}

/// `len` zeros, or `None` if there is no memory for them. On Linux they are in huge pages, and so
/// take one page fault where small pages take 512.
pub fn zeroed_nodes(len: usize) -> Option<Vec<NodeId>> {
    if len == 0 {
        return Some(Vec::new());
    }
    let layout = std::alloc::Layout::array::<NodeId>(len).ok()?;
    // SAFETY: the layout is not empty, and is that of a vector of this capacity. Zero bytes are a
    // valid `NodeId`, and they are all that the vector holds.
    unsafe {
        let start = std::ptr::NonNull::new(std::alloc::alloc_zeroed(layout))?;
        let mut nodes = Vec::from_raw_parts(start.as_ptr().cast(), len, len);
        use_huge_pages(&mut nodes);
        Some(nodes)
    }
}

/// # Safety
/// The values in `items`, if any, must be all zero bytes.
unsafe fn use_huge_pages<T>(items: &mut Vec<T>) {
    #[cfg(all(target_os = "linux", not(miri)))]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = items.as_mut_ptr().cast::<libc::c_void>();
        let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
        let bytes = (items.capacity() * size_of::<T>()).saturating_sub(skipped);
        let bytes = bytes / HUGE_PAGE * HUGE_PAGE;
        if bytes > 0 {
            // Memory that the allocator has used before is in small pages, until they are dropped.
            for advice in [libc::MADV_HUGEPAGE, libc::MADV_DONTNEED] {
                // SAFETY: the range is whole pages of the vector's own allocation, and dropped pages
                // of the heap read as zeros. If the advice is refused, they stay ordinary pages.
                unsafe { libc::madvise(start.wrapping_byte_add(skipped), bytes, advice) };
            }
        }
    }
    let _ = items;
}
