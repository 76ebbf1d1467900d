//! Where the harness lies, and the verdict on a call's effects.

use std::sync::OnceLock;

use serde::Serialize;

use super::effect::Effect;
use crate::model::config::GuardMode;
use crate::model::layers::Layers;
use crate::model::layout;
use crate::model::skill::Layer;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::text::paths;

/// From the mildest to the gravest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    #[default]
    Allow,
    Unknown,
    Incidental,
    Deny,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Judgement {
    pub verdict: Verdict,
    /// For a denial, what the call is aimed at. For an incidental walk, the flag that avoids it.
    pub subject: String,
    pub isolated: bool,
}

pub(crate) struct ProjectView<'a> {
    pub(super) tree: &'a dyn Tree,
    pub(super) root: String,
    pub(super) home: Option<String>,
    real_harness: OnceLock<String>,
}

impl Judgement {
    /// Isolation holds in every mode.
    pub(crate) fn blocks(&self, mode: GuardMode) -> bool {
        self.isolated
            || match mode {
                GuardMode::Off | GuardMode::Warn => false,
                GuardMode::Deny => self.verdict == Verdict::Deny,
                GuardMode::Strict => self.verdict >= Verdict::Incidental,
            }
    }
}

impl<'a> ProjectView<'a> {
    pub(crate) fn of(snapshot: &Snapshot<'a>) -> Self {
        let home = snapshot.environment.home.as_deref().map(paths::from_native);
        Self {
            tree: snapshot.tree,
            root: paths::from_native(snapshot.root),
            home,
            real_harness: OnceLock::new(),
        }
    }

    pub(crate) fn root(&self) -> &str {
        &self.root
    }

    pub(crate) fn judge(&self, effects: &[Effect]) -> Judgement {
        let judge = |effect: &Effect| {
            let (verdict, subject) = match effect {
                Effect::Lists(path) | Effect::Reads(path) | Effect::Uses(path)
                    if self.is_isolated(path) =>
                {
                    return Judgement {
                        verdict: Verdict::Deny,
                        subject: path.clone(),
                        isolated: true,
                    };
                }
                Effect::Lists(folder) => (Verdict::Deny, folder.as_str()),
                Effect::PassesThrough(exclusion) => (Verdict::Incidental, *exclusion),
                Effect::Unclear => (Verdict::Unknown, ""),
                _ => (Verdict::Allow, ""),
            };
            Judgement {
                verdict,
                subject: subject.to_owned(),
                isolated: false,
            }
        };
        effects
            .iter()
            .rev()
            .map(judge)
            .max_by_key(|it| (it.isolated, it.verdict))
            .unwrap_or_default()
    }

    pub(super) fn harness(&self) -> String {
        paths::child(&self.root, layout::AGENT)
    }

    pub(super) fn expand_home(&self, path: &str) -> String {
        let expanded = self
            .home
            .as_ref()
            .and_then(|home| paths::rebase(path, "~", home));
        expanded.unwrap_or_else(|| path.to_owned())
    }

    /// An absolute path as a path of the project, through any symbolic links.
    pub(super) fn inside_project(&self, path: &str) -> Option<String> {
        let real = self.real(path);
        let in_harness = paths::rebase(&real, self.real_harness(), layout::AGENT);
        let as_typed = paths::below(path, &self.root).map(str::to_owned);
        in_harness
            .or(as_typed)
            .or_else(|| paths::below(&real, &self.root).map(str::to_owned))
    }

    pub(super) fn inside_harness(&self, path: &str) -> Option<String> {
        self.inside_project(path)
            .filter(|inside| paths::is_within(inside, layout::AGENT))
    }

    /// The way down from `folder` to the harness, if it lies below.
    pub(super) fn way_to_harness(&self, folder: &str) -> Option<String> {
        paths::below(&self.harness(), &self.real(folder)).map(str::to_owned)
    }

    fn is_isolated(&self, path: &str) -> bool {
        // A folder that was moved out by hand is still isolated by its record, as is a merge base.
        let recorded = || {
            let layers: Layers = self
                .tree
                .toml(layout::LAYERS)
                .ok()
                .flatten()
                .unwrap_or_default();
            let isolated = layers
                .skills
                .iter()
                .filter(|(_, it)| it.layer == Layer::Isolation);
            let mut places = isolated.flat_map(|(name, it)| {
                let home = paths::child(layout::SKILLS, it.from.as_deref().unwrap_or(name));
                [
                    layout::source_of(name),
                    paths::child(layout::BASES, &home),
                    home,
                ]
            });
            places.any(|place| paths::is_within(path, &place))
        };
        if ![layout::SKILLS, layout::RECORDS]
            .iter()
            .any(|top| paths::is_within(path, top))
        {
            return false;
        }
        paths::is_within(path, layout::ISOLATED) || recorded() && self.tree.exists(path)
    }

    fn real(&self, path: &str) -> String {
        let in_tree = paths::below(path, &self.root).unwrap_or(path);
        self.tree
            .real_path(in_tree)
            .unwrap_or_else(|| path.to_owned())
    }

    fn real_harness(&self) -> &str {
        self.real_harness.get_or_init(|| self.real(&self.harness()))
    }
}
