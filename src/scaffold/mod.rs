//! Making and reshaping the tree: packs, `init`, `upgrade` and `uninstall`, and new, renamed or
//! removed skills and personas.

mod agents_file;
pub(crate) mod answers;
mod appending;
pub(crate) mod configured;
mod existing;
pub(crate) mod following;
pub(crate) mod init;
pub(crate) mod inspect;
pub(crate) mod manifest;
mod mentions;
mod namesakes;
pub(crate) mod new_pack;
pub(crate) mod news;
mod occupied;
pub(crate) mod pack;
pub(crate) mod persona;
mod progress_section;
pub(crate) mod record;
pub(crate) mod recover;
pub(crate) mod relink;
pub(crate) mod rename;
pub(crate) mod render;
pub(crate) mod restore;
pub(crate) mod rule;
pub(crate) mod skill;
pub(crate) mod skill_fields;
mod stealth;
pub(crate) mod template;
pub(crate) mod uninstall;
pub(crate) mod upgrade;
