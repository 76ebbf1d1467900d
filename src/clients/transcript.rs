//! Reading a transcript as a stream of records, whichever client wrote it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::{CLIENTS, Client};
use crate::model::event::TranscriptRecord;
use crate::model::layout::MIB;
use crate::project::snapshot::Snapshot;

/// A longer line holds an image or the like, and is skipped.
const LONGEST_LINE: u64 = 32 * MIB;

pub(super) type Sink<'s> = &'s mut dyn FnMut(TranscriptRecord);

pub(super) struct Format {
    /// Given the first lines of a file.
    pub recognises: fn(&str) -> bool,
    pub read: fn(&mut dyn BufRead, Sink<'_>) -> Result<()>,
    /// Where this project's newest conversation is stored.
    pub newest: fn(&Snapshot<'_>) -> Option<PathBuf>,
    /// For a store that is no transcript: copies the conversation out of it.
    pub export: Option<fn(&Snapshot<'_>) -> Option<File>>,
}

pub(crate) struct Transcript {
    pub client: &'static Client,
    pub path: PathBuf,
    file: File,
}

impl Client {
    pub(crate) fn read_transcript(&self, input: &mut dyn BufRead, sink: Sink<'_>) -> Result<()> {
        self.transcripts
            .as_ref()
            .map_or(Ok(()), |format| (format.read)(input, sink))
    }

    /// Whether the transcript shows a compaction past the offset `seen`, which moves to its end.
    pub(crate) fn has_compacted(&self, transcript: &Path, seen: &mut u64) -> bool {
        let Some(mark) = self.compaction_mark.filter(|_| transcript.is_file()) else {
            return false;
        };
        let mut added = Vec::new();
        let read = File::open(transcript).and_then(|mut file| {
            let end = file.metadata()?.len();
            let start = file.seek(SeekFrom::Start(
                (*seen).clamp(end.saturating_sub(LONGEST_LINE), end),
            ))?;
            *seen = end;
            file.take(end - start).read_to_end(&mut added)
        });
        read.is_ok() && memchr::memmem::find(&added, mark.as_bytes()).is_some()
    }
}

impl Transcript {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        if !path.is_file() {
            bail!(
                "{}: there is no such regular file; name a transcript",
                path.display()
            );
        }
        let unreadable = || format!("{}: cannot be read; check its permissions", path.display());
        let (mut file, mut head) = (File::open(path).with_context(unreadable)?, Vec::new());
        Read::by_ref(&mut file)
            .take(MIB)
            .read_to_end(&mut head)
            .and_then(|_| file.rewind())
            .with_context(unreadable)?;
        let head = String::from_utf8_lossy(&head);
        let wrote_it = |client: &&Client| {
            client
                .transcripts
                .as_ref()
                .is_some_and(|it| (it.recognises)(head.trim_start_matches('\u{feff}')))
        };
        let client = CLIENTS.into_iter().find(wrote_it).with_context(|| {
            format!("{}: not a transcript of Claude Code, Codex or Gemini CLI, nor from `opencode export`; name one", path.display())
        })?;
        Ok(Self {
            client,
            path: path.to_owned(),
            file,
        })
    }

    pub(crate) fn newest(snapshot: &Snapshot<'_>) -> Result<Self> {
        let stored = |client: &'static Client| {
            let format = client.transcripts.as_ref()?;
            Some((client, format, (format.newest)(snapshot)?))
        };
        let mut found: Vec<_> = CLIENTS.into_iter().filter_map(stored).collect();
        found.sort_by_key(|(.., path)| std::cmp::Reverse(modified(path)));
        let opened = found.into_iter().find_map(|(client, format, path)| {
            let file = format
                .export
                .map_or_else(|| File::open(&path).ok(), |export| export(snapshot))?;
            Some(Self { client, path, file })
        });
        opened.context("no client has a transcript of this project; name a file")
    }

    pub(crate) fn read(&self, sink: Sink<'_>) -> Result<()> {
        let read = self
            .client
            .read_transcript(&mut BufReader::with_capacity(1 << 16, &self.file), sink);
        read.with_context(|| format!("{}: cannot be read as a transcript", self.path.display()))
    }
}

/// Parses the lines that hold one of `marks`. Formats are internal, so odd lines are skipped.
pub(super) fn each_line(
    input: &mut dyn BufRead,
    marks: &[&str],
    mut visit: impl FnMut(&Value),
) -> Result<()> {
    let finders: Vec<_> = marks.iter().map(memchr::memmem::Finder::new).collect();
    let mut line = Vec::new();
    while input.take(LONGEST_LINE).read_until(b'\n', &mut line)? > 0 {
        if line.len() as u64 == LONGEST_LINE {
            input.skip_until(b'\n')?;
        } else if finders.iter().any(|finder| finder.find(&line).is_some())
            && let Ok(record) =
                serde_json::from_slice(line.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&line))
        {
            visit(&record);
        }
        line.clear();
    }
    Ok(())
}

/// Whether one of the first lines is a record that passes `test`.
pub(super) fn starts_with_record(head: &str, test: impl Fn(&Value) -> bool) -> bool {
    head.lines()
        .take(20)
        .filter_map(|line| serde_json::from_str(line).ok())
        .any(|record| test(&record))
}

/// All the text in a message's content, however it is nested.
pub(super) fn all_text(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().map(all_text).collect::<Vec<_>>().join("\n"),
        Value::Object(part) => {
            let keys = [
                "text",
                "content",
                "functionResponse",
                "response",
                "output",
                "error",
            ];
            keys.iter()
                .filter_map(|key| part.get(*key))
                .map(all_text)
                .collect()
        }
        _ => String::new(),
    }
}

pub(super) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn count(number: &Value) -> u64 {
    number.as_u64().unwrap_or(0)
}

/// The files in `folder`, the newest first.
pub(super) fn by_age(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|it| it.path())
        .collect();
    paths.sort_by_cached_key(|path| std::cmp::Reverse(modified(path)));
    paths
}

pub(super) fn modified(path: &Path) -> Option<std::time::SystemTime> {
    fs::metadata(path).and_then(|found| found.modified()).ok()
}
