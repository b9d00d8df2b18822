//! glibc keeps freed memory for as long as the app runs, unless it is asked for it.

/// Returns what has been freed to the system. Other allocators do so by themselves.
pub fn give_back_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code)]
    // SAFETY: it takes no pointer, and locks each heap that it trims.
    unsafe {
        libc::malloc_trim(0);
    }
}
