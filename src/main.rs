//! The `harness` binary.

fn main() -> std::process::ExitCode {
    md_harness::run(std::env::args_os())
}
