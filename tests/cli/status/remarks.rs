//! What `status` points out.

use super::{prose, repository_with};
use crate::scratch::has;

#[test]
fn a_glob_for_every_file_is_a_scope_in_name_only() {
    let project = repository_with(&[
        (
            ".cursor/rules/all.mdc",
            "---\nglobs: **/*\n---\nBe brief.\n",
        ),
        (
            ".cursor/rules/ui.mdc",
            "---\nglobs: *.tsx\n---\nSmall parts.\n",
        ),
    ]);

    let remarks = project.remarks("scoped-in-name-only");

    assert_eq!(remarks.len(), 1);
    has(&remarks[0], "all.mdc: `globs: **/*` matches every file");
}

#[test]
fn another_clients_key_scopes_nothing() {
    let project = repository_with(&[(".claude/rules/ui.md", "---\nglobs: src/**\n---\nSmall.\n")]);

    has(&project.remarks("scoped-in-name-only")[0], "write `paths`");
}

#[test]
fn copies_that_differ_have_drifted() {
    let shared = prose("route", 20);
    let project = repository_with(&[
        ("AGENTS.md", &format!("{shared}- Use pnpm.\n")),
        (".cursorrules", &format!("{shared}- Use yarn.\n")),
    ]);

    let remarks = project.remarks("drifted");

    assert_eq!(remarks.len(), 1);
    has(&remarks[0], "with 1 line added and 1 gone");
}

#[test]
fn a_copy_that_is_only_wrapped_anew_has_not_drifted() {
    let text = prose("route", 20);
    let wrapped = text.replace(", ", ",\r\n  ");
    let project = repository_with(&[("AGENTS.md", &text), (".cursorrules", &wrapped)]);

    assert_eq!(project.remarks("drifted"), [""; 0]);
}

#[test]
fn wrapped_lines_are_not_counted_as_drift() {
    let text = prose("route", 20);
    let wrapped = text.replace(", ", ",\n  ") + "- Use yarn.\n";
    let project = repository_with(&[("AGENTS.md", &wrapped), (".cursorrules", &text)]);

    has(
        &project.remarks("drifted")[0],
        "with 0 lines added and 1 gone",
    );
}

#[test]
fn codex_cuts_a_long_file() {
    let project = repository_with(&[("AGENTS.md", &prose("route", 700))]);

    has(
        project.remarks("cut").join("\n"),
        "AGENTS.md: Codex reads 32,768 bytes in all",
    );
}

#[test]
fn a_rule_with_the_wrong_ending_is_never_loaded() {
    let project = repository_with(&[(".cursor/rules/ui.md", "Small parts.\n")]);

    has(&project.remarks("never-loaded")[0], "end in .mdc");
}

#[test]
fn claude_md_hides_agents_md() {
    let project = repository_with(&[("AGENTS.md", "Use pnpm.\n"), ("CLAUDE.md", "Use tabs.\n")]);

    has(
        &project.remarks("never-loaded")[0],
        "AGENTS.md: Claude Code passes over it",
    );
}

#[test]
fn an_imported_agents_md_is_not_hidden() {
    let project = repository_with(&[("AGENTS.md", "Use pnpm.\n"), ("CLAUDE.md", "@AGENTS.md\n")]);

    assert_eq!(project.remarks("never-loaded"), [""; 0]);
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_link_to_nothing_is_never_loaded() {
    let project = repository_with(&[]);
    project.sh("ln -s gone.md CLAUDE.md");

    has(
        project.remarks("never-loaded").join("\n"),
        "a link to nothing",
    );
}

#[test]
fn a_memory_bank_is_read_only_where_a_rule_says_so() {
    let project = repository_with(&[("memory-bank/progress.md", "Login works.\n")]);
    has(
        &project.remarks("never-loaded")[0],
        "memory-bank: no client",
    );

    project.write(".clinerules", "Read the memory bank first.\n");

    assert_eq!(project.remarks("never-loaded"), [""; 0]);
}

#[test]
fn a_file_past_the_limit_is_named_and_the_rest_is_counted() {
    let huge = "word ".repeat(300_000);
    let project = repository_with(&[("GEMINI.md", &huge), ("AGENTS.md", "Use tabs.\n")]);

    has(&project.remarks("not-counted")[0], "1 MiB");
    assert_eq!(project.instruction("AGENTS.md")["loading"], "always");
}

#[test]
fn a_rule_for_files_that_are_not_there_is_never_loaded() {
    let project = repository_with(&[(".claude/rules/ui.md", "---\npaths: web/**\n---\nSmall.\n")]);

    has(
        &project.remarks("never-loaded")[0],
        "its globs match no file",
    );
}

#[test]
fn a_stale_reference_is_named_with_its_line() {
    let project = repository_with(&[
        ("AGENTS.md", "# Ours\n\nRun `make lint`.\n"),
        ("Makefile", "test:\n\ttrue\n"),
    ]);

    let shown = project.ok("status");

    has(&shown, "AGENTS.md:3: `make lint`");
    has(&shown, "Next: `harness lint` shows 1 stale reference");
}
