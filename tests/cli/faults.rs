//! Bad files, kills, races, and disks that refuse.

use std::process::Stdio;
use std::time::Duration;

use crate::scratch::{BINARY, SKILLS_INDEX, Scratch, column, has};

#[test]
fn bad_files_are_named_and_the_rest_goes_on() {
    let project = Scratch::init("");
    let wide = format!(
        "---\na: &a [{0}]\nb: &b [{1}]\nc: [{2}]\n---\n",
        "x,".repeat(900),
        "*a,".repeat(900),
        "*b,".repeat(900)
    );
    project.write("Agent/skills/bomb/SKILL.md", wide);
    project.sh("cd Agent/skills; mkdir huge pipe self; mkfifo pipe/SKILL.md; ln -s SKILL.md self/SKILL.md; dd if=/dev/null of=huge/SKILL.md bs=1048576 seek=1024");
    let said = project.ok("sync");
    [
        "5000 YAML nodes",
        "limit of 1 MiB",
        "pipe/SKILL.md",
        "self/SKILL.md",
        "5 skills",
    ]
    .iter()
    .for_each(|part| has(&said, part));
    project.sh(
        "harness boot; harness status; harness recall tests; harness skill report; harness doctor",
    );
}

#[test]
fn no_write_follows_a_link_out_of_the_project() {
    for linked in [
        "Agent/skills/INDEX.md",
        "Agent/skills",
        "Agent/.harness",
        "Agent",
    ] {
        let project = Scratch::init("");
        project.sh(&format!(
            "mv {linked} ../outside; ln -s \"$PWD/../outside\" {linked}"
        ));
        let picture = || project.sh("find ../outside -type f | sort | xargs cksum");
        let before = picture();
        has(
            project.exits(2, "add-skill deploy -d Use."),
            "symbolic link",
        );
        assert_eq!(picture(), before, "{linked}");
    }
}

#[test]
fn a_killed_rename_is_finished_by_the_next_command() {
    let project = Scratch::init("");
    for round in 0..30 {
        let (old, new) = if project.exists("Agent/skills/coding") {
            ("coding", "build")
        } else {
            ("build", "coding")
        };
        let mut child = project
            .command(BINARY)
            .args(["skill", "rename", old, new])
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let pending = project.root.join("Agent/.harness/local/journal/pending");
        while !pending.exists() && child.try_wait().unwrap().is_none() {}
        std::thread::sleep(Duration::from_micros(150 * round));
        child.kill().and_then(|()| child.wait()).unwrap();
        project.sh(
            "harness sync; harness lint --strict; test -z \"$(find Agent -name '.harness-draft')\"",
        );
    }
}

#[test]
fn parallel_commands_lose_nothing() {
    let project = Scratch::init("");
    project.sh(
        "for i in $(seq 16); do harness add-skill s$i -d Use. & done; wait; harness sync --check",
    );
    assert_eq!(
        column(&project.json("skill list")["skills"], "name").len(),
        21
    );
}

#[test]
fn a_write_that_the_disk_refuses_changes_nothing() {
    let project = Scratch::init("");
    project.append(SKILLS_INDEX, &"Mine.\n".repeat(400));
    let before = project.files();
    let run = project.call(
        "sh",
        &[
            "-c",
            "trap '' XFSZ; ulimit -f 2; harness add-skill deploy -d Use.",
        ],
        "",
    );
    has(run.said, "space");
    assert_eq!((run.status, project.files()), (2, before));
    project.ok("add-skill deploy -d Use.");
}

#[test]
fn a_journal_that_came_from_elsewhere_is_not_obeyed() {
    let project = Scratch::init("");
    project.sh("harness skill remove test --yes; cp Agent/.harness/local/journal/000002 ../entry; harness undo");
    project.sh("cd Agent/.harness/local; mv journal old; mkdir journal; cp ../../../../entry journal/pending");
    has(project.ok("sync"), "not applied");
    assert!(project.exists("Agent/skills/test/SKILL.md"));
}

#[test]
fn a_newer_format_is_refused_and_a_closed_pipe_is_quiet() {
    let project = Scratch::init("");
    assert_eq!(project.sh("harness completions bash | head -c 0"), "");
    project.write("Agent/harness.toml", "format = 99\nlanguage = 7\n");
    ["sync", "lint", "init", "uninstall --yes"]
        .iter()
        .for_each(|line| has(project.refuses(line), "format 99"));
}

#[test]
fn a_tree_of_the_first_format_opens_whole() {
    let project = Scratch::copy_of("tests/fixtures/format-1");
    assert_eq!(
        column(&project.json("skill list --all")["skills"], "layer"),
        ["hot", "dormant", "isolation", "archive"]
    );
    assert_eq!(
        column(&project.json("memory list")["entries"], "id"),
        ["MEM-001", "MEM-002"]
    );
    assert_eq!(
        column(&project.json("memory review")["proposals"], "kind"),
        ["entry", "skill"]
    );
    assert_eq!(project.json("skill report")["skills"][0]["uses"], 1);
    assert_eq!(project.json("recall 上线")["matches"][0]["name"], "deploy");
    assert_eq!(
        project.json("skill update --check")["outdated"],
        serde_json::json!([])
    );
    has(
        project.ok("scope list") + &project.ok("undo"),
        "Undid `harness scope claim`",
    );
    project.sh("harness memory review --accept all; harness upgrade; harness skill restore old; harness lint; test -d Agent/skills/ops/old");
}
