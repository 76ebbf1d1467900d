//! Risk, `verify`, `route`, `dispatch`, `scope`, `capture` and `handoff`.

use serde_json::json;

use crate::scratch::{BINARY, Scratch, column, has, lacks};

const UNIT: &str = "[[checks]]\nid = \"unit\"\nargv = [\"true\"]\ncovers = [\"focused\", \"lint\", \"types\", \"unit\"]\n";

fn with_policy(policy: &str) -> Scratch {
    let project = Scratch::init("--track");
    project.write("Agent/policy.toml", policy);
    project.commit();
    project
}

#[test]
fn risk_goes_by_whole_words_and_segments_and_only_rises() {
    let project = with_policy(
        "[[risk]]\nlevel = \"critical\"\npaths = [\"billing/*\"]\nwords = [\"refund*\"]\n",
    );
    for (path, task, due) in [
        ("docs/authors.md", "write a reproduction", "low"),
        (".env.example", "x", "medium"),
        ("src/auth_token.rs", "x", "high"),
        ("src/AuthController.java", "x", "high"),
        ("src/AuthorCard.tsx", "x", "medium"),
        (".gitlab-ci.yml", "x", "high"),
        ("a.md", "deploy to prod", "critical"),
        ("a.md", "修改鉴权逻辑", "high"),
        ("a.md", "необратимое удаление", "critical"),
        ("billing/a/b.rs", "x", "critical"),
        ("a.md", "handle refunds", "critical"),
    ] {
        assert_eq!(
            project.json(&format!("route '{task}' --path {path} --risk low"))["risk"],
            due,
            "{path} {task}"
        );
    }
    project.sh("mkdir auth; touch auth/a.rs; git add -A; git commit -qm one; git mv auth b");
    assert_eq!(
        column(&project.json("route x")["stages"], "role"),
        ["scout", "lead", "high-reviewer"]
    );
    has(project.refuses("route x --base nowhere"), "no commit");
}

#[test]
fn route_keeps_to_the_profile_and_the_budget() {
    let project =
        with_policy("[profiles.a]\ninclude = [\"b\"]\n[profiles.b]\nskills = [\"test\"]\n");
    let skills = |flags: &str| {
        column(
            &project.json(&format!("route 'refactor, write tests' {flags}"))["skills"],
            "name",
        )
    };
    assert_eq!(skills("--profile a --skill planning"), ["planning", "test"]);
    assert_eq!(skills("--size 1").len(), 1);
    has(
        project.refuses("route x --size 1 --skill test --skill coding"),
        "allows 1",
    );
    project.append("Agent/policy.toml", "include = [\"a\"]\n");
    has(project.refuses("route x"), "cycle");
}

#[test]
fn nothing_but_a_pass_passes_and_a_timeout_ends_the_whole_group() {
    let check = |id: &str, argv: &str| {
        format!("[[checks]]\nid = \"{id}\"\nargv = {argv}\ncovers = []\ntimeout = 1\n")
    };
    let slow = check(
        "slow",
        r#"["sh", "-c", "sleep 60 & echo $! > ../pid; wait"]"#,
    );
    let project = with_policy(
        &[
            UNIT,
            &check("bad", r#"["sh", "-c", "seq 9000; exit 3"]"#),
            &check("gone", r#"["no-such-tool"]"#),
            &slow,
            &check("go", r#"["false"]"#),
            "stacks = [\"go\"]\n",
        ]
        .concat(),
    );
    has(project.ok("verify --dry-run"), "would run: no-such-tool");
    assert!(!project.exists("../pid"));
    let mut checks = project.json("verify")["checks"].take();
    checks
        .as_array_mut()
        .unwrap()
        .retain(|check| check["id"] != "gitleaks");
    assert_eq!(
        column(&checks, "status"),
        [
            "passed",
            "passed",
            "passed",
            "failed",
            "unavailable",
            "timed_out",
            "skipped"
        ]
    );
    has(
        checks[3]["detail"].as_str().unwrap(),
        "harness capture --show",
    );
    project.sh("! grep -qs '^State:.*[RS] (' /proc/$(cat ../pid)/status");
    has(
        project.refuses("verify --risk high"),
        "integration, security",
    );
}

#[test]
fn secrets_are_found_on_disk_and_staged_and_never_shown() {
    let project = with_policy(UNIT);
    let token = ["AK", "IA", "Q7ZT3KXV9MB2WLC8"].concat();
    project.write("a.cfg", format!("\nkey = {token}\n"));
    project.sh("git add a.cfg; mv a.cfg b.cfg; printf '\\211PNG\\000' > logo.png; echo TOKEN=change-me-now > .env.example");
    let said = project.exits(1, "verify");
    has(
        &said,
        "b.cfg:2 (on disk): an AWS access key, redacted\n    a.cfg:2 (staged)",
    );
    [&token, "logo.png:", ".env.example:"]
        .iter()
        .for_each(|part| lacks(&said, part));
}

#[test]
fn a_drafted_policy_can_be_planned_at_once() {
    let project = Scratch::init("--track");
    has(project.refuses("verify"), "--init");
    project.sh("touch Cargo.toml package.json; harness verify --init");
    has(project.ok("verify --dry-run"), "cargo test");
    project.refuses("verify --init");
}

#[test]
fn dispatch_only_plans_unless_told_and_runs_a_stage_once() {
    let mut project = with_policy(
        "[roles.scout]\nclient = \"codex\"\nmodel = \"m\"\n[roles.lead]\nclient = \"codex\"\n",
    );
    project.script(
        "../bin/codex",
        "#!/bin/sh\ncat Agent/.harness/local/attempts/* >> ../log\n",
    );
    project.env.insert(
        "PATH",
        format!("{}/../bin:{}", project.root.display(), project.env["PATH"]),
    );
    let stages = project.json("dispatch Task --risk high")["stages"].take();
    assert_eq!(
        stages[0]["argv"].as_array().unwrap()[3..],
        json!([
            "--sandbox",
            "read-only",
            "-c",
            "model_reasoning_effort=\"low\"",
            "-m",
            "m"
        ])
        .as_array()
        .unwrap()[..]
    );
    assert!(
        stages[1]["argv"][4] == "workspace-write"
            && stages[2]["argv"].is_null()
            && !project.exists("../log")
    );
    let execute = "dispatch Task --risk high --execute --stage";
    project.ok(&format!("{execute} scout"));
    has(project.refuses(&format!("{execute} scout")), "--again");
    has(project.refuses(&format!("{execute} lead")), "high-reviewer");
    assert_eq!(
        project
            .read("../log")
            .matches("\"outcome\":\"started\"")
            .count(),
        1
    );
    project.append("Agent/policy.toml", "effort = \"max\"\n");
    has(project.refuses("dispatch --models"), "never chosen");
}

#[test]
fn scopes_accept_neighbours_and_find_everything_else() {
    let mut project = with_policy("");
    project.sh("mkdir a b; echo x > a/dirty; harness scope claim --owner one --allow 'a/**' --protect a/lock; harness scope claim --owner two --allow b");
    has(
        project.exits(1, "scope claim --owner three --allow '*.rs'"),
        "`one`",
    );
    project.sh("touch a/x b/y; harness scope close --owner two; harness scope checkpoint --owner one; harness scope check --owner one");
    project.sh("echo y | tee a/dirty a/lock a/x stray; git add stray; git commit -qm hide");
    assert_eq!(
        column(
            &project.json("scope check --owner one")["violations"],
            "kind"
        ),
        ["already-dirty", "protected", "drift", "outside"]
    );
    for (owner, is_denied) in [("one", false), ("two", true)] {
        project.env.insert("HARNESS_OWNER", owner.into());
        assert_eq!(
            project
                .tool("Write", json!({ "file_path": project.root.join("a/z") }))
                .to_string()
                .contains("deny"),
            is_denied
        );
    }
    for command in [
        "rm a/x",
        "mv b/y a/y",
        "echo | tee a/x",
        "apply_patch <<E\n*** Update File: a/x\nE",
    ] {
        has(
            project
                .tool("Bash", json!({ "command": command }))
                .to_string(),
            "`one` has claimed",
        );
    }
    project.ok("scope claim --owner one --allow stray");
    lacks(project.exits(1, "scope check --owner one"), "outside");
}

#[test]
fn capture_shows_the_gist_and_keeps_all() {
    let project = Scratch::init("");
    let run = project.call(
        BINARY,
        &[
            "--json",
            "capture",
            "--",
            "sh",
            "-c",
            "seq 4000; echo 'error: it broke' >&2; seq 4000; exit 7",
        ],
        "",
    );
    let short: serde_json::Value = serde_json::from_str(&run.out).unwrap();
    assert!(run.status == 7 && run.out.len() < 1000);
    has(&run.out, "4001: error: it broke");
    assert_eq!(
        project.ok(&format!("capture --show {} --lines 4001:4002", short["id"])),
        "error: it broke\n1\n"
    );
    project.refuses("capture --show ../lock");
}

#[test]
fn a_handoff_is_held_to_its_parts_and_budget() {
    let project = Scratch::empty();
    let check = |text: &str| project.call(BINARY, &["handoff", "check"], text);
    let report =
        "Done: the filter\nChecks: cargo test\nGit: Commit: yes, Push: no\nNext:\n- review\n";
    assert_eq!(check(report).status, 0);
    has(check(&report.replace(", Push: no", "")).out, "Push:");
    has(
        check(&report.replace("yes", "maybe")).out,
        "each yes, no or not performed",
    );
    assert_eq!(
        check("Done: x. Checks: ok. Git: Commit: yes Push: no. Next: none").status,
        0
    );
    has(check(r#"{"goal":"#).out, "not valid JSON");
    has(
        check(&format!("{report}{}", "- more words\n".repeat(200))).out,
        "over the budget",
    );
    has(
        check(r#"{"goal": "x", "scope": []}"#).out,
        "`unknowns` is missing",
    );
}
