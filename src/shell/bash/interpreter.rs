//! What lasts for the whole of a script: the observer, and the bounds on our work.

use log::debug;
use tree_sitter::Tree;

use super::state::ShellState;
use super::syntax;
use crate::shell::action::{CallAction, Observer};
use crate::shell::folders::KnownFolders;
use crate::shell::recorder::Recorder;

// A hook that hangs is worse than a missed `ls`, so what lies beyond these bounds is unclear.
const MOST_NESTING: usize = 100;
const MOST_STEPS: usize = 100_000;

// Visiting a node is one step. Parsing costs steps too, since a loop can `eval` many scripts.
const STEPS_PER_PARSE: usize = 16;
const BYTES_PER_STEP: usize = 64;

/// Goes through a script as a shell would, and tells the observer what it finds.
pub(super) struct Interpreter<'i> {
    pub observer: &'i mut dyn Observer,
    pub folders: KnownFolders<'i>,
    /// What the statement that has just ended printed, if we know it.
    pub printed: Option<String>,
    nesting: usize,
    steps: usize,
}

impl<'i> Interpreter<'i> {
    pub(super) fn new(observer: &'i mut dyn Observer, folders: KnownFolders<'i>) -> Self {
        Self {
            observer,
            folders,
            printed: None,
            nesting: 0,
            steps: 0,
        }
    }

    /// A recorder for what is done in the shell's present working folder.
    pub(super) fn recorder<'r>(&'r mut self, state: &'r ShellState) -> Recorder<'r> {
        Recorder::new(self.observer, self.folders.style, state.cwd.as_deref())
    }

    /// `None` if the script would take too much work.
    pub(super) fn parse(&mut self, source: &str) -> Option<Tree> {
        self.may_parse(source).then(|| syntax::parse(source))?
    }

    /// Counts the work of parsing a script, and tells whether that is within the bounds.
    pub(super) fn may_parse(&mut self, source: &str) -> bool {
        self.steps += STEPS_PER_PARSE + source.len() / BYTES_PER_STEP;
        self.steps < MOST_STEPS
    }

    /// Runs `visit` one level deeper, unless a bound is reached.
    pub(super) fn nested<T: Default>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.steps += 1;
        if self.steps == MOST_STEPS + 1 {
            debug!("the rest of the command is unclear: it takes over {MOST_STEPS} steps");
        }
        if self.nesting >= MOST_NESTING || self.steps > MOST_STEPS {
            self.observer.observe(CallAction::Unclear);
            return T::default();
        }

        self.nesting += 1;
        let result = visit(self);
        self.nesting -= 1;
        result
    }
}
