//! Reading a transcript as a stream of records, whichever client wrote it.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use log::debug;

use super::client::{Client, CompactionMark, HookProtocol, TranscriptFormat};
use super::registry::{self, VOCABULARY};
use super::shared::records::{self, LONGEST_LINE, Sink};
use crate::model::event::History;
use crate::model::layout::MIB;
use crate::project::snapshot::Snapshot;

const BUFFER_BYTES: usize = 64 * 1024;

/// An open transcript, and the client that wrote it.
pub(crate) struct Transcript {
    pub client: &'static Client,
    pub path: PathBuf,
    /// Why conversations that may be newer than this one could not be opened.
    pub passed_over: Vec<String>,
    file: File,
}

impl Transcript {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let shown = path.display();
        if !path.is_file() {
            bail!("{shown}: there is no such regular file; name a transcript");
        }

        let unreadable = || format!("{shown}: cannot be read; check its permissions");
        let mut file = File::open(path).with_context(unreadable)?;
        let head = read_head(&mut file).with_context(unreadable)?;

        let Some(client) = writer_of(head.trim_start_matches('\u{feff}')) else {
            bail!("{shown}: not a transcript {}; name one", known_formats());
        };
        debug!("{shown} is a transcript of {}", client.title);

        Ok(Self {
            client,
            path: path.to_owned(),
            passed_over: Vec::new(),
            file,
        })
    }

    /// This project's newest conversation with any client.
    pub(crate) fn newest(snapshot: &Snapshot<'_>) -> Result<Self> {
        let mut stored: Vec<StoredConversation> = registry::all()
            .filter_map(|client| StoredConversation::newest(client, snapshot))
            .collect();
        stored.sort_by_key(|conversation| Reverse(records::modified(&conversation.path)));

        let mut passed_over = Vec::new();
        for conversation in stored {
            match conversation.open(snapshot) {
                Ok(Some(file)) => {
                    return Ok(Self {
                        client: conversation.client,
                        path: conversation.path,
                        passed_over,
                        file,
                    });
                }
                Ok(None) => {}
                Err(error) => passed_over.push(format!(
                    "the conversations of {} are passed over: {error:#}",
                    conversation.client.title
                )),
            }
        }

        if passed_over.is_empty() {
            bail!("no client has a transcript of this project; name a file");
        }
        bail!("{}; name a file", passed_over.join("; "))
    }

    pub(crate) fn read(&self, sink: Sink<'_>) -> Result<()> {
        let mut input = BufReader::with_capacity(BUFFER_BYTES, &self.file);

        self.client
            .read_transcript(&mut input, sink)
            .with_context(|| format!("{}: cannot be read as a transcript", self.path.display()))
    }
}

impl Client {
    /// Reads nothing for a client whose transcripts we don't know.
    pub(crate) fn read_transcript(&self, input: &mut dyn BufRead, sink: Sink<'_>) -> Result<()> {
        match &self.transcripts {
            Some(format) => (format.read)(input, VOCABULARY, sink),
            None => Ok(()),
        }
    }
}

impl HookProtocol {
    /// What the model has before it, if the transcript tells. This reads the whole file.
    pub(crate) fn history_in(&self, transcript: &Path) -> Option<History> {
        let replay = self.replay_history.filter(|_| transcript.is_file())?;

        replay(&mut io::BufReader::new(File::open(transcript).ok()?))
    }

    /// Whether the transcript shows a compaction past the offset `seen`, which moves to its end.
    pub(crate) fn has_compacted(
        &self,
        transcript: &Path,
        is_subagents: bool,
        seen: &mut u64,
    ) -> bool {
        let mark = match self.compaction_mark {
            Some(CompactionMark::Anyones(mark)) => mark,
            Some(CompactionMark::Subagents(mark)) if is_subagents => mark,
            Some(CompactionMark::Subagents(_)) | None => return false,
        };
        if !transcript.is_file() {
            return false;
        }

        read_unseen(transcript, seen)
            .is_ok_and(|added| memchr::memmem::find(&added, mark.as_bytes()).is_some())
    }
}

/// Where a client keeps a conversation: a transcript file, or a store to export it from.
struct StoredConversation {
    client: &'static Client,
    format: &'static TranscriptFormat,
    path: PathBuf,
}

impl StoredConversation {
    fn newest(client: &'static Client, snapshot: &Snapshot<'_>) -> Option<Self> {
        let format = client.transcripts.as_ref()?;
        let path = (format.newest)(snapshot)?;
        debug!("{} has a conversation in {}", client.title, path.display());

        Some(Self {
            client,
            format,
            path,
        })
    }

    /// `None` if a store holds no conversation of this project.
    fn open(&self, snapshot: &Snapshot<'_>) -> Result<Option<File>> {
        match &self.format.export {
            Some(export) => (export.run)(snapshot),
            None => File::open(&self.path)
                .map(Some)
                .with_context(|| self.path.display().to_string()),
        }
    }
}

/// The start of the file, which is then rewound.
fn read_head(file: &mut File) -> io::Result<String> {
    let mut head = Vec::new();
    Read::by_ref(file).take(MIB).read_to_end(&mut head)?;
    file.rewind()?;

    Ok(String::from_utf8_lossy(&head).into_owned())
}

fn writer_of(head: &str) -> Option<&'static Client> {
    registry::all().find(|client| {
        let format = client.transcripts.as_ref();
        format.is_some_and(|format| (format.recognises)(head))
    })
}

/// Completes "not a transcript …".
fn known_formats() -> String {
    let mut titles = Vec::new();
    let mut exports = String::new();

    for client in registry::all() {
        let Some(format) = &client.transcripts else {
            continue;
        };
        match &format.export {
            Some(export) => exports += &format!(", nor from `{}`", export.command),
            None => titles.push(client.title),
        }
    }

    format!("of {}{exports}", registry::alternatives(&titles))
}

/// What was added past the offset `seen`, or the end of that if it is very long.
fn read_unseen(path: &Path, seen: &mut u64) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let end = file.metadata()?.len();
    let start = (*seen).clamp(end.saturating_sub(LONGEST_LINE), end);

    file.seek(SeekFrom::Start(start))?;
    *seen = end;

    let mut added = Vec::new();
    file.take(end - start).read_to_end(&mut added)?;
    Ok(added)
}
