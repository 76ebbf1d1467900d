//! The languages of `cmd` and PowerShell, as far as an agent's commands use them.

mod builtins;
mod launch;
mod parameters;
mod script;
mod words;

pub(super) use self::builtins::{Meaning, is_builtin_only_there, is_cmdlet, meaning};
pub(super) use self::launch::{Job, launch};
pub(super) use self::parameters::path;
pub(super) use self::script::{Command, parse};
pub(super) use self::words::{Piece, WindowsShell, Word};
