//! No command changes by accident what a client loads.

use serde_json::json;

use crate::scratch::{Scratch, has, lacks};

const MODES: [&str; 3] = ["", "--track", "--stealth"];
const ENTRY: &str = "If this project has a `Quest.md`";
const CODEX_LIMIT: usize = 32 * 1024;

fn with_committed(paths: &[&str]) -> Scratch {
    let project = Scratch::empty();
    for path in paths {
        project.write(path, format!("The text of {path}.\n"));
    }
    project.commit();
    project
}

#[test]
fn claude_code_gets_no_file_that_turns_an_agents_file_off() {
    for mode in MODES {
        for path in ["AGENTS.md", "web/AGENTS.md", ".claude/AGENTS.md"] {
            let project = with_committed(&[path]);

            project.ok(&format!("init {mode} --connect claude"));

            assert!(!project.exists("CLAUDE.md"), "{mode} {path}");
            assert!(!project.exists("CLAUDE.local.md"), "{mode} {path}");
        }
    }
}

#[test]
fn an_agents_file_above_the_project_stays_on_too() {
    let project = with_committed(&["AGENTS.md"]);

    project.ok("init app --track --connect claude");

    assert!(!project.exists("app/CLAUDE.md"));
}

#[test]
fn an_agents_file_above_the_repository_stays_on_too() {
    let project = Scratch::empty();
    project.write("../AGENTS.md", "Use tabs.\n");

    project.ok("init --connect claude");

    assert!(!project.exists("CLAUDE.local.md"));
}

#[test]
fn a_file_that_codex_falls_back_on_stays_on() {
    for settings in [".codex/config.toml", "../home/.codex/config.toml"] {
        let project = with_committed(&["TEAM.md"]);
        project.write(
            settings,
            "project_doc_fallback_filenames = [\"NONE.md\", \"TEAM.md\"]\n",
        );

        has(project.ok("init"), "Codex would load it instead of TEAM.md");

        assert!(!project.exists("AGENTS.md"));
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn links_that_wait_for_our_agents_file_get_no_block() {
    let project = Scratch::empty();
    project.sh("ln -s AGENTS.md CLAUDE.md; ln -s AGENTS.md GEMINI.md");

    project.ok("init --track --connect claude,gemini");

    assert_eq!(
        project.read("CLAUDE.md").matches("harness:begin").count(),
        1
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_link_into_gits_folder_is_not_written_through() {
    let project = Scratch::empty();
    project.sh("ln -s .git/config AGENTS.md");

    project.refuses("init");

    lacks(project.read(".git/config"), "harness");
}

#[test]
fn an_agents_file_that_a_client_did_not_load_is_not_imported() {
    for (mode, file) in [("", "CLAUDE.local.md"), ("--track", "CLAUDE.md")] {
        let project = with_committed(&["AGENTS.md", "CLAUDE.md"]);

        project.ok(&format!("init {mode} --connect claude,gemini"));

        for file in [file, "GEMINI.md"] {
            has(project.read(file), ENTRY);
            lacks(project.read(file), "AGENTS.md");
        }
    }
}

#[test]
fn no_claude_file_is_made_beside_the_one_in_its_folder() {
    let project = with_committed(&[".claude/CLAUDE.md"]);

    project.ok("init --track --connect claude");

    assert!(!project.exists("CLAUDE.md"));
    has(project.read(".claude/CLAUDE.md"), ENTRY);
}

#[test]
fn our_claude_file_goes_once_it_hides_a_later_agents_file() {
    let project = Scratch::init("--track --connect claude");
    project.write("web/AGENTS.md", "Use tabs.\n");
    has(
        project.run("doctor").said,
        "keeps it from loading web/AGENTS.md",
    );

    project.ok("connect claude");

    assert!(!project.exists("CLAUDE.md"));
}

#[test]
fn no_agents_file_is_made_that_a_client_in_use_would_load_instead() {
    for mode in MODES {
        for (sign, file) in [
            (".opencode/notes.txt", "CLAUDE.md"),
            (".hermes/notes.txt", "CLAUDE.md"),
            (".hermes/notes.txt", ".cursorrules"),
            (".hermes/notes.txt", ".cursor/rules/ui.mdc"),
        ] {
            let project = with_committed(&[sign, file]);

            has(project.ok(&format!("init {mode}")), "AGENTS.md: not made");

            assert!(!project.exists("AGENTS.md"), "{mode} {sign} {file}");
        }
    }
}

#[test]
fn a_client_that_is_being_connected_is_in_use() {
    let project = with_committed(&["CLAUDE.md"]);

    project.ok("init --connect opencode");
    project.ok("init");
    project.ok("upgrade");

    assert!(!project.exists("AGENTS.md"));
    lacks(project.run("doctor").said, "does not point to Quest.md");
}

#[test]
fn a_new_agents_file_sends_other_clients_on_to_what_it_replaces() {
    let project = with_committed(&["CLAUDE.md"]);
    // A client that is installed on this machine would count as in use.
    let init = "PATH=$(dirname $(command -v harness)):$(git --exec-path) harness init 2>&1";

    has(
        project.sh(init),
        "OpenCode or Hermes Agent would load the new AGENTS.md",
    );

    has(project.read("AGENTS.md"), "takes the place of `CLAUDE.md`");
}

#[test]
fn our_lines_push_no_nested_file_past_the_limit_of_codex() {
    let project = with_committed(&["AGENTS.md", ".codex/notes.txt"]);
    project.write("web/AGENTS.md", "x".repeat(CODEX_LIMIT - 100));

    has(project.ok("init"), "would push web/AGENTS.md past");

    lacks(project.read("AGENTS.md"), ENTRY);
}

#[test]
fn lines_of_ours_that_codex_cuts_off_are_mentioned() {
    let project = Scratch::empty();
    let text = "x".repeat(CODEX_LIMIT);
    project.write("AGENTS.md", &text);

    has(project.ok("init"), "past the size at which Codex cuts");

    assert!(project.read("AGENTS.md").starts_with(&text));
}

#[test]
fn an_override_gets_our_lines_once() {
    let project = with_committed(&["AGENTS.md", "AGENTS.override.md"]);

    project.ok("init --connect codex,hermes");

    assert_eq!(project.read("AGENTS.override.md").matches(ENTRY).count(), 1);
}

#[test]
fn gemini_gets_no_import_of_a_file_that_its_settings_name() {
    let project = with_committed(&["AGENTS.md"]);
    let settings = json!({ "context": { "fileName": ["AGENTS.md"] } });
    project.write(".gemini/settings.json", settings.to_string());

    project.ok("init --connect gemini");

    assert!(!project.exists("GEMINI.md"));
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn linked_files_stay_links_and_get_one_block() {
    let names = ["AGENTS.md", "CLAUDE.md", "GEMINI.md", "AGENTS.override.md"];

    for (real, links) in [
        ("AGENTS.md", &names[1..]),
        ("CLAUDE.md", &["AGENTS.md", "GEMINI.md"][..]),
        ("CLAUDE.md", &["GEMINI.md"][..]),
        ("docs/agents.md", &names[..]),
        ("docs/agents.md", &names[1..3]),
    ] {
        let project = with_committed(&[real]);
        for link in links {
            project.sh(&format!("ln -s {real} {link}"));
        }
        let before = project.files();

        project.ok("init --track --connect gemini,claude,codex");

        let blocks = project.read(real).matches("harness:begin").count();
        assert_eq!(blocks, 1, "{links:?} to {real}");

        project.ok("uninstall --yes");

        assert_eq!(project.files(), before, "{links:?} to {real}");
        for link in links {
            project.sh(&format!("test -L {link}"));
        }
    }
}

#[test]
fn uninstalling_leaves_each_client_its_files_as_they_were() {
    for mode in MODES {
        for paths in [
            &["CLAUDE.md"][..],
            &["AGENTS.md", "GEMINI.md"],
            &[".claude/CLAUDE.md"],
        ] {
            let project = with_committed(paths);
            let before = project.files();
            project.ok(&format!("init {mode} --connect claude,gemini,codex"));

            project.ok("uninstall --yes");

            assert_eq!(project.files(), before, "{mode} {paths:?}");
        }
    }
}

#[test]
fn no_empty_file_of_ours_stays_to_turn_agents_files_off() {
    let project = Scratch::init("--stealth --connect claude");

    project.ok("disconnect claude");

    assert!(!project.exists("CLAUDE.local.md"));
}

#[test]
fn disconnecting_says_when_the_users_text_goes_with_our_import() {
    let project = Scratch::init("--connect gemini");
    project.append("AGENTS.md", "\nUse tabs.\n");

    has(project.ok("disconnect gemini"), "write `@AGENTS.md` there");
}

#[test]
fn what_a_packs_own_file_turns_off_is_said() {
    let project = with_committed(&["AGENTS.md"]);
    project.ok("template new ../pack");
    project.ok("init --template ../pack");
    project.write("../pack/files/CLAUDE.md", "Use tabs.\n");

    let said = project.ok("upgrade");

    has(
        said,
        "Claude Code loads this file of the pack instead of AGENTS.md",
    );
}
