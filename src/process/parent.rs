//! The program that has started this one.

/// Tells it from another run of the same program. `None` where the system does not say.
#[cfg(unix)]
pub(crate) fn identity() -> Option<String> {
    /// In `/proc/PID/stat`, counted from behind the program's name.
    const START_TIME_FIELD: usize = 19;

    // In a container, each run may well get the same id.
    let id = std::os::unix::process::parent_id();
    let status = std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
    let fields = status.rsplit_once(')').map_or("", |(_, fields)| fields);
    let start_time = fields.split_whitespace().nth(START_TIME_FIELD);

    Some(format!("{id} {}", start_time.unwrap_or_default()))
}

#[cfg(not(unix))]
pub(crate) fn identity() -> Option<String> {
    None
}
