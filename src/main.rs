//! The `harness` binary.

/// The static Linux build has musl's allocator otherwise, whose one lock makes threads queue.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    md_harness::run(std::env::args_os())
}
