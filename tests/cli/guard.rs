//! The guard's verdicts and modes, through `harness guard` and the hook.

use std::fs;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::scratch::{BINARY, Scratch, has, repository, slashed};

const LISTING: &str = "ls Agent";
const WIDE_WALK: &str = "grep -r x .";

/// A line of `tests/fixtures/guard.jsonl`.
#[derive(Deserialize)]
struct LabelledCommand {
    command: String,
    cwd: String,
    verdict: String,
}

/// It has names that resemble `Agent`, and a link into the harness.
fn project() -> Scratch {
    let project = Scratch::init("--track");
    project.sh("mkdir -p AgentKit src/Agent; touch Agents.txt src/main.rs");
    project.sh("ln -s Agent/skills docs-link");
    project
}

fn project_in_mode(mode: &str) -> Scratch {
    let project = project();
    project.replace("Agent/harness.toml", "\"deny\"", &format!("\"{mode}\""));
    project
}

fn verdict(project: &Scratch, cwd: &str, command: &str) -> Value {
    let arguments = ["--json", "guard", "--cwd", cwd, "--", command];
    let run = project.call(BINARY, &arguments, "");

    let mut answer: Value = serde_json::from_str(&run.out).unwrap();
    answer["verdict"].take()
}

#[track_caller]
fn assert_verdicts(expected: &str, commands: &[&str]) {
    let project = project();

    for command in commands {
        assert_eq!(verdict(&project, ".", command), expected, "{command}");
    }
}

fn hook_reply(project: &Scratch, command: &str) -> Value {
    project.tool("Bash", json!({ "command": command }))
}

fn hook_denies(project: &Scratch, command: &str) -> bool {
    hook_reply(project, command)["hookSpecificOutput"]["permissionDecision"] == "deny"
}

#[test]
fn the_labelled_commands_get_their_verdicts() {
    let project = project();
    let root = &slashed(&project.root);
    let cases = fs::read_to_string(repository("tests/fixtures/guard.jsonl")).unwrap();

    for line in cases.lines() {
        let case: LabelledCommand = serde_json::from_str(line).unwrap();
        let command = case.command.replace("{project}", root);

        let verdict = verdict(&project, &case.cwd, &command);

        assert_eq!(verdict, case.verdict, "{command}");
    }
}

#[test]
fn a_listing_is_denied_however_the_shell_arrives_at_the_folder() {
    assert_verdicts(
        "deny",
        &[
            "ls 2>/dev/null Agent",
            "f() { ls \"$1\"; }; f Agent",
            "ls \"$(pwd)/Agent\"",
            "ls ~+/Agent",
            "ls -l docs-link/",
            "ls $(dirname Agent/RULES.md)",
            "dirs=(src Agent); ls \"${dirs[@]}\"",
        ],
    );
}

#[test]
fn a_listing_is_denied_behind_a_wrapper() {
    assert_verdicts(
        "deny",
        &[
            "echo Agent | xargs ls",
            "harness capture -- ls Agent",
            "watch -n 1 'ls Agent'",
            "D=Agent bash -c 'ls $D'",
        ],
    );
}

#[test]
fn a_listing_by_another_program_than_ls_is_denied() {
    assert_verdicts(
        "deny",
        &[
            "rg -g 'Agent/**' x",
            "git show HEAD:Agent",
            "Get-ChildItem -Recurse Agent",
        ],
    );
}

#[test]
fn a_listing_in_inline_code_is_denied() {
    assert_verdicts(
        "deny",
        &[
            "python3 -c 'import os; print(os.listdir(\"Agent\"))'",
            "python3 -c 'os.listdir(path=r\"Agent\")'",
            "python3 -c 'os.listdir(os.path.join(\"Agent\", \"skills\"))'",
            "python3 -c 'p = Path(\"Agent\"); list(p.iterdir())'",
        ],
    );
}

#[test]
fn a_walk_of_the_whole_project_is_incidental() {
    assert_verdicts(
        "incidental",
        &[
            "ls *",
            "cat */*.md",
            "find . -maxdepth 2",
            "git ls-files",
            "for d in */; do ls \"$d\"; done",
        ],
    );
}

#[test]
fn a_listing_whose_folder_is_decided_at_run_time_is_unknown() {
    assert_verdicts(
        "unknown",
        &[
            "ls $X",
            "cd \"$X\" && ls",
            "cat list | xargs ls",
            "for d in Agent src; do [ $d = Agent ] && continue; ls $d; done",
            "if x; then cd Agent; fi; ls",
        ],
    );
}

#[test]
fn a_command_that_does_not_parse_is_unknown() {
    assert_verdicts("unknown", &["ls Agent '", &"$(".repeat(5000)]);
}

#[test]
fn inline_code_that_only_resembles_a_listing_is_allowed() {
    assert_verdicts(
        "allow",
        &[
            "python3 -c 'print(\"os.listdir(\\\"Agent\\\")\")'",
            "python3 -c 'glob.glob(\"Agent/*\", root_dir=\"src\")'",
            "node -e '/* fs.readdirSync(\"Agent\") */'",
        ],
    );
}

#[test]
fn a_pattern_is_allowed_if_the_program_prints_no_names() {
    assert_verdicts(
        "allow",
        &[
            "git add Agent/*",
            "chmod +x Agent/skills/test/*.sh",
            "harness lint Agent/skills/*",
        ],
    );
}

#[test]
fn a_search_for_the_word_agent_is_allowed() {
    assert_verdicts(
        "allow",
        &[
            "git grep --max-depth 1 Agent src",
            "rg --engine pcre2 Agent src",
            "grep -r --binary-files text Agent src",
        ],
    );
}

#[test]
fn a_listing_that_a_cd_into_the_harness_does_not_affect_is_allowed() {
    assert_verdicts(
        "allow",
        &[
            "if x; then cd Agent; cat RULES.md; else ls; fi",
            "cd Agent & ls",
            "cd src || cd Agent; ls",
        ],
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_long_listing_of_a_link_does_not_follow_it() {
    assert_verdicts("allow", &["ls -l docs-link"]);
}

#[test]
fn a_command_that_opens_no_folder_of_the_harness_is_allowed() {
    assert_verdicts(
        "allow",
        &[
            "ls Agent/none",
            "find Agent -prune",
            "find . -path ./Agent -prune -o -print",
        ],
    );
}

#[test]
fn a_guard_that_is_off_says_nothing() {
    let project = project_in_mode("off");

    assert!(hook_reply(&project, LISTING).is_null());
    assert!(!hook_denies(&project, WIDE_WALK));
}

#[test]
fn warn_mode_answers_a_listing_but_blocks_nothing() {
    let project = project_in_mode("warn");

    assert!(!hook_reply(&project, LISTING).is_null());
    assert!(!hook_denies(&project, LISTING));
    assert!(!hook_denies(&project, WIDE_WALK));
}

#[test]
fn deny_mode_blocks_a_listing_but_not_a_wide_walk() {
    let project = project_in_mode("deny");

    assert!(hook_denies(&project, LISTING));
    assert!(!hook_denies(&project, WIDE_WALK));
}

#[test]
fn strict_mode_blocks_a_wide_walk_too() {
    let project = project_in_mode("strict");

    assert!(hook_denies(&project, LISTING));
    assert!(hook_denies(&project, WIDE_WALK));
}

#[test]
fn strict_mode_suggests_an_option_with_which_the_walk_passes() {
    let project = project_in_mode("strict");

    for walk in [WIDE_WALK, "rg x", "tree", "fd x", "ls -R", "git ls-files"] {
        let refusal = project.exits(1, &format!("guard -- '{walk}'"));
        let option = refusal.split('`').nth(1).unwrap();

        let narrowed = format!("{walk} {option}");
        assert!(!hook_denies(&project, &narrowed), "{narrowed}");
    }
}

#[test]
fn a_refusal_includes_a_small_index() {
    let project = project_in_mode("strict");

    let refusal = project.exits(1, "guard -- 'ls Agent/skills'");

    has(refusal, "- [coding](coding/SKILL.md)");
}
