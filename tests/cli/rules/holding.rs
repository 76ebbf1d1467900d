//! `deny`, `protect` and `forbid`, in the hook and in `harness guard`.

use super::CANARY;
use crate::scratch::{Scratch, has};

const NO_LOGS: &str = r"forbid: 'console\.log\('";

#[test]
fn a_refusal_quotes_the_rule_and_names_its_file_every_time() {
    let project = Scratch::with_rule("deny: npm install");

    for _ in 0..2 {
        let said = project.runs("cd web && CI=1 npm install left-pad");

        has(said.refusal(), CANARY);
        has(said.refusal(), "Agent/rules/ours.md");
    }
}

#[test]
fn rules_hold_though_the_guard_is_off() {
    let project = Scratch::with_rule("deny: npm install");
    project.write("Agent/harness.toml", "[guard]\nmode = \"off\"\n");

    project.runs("npm install").refusal();
}

#[test]
fn a_rule_holds_as_soon_as_its_file_is_saved() {
    let project = Scratch::with_rule("deny: npm install");
    project.sh("touch -t 202001010000 Agent/rules/ours.md; sleep 0.1");
    project.runs("npm install").refusal();

    project.sh("sed 's/npm/yrn/' Agent/rules/ours.md > new; cat new > Agent/rules/ours.md");

    project.runs("npm install").context();
    project.runs("yrn install").refusal();
}

#[test]
fn a_command_that_cannot_be_understood_is_allowed() {
    let project = Scratch::with_rule("deny: npm install\nprotect: gen");

    project.runs("if then npm install; rm gen/a )").context();
    project.runs("$MANAGER install").context();
}

#[test]
fn a_protected_file_may_be_read_but_not_edited() {
    let project = Scratch::with_rule("protect: gen/");

    has(project.edits("gen/api.ts", "x", "y").refusal(), CANARY);
    project.reads("gen/api.ts").context();
    project.writes("generator.ts", "x").context();
}

#[test]
fn forbidden_text_that_was_there_before_is_no_offence() {
    let project = Scratch::with_rule(NO_LOGS);
    project.write("a.ts", "console.log(1)\nlet a\n");

    project.writes("a.ts", "let b\nconsole.log(1)\n").context();
    project
        .edits("a.ts", "console.log(1)", "console.log(2)")
        .context();
    has(
        project.edits("a.ts", "let a", "console.log(2)").refusal(),
        "`console.log(`",
    );
}

#[test]
fn a_pattern_that_an_edit_completes_is_added() {
    let project = Scratch::with_rule(NO_LOGS);
    project.write("a.ts", "console.error(1)\n");

    project.edits("a.ts", "error", "log").refusal();
}

#[test]
fn the_start_of_an_edit_is_not_the_start_of_a_line() {
    let project = Scratch::with_rule("forbid: ^import");
    project.write("a.ts", "// we export it\n");

    project.edits("a.ts", "export", "import").context();
}

#[test]
fn the_rule_itself_may_be_edited() {
    let project = Scratch::with_rule("forbid: TODO");

    project
        .edits("Agent/rules/ours.md", "canary", "TODO")
        .context();
}

#[test]
fn the_guard_command_gives_the_same_verdicts() {
    let project = Scratch::with_rule(&format!("deny: npm install\nprotect: gen\n{NO_LOGS}"));

    has(project.exits(1, "guard -- 'npm install'"), CANARY);
    has(project.exits(1, "guard --cwd gen --edit api.ts"), CANARY);
    has(
        project.exits(1, "guard --edit a.ts --adding 'console.log(1)'"),
        CANARY,
    );
    assert_eq!(project.json("guard --edit a.ts")["verdict"], "allow");
}

#[test]
fn the_guard_command_names_the_rules_that_would_arrive() {
    let answer = Scratch::with_rule("paths: src").json("guard --edit src/a.ts");

    assert_eq!(answer["verdict"], "allow");
    assert_eq!(answer["arriving"][0], "Agent/rules/ours.md");
}
