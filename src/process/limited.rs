//! Running a program for a limited time, and ending everything that it started.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// The process group that is running now. It doesn't get the terminal's Ctrl-C.
static RUNNING: Mutex<Option<u32>> = Mutex::new(None);

/// The exit status, or `None` if the time ran out. Give the command files, not pipes: a
/// process that it leaves behind could hold a pipe open for ever.
pub(crate) fn run(command: &mut Command, limit: Duration) -> io::Result<Option<ExitStatus>> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut child = command.spawn()?;
    set_running(Some(child.id()));
    let outcome = wait(&mut child, limit);
    if !matches!(outcome, Ok(Some(_))) {
        end_running();
        let _ = child.kill();
        let _ = child.wait();
    }
    set_running(None);
    outcome
}

/// For the interrupt handler.
pub(crate) fn end_running() {
    #[cfg(unix)]
    if let Some(id) = RUNNING.lock().ok().and_then(|running| *running)
        && let Some(group) = i32::try_from(id)
            .ok()
            .and_then(rustix::process::Pid::from_raw)
    {
        let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
}

/// Caps this process's own memory and processor time, where the system can.
pub(crate) fn cap_self(bytes: u64, seconds: u64) {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, setrlimit};
        for (resource, most) in [
            (Resource::As, bytes),
            (Resource::Cpu, seconds),
            (Resource::Core, 0),
        ] {
            let _ = setrlimit(
                resource,
                Rlimit {
                    current: Some(most),
                    maximum: Some(most),
                },
            );
        }
    }
    #[cfg(not(unix))]
    let _ = (bytes, seconds);
}

fn set_running(id: Option<u32>) {
    if let Ok(mut running) = RUNNING.lock() {
        *running = id;
    }
}

fn wait(child: &mut Child, limit: Duration) -> io::Result<Option<ExitStatus>> {
    let (began, mut pause) = (Instant::now(), Duration::from_micros(500));
    loop {
        let status = child.try_wait()?;
        if status.is_some() || began.elapsed() >= limit {
            return Ok(status);
        }
        std::thread::sleep(pause);
        pause = Duration::from_millis(20).min(pause * 2);
    }
}
