//! The flags that every command takes.

use std::path::PathBuf;

use clap::{Args, ColorChoice};

#[derive(Args, Default)]
#[command(next_help_heading = "Options for every command")]
pub(super) struct Global {
    /// Run as if started in this folder
    #[arg(short = 'C', global = true, value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    pub json: bool,
    /// Print only results, warnings and errors
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
    /// Print the diff and write nothing
    #[arg(long, global = true)]
    pub dry_run: bool,
    /// Ask nothing: take the defaults and give consent
    #[arg(short, long, global = true)]
    pub yes: bool,
}
