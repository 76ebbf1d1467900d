//! Sharing what one check has looked up with those on other threads.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// What is kept stays valid even if another check has panicked.
pub(super) fn lock<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}
