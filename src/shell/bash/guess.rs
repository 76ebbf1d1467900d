//! Whether a command for "the shell" is PowerShell's.
//!
//! On Windows some clients run such a command in Git Bash and others in PowerShell, and their
//! payloads look alike. Plain commands mean the same in both, so only clear signs count.

use super::syntax::{self, SyntaxNode};
use crate::model::rule::program_name;
use crate::shell::windows::{self, WindowsShell};
use crate::text::path_style::PathStyle;

/// What only a script for bash has.
const BASH_NODES: [&str; 6] = [
    "case_statement",
    "do_group",
    "heredoc_redirect",
    "then",
    "variable_assignment",
    "declaration_command",
];

pub(super) fn is_powershell(script: &str, style: PathStyle) -> bool {
    let words = || script.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
    let is_own_command = |name: &str| match style {
        PathStyle::Unix => windows::is_cmdlet(name),
        PathStyle::Windows => windows::is_builtin_only_there(name),
    };

    // Most commands are settled here, with no second parse.
    let has_backslash = script.contains('\\')
        && (style == PathStyle::Windows || words().any(|word| WindowsShell::named(word).is_some()));
    let has_variable = style == PathStyle::Windows && script.contains("$env:");
    if !has_backslash && !has_variable && !words().any(is_own_command) {
        return false;
    }

    let Some(tree) = syntax::parse(script) else {
        return false;
    };
    let root = SyntaxNode::root(&tree, script);
    let nodes = descendants(root);
    if script.contains(" \\\n") || nodes.iter().any(|node| BASH_NODES.contains(&node.kind())) {
        return false;
    }

    let commands = || {
        let names = nodes.iter().filter(|node| node.kind() == "command_name");
        names.map(|node| node.text())
    };
    let is_for_windows = style == PathStyle::Windows
        || commands().any(|name| WindowsShell::named(program_name(name)).is_some());
    // To bash, `$files = Get-ChildItem` is a command with two arguments.
    let is_misread = root.has_error() || commands().any(|name| name.starts_with('$'));

    has_variable
        || commands().any(is_own_command)
        || is_misread && words().any(windows::is_cmdlet)
        || is_for_windows && has_backslash && (is_misread || nodes.iter().any(is_windows_path))
}

fn descendants(root: SyntaxNode<'_>) -> Vec<SyntaxNode<'_>> {
    let mut nodes = vec![root];
    let mut visited = 0;

    while let Some(node) = nodes.get(visited).copied() {
        nodes.extend(node.all_children());
        visited += 1;
    }
    nodes
}

/// Whether an unquoted word has a backslash that parts folders, unlike `\;`, `a\ b` and `a\|b`.
fn is_windows_path(node: &SyntaxNode<'_>) -> bool {
    if node.kind() != "word" {
        return false;
    }

    node.text().match_indices('\\').any(|(offset, _)| {
        let position = node.span().start + offset;
        let before = node.source_at(0..position).chars().next_back();
        let after = node.text()[offset + 1..].chars().next();

        let ends_name = before.is_some_and(|letter| !letter.is_whitespace());
        let starts_name =
            after.is_none_or(|letter| letter.is_alphanumeric() || "._*;".contains(letter));
        ends_name && starts_name
    })
}
