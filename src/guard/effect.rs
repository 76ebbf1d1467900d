//! What a call touches, as far as that concerns the harness.

use super::pattern;
use super::scene::ProjectView;
use crate::project::root;
use crate::text::paths;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// Aimed at listing this folder of the harness. Paths are relative to the project root.
    Lists(String),
    /// A wider walk that passes through `Agent/`, with the flag that would leave it out.
    PassesThrough(&'static str),
    /// It may list something, but we can't tell what.
    Unclear,
    Reads(String),
    /// Uses a file without showing it whole: a search in it, a copy, a run.
    Uses(String),
    Writes(String),
    /// Runs `harness boot`.
    Boots,
    /// Runs a program that does more than look around.
    Works,
}

/// A word of a command, after expansion.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Arg {
    Text(String),
    /// Stands for whatever the pattern matches.
    Glob(String),
    Unknown,
}

/// How a program goes through a folder.
#[derive(Clone, Debug)]
pub(super) struct Walk {
    /// 1 lists only the folder itself.
    pub depth: usize,
    /// Patterns for the paths to keep; a leading `!` leaves them out.
    pub filters: Vec<String>,
    /// It skips what git ignores.
    pub heeds_git: bool,
    pub exclusion: &'static str,
}

pub(super) struct Effects<'s> {
    pub scene: &'s ProjectView<'s>,
    list: Vec<Effect>,
}

impl Arg {
    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Glob(text) => Some(text),
            Self::Unknown => None,
        }
    }
}

impl Walk {
    pub(super) fn listing() -> Self {
        Self {
            depth: 1,
            ..Self::deep("")
        }
    }

    pub(super) fn deep(exclusion: &'static str) -> Self {
        Self {
            depth: usize::MAX,
            filters: Vec::new(),
            heeds_git: false,
            exclusion,
        }
    }
}

impl<'s> Effects<'s> {
    pub(super) fn new(scene: &'s ProjectView<'s>) -> Self {
        Self {
            scene,
            list: Vec::new(),
        }
    }

    pub(super) fn into_list(self) -> Vec<Effect> {
        self.list
    }

    pub(super) fn add(&mut self, effect: Effect) {
        if self.list.last() != Some(&effect) {
            self.list.push(effect);
        }
    }

    pub(super) fn count(&self) -> usize {
        self.list.len()
    }

    /// Takes back the listings found since `start`, as they may be misreadings.
    pub(super) fn doubt(&mut self, start: usize) {
        for effect in &mut self.list[start..] {
            if matches!(effect, Effect::Lists(_) | Effect::PassesThrough(_)) {
                *effect = Effect::Unclear;
            }
        }
        self.add(Effect::Unclear);
    }

    pub(super) fn read(&mut self, cwd: Option<&str>, file: &Arg) {
        self.file(cwd, file, Effect::Reads);
    }

    /// So many lines of a file are a read of it if it has no more, or if they are a good part.
    pub(super) fn peek(&mut self, cwd: Option<&str>, file: &Arg, lines: usize) {
        const A_GOOD_PART: usize = 50;
        // Of a file whose lines we can't count, a few lines are no read.
        let text = || {
            self.scene
                .tree
                .text(&self.scene.inside_harness(&absolute(cwd, file)?)?)
                .ok()?
        };
        if lines >= A_GOOD_PART || text().is_some_and(|text| text.lines().count() <= lines) {
            self.read(cwd, file)
        } else {
            self.uses(cwd, file)
        }
    }

    /// What was read since `start` went to a file or a filter, not to the agent.
    pub(super) fn divert(&mut self, start: usize) {
        for effect in &mut self.list[start..] {
            if let Effect::Reads(path) = effect {
                *effect = Effect::Uses(std::mem::take(path));
            }
        }
    }

    pub(super) fn uses(&mut self, cwd: Option<&str>, file: &Arg) {
        self.file(cwd, file, Effect::Uses);
    }

    pub(super) fn write(&mut self, cwd: Option<&str>, file: &Arg) {
        self.file(cwd, file, Effect::Writes);
    }

    pub(super) fn is_link(&self, cwd: Option<&str>, target: &Arg) -> bool {
        let is_bare = target
            .text()
            .is_some_and(|path| !path.ends_with(['/', '.']));
        is_bare
            && absolute(cwd, target)
                .is_some_and(|path| self.scene.tree.link_target(&path).is_some())
    }

    /// A search of a file, or of everything below a folder.
    pub(super) fn search(&mut self, cwd: Option<&str>, target: &Arg, walk: &Walk) {
        self.uses(cwd, target);
        self.walk(cwd, target, walk);
    }

    pub(super) fn walk(&mut self, cwd: Option<&str>, target: &Arg, walk: &Walk) {
        let Some(path) = absolute(cwd, target) else {
            return self.add(Effect::Unclear);
        };
        if walk.depth == 0 {
            return;
        }
        if let Arg::Glob(_) = target {
            // Each match is walked, which reaches one level further, or all the way.
            let below = if walk.depth == 1 { "*" } else { "**/*" };
            // No flag leaves out a folder that the shell has put among the operands.
            self.follow_pattern(&paths::child(&path, below), &Walk::deep(""));
        } else if let Some(inside) = self.scene.inside_harness(&path) {
            if self.scene.tree.is_folder(&inside) {
                self.add(Effect::Lists(inside));
            }
        } else if let Some(way) = self.scene.way_to_harness(&path) {
            if walk.depth <= way.split('/').count() {
                return;
            }
            if let Some(rest) = walk
                .filters
                .iter()
                .find_map(|it| pattern::aims_at(it, &way))
            {
                self.lists_below(rest);
            } else {
                self.pass_through(walk, &way);
            }
        }
    }

    /// The folders that matching a pattern lists.
    pub(super) fn glob(&mut self, cwd: Option<&str>, pattern: &str) {
        match absolute(cwd, &Arg::Glob(pattern.to_owned())) {
            Some(path) => self.follow_pattern(&path, &Walk::deep("")),
            None => self.add(Effect::Unclear),
        }
    }

    fn follow_pattern(&mut self, pattern: &str, walk: &Walk) {
        let Some((fixed, wild)) = pattern::split_at_wildcard(pattern) else {
            return;
        };
        if self.scene.inside_harness(fixed).is_some() {
            return self.walk(None, &Arg::Text(fixed.to_owned()), &Walk::listing());
        }
        let Some(way) = self.scene.way_to_harness(fixed) else {
            return;
        };
        match pattern::reach(wild, &way) {
            pattern::HarnessMatch::Aimed(rest) => self.lists_below(rest),
            pattern::HarnessMatch::InPassing => self.pass_through(walk, &way),
            pattern::HarnessMatch::No => {}
        }
    }

    /// `rest` is what a pattern says after `Agent/`.
    fn lists_below(&mut self, rest: &str) {
        let pattern = paths::child(&self.scene.harness(), rest);
        let folder =
            pattern::split_at_wildcard(&pattern).map_or(pattern.as_str(), |(fixed, _)| fixed);
        self.walk(None, &Arg::Text(folder.to_owned()), &Walk::listing());
    }

    fn pass_through(&mut self, walk: &Walk, way: &str) {
        let excludes = |filter: &String| {
            filter
                .strip_prefix('!')
                .is_some_and(|it| pattern::covers(it, way))
        };
        // Where the ignore rules can't be read, a false alarm is worse than a miss.
        let is_ignored = || root::ignores_harness(self.scene.tree).unwrap_or(true);
        if !(walk.filters.iter().any(excludes) || walk.heeds_git && is_ignored()) {
            self.add(Effect::PassesThrough(walk.exclusion));
        }
    }

    fn file(&mut self, cwd: Option<&str>, file: &Arg, effect: fn(String) -> Effect) {
        if let Some(path) = absolute(cwd, file).and_then(|path| self.scene.inside_project(&path)) {
            self.add(effect(path));
        }
    }
}

fn absolute(cwd: Option<&str>, arg: &Arg) -> Option<String> {
    let path = arg.text()?;
    Some(paths::join(
        if paths::is_absolute(path) { "" } else { cwd? },
        path,
    ))
}
