//! Bad files, kills, races, and disks that refuse.

use std::process::Stdio;
use std::time::Duration;

use crate::scratch::{BINARY, SKILLS_INDEX, Scratch, column, has};

/// With a bomb of YAML aliases, a file of a gigabyte, a pipe and a link to itself.
fn with_bad_skills() -> Scratch {
    let project = Scratch::init("");
    let bomb = format!(
        "---\na: &a [{}]\nb: &b [{}]\nc: [{}]\n---\n",
        "x,".repeat(900),
        "*a,".repeat(900),
        "*b,".repeat(900)
    );
    project.write("Agent/skills/bomb/SKILL.md", bomb);
    project.sh("cd Agent/skills
        mkdir huge pipe self
        dd if=/dev/null of=huge/SKILL.md bs=1048576 seek=1024
        mkfifo pipe/SKILL.md
        ln -s SKILL.md self/SKILL.md");
    project
}

/// Kills the command `delay` after it has saved its plan in the journal.
fn kill_while_writing(project: &Scratch, arguments: &[&str], delay: Duration) {
    let pending = project.root.join("Agent/.harness/local/journal/pending");
    let mut command = project.command(BINARY);
    let mut child = command
        .args(arguments)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();

    while !pending.exists() && child.try_wait().unwrap().is_none() {}
    std::thread::sleep(delay);

    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
#[cfg_attr(windows, ignore = "needs a FIFO")]
fn sync_names_bad_files_and_indexes_the_rest() {
    let said = with_bad_skills().ok("sync");

    for part in [
        "5000 YAML nodes",
        "limit of 1 MiB",
        "pipe/SKILL.md",
        "self/SKILL.md",
        "5 skills",
    ] {
        has(&said, part);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a FIFO")]
fn bad_files_stop_no_command_that_reads() {
    let project = with_bad_skills();

    for command in ["boot", "status", "recall tests", "skill report", "doctor"] {
        project.ok(command);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn no_write_follows_a_link_out_of_the_project() {
    let checksums = "find ../outside -type f | sort | xargs cksum";

    for linked in [SKILLS_INDEX, "Agent/skills", "Agent/.harness", "Agent"] {
        let project = Scratch::init("");
        project.sh(&format!(
            "mv {linked} ../outside; ln -s \"$PWD/../outside\" {linked}"
        ));
        let before = project.sh(checksums);

        let said = project.exits(2, "add-skill deploy -d Use.");

        has(said, "symbolic link");
        assert_eq!(project.sh(checksums), before, "{linked}");
    }
}

#[test]
fn a_killed_rename_is_finished_by_the_next_command() {
    let project = Scratch::init("");

    for round in 0..30 {
        let rename = if project.exists("Agent/skills/coding") {
            ["skill", "rename", "coding", "build"]
        } else {
            ["skill", "rename", "build", "coding"]
        };
        kill_while_writing(&project, &rename, Duration::from_micros(150 * round));

        project.ok("sync");

        project.ok("lint --strict");
        assert_eq!(project.sh("find Agent -name .harness-draft"), "");
    }
}

#[test]
fn parallel_commands_lose_nothing() {
    let project = Scratch::init("");

    project.sh("for i in $(seq 16); do harness add-skill s$i -d Use. & done; wait");

    project.ok("sync --check");
    assert_eq!(
        column(&project.json("skill list")["skills"], "name").len(),
        21
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix limits")]
fn a_write_that_the_disk_refuses_changes_nothing() {
    let project = Scratch::init("");
    project.append(SKILLS_INDEX, &"Mine.\n".repeat(400));
    let before = project.files();

    let limited = "trap '' XFSZ; ulimit -f 2; harness add-skill deploy -d Use.";
    let run = project.call("sh", &["-c", limited], "");

    assert_eq!(run.status, 2);
    has(run.said, "space");
    assert_eq!(project.files(), before);
    project.ok("add-skill deploy -d Use.");
}

#[test]
fn a_journal_that_came_from_elsewhere_is_not_obeyed() {
    let project = Scratch::init("");
    project.ok("skill remove test --yes");
    let removal = project.bytes("Agent/.harness/local/journal/000002");
    project.ok("undo");
    project.sh("cd Agent/.harness/local; mv journal old");
    project.write("Agent/.harness/local/journal/pending", removal);

    let said = project.ok("sync");

    has(said, "not applied");
    assert!(project.exists("Agent/skills/test/SKILL.md"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let project = Scratch::empty();

    assert_eq!(project.sh("harness completions bash | true"), "");
}

#[test]
fn a_newer_format_is_refused() {
    let project = Scratch::init("");
    project.write("Agent/harness.toml", "format = 99\nlanguage = 7\n");

    for command in ["sync", "lint", "init", "uninstall --yes"] {
        has(project.refuses(command), "format 99");
    }
}
