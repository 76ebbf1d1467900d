//! Keeping those actions of a call that concern the project, as effects.

use log::debug;

use super::effect::Effect;
use super::expansion::PatternExpander;
use super::pattern::{self, HarnessMatch};
use super::project_view::ProjectView;
use crate::model::file_edit::FileEdit;
use crate::model::layout;
use crate::project::root;
use crate::shell::pattern::split_at_wildcard;
use crate::shell::{CallAction, Checkpoint, FolderWalk, Observer, Walker, WriteKind};
use crate::text::paths;

/// So many lines count as a read of a file, however long it is.
const LINES_OF_A_READ: usize = 50;

/// How many of the files that a pattern reads are noted.
const MOST_MATCHES_READ: usize = 64;

/// Placing a path takes system calls, so further writes of one call are passed over.
const MOST_WRITES: usize = 4096;

/// Places each action in the project, and drops what lies outside.
pub(super) struct EffectCollector<'p> {
    project: &'p ProjectView<'p>,
    effects: Vec<Effect>,
    writes: usize,
    expander: PatternExpander,
}

impl Observer for EffectCollector<'_> {
    fn observe(&mut self, action: CallAction<'_>) {
        if let CallAction::Reads(file) | CallAction::ReadsLines { file, .. } = action
            && file.contains('*')
        {
            self.use_matches(file);
        }
        match action {
            CallAction::Reads(file) => self.add_for_file(file, Effect::Reads),
            CallAction::ReadsLines { file, lines } if self.counts_as_read(file, lines) => {
                self.add_for_file(file, Effect::Reads);
            }
            CallAction::Uses(file) | CallAction::ReadsLines { file, .. } => {
                self.add_for_file(file, Effect::Uses);
            }
            CallAction::Writes { file, kind } => self.write(file, kind),
            CallAction::Sweeps { folder, names } => self.sweep(folder, names),
            CallAction::Edits { .. } if self.writes > MOST_WRITES => {}
            CallAction::Edits { file, edit } => {
                if let Some(path) = self.project.inside_project(file) {
                    self.add(Effect::Edits(FileEdit {
                        path,
                        ..edit.clone()
                    }));
                }
            }
            CallAction::Runs {
                program,
                arguments,
                case,
            } => {
                let known = arguments
                    .iter()
                    .map(|argument| argument.text().unwrap_or_default());
                self.add(Effect::Runs {
                    program: program.to_owned(),
                    arguments: known.map(str::to_owned).collect(),
                    case,
                });
            }
            CallAction::Walks { path, walk } => self.walk(path, walk),
            CallAction::WalksMatches { pattern, depth } => {
                // Walking each match reaches one level further than the pattern, or all the way.
                let below = if depth == 1 { "*" } else { "**/*" };
                self.expand(&paths::child(pattern, below));
            }
            CallAction::ExpandsPattern(pattern) => self.expand(pattern),
            CallAction::Boots => self.add(Effect::Boots),
            CallAction::Works => self.add(Effect::Works),
            CallAction::Unclear => self.add(Effect::Unclear),
        }
    }

    fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.effects.len())
    }

    /// Only what would get the call refused is taken back.
    fn doubt_since(&mut self, Checkpoint(start): Checkpoint) {
        for effect in &mut self.effects[start..] {
            match effect {
                Effect::Lists(_) | Effect::PassesThrough { .. } => *effect = Effect::Unclear,
                Effect::Runs { .. } => effect.doubt(),
                _ if effect.is_change() => effect.doubt(),
                _ => {}
            }
        }
        self.add(Effect::Unclear);
    }

    fn divert_since(&mut self, Checkpoint(start): Checkpoint) {
        for effect in &mut self.effects[start..] {
            if let Effect::Reads(path) = effect {
                *effect = Effect::Uses(std::mem::take(path));
            }
        }
    }

    fn is_link(&self, path: &str) -> bool {
        self.project.tree.link_target(path).is_some()
    }

    fn doubt_writes_since(&mut self, Checkpoint(start): Checkpoint) {
        for effect in &mut self.effects[start..] {
            if effect.is_change() {
                effect.doubt();
            }
        }
    }

    fn forget_looks_since(&mut self, Checkpoint(start): Checkpoint) {
        let mut since = self.effects.split_off(start);
        since.retain(|effect| {
            effect.is_change()
                || matches!(
                    effect,
                    Effect::Runs { .. } | Effect::InDoubt(_) | Effect::Works
                )
        });
        self.effects.append(&mut since);
    }

    fn is_folder(&self, path: &str) -> bool {
        self.project.tree.is_folder(path)
    }

    fn matches(&mut self, pattern: &str) -> Vec<String> {
        // The project's own path is no pattern, whatever characters it has.
        let root = self.project.work_root();
        let in_project = self
            .project
            .case
            .below(pattern, root)
            .map(|rest| (root, rest));

        match in_project.or_else(|| split_at_wildcard(pattern)) {
            Some((folder, rest)) => self.expander.matches(self.project, folder, rest),
            None => Vec::new(),
        }
    }
}

impl<'p> EffectCollector<'p> {
    pub(super) fn new(project: &'p ProjectView<'p>) -> Self {
        Self {
            project,
            effects: Vec::new(),
            writes: 0,
            expander: PatternExpander::default(),
        }
    }

    pub(super) fn into_effects(self) -> Vec<Effect> {
        self.effects
    }

    fn add(&mut self, effect: Effect) {
        if self.effects.last() != Some(&effect) {
            self.effects.push(effect);
        }
    }

    fn add_for_file(&mut self, file: &str, effect: fn(String) -> Effect) {
        let Some(path) = self.project.inside_project(file) else {
            return;
        };

        if self.project.is_misplaced(file) {
            self.add(Effect::Misses(path));
        } else {
            self.add(effect(path));
        }
    }

    /// `cat src/*` reads files whose rules the pattern itself doesn't call for.
    fn use_matches(&mut self, pattern: &str) {
        let matches = self.matches(&pattern.replace("/**/", "/"));

        for file in matches.iter().take(MOST_MATCHES_READ) {
            if let Some(path) = paths::below(&self.project.spelled(file), self.project.work_root())
                && !layout::is_of_tree(path)
            {
                self.add(Effect::Uses(path.to_owned()));
            }
        }
    }

    /// A write behind a symbolic link counts under both its paths.
    fn write(&mut self, file: &str, kind: WriteKind) {
        self.writes += 1;
        if self.writes > MOST_WRITES {
            return;
        }

        let real = if kind == WriteKind::Text {
            self.project.real_destination(file)
        } else {
            let folder = self.project.real_destination(paths::parent(file));
            self.project
                .spelled(&paths::child(&folder, paths::file_name(file)))
        };

        let as_written = self.project.inside_project_at(file, &real);
        if self.project.is_misplaced(file) {
            self.effects.extend(as_written.map(Effect::Strays));
            return;
        }

        let behind_link = self
            .project
            .inside_project_at(&real, &real)
            .filter(|path| Some(path) != as_written.as_ref());
        for path in as_written.into_iter().chain(behind_link) {
            self.add(Effect::Writes(path.clone()));
            if kind == WriteKind::Entry {
                self.add(Effect::Textless(path));
            }
        }
    }

    fn sweep(&mut self, folder: &str, names: &str) {
        if self.writes > MOST_WRITES || self.project.tree.is_file(folder) {
            return;
        }

        let real = self.project.real_destination(folder);
        if let Some(folder) = self.project.inside_project_at(&real, &real) {
            let names = names.to_owned();
            self.add(Effect::Sweeps { folder, names });
        }
    }

    /// Some lines of a file are a read of it if they are many, or if it has no more.
    fn counts_as_read(&self, file: &str, lines: usize) -> bool {
        if lines >= LINES_OF_A_READ {
            return true;
        }
        let Some(path) = self.project.inside_harness(file) else {
            return false;
        };

        match self.project.tree.text(&path) {
            Ok(Some(text)) => text.lines().count() <= lines,
            Ok(None) | Err(_) => false,
        }
    }

    fn walk(&mut self, path: &str, walk: &FolderWalk) {
        if let Some(inside) = self.project.inside_harness(path) {
            if self.project.tree.is_folder(&inside) {
                self.add(Effect::Lists(inside));
            }
            return;
        }

        let Some(to_harness) = self.project.path_to_harness(path) else {
            return;
        };
        let stops_above_harness = walk.depth <= to_harness.split('/').count();
        if stops_above_harness {
            return;
        }

        let aimed_filter = walk
            .filters
            .iter()
            .find_map(|filter| pattern::kept_in_harness(filter, &to_harness, self.project.case));
        if let Some(rest) = aimed_filter {
            self.list_in_harness(rest);
        } else if !self.skips_harness(walk, &to_harness) {
            let skip_option = skip_option(walk.walker);
            self.add(Effect::PassesThrough { skip_option });
        }
    }

    fn skips_harness(&self, walk: &FolderWalk, to_harness: &str) -> bool {
        let is_excluded = walk
            .filters
            .iter()
            .any(|filter| pattern::excludes_harness(filter, to_harness, self.project.case));

        is_excluded || walk.skips_git_ignored && self.is_harness_git_ignored()
    }

    /// Where the ignore rules can't be read, a false alarm is worse than a miss.
    fn is_harness_git_ignored(&self) -> bool {
        root::ignores_harness(self.project.tree).unwrap_or_else(|error| {
            debug!("taking the harness to be ignored by git: {error:#}");
            true
        })
    }

    /// Adds the listing that it takes to match an absolute pattern.
    fn expand(&mut self, pattern: &str) {
        let Some((folder, rest)) = split_at_wildcard(pattern) else {
            return;
        };
        if self.project.inside_harness(folder).is_some() {
            self.list(folder);
            return;
        }

        let Some(to_harness) = self.project.path_to_harness(folder) else {
            return;
        };
        match pattern::match_harness(rest, &to_harness, self.project.case) {
            HarnessMatch::Aimed(rest) => self.list_in_harness(rest),
            HarnessMatch::InPassing => self.add(Effect::PassesThrough { skip_option: None }),
            HarnessMatch::No => {}
        }
    }

    /// `rest` is what a pattern says after `Agent/`.
    fn list_in_harness(&mut self, rest: &str) {
        let pattern = paths::child(&self.project.harness(), rest);

        match split_at_wildcard(&pattern) {
            Some((folder, _)) => self.list(folder),
            None => self.list(&pattern),
        }
    }

    fn list(&mut self, folder: &str) {
        match self.project.style.resolve(None, folder) {
            Some(folder) => self.walk(&folder, &FolderWalk::one_level()),
            None => self.add(Effect::Unclear),
        }
    }
}

/// What to add to a program's arguments so that it leaves the harness out.
fn skip_option(walker: Walker) -> Option<&'static str> {
    match walker {
        Walker::Ag => Some("--ignore-dir=Agent"),
        Walker::Diff => Some("-x Agent"),
        Walker::Du => Some("--exclude=Agent"),
        Walker::Eza | Walker::Ls | Walker::Tree => Some("-I Agent"),
        Walker::Fd => Some("-E Agent"),
        Walker::Find => Some("-name Agent -prune -o"),
        Walker::FindFromHere => Some("-path ./Agent -prune -o"),
        Walker::Git => Some("-- ':!Agent'"),
        Walker::Grep => Some("--exclude-dir=Agent"),
        Walker::Ripgrep => Some("-g '!/Agent'"),
        Walker::Other => None,
    }
}
