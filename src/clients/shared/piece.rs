//! What connecting a client puts into a project.

use super::binary::Binary;
use super::json_file::JsonSetting;
use super::own_file::OwnFile;
use crate::model::layout;
use crate::model::words::Language;
use crate::project::snapshot::Snapshot;

use crate::text::region::Region;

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

    /// Whether the two would go into the same part of the same file.
    pub(crate) fn has_place_of(&self, other: &Self) -> bool {
        self.path == other.path && self.region_name() == other.region_name()
    }

    fn region_name(&self) -> Option<&'static str> {
        match &self.content {
            PieceContent::Region { region, .. } => Some(region.name()),
            PieceContent::Json(_) | PieceContent::WholeFile(_) => None,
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

/// Which of a client's pieces are asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Selection {
    /// Those that fit the project's files as they are now.
    Wanted,
    /// Also those that may have fitted when it was connected.
    Possible,
}

/// The project that a client's pieces are chosen for.
pub(crate) struct WiringTarget<'a> {
    pub snapshot: &'a Snapshot<'a>,
    pub visibility: Visibility,
    pub selection: Selection,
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
            selection: Selection::Wanted,
        }
    }

    pub(crate) fn stealth(snapshot: &'a Snapshot<'a>) -> Self {
        Self {
            snapshot,
            visibility: Visibility::Stealth,
            selection: Selection::Wanted,
        }
    }

    pub(crate) fn binary(&self) -> Binary {
        Binary::for_project(self.snapshot.tree)
    }

    pub(crate) fn is_private(&self) -> bool {
        self.visibility != Visibility::Tracked
    }

    /// Our lines of AGENTS.md in a personal file, since a stealth harness may not get them there.
    pub(crate) fn personal_entry(&self, file: &'static str, region: Region) -> Option<Piece> {
        (self.visibility == Visibility::Stealth).then(|| self.entry(file, region))
    }

    /// Repeats our lines of AGENTS.md in a file that, where it exists, the client reads instead.
    pub(crate) fn repeat_entry(&self, file: &'static str, region: Region) -> Option<Piece> {
        let exists = self.snapshot.tree.is_file(file);
        let is_needed = self.selection == Selection::Possible || !self.leads_to_quest(file, region);

        (exists && is_needed).then(|| self.entry(file, region).optional())
    }

    /// Whether `file` does so outside `region`, as when it is a link to another client's file.
    pub(super) fn leads_to_quest(&self, file: &str, region: Region) -> bool {
        let tree = self.snapshot.tree;
        let real = tree.behind_link(file);
        if real == tree.behind_link(layout::AGENTS) {
            return true;
        }

        let text = tree.text(&real).ok().flatten().unwrap_or_default();
        let rest = with_entry_wording(region).remove(&text);
        rest.is_ok_and(|rest| rest.contains(layout::QUEST))
    }

    pub(super) fn entry(&self, file: &'static str, region: Region) -> Piece {
        let region = with_entry_wording(region);
        let entry = self.snapshot.language().word("entry");

        Piece::region(file, region, entry)
    }
}

/// Without its wording, a region's lines would be taken for the user's.
pub(super) fn with_entry_wording(region: Region) -> Region {
    region.with_wording(|| Language::in_each("entry"))
}
