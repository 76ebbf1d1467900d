//! `import --move` leaves no reference pointing at nothing.

use super::{UI, UI_TEXT, outcome, with};
use crate::scratch::Scratch;

const SKILL: &str = ".claude/skills/a";

fn with_skill(path: &str, text: &str) -> Scratch {
    with(&[
        (".claude/skills/a/SKILL.md", "Ship.\n"),
        (".claude/skills/a/run.sh", "true\n"),
        (path, text),
    ])
}

fn assert_kept_by(scratch: &Scratch, source: &str, referrer: &str) {
    assert_eq!(
        outcome(scratch, "--move", source)["stays"],
        format!("{referrer} refers to it")
    );
    assert!(scratch.exists(source));
}

#[test]
fn a_script_that_is_run_from_elsewhere_stays() {
    for (path, text) in [
        (
            "package.json",
            r#"{"scripts": {"a": "sh .claude/skills/a/run.sh"}}"#,
        ),
        (
            ".claude/settings.json",
            r#"{"a": "$CLAUDE_PROJECT_DIR/.claude/skills/a/run.sh"}"#,
        ),
        ("tools/ci.sh", "\"${ROOT}\"/.claude/skills/a/run.sh\n"),
        ("web/Makefile", "a:\n\tcd ../.claude/skills/a\n"),
        ("docs/a.md", "运行.claude/skills/a/run.sh。\n"),
    ] {
        assert_kept_by(&with_skill(path, text), SKILL, path);
    }
}

#[test]
fn a_clients_ignored_settings_count() {
    let settings = ".claude/settings.local.json";
    let scratch = with_skill(settings, r#"{"a": ".claude/skills/a/run.sh"}"#);
    scratch.write(".claude/.gitignore", "settings.local.json\n");

    assert_kept_by(&scratch, SKILL, settings);
}

#[test]
fn a_namesake_or_a_list_of_patterns_keeps_nothing() {
    for (path, text) in [
        (
            "docs/a.md",
            "See ~/.claude/skills/a and web/.claude/skills/a.\n",
        ),
        (".prettierignore", ".claude/skills/a\n"),
    ] {
        assert_eq!(
            outcome(&with_skill(path, text), "--move", SKILL)["removed"],
            true
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn the_target_of_a_symbolic_link_stays() {
    let scratch = with(&[(UI, UI_TEXT)]);
    scratch.sh("ln -s .cursor/rules/ui.mdc STYLE.md");

    assert_kept_by(&scratch, UI, "STYLE.md");
}

#[test]
fn a_path_from_a_packages_folder_counts() {
    let rule = "web/.cursor/rules/ui.mdc";
    let scratch = with(&[
        (rule, UI_TEXT),
        ("web/README.md", "See `.cursor/rules/ui.mdc`.\n"),
    ]);

    assert_kept_by(&scratch, rule, "web/README.md");
}

#[test]
fn a_document_above_the_project_counts() {
    let scratch = with(&[
        ("web/.cursor/rules/ui.mdc", UI_TEXT),
        ("docs/a.md", "[It](../web/.cursor/rules/ui.mdc)\n"),
    ]);
    scratch.sh("rm -r Agent Quest.md");
    scratch.ok("init web --track");

    assert_eq!(
        outcome(&scratch, "--move -C web", UI)["stays"],
        "../docs/a.md refers to it"
    );
}

#[test]
fn what_a_staying_original_refers_to_stays_too() {
    let scratch = with(&[
        ("docs/a.md", "[It](../.cursor/rules/z.mdc)\n"),
        (".cursor/rules/z.mdc", "See [ui](ui.mdc).\n"),
        (UI, UI_TEXT),
    ]);

    assert_kept_by(&scratch, UI, ".cursor/rules/z.mdc");
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_file_behind_a_linked_folder_is_not_reported_as_removed() {
    let scratch = with(&[("rules/ui.mdc", UI_TEXT)]);
    scratch.sh("mkdir .cursor && ln -s ../rules .cursor/rules");

    assert_eq!(
        outcome(&scratch, "--move", "rules/ui.mdc")["removed"],
        false
    );
}
