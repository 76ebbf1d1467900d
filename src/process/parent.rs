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

#[cfg(windows)]
#[expect(
    unsafe_code,
    reason = "the standard library's `parent_id` is only for Unix"
)]
pub(crate) fn identity() -> Option<String> {
    use windows_sys::Wdk::System::Threading::{NtQueryInformationProcess, ProcessBasicInformation};
    use windows_sys::Win32::System::Threading::{GetCurrentProcess, PROCESS_BASIC_INFORMATION};

    let mut basics = PROCESS_BASIC_INFORMATION::default();
    let size = size_of::<PROCESS_BASIC_INFORMATION>() as u32;

    // SAFETY: our own handle is always valid, and the buffer has the type and size of this class.
    let status = unsafe {
        NtQueryInformationProcess(
            GetCurrentProcess(),
            ProcessBasicInformation,
            (&raw mut basics).cast(),
            size,
            std::ptr::null_mut(),
        )
    };

    (status == 0).then(|| basics.InheritedFromUniqueProcessId.to_string())
}
