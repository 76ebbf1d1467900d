//! Diagnostics as text for people, as SARIF and as GitHub annotations.

mod github;
mod sarif;
mod text;

pub(crate) use self::github::annotations;
pub(crate) use self::sarif::SarifLog;
pub(crate) use self::text::{snippet, summary};
