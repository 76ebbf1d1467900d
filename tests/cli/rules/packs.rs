//! Rules that come with a pack.

use crate::scratch::{Scratch, has, lacks, repository, slashed};

const IN_PACK: &str = "../pack/files/Agent/rules/tools.md";
const TOOLS: &str = "---\ndescription: Tools\ndeny: npm\nprotect: gen\n---\n\nUse pnpm.\n";

fn beside_pack() -> Scratch {
    let project = Scratch::empty();
    project.ok("template new ../pack");
    project.write(IN_PACK, TOOLS);
    project
}

fn from_pack() -> Scratch {
    let project = beside_pack();
    project.ok("init --template ../pack");
    project
}

#[test]
fn init_tells_of_the_rules_that_refuse_something() {
    let project = beside_pack();
    project.write(
        "../pack/files/Agent/rules/tone.md",
        "---\ndescription: Tone\n---\n",
    );

    let said = project.ok("init --template ../pack");

    has(
        &said,
        "Agent/rules/tools.md: this rule of the pack refuses the commands `npm`",
    );
    lacks(&said, "tone.md");
    has(project.runs("npm ci").refusal(), "Use pnpm.");
    project.ok("lint --strict");
}

#[test]
fn an_upgrade_keeps_the_users_text_and_tells_of_new_keys() {
    let project = from_pack();
    project.append("Agent/rules/tools.md", "\nAsk Ann.\n");
    project.replace(IN_PACK, "deny: npm", "deny: [npm, yarn]");

    has(project.ok("upgrade"), "`npm`, `yarn`");

    has(project.runs("yarn").refusal(), "Ask Ann.");
    lacks(project.ok("upgrade"), "yarn");
}

#[test]
fn a_deleted_rule_does_not_come_back() {
    let project = from_pack();
    project.sh("rm Agent/rules/tools.md");
    project.append(IN_PACK, "More.\n");

    project.ok("upgrade");

    project.runs("npm ci").context();
}

#[test]
fn a_rule_that_the_pack_drops_goes_with_its_line() {
    let project = from_pack();
    project.sh(&format!("rm {IN_PACK}"));

    project.ok("upgrade");

    assert!(!project.exists("Agent/rules/tools.md"));
    lacks(project.read("Agent/INDEX.md"), "tools");
}

#[test]
fn uninstall_takes_the_packs_rules_and_their_index_but_keeps_the_users() {
    let project = beside_pack();
    for number in 0..30 {
        project.write(&format!("../pack/files/Agent/rules/r{number}.md"), TOOLS);
    }
    has(project.ok("init --template ../pack"), "23 more");
    project.ok("add-rule ours -d D");

    project.ok("uninstall --yes");

    assert_eq!(project.sh("ls Agent/rules"), "ours.md\n");
}

#[test]
fn the_check_finds_a_faulty_rule_and_expects_no_code() {
    let project = beside_pack();
    lacks(
        project.ok("template check ../pack --strict"),
        "matches no file",
    );

    project.replace(IN_PACK, "deny: npm", "forbid: '('");

    has(
        project.exits(1, "template check ../pack --strict"),
        "rule-invalid",
    );
}

#[test]
fn the_example_pack_protects_the_schema() {
    let pack = repository("examples/team-pack");
    let project = Scratch::init(&format!("--template '{}'", slashed(&pack)));

    has(project.writes("db/schema.sql", "x").refusal(), "postgres");
}
