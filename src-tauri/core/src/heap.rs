//! glibc keeps freed memory for as long as the app runs, unless it is asked for it.

/// Call it before a second thread starts, or each keeps a heap as large as its largest job.
/// The price is that busy threads wait for each other, which slows an import by a quarter.
pub fn share_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code)]
    // SAFETY: it takes no pointer, and sets a limit under the heap's lock.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

/// Returns what has been freed to the system. Other allocators do so by themselves.
pub fn give_back_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code)]
    // SAFETY: it takes no pointer, and locks each heap that it trims.
    unsafe {
        libc::malloc_trim(0);
    }
}
