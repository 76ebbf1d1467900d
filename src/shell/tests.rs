//! The reader as a whole, with an observer that writes down all that it is told.

use super::{CallAction, Checkpoint, KnownFolders, Observer, read_call};
use crate::model::event::{Call, Tool};
use crate::text::path_style::PathStyle;

#[derive(Default)]
struct ActionLog(Vec<String>);

impl Observer for ActionLog {
    fn observe(&mut self, action: CallAction<'_>) {
        self.0.push(match action {
            CallAction::Reads(file) => format!("reads {file}"),
            CallAction::ReadsLines { file, lines } => format!("reads {lines} lines of {file}"),
            CallAction::Uses(file) => format!("uses {file}"),
            CallAction::Writes { file, .. } => format!("writes {file}"),
            CallAction::Sweeps { folder, names } => format!("sweeps {names} in {folder}"),
            CallAction::Walks { path, .. } => format!("walks {path}"),
            CallAction::WalksMatches { pattern, .. } => format!("walks {pattern}"),
            CallAction::ExpandsPattern(pattern) => format!("expands {pattern}"),
            CallAction::Edits { .. } | CallAction::Runs { .. } => return,
            CallAction::Boots => "boots".to_owned(),
            CallAction::Works => "works".to_owned(),
            CallAction::Unclear => "unclear".to_owned(),
        });
    }

    fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.0.len())
    }

    fn doubt_since(&mut self, start: Checkpoint) {
        for line in &mut self.0[start.0..] {
            line.push_str(" (doubted)");
        }
    }

    fn divert_since(&mut self, start: Checkpoint) {
        for line in &mut self.0[start.0..] {
            line.push_str(" (diverted)");
        }
    }

    fn is_link(&self, path: &str) -> bool {
        path == "/p/link"
    }
}

/// What `command` does in a project at `/p`.
fn actions(command: &str) -> Vec<String> {
    actions_in(Tool::Shell(command.to_owned()), "/p", PathStyle::Unix)
}

pub(super) fn actions_in(tool: Tool, project: &str, style: PathStyle) -> Vec<String> {
    let call = Call {
        tool,
        cwd: project.to_owned(),
    };
    let folders = KnownFolders {
        project_root: project,
        is_root_variable: |name| name == "CLAUDE_PROJECT_DIR",
        home: Some("/h"),
        style,
    };

    let mut log = ActionLog::default();
    read_call(&call, folders, &mut log);
    log.0
}

#[test]
fn paths_follow_cd_variables_and_the_tilde() {
    assert_eq!(
        actions("cd src; F=a; cat $F ~/b"),
        ["reads /p/src/a", "reads /h/b"]
    );
}

#[test]
fn a_cd_in_a_subshell_does_not_last() {
    assert_eq!(actions("(cd src); ls"), ["walks /p"]);
}

#[test]
fn a_cd_in_a_branch_leaves_the_folder_unknown() {
    assert_eq!(actions("if true; then cd src; fi; ls"), ["unclear"]);
}

#[test]
fn quoted_text_is_neither_a_command_nor_a_pattern() {
    assert!(actions("echo 'ls src' \"*\"").is_empty());
}

#[test]
fn the_shell_expands_a_pattern_whatever_the_program_is() {
    assert_eq!(actions("echo src/*"), ["expands /p/src/*"]);
}

#[test]
fn wrappers_and_child_shells_are_seen_through() {
    assert_eq!(
        actions("timeout 5 env -C src bash -c 'ls $1' name lib"),
        ["walks /p/src/lib"]
    );
}

#[test]
fn redirections_and_edits_in_place_are_writes() {
    assert_eq!(
        actions("echo >> a 2>&1; sed -i s/x/y/ b"),
        ["writes /p/a", "writes /p/b"]
    );
}

#[test]
fn a_read_is_diverted_by_a_filter_but_not_by_a_pager() {
    assert_eq!(
        actions("cat a | wc; cat b | less"),
        ["reads /p/a (diverted)", "reads /p/b"]
    );
}

#[test]
fn head_reads_only_so_many_lines() {
    assert_eq!(actions("head -3 a"), ["reads 3 lines of /p/a"]);
}

#[test]
fn a_loop_that_may_skip_a_value_is_doubted() {
    assert_eq!(
        actions("for d in a b; do [ $d = a ] && continue; ls $d; done").last(),
        Some(&"walks /p/b (doubted)".to_owned())
    );
}

#[test]
fn a_long_listing_enters_a_link_only_with_a_slash() {
    assert!(actions("ls -l link").is_empty());
    assert_eq!(actions("ls -l link/"), ["walks /p/link"]);
}

#[test]
fn inline_code_is_followed_through_its_variables() {
    assert_eq!(
        actions(r#"python3 -c 'd = "src"; os.listdir(os.path.join(d, "lib"))'"#),
        ["works", "walks /p/src/lib"]
    );
}

#[test]
fn endless_recursion_ends_as_unclear() {
    let mut actions = actions("f() { f; }; f");
    actions.dedup();

    assert_eq!(actions, ["unclear"]);
}
