//! Hooks, boot delivery, wiring and `doctor`.

mod boot;
mod doctor;
mod log;
mod replies;
mod wiring;
