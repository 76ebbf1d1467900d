//! What every command is given.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};

use super::flags::Global;
use super::printer::Printer;
use super::{logging, prompt};
use crate::change::journal::Journal;
use crate::change::replaced::ReplacedFiles;
use crate::change::writer::Writer;
use crate::model::environment::Environment;
use crate::model::layout::MIB;
use crate::project::disk::Disk;
use crate::project::root;
use crate::project::snapshot::Snapshot;
use crate::text::document::Document;
use crate::text::paths;

pub(super) struct Context<'a> {
    pub environment: Environment,
    pub printer: &'a Printer,
    pub dry_run: bool,
    pub yes: bool,
}

impl<'a> Context<'a> {
    pub(super) fn new(global: &Global, printer: &'a Printer) -> Result<Self> {
        let mut environment = Environment::read()?;
        if let Some(level) = logging::level(&environment) {
            logging::start(level, env_logger::Target::Stderr);
        }
        if let Some(folder) = &global.folder {
            let real = environment
                .cwd
                .join(folder)
                .canonicalize()
                .ok()
                .filter(|it| it.is_dir());
            environment.cwd = real.with_context(|| {
                format!("{}: there is no such folder; check `-C`", folder.display())
            })?;
        }
        Ok(Self {
            environment,
            printer,
            dry_run: global.dry_run,
            yes: global.yes,
        })
    }

    /// The project around the working folder.
    pub(super) fn project(&self) -> Result<Disk> {
        Ok(Disk::new(&root::require(&self.environment.cwd)?))
    }

    /// The project, or else the working folder, for commands that need no project.
    pub(super) fn project_or_here(&self) -> Disk {
        self.project()
            .unwrap_or_else(|_| Disk::loose(&self.environment.cwd))
    }

    /// A snapshot for a command that only reads.
    pub(super) fn read<'s>(&'s self, disk: &'s Disk) -> Result<Snapshot<'s>> {
        self.mention_pending(disk);
        Snapshot::load(disk, &self.environment)
    }

    pub(super) fn mention_pending(&self, disk: &Disk) {
        // While its writer holds the lock, a pending change is merely under way.
        let is_pending = || Journal::new(disk.local()).is_pending();
        if is_pending()
            && Writer::try_lock(disk, self.environment.now)
                .map_or(true, |lock| lock.is_some() && is_pending())
        {
            self.printer
                .warn("a change was interrupted; `harness sync` finishes it");
        }

        for late in ReplacedFiles::load(disk.local()).late_texts() {
            self.printer.warn(&format!(
"{}: another program wrote to it after we replaced it; `harness sync` brings that text back",
late.path()
));
        }
    }

    pub(super) fn absolute(&self, typed: &Path) -> PathBuf {
        paths::join(
            &paths::from_native(&self.environment.cwd),
            &paths::from_native(typed),
        )
        .into()
    }

    /// A path that the user typed, as the project's trees know it.
    pub(super) fn in_project(&self, disk: &Disk, typed: &Path) -> String {
        paths::relative(
            &paths::from_native(disk.root()),
            &paths::from_native(&self.absolute(typed)),
        )
    }

    /// A text file that the user named; `-` is standard input.
    pub(super) fn read_text(&self, typed: &Path) -> Result<String> {
        let (limit, name) = (64 * MIB, typed.display().to_string());
        let path = paths::from_native(&self.absolute(typed));
        let bytes = match name.as_str() {
            "-" => read_stdin(limit)?,
            _ => Disk::loose(&self.environment.cwd)
                .tree()
                .read(&path, limit)
                .map_err(|cause| cause.at(&name))?,
        };
        Ok(Document::decode(bytes).context(name)?.text)
    }

    /// Whether a person is there to answer questions.
    pub(super) fn may_ask(&self) -> bool {
        !self.yes && !self.printer.json && io::stdin().is_terminal() && io::stderr().is_terminal()
    }

    /// `action` completes "This would …".
    pub(super) fn consent(&self, action: &str) -> Result<()> {
        if self.yes || self.dry_run {
            return Ok(());
        }
        if !self.may_ask() {
            bail!("this would {action}; add `--yes` to agree, or `--dry-run` to look first");
        }
        if !prompt::confirm(&format!("This will {action}. Go on?"), false)? {
            bail!("not agreed, so nothing was changed");
        }
        Ok(())
    }
}

pub(super) fn read_stdin(limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin()
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .context("cannot read standard input")?;
    if bytes.len() as u64 > limit {
        bail!("standard input is over the limit of {} MiB", limit / MIB);
    }
    Ok(bytes)
}
