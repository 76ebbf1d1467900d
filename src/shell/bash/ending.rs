//! The folder in which a script that has run leaves its shell.
//!
//! Its exit status tells which way it went: a failed `cd a && b` has moved, and a failed
//! `b && cd a` has not. So each way through it is followed, and those that fit the status must agree.

use super::input::CommandInput;
use super::interpreter::Interpreter;
use super::state::ShellState;
use super::syntax::SyntaxNode;
use crate::model::event::CommandExit::{self, Failure, Success};
use crate::shell::action::{CallAction, Checkpoint, Observer};
use crate::shell::folders::KnownFolders;

const MOST_WAYS: usize = 16;

/// One way through the script so far.
#[derive(Clone)]
struct Way {
    state: ShellState,
    exit: CommandExit,
    /// The shell has ended early, and so never told the client its folder.
    has_quit: bool,
    /// `set -e` is in force.
    quits_at_failure: bool,
}

/// Follows all ways at once.
struct WayFinder<'f> {
    is_folder: &'f dyn Fn(&str) -> bool,
}

/// `None` if it can't be known. `cwd` is where the script began, and `is_folder` asks the disk.
pub(crate) fn folder_after(
    script: &str,
    cwd: &str,
    exit: CommandExit,
    folders: KnownFolders<'_>,
    is_folder: &dyn Fn(&str) -> bool,
) -> Option<String> {
    let start = ShellState::starting_in(cwd, folders.style);
    if !["cd", "pushd", "popd"]
        .iter()
        .any(|word| script.contains(word))
    {
        return start.cwd;
    }

    let mut observer = Unobserved;
    let mut shell = Interpreter::new(&mut observer, folders);
    let tree = shell.parse(script)?;
    let root = SyntaxNode::root(&tree, script);
    if root.has_error() {
        return None;
    }

    let first = Way {
        state: start.clone(),
        exit: Success,
        has_quit: false,
        quits_at_failure: false,
    };
    let ways = WayFinder { is_folder }.through(&mut shell, root, vec![first])?;

    let mut ends = ways.iter().filter(|way| way.exit == exit).map(|way| {
        if way.has_quit {
            &start.cwd
        } else {
            &way.state.cwd
        }
    });

    match ends.next() {
        Some(end) if ends.all(|other| other == end) => end.clone(),
        // It holds nothing but changes of folder, so one of them has failed.
        None if exit == Failure && root.children().len() == 1 => start.cwd.clone(),
        _ => None,
    }
}

impl WayFinder<'_> {
    /// `None` if there are too many ways, or they nest too deeply.
    fn through(
        &self,
        shell: &mut Interpreter<'_>,
        node: SyntaxNode<'_>,
        ways: Vec<Way>,
    ) -> Option<Vec<Way>> {
        let (mut after, running): (Vec<Way>, Vec<Way>) =
            ways.into_iter().partition(|way| way.has_quit);

        after.extend(shell.nested(|shell| {
            match node.kind() {
                "program" | "compound_statement" => self.sequence(shell, node, running),
                "list" => self.and_or(shell, node, running),
                "redirected_statement" => match node.field("body") {
                    Some(body) => self.through(shell, body, running),
                    None => Some(running),
                },
                _ => Some(
                    running
                        .into_iter()
                        .flat_map(|way| self.step(shell, node, way))
                        .collect(),
                ),
            }
        })?);

        let distinct = without_repeats(after);
        (distinct.len() <= MOST_WAYS).then_some(distinct)
    }

    fn sequence(
        &self,
        shell: &mut Interpreter<'_>,
        node: SyntaxNode<'_>,
        mut ways: Vec<Way>,
    ) -> Option<Vec<Way>> {
        let mut children = node.all_children().peekable();

        while let Some(child) = children.next() {
            if children.peek().is_some_and(|next| next.kind() == "&") {
                // It runs in a shell of its own, and starting it succeeds.
                for way in ways.iter_mut().filter(|way| !way.has_quit) {
                    way.exit = Success;
                }
            } else if child.is_named() && child.kind() != "comment" {
                let after = self.through(shell, child, ways)?.into_iter();
                ways = after.flat_map(|way| way.after_statement(child)).collect();
            }
        }

        Some(ways)
    }

    fn and_or(
        &self,
        shell: &mut Interpreter<'_>,
        node: SyntaxNode<'_>,
        ways: Vec<Way>,
    ) -> Option<Vec<Way>> {
        let [left, .., right] = node.children()[..] else {
            return None;
        };
        let is_or = node.all_children().any(|child| child.kind() == "||");
        let goes_on_after = if is_or { Failure } else { Success };

        let after_left = self.through(shell, left, ways)?;
        let (going_on, mut done): (Vec<Way>, Vec<Way>) = after_left
            .into_iter()
            .partition(|way| way.exit == goes_on_after);

        done.extend(self.through(shell, right, going_on)?);
        Some(done)
    }

    /// The ways in which one statement can end.
    fn step(&self, shell: &mut Interpreter<'_>, node: SyntaxNode<'_>, mut way: Way) -> Vec<Way> {
        let before = way.clone();
        shell.statement(node, &mut way.state, &CommandInput::default());

        let program = node.field_text("name");
        let first_argument = node.field_text("argument");
        way.has_quit = program == "exit" || (program == "exec" && !first_argument.is_empty());
        way.quits_at_failure |= program == "set" && first_argument.starts_with("-e");

        let has_moved = way.state.cwd != before.state.cwd;
        match &way.state.cwd {
            Some(folder) if has_moved && !(self.is_folder)(folder) => vec![before.ending(Failure)],
            Some(_) if matches!(program, "cd" | "pushd") => vec![way.ending(Success)],
            _ => vec![way.clone().ending(Success), way.ending(Failure)],
        }
    }
}

impl Way {
    fn ending(self, exit: CommandExit) -> Self {
        Self { exit, ..self }
    }

    /// Under `set -e` a failure ends the shell, unless it was on the left of `&&`.
    fn after_statement(self, statement: SyntaxNode<'_>) -> Vec<Self> {
        if !self.quits_at_failure || self.exit == Success {
            return vec![self];
        }

        let quit = Self {
            has_quit: true,
            ..self.clone()
        };
        if statement.text().contains("&&") {
            vec![quit, self]
        } else {
            vec![quit]
        }
    }
}

/// Ways that differ only in their variables become one, which knows what they agree on.
fn without_repeats(ways: Vec<Way>) -> Vec<Way> {
    let mut distinct: Vec<Way> = Vec::new();

    for way in ways {
        let same = distinct.iter_mut().find(|known| {
            known.state.cwd == way.state.cwd
                && known.exit == way.exit
                && known.has_quit == way.has_quit
        });
        match same {
            Some(known) => known.state.merge(way.state),
            None => distinct.push(way),
        }
    }

    distinct
}

/// Only the shell's state matters here, not what its commands do.
struct Unobserved;

impl Observer for Unobserved {
    fn observe(&mut self, _: CallAction<'_>) {}

    fn checkpoint(&self) -> Checkpoint {
        Checkpoint(0)
    }

    fn doubt_since(&mut self, _: Checkpoint) {}

    fn divert_since(&mut self, _: Checkpoint) {}

    fn is_link(&self, _: &str) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::path_style::PathStyle;

    fn end_of(script: &str, exit: CommandExit) -> Option<String> {
        let folders = KnownFolders {
            project_root: "/p",
            is_root_variable: |_| false,
            home: Some("/h"),
            style: PathStyle::Unix,
        };

        folder_after(script, "/p", exit, folders, &|folder| {
            !folder.contains("gone")
        })
    }

    #[test]
    fn the_exit_status_tells_which_way_a_script_went() {
        for (script, exit, end) in [
            ("cd a", Success, "/p/a"),
            ("cd", Success, "/h"),
            ("cd a", Failure, "/p"),
            ("cd gone", Failure, "/p"),
            ("cd gone 2>/dev/null; make", Success, "/p"),
            ("cd gone || cd a", Success, "/p/a"),
            ("cd a && make > log", Failure, "/p/a"),
            ("make && cd a", Failure, "/p"),
            ("make && cd a", Success, "/p/a"),
            ("cd a && make && cd ..", Failure, "/p/a"),
            ("d=a; pushd $d; make; cd b", Success, "/p/a/b"),
            ("cd a || exit 1; make", Failure, "/p/a"),
            ("cd a; exit 0", Success, "/p"),
            ("set -eu; cd a; make", Failure, "/p"),
            ("set -eu; cd a; make", Success, "/p/a"),
            ("(cd a); cd b | cat; cd c &", Success, "/p"),
        ] {
            assert_eq!(end_of(script, exit).as_deref(), Some(end), "{script}");
        }
    }

    #[test]
    fn where_the_ways_differ_the_folder_is_unknown() {
        for script in [
            "cd $WHERE",
            "make && cd a; true",
            "if make; then cd a; fi",
            "cd gone",
        ] {
            assert_eq!(end_of(script, Success), None, "{script}");
        }
    }
}
