//! What each client loads by itself is not delivered.

use super::{Agent, NOTHING};
use crate::scratch::Scratch;

const CLAUDES: &str = ".claude/rules/a.md";
const CURSORS: &str = ".cursor/rules/a.mdc";
const COPILOTS: &str = ".github/instructions/a.instructions.md";

fn with_a_rule_for_each() -> Scratch {
    Scratch::with_theirs(&[
        (CLAUDES, "paths: web/**"),
        (CURSORS, "globs: web/**"),
        (COPILOTS, "applyTo: web/**"),
        ("web/AGENTS.md", ""),
        ("web/CLAUDE.md", ""),
        ("web/GEMINI.md", ""),
    ])
}

#[test]
fn claude_code_gets_all_but_its_own() {
    let got = with_a_rule_for_each().agent("claude").gets("web/a.ts");

    assert_eq!(got, [CURSORS, COPILOTS, "web/AGENTS.md", "web/GEMINI.md"]);
}

#[test]
fn claude_code_reads_agents_md_until_it_has_a_file_of_its_own() {
    let project = Scratch::with_theirs(&[("AGENTS.md", ""), ("web/AGENTS.md", "")]);
    assert_eq!(project.agent("claude").gets("web/a.ts"), NOTHING);

    project.theirs("CLAUDE.local.md", "");
    assert_eq!(
        project.agent("claude").gets("web/a.ts"),
        ["AGENTS.md", "web/AGENTS.md"]
    );
}

#[test]
fn what_a_clients_own_file_imports_is_not_delivered() {
    let project = Scratch::with_theirs(&[("AGENTS.md", ""), ("web/AGENTS.md", "")]);
    project.write("CLAUDE.md", "@AGENTS.md\n");
    project.write("GEMINI.md", "@./AGENTS.md\n");

    for client in ["claude", "gemini"] {
        assert_eq!(project.agent(client).gets("web/a.ts"), ["web/AGENTS.md"]);
    }
}

#[test]
fn copilot_cli_gets_the_file_in_claudes_folder() {
    let project = Scratch::with_theirs(&[(".claude/CLAUDE.md", "")]);
    let cli = Agent {
        variables: &["COPILOT_CLI=1"],
        ..project.agent("copilot")
    };

    assert_eq!(cli.gets("web/a.ts"), [".claude/CLAUDE.md"]);
}

#[test]
fn codex_has_the_chain_down_to_its_working_folder() {
    let project = Scratch::with_theirs(&[
        ("AGENTS.md", ""),
        ("web/AGENTS.md", ""),
        ("web/ui/AGENTS.md", ""),
    ]);
    let in_web = Agent {
        start: "web",
        ..project.agent("codex")
    };

    assert_eq!(in_web.gets("web/ui/a.ts"), ["web/ui/AGENTS.md"]);
}

#[test]
fn gemini_has_the_names_in_its_settings() {
    let project = Scratch::with_theirs(&[("web/AGENTS.md", ""), ("web/GEMINI.md", "")]);
    assert_eq!(project.agent("gemini").gets("web/a.ts"), ["web/AGENTS.md"]);

    project.write(
        ".gemini/settings.json",
        r#"{"context": {"fileName": ["AGENTS.md"]}}"#,
    );
    assert_eq!(project.agent("gemini").gets("web/a.ts"), NOTHING);
}

#[test]
fn opencode_has_what_its_settings_list() {
    let project = with_a_rule_for_each();
    project.write(
        "opencode.jsonc",
        "// Ours\n{\"instructions\": [\".cursor/rules/*.mdc\"]}",
    );

    let got = project.agent("opencode").gets("web/a.ts");

    assert_eq!(got, [CLAUDES, COPILOTS, "web/CLAUDE.md", "web/GEMINI.md"]);
}

#[test]
fn opencode_takes_claude_md_where_there_is_no_agents_md() {
    let project = Scratch::with_theirs(&[("CLAUDE.md", ""), ("web/CLAUDE.md", "")]);

    assert_eq!(project.agent("opencode").gets("web/a.ts"), ["CLAUDE.md"]);
}

#[test]
fn copilots_cli_lacks_only_cursors_rule() {
    let project = with_a_rule_for_each();
    let cli = Agent {
        variables: &["COPILOT_CLI=1"],
        ..project.agent("copilot")
    };

    assert_eq!(cli.gets("web/a.ts"), [CURSORS]);
}

#[test]
fn vs_code_lacks_the_nested_files_too() {
    let got = with_a_rule_for_each().agent("copilot").gets("web/a.ts");

    assert_eq!(
        got,
        [CURSORS, "web/AGENTS.md", "web/CLAUDE.md", "web/GEMINI.md"]
    );
}

#[test]
fn cursor_gets_all_but_its_own() {
    let got = with_a_rule_for_each().agent("cursor").gets("web/a.ts");

    assert_eq!(got, [CLAUDES, COPILOTS, "web/CLAUDE.md", "web/GEMINI.md"]);
}

#[test]
fn hermes_has_the_first_kind_of_file_in_each_folder() {
    let got = with_a_rule_for_each().agent("hermes").gets("web/a.ts");

    assert_eq!(
        got,
        [CLAUDES, CURSORS, COPILOTS, "web/CLAUDE.md", "web/GEMINI.md"]
    );
}

#[test]
fn hermes_has_nothing_from_above_its_start() {
    let project = Scratch::with_theirs(&[("AGENTS.md", ""), ("web/AGENTS.md", "")]);
    let in_web = Agent {
        start: "web",
        ..project.agent("hermes")
    };

    assert_eq!(in_web.gets("web/a.ts"), ["AGENTS.md"]);
}

#[cfg(unix)]
#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn one_text_under_many_names_comes_once_or_not_at_all() {
    let project = Scratch::with_theirs(&[("web/AGENTS.md", "")]);
    project.sh("ln -s AGENTS.md web/GEMINI.md");
    project.write("web/CLAUDE.md", "# Claude\n\n@AGENTS.md\n");
    project.write(CURSORS, "---\nglobs: web/**\n---\n\n<<web/AGENTS.md>>");

    assert_eq!(project.agent("codex").gets("web/a.ts"), ["web/AGENTS.md"]);
    for client in ["claude", "gemini", "cursor"] {
        assert_eq!(project.agent(client).gets("web/a.ts"), NOTHING, "{client}");
    }
}

#[test]
fn a_copy_with_a_wider_scope_arrives_where_the_clients_own_does_not() {
    let project = Scratch::with_theirs(&[(CLAUDES, "paths: web/**")]);
    project.write(CURSORS, format!("---\nglobs: *.ts\n---\n<<{CLAUDES}>>\n"));

    assert_eq!(project.agent("claude").gets("web/a.ts"), NOTHING);
    assert_eq!(project.agent("claude").gets("api/a.ts"), [CLAUDES]);
}
