//! The `harness` binary.

/// With glibc's allocator, a lint of many skills takes a sixth longer. With musl's, which the
/// static build would have, threads queue for one lock.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    md_harness::run(std::env::args_os())
}
