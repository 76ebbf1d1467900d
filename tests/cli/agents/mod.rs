//! Hooks, boot delivery, wiring and `doctor`.

mod boot;
mod doctor;
mod replies;
mod wiring;
