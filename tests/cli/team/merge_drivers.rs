//! Merge_drivers.
