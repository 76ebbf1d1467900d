//! Running a program for a limited time, and ending everything that it started.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use super::logging;

/// The pause between two looks at the program starts short, so that a quick one is not delayed.
const FIRST_PAUSE: Duration = Duration::from_micros(500);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

/// The process group that is running now. It doesn't get the terminal's Ctrl-C.
static RUNNING_GROUP: Mutex<Option<u32>> = Mutex::new(None);

/// The exit status, or `None` if the time ran out. Give the command files, not pipes: a
/// process that it leaves behind could hold a pipe open for ever.
pub(crate) fn run(command: &mut Command, limit: Duration) -> io::Result<Option<ExitStatus>> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);

    let began = Instant::now();
    run_until(command, || began.elapsed() >= limit)
}

/// Like [`run`], but the program has no terminal to ask on, and `is_overdue` says when it is late.
pub(super) fn run_detached(
    command: &mut Command,
    is_overdue: impl FnMut() -> bool,
) -> io::Result<Option<ExitStatus>> {
    #[cfg(unix)]
    {
        use process_wrap::std::{CommandWrap, CommandWrapper, ProcessSession};

        ProcessSession.pre_spawn(command, &CommandWrap::with_new("", |_| {}))?;
    }

    run_until(command, is_overdue)
}

/// The command must lead a process group of its own.
fn run_until(
    command: &mut Command,
    is_overdue: impl FnMut() -> bool,
) -> io::Result<Option<ExitStatus>> {
    logging::log_program(command);

    let mut child = command.spawn()?;
    set_running_group(Some(child.id()));

    let ending = wait(&mut child, is_overdue);
    if let Ok(Some(status)) = ending {
        log::debug!("it ended with {status}");
    } else {
        log::debug!("it was not seen to end in time, so its process group is killed");
        end_running();
        let _ = child.kill();
        let _ = child.wait();
    }

    set_running_group(None);
    ending
}

/// Kills the program that [`run`] is waiting for, with all that it started. The interrupt handler
/// calls this too.
pub(crate) fn end_running() {
    let running = RUNNING_GROUP.lock().ok().and_then(|group| *group);

    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        if let Some(id) = running
            && let Ok(id) = i32::try_from(id)
            && let Some(group) = Pid::from_raw(id)
        {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }

    #[cfg(windows)]
    if let Some(id) = running {
        let _ = Command::new("taskkill")
            .args(["/F", "/T", "/PID", &id.to_string()])
            .output();
    }
}

/// Caps this process's own memory and processor time, where the system can.
pub(crate) fn cap_self(bytes: u64, seconds: u64) {
    #[cfg(unix)]
    {
        use rustix::process::Resource;

        cap(Resource::As, bytes);
        cap(Resource::Cpu, seconds);
        cap(Resource::Core, 0);
    }

    #[cfg(not(unix))]
    let _ = (bytes, seconds);
}

#[cfg(unix)]
fn cap(resource: rustix::process::Resource, most: u64) {
    let limit = rustix::process::Rlimit {
        current: Some(most),
        maximum: Some(most),
    };

    let _ = rustix::process::setrlimit(resource, limit);
}

fn set_running_group(id: Option<u32>) {
    if let Ok(mut running) = RUNNING_GROUP.lock() {
        *running = id;
    }
}

fn wait(child: &mut Child, mut is_overdue: impl FnMut() -> bool) -> io::Result<Option<ExitStatus>> {
    let mut pause = FIRST_PAUSE;

    loop {
        let status = child.try_wait()?;
        if status.is_some() || is_overdue() {
            return Ok(status);
        }

        thread::sleep(pause);
        pause = LONGEST_PAUSE.min(pause * 2);
    }
}
