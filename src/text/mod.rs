//! Text in, values out. Nothing here knows about projects or touches the disk.

pub(crate) mod chunks;
pub(crate) mod conflicts;
pub(crate) mod date;
pub(crate) mod document;
pub(crate) mod edit;
pub(crate) mod escapes;
pub(crate) mod exclude_block;
pub(crate) mod fields;
pub(crate) mod frontmatter;
pub(crate) mod globs;
pub(crate) mod lines;
pub(crate) mod links;
pub(crate) mod merge;
pub(crate) mod passages;
pub(crate) mod paths;
pub(crate) mod position;
pub(crate) mod prose;
pub(crate) mod rank;
pub(crate) mod region;
pub(crate) mod script;
pub(crate) mod sequence;
pub(crate) mod terms;
pub(crate) mod tokens;
pub(crate) mod visible;
pub(crate) mod weave;
pub(crate) mod yaml;
