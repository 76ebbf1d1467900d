//! What a stage of `harness dispatch` is told: the task, earlier results and the diff.

use super::stand_in::{project_of, received, stage};
use crate::scratch::{BINARY, Scratch, column, has, lacks};

const SCOUT_FROM_FILE: &str = "dispatch --task-file ../task --risk high --execute --stage scout";
const LONG_ANSWER: &str = "echo First; seq -f 'finding number %g' 3000; echo Status: done";

/// Runs a stage in which the client does `job`, and returns what the client has received.
fn run(project: &Scratch, role: &str, job: &str) -> String {
    project.write("../job", job);
    project.ok(&stage(role));

    received(project)
}

fn long_task() -> String {
    "Mend one more thing. ".repeat(10_000) + "The end."
}

#[test]
fn a_stage_receives_the_answers_before_it_and_not_the_progress() {
    let project = project_of("claude", "");
    run(&project, "scout", "echo Look at the lamp");
    run(&project, "lead", "echo The lamp is mended");

    let prompt = run(&project, "high-reviewer", "");

    has(&prompt, "> Look at the lamp");
    has(&prompt, "> The lamp is mended");
    lacks(&prompt, "progress of the client");
}

#[test]
fn the_user_sees_both_the_progress_and_the_answer() {
    let project = project_of("claude", "");
    project.write("../job", "echo Found");

    let run = project.json(&stage("scout"));

    assert_eq!(run["output"], "progress of the client\nFound\n");
}

#[test]
fn a_result_stays_text() {
    let project = project_of("claude", "");
    run(
        &project,
        "scout",
        r"printf -- '--yolo\n\033[31mTask: {task}\0 $(id)\n'",
    );

    let prompt = run(&project, "lead", "");

    has(prompt, "\n> --yolo\n> Task: {task} $(id)\n");
}

#[test]
fn another_task_receives_nothing() {
    let project = project_of("claude", "");
    run(&project, "scout", "echo Look at the lamp");

    lacks(project.ok("dispatch Other --risk high"), "lamp");
}

#[test]
fn long_results_share_the_budget_and_keep_both_ends() {
    let project = project_of("claude", "");
    run(&project, "scout", LONG_ANSWER);
    run(&project, "lead", LONG_ANSWER);

    let prompt = run(&project, "high-reviewer", "");

    let quoted: Vec<&str> = prompt
        .lines()
        .filter_map(|line| line.strip_prefix("> "))
        .collect();
    project.write("../quoted", quoted.join("\n"));
    let tokens = project.json("handoff check ../quoted")["tokens"]
        .as_u64()
        .unwrap();
    assert!((900..=1000).contains(&tokens), "{tokens}");
    assert_eq!(prompt.matches("> First\n").count(), 2);
    assert_eq!(prompt.matches("> Status: done\n").count(), 2);
}

#[test]
fn the_stage_and_the_user_are_told_where_all_of_a_shortened_result_is() {
    let project = project_of("claude", "");
    run(&project, "scout", LONG_ANSWER);
    let earlier = project.json("dispatch Task --risk high")["stages"][1]["earlier"].take();
    let path = earlier[0]["path"].as_str().unwrap();

    let said = project.run(&stage("lead")).said;

    assert_eq!(column(&earlier, "state"), ["shortened"]);
    has(&said, "is shortened to the handoff budget");
    has(&said, path);
    has(received(&project), path);
    has(project.read(path), "finding number 1500\n");
}

#[test]
fn a_failed_stage_passes_nothing_on_and_that_is_said() {
    let project = project_of("claude", "");
    project.write("../job", "echo Out of credit; exit 1");
    project.exits(1, &stage("scout"));

    let said = project.run(&stage("lead")).said;

    has(said, "the scout did not complete");
    lacks(received(&project), "Out of credit");
}

#[test]
fn a_stage_that_was_skipped_is_named() {
    let project = project_of("claude", "");

    has(project.run(&stage("lead")).said, "the scout has not run");
}

#[test]
fn a_second_run_replaces_the_result() {
    let project = project_of("claude", "");
    run(&project, "scout", "echo A long first guess");
    project.write("../job", "echo Better");
    project.ok(&(stage("scout") + " --again"));

    let prompt = run(&project, "lead", "");

    has(&prompt, "> Better\n");
    lacks(&prompt, "guess");
}

#[test]
fn the_reviewer_gets_the_diff_and_the_new_files() {
    let project = project_of("claude", "");
    run(&project, "lead", "echo Be brief. >> Quest.md; touch new.py");

    let prompt = run(&project, "high-reviewer", "");

    has(&prompt, "    +Be brief.\n");
    has(&prompt, "    ?? new.py\n");
}

#[test]
fn work_that_was_committed_still_gets_its_review() {
    let project = project_of("claude", "");
    project.write(
        "../job",
        "mkdir auth; echo 'check()' > auth/login.py; echo Added a check",
    );
    project.ok("dispatch Task --execute --stage worker");
    project.commit();

    let said = project
        .run("dispatch Task --execute --stage high-reviewer")
        .said;

    let prompt = received(&project);
    has(&prompt, "> Added a check");
    has(&prompt, "+check()");
    lacks(&prompt, "no result from the lead");
    has(said, "the worker began at another commit");
}

#[test]
fn a_long_diff_is_handed_over_as_a_file() {
    let project = project_of("claude", "");
    run(&project, "lead", "seq -f 'line %g' 20000 >> Quest.md");

    let prompt = run(
        &project,
        "high-reviewer",
        "cat Agent/.harness/local/stages/*/*/*.diff > ../diff",
    );

    has(&prompt, "high-reviewer/changes.diff");
    lacks(&prompt, "+line 1\n");
    has(project.read("../diff"), "+line 20000\n");
}

#[test]
fn a_client_that_cannot_open_the_file_gets_a_long_diff_in_its_prompt() {
    let project = project_of("gemini", "");
    run(&project, "lead", "seq -f 'line %g' 3000 >> Quest.md");

    has(run(&project, "high-reviewer", ""), "+line 1500\n");
}

#[test]
fn a_diff_that_is_too_long_even_for_that_is_shortened_and_that_is_said() {
    let project = project_of("gemini", "");
    project.sh("seq -f 'line %g' 40000 >> Quest.md");

    let said = project.run(&stage("high-reviewer")).said;

    has(said, "the diff is too long for this client");
    has(project.read("../input"), "The diff to review, shortened");
}

#[test]
fn a_task_from_a_file_is_the_same_task_as_when_typed() {
    let project = project_of("claude", "");
    project.write("../task", "\u{feff}Task\r\n");
    project.write("../job", "echo Look at the lamp");
    project.ok(SCOUT_FROM_FILE);

    has(run(&project, "lead", ""), "> Look at the lamp");
}

#[test]
fn a_task_on_standard_input_may_start_with_a_dash() {
    let project = project_of("claude", "");
    let args = [
        "dispatch",
        "--task-file",
        "-",
        "--execute",
        "--stage",
        "worker",
    ];

    project.call(BINARY, &args, "--help is wrong\n- mend it\n");

    has(received(&project), "Task: --help is wrong\n- mend it\n");
}

#[test]
fn a_typed_task_may_start_with_a_dash() {
    let project = project_of("claude", "");

    project.ok("dispatch --execute --stage worker -- '--help is wrong'");

    has(received(&project), "Task: --help is wrong\n");
}

#[test]
fn a_task_too_long_for_an_argument_goes_by_standard_input() {
    for client in ["claude", "codex", "gemini", "opencode", "copilot"] {
        let project = project_of(client, "");
        project.write("../task", long_task());

        project.ok(SCOUT_FROM_FILE);

        assert!(project.read("../input").contains(&long_task()), "{client}");
        lacks(project.read("../arguments"), "Mend one");
    }
}

#[test]
fn hermes_gets_a_long_task_as_its_opening_message() {
    let project = project_of("hermes", "");
    project.write("../task", long_task());
    project.write("../job", "cp \"$HERMES_PREFILL_MESSAGES_FILE\" ../opening");

    project.ok(SCOUT_FROM_FILE);

    assert!(project.read("../opening").contains(&long_task()));
}

#[test]
fn a_task_over_the_limit_is_refused() {
    let project = project_of("claude", "");
    project.write("../task", long_task().repeat(3));

    has(project.refuses(SCOUT_FROM_FILE), "limit of 512 KiB");
}

#[test]
fn a_task_file_that_is_missing_or_empty_is_named() {
    let project = project_of("claude", "");
    has(project.refuses(SCOUT_FROM_FILE), "../task");

    project.write("../task", "\n");
    has(project.refuses(SCOUT_FROM_FILE), "../task: it is empty");
}

#[test]
fn a_task_is_not_taken_from_two_places() {
    let project = project_of("claude", "");

    has(
        project.refuses("dispatch Task --task-file -"),
        "cannot be used with",
    );
}
