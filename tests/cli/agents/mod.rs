//! Hooks, boot delivery, wiring and `doctor`.

mod boot;
mod copilot;
mod cursor;
mod doctor;
mod gemini;
mod hermes;
mod homes;
mod loading;
mod log;
mod npm;
mod opencode;
mod plugin_files;
mod plugins;
mod renewal;
mod replies;
mod routes;
mod subagents;
mod tools;
mod wiring;
