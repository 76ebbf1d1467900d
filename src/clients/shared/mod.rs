//! The types and formats that several clients' files use. Nothing here depends on a client.

pub(super) mod binary;
pub(super) mod diagnosis;
pub(super) mod dialect;
pub(super) mod export;
pub(super) mod headless;
pub(super) mod hook_json;
pub(super) mod json_file;
mod mcp;
pub(super) mod own_file;
pub(super) mod piece;
pub(super) mod plugin;
pub(super) mod pointer;
pub(super) mod records;
pub(super) mod released;
pub(super) mod renewal;
pub(super) mod vocabulary;
