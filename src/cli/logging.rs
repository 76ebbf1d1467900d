//! `HARNESS_LOG=debug`: what was read, decided and run.

use std::io::Write;

use env_logger::{Builder, Target};
use log::{LevelFilter, Record};

use crate::model::environment::Environment;
use crate::text::visible;

const CRATE: &str = env!("CARGO_CRATE_NAME");

/// The level that the user has asked for. A value that is no level, such as `1`, means `debug`.
pub(super) fn level(environment: &Environment) -> Option<LevelFilter> {
    let wanted = environment.variable("HARNESS_LOG")?;
    let level = wanted.parse().unwrap_or(LevelFilter::Debug);

    (level != LevelFilter::Off && wanted != "0").then_some(level)
}

/// Until this is called, a `debug!` costs one comparison.
pub(super) fn start(level: LevelFilter, target: Target) {
    // It fails only if the program that calls `run` has a logger already, which then serves.
    let _ = Builder::new()
        .filter_module(CRATE, level)
        .format(|out, record| writeln!(out, "{}", line(record)))
        .target(target)
        .try_init();
}

fn line(record: &Record<'_>) -> String {
    let module = record.target().trim_start_matches(CRATE);
    let message = record.args().to_string();

    format!(
        "[{}] {}",
        module.trim_start_matches(':'),
        visible::line(&message)
    )
}
