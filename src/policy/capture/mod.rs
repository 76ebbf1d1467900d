//! Keeping all of a command's output, and showing only what matters of it.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::model::layout::MIB;
use crate::project::local::Local;
use crate::project::owner;

const FOLDER: &str = "captures";
const MOST_KEPT: usize = 50;
const MOST_BYTES: u64 = 256 * MIB;
/// Output up to this size is shown whole.
const SHORT: u64 = 3000;
const HEAD: usize = 10;
const ERRORS: usize = 20;
const TAIL: usize = 20;
const LONGEST_LINE: usize = 200;
const ALARMS: [&str; 11] = [
    "error",
    "fail",
    "panic",
    "fatal",
    "exception",
    "traceback",
    "assert",
    "not ok",
    "错误",
    "失败",
    "ошибк",
];

pub(crate) struct Capture {
    pub id: String,
    path: PathBuf,
}

impl Capture {
    /// Starts an empty one, and drops the oldest beyond the store's bounds.
    pub(crate) fn begin(local: &Local) -> Result<Self> {
        let folder = local.prepare(&format!("{FOLDER}/new"))?.with_file_name("");
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let mut old: Vec<_> = entries
            .filter_map(|it| {
                it.metadata()
                    .and_then(|meta| Ok((meta.modified()?, meta.len(), it.path())))
                    .ok()
            })
            .collect();
        old.sort();
        let mut total = 0;
        for (age, (_, size, path)) in old.iter().rev().enumerate() {
            total += size;
            if age + 1 >= MOST_KEPT || total > MOST_BYTES && age > 0 {
                let _ = fs::remove_file(path);
            }
        }
        let made = tempfile::Builder::new()
            .prefix("c")
            .rand_bytes(6)
            .tempfile_in(&folder)
            .and_then(|it| Ok(it.keep()?.1));
        let path = made.context("cannot store the output; check permissions and space")?;
        owner::inherit(&path);
        Ok(Self {
            id: path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            path,
        })
    }

    pub(crate) fn find(local: &Local, id: &str) -> Result<Self> {
        let path = Some(local.path(FOLDER).join(id))
            .filter(|path| id.chars().all(char::is_alphanumeric) && path.is_file());
        let path = path.with_context(|| format!("there is no capture `{id}`; only the last {MOST_KEPT} are kept, so run the command again"))?;
        Ok(Self {
            id: id.to_owned(),
            path,
        })
    }

    /// Both streams go into the one file, in the order in which they are written.
    pub(crate) fn attach(&self, command: &mut Command) -> Result<()> {
        let file = File::options().append(true).open(&self.path)?;
        command.stdout(file.try_clone()?).stderr(file);
        Ok(())
    }

    pub(crate) fn discard(self) {
        let _ = fs::remove_file(self.path);
    }

    pub(crate) fn reader(&self) -> Result<BufReader<File>> {
        Ok(BufReader::new(File::open(&self.path).with_context(
            || format!("the capture `{}` is gone", self.id),
        )?))
    }

    /// The head, the error lines with their numbers, and the tail.
    pub(crate) fn shortened(&self) -> Result<String> {
        if fs::metadata(&self.path)?.len() <= SHORT {
            let bytes = fs::read(&self.path)?;
            return Ok(anstream::adapter::strip_str(&String::from_utf8_lossy(&bytes)).to_string());
        }
        let (mut reader, mut raw, mut total) = (self.reader()?, Vec::new(), 0);
        let (mut head, mut errors, mut tail, mut alarming) =
            (String::new(), String::new(), VecDeque::new(), 0);
        while reader.by_ref().take(4096).read_until(b'\n', &mut raw)? > 0 {
            if !raw.ends_with(b"\n") {
                reader.skip_until(b'\n')?;
            }
            let line = clipped(&std::mem::take(&mut raw));
            total += 1;
            if total <= HEAD {
                head += &line;
                continue;
            }
            tail.push_back(line);
            let Some(passed) = (tail.len() > TAIL).then(|| tail.pop_front()).flatten() else {
                continue;
            };
            let lower = passed.to_lowercase();
            if ALARMS.iter().any(|word| lower.contains(word)) {
                alarming += 1;
                errors.extend((alarming <= ERRORS).then(|| format!("{}: {passed}", total - TAIL)));
            }
        }
        let (id, hidden) = (&self.id, total.saturating_sub(HEAD + TAIL));
        let shown = if alarming == 0 {
            String::new()
        } else {
            format!(
                "; {} of their {alarming} error lines follow",
                alarming.min(ERRORS)
            )
        };
        let gap = if hidden == 0 {
            String::new()
        } else {
            format!("[{hidden} lines left out{shown}]\n")
        };
        let resume = if errors.is_empty() { "" } else { "[the end]\n" };
        let tail: String = tail.into_iter().collect();
        Ok(format!(
            "{head}{gap}{errors}{resume}{tail}[{total} lines in all: harness capture --show {id} --lines A:B]\n"
        ))
    }
}

/// Without colours, and with only the last state of a line that redraws itself.
fn clipped(raw: &[u8]) -> String {
    let text = String::from_utf8_lossy(raw);
    let plain =
        anstream::adapter::strip_str(text.trim_end().rsplit('\r').next().unwrap_or_default())
            .to_string();
    let kept = &plain[..plain.floor_char_boundary(LONGEST_LINE)];
    format!(
        "{kept}{}\n",
        if kept.len() < plain.len() { "…" } else { "" }
    )
}
