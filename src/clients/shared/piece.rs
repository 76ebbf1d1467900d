//! What connecting a client puts into a project.

use super::json_file::JsonSetting;
use super::own_file::OwnFile;
use crate::model::layout;
use crate::model::words::Language;

use crate::project::snapshot::Snapshot;
use crate::text::region::Region;

const IMPORT_REGION: Region = Region::markdown("pointer").with_wording(|| IMPORT.into());
const IMPORT: &str = "@./AGENTS.md\n";
const IMPORT_SPELLINGS: [&str; 2] = ["@AGENTS.md", "@./AGENTS.md"];

/// Our part of one file.
pub(crate) struct Piece {
    pub path: &'static str,
    pub content: PieceContent,
    /// It only points to Quest.md, so the client's hooks work without it.
    pub is_optional: bool,
}

pub(crate) enum PieceContent {
    /// Marked lines in a text file that is the user's.
    Region { region: Region, text: String },
    /// Entries in a settings file that is the user's.
    Json(Vec<JsonSetting>),
    /// A file that is ours alone. Its first line shows that it is.
    WholeFile(OwnFile),
}

impl Piece {
    pub(crate) fn region(path: &'static str, region: Region, text: impl Into<String>) -> Self {
        let text = text.into();
        let content = PieceContent::Region { region, text };

        Self::new(path, content)
    }

    pub(crate) fn json(path: &'static str, settings: Vec<JsonSetting>) -> Self {
        let content = PieceContent::Json(settings);

        Self::new(path, content)
    }

    pub(crate) fn whole_file(path: &'static str, file: OwnFile) -> Self {
        let content = PieceContent::WholeFile(file);

        Self::new(path, content)
    }

    fn new(path: &'static str, content: PieceContent) -> Self {
        Self {
            path,
            content,
            is_optional: false,
        }
    }

    pub(crate) fn optional(self) -> Self {
        Self {
            is_optional: true,
            ..self
        }
    }
}

/// How much of the harness and its wiring git sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Visibility {
    Tracked,
    /// Git ignores the harness.
    Private,
    /// Git ignores the wiring too.
    Stealth,
}

impl Visibility {
    pub(crate) const ALL: [Self; 3] = [Self::Private, Self::Tracked, Self::Stealth];
}

/// The project that a client's pieces are chosen for.
pub(crate) struct WiringTarget<'a> {
    pub snapshot: &'a Snapshot<'a>,
    pub visibility: Visibility,
}

impl<'a> WiringTarget<'a> {
    /// `private` says that git ignores the harness.
    pub(crate) fn new(snapshot: &'a Snapshot<'a>, private: bool) -> Self {
        let visibility = if private {
            Visibility::Private
        } else {
            Visibility::Tracked
        };

        Self {
            snapshot,
            visibility,
        }
    }

    pub(crate) fn stealth(snapshot: &'a Snapshot<'a>) -> Self {
        Self {
            snapshot,
            visibility: Visibility::Stealth,
        }
    }

    pub(crate) fn is_private(&self) -> bool {
        self.visibility != Visibility::Tracked
    }

    /// Our lines of AGENTS.md in a personal file, since a stealth harness may not get them there.
    pub(crate) fn personal_entry(&self, file: &'static str, region: Region) -> Option<Piece> {
        (self.visibility == Visibility::Stealth).then(|| self.entry(file, region))
    }

    /// Imports AGENTS.md into `file`, unless that or a file in `also_read` leads there already.
    pub(crate) fn import_agents(&self, file: &'static str, also_read: &[&str]) -> Option<Piece> {
        if self.leads_to_agents(file) || also_read.iter().any(|path| self.leads_to_agents(path)) {
            return None;
        }

        Some(Piece::region(file, IMPORT_REGION, IMPORT).optional())
    }

    /// Repeats our lines of AGENTS.md in a file that, where it exists, the client reads instead.
    pub(crate) fn repeat_entry(&self, file: &'static str, region: Region) -> Option<Piece> {
        let exists = self.snapshot.tree.is_file(file);

        exists.then(|| self.entry(file, region).optional())
    }

    fn entry(&self, file: &'static str, region: Region) -> Piece {
        let region = region.with_wording(|| Language::in_each("entry"));
        let entry = self.snapshot.language().word("entry");

        Piece::region(file, region, entry)
    }

    /// Whether the user has made `path` a link to AGENTS.md, or imports that in it.
    fn leads_to_agents(&self, path: &str) -> bool {
        let tree = self.snapshot.tree;

        // If it can't be read, our import is added, or that write is refused.
        let text = tree.text(path).ok().flatten().unwrap_or_default();
        let users_text = IMPORT_REGION.remove(&text).unwrap_or_default();
        let imports_it = users_text
            .split_whitespace()
            .any(|word| IMPORT_SPELLINGS.contains(&word));

        imports_it || (tree.exists(path) && tree.real_path(path) == tree.real_path(layout::AGENTS))
    }
}
