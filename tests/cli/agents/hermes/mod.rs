//! Hermes Agent.

mod audit;
mod hooks;
mod wiring;
