//! Stealth.
