//! `connect git` beside husky, lefthook, pre-commit and prek.

mod committing;
mod connecting;
mod doctor;

use crate::scratch::{SKILLS_INDEX, Scratch, has, lacks};

const HOOK: &str = ".git/hooks/pre-commit";
const HUSKY: &str = ".husky/pre-commit";
const LEFTHOOK: &str = "lefthook.yml";
const PRE_COMMIT: &str = ".pre-commit-config.yaml";

const HUSKY_SCRIPT: &str = "echo ran >> ../log\n";
const HUSKY_8_SCRIPT: &str = "#!/usr/bin/env sh\n. \"$(dirname -- \"$0\")/_/husky.sh\"\n\ntrue\n";
const HUSKY_4_PACKAGE: &str = r#"{
  "husky": {
    "hooks": {
      "pre-commit": "echo ran >> ../log"
    }
  }
}
"#;
const COMMANDS: &str = "\
# Ours.
pre-commit:
  commands:
    own: # first
      run: echo ran >> ../log

# The end.
";
const JOBS: &str = "pre-commit:\n  jobs:\n    - run: echo ran >> ../log\n";
const LEFTHOOK_TOML: &str = "# Ours.\n[pre-commit.commands.own]\nrun = 'echo ran >> ../log'\n";
const LEFTHOOK_JSON: &str =
    r#"{"pre-commit": {"commands": {"own": {"run": "echo ran >> ../log"}}}}"#;
const REPOS: &str = "\
repos:
-   repo: local # ours
    hooks:
    -   id: own
        name: own
        entry: sh -c 'echo ran >> ../log'
        language: system
        always_run: true
ci:
    skip: [own]
";

/// Each manager's file, what it holds, and the command that installs the manager.
const MANAGERS: [(&str, &str, &str); 4] = [
    (HUSKY, HUSKY_SCRIPT, "husky"),
    (LEFTHOOK, COMMANDS, "lefthook install --force"),
    (PRE_COMMIT, REPOS, "pre-commit install"),
    (PRE_COMMIT, REPOS, "prek install"),
];

/// Configurations as people save them.
const SAVED: [(&str, &str); 24] = [
    (HUSKY, HUSKY_SCRIPT),
    (HUSKY, "npm test"),
    (HUSKY, ""),
    (HUSKY, "#!/bin/sh\n"),
    (HUSKY, HUSKY_8_SCRIPT),
    ("package.json", HUSKY_4_PACKAGE),
    (
        ".huskyrc",
        "{\n\t\"hooks\": {\n\t\t\"pre-push\": \"x\"\n\t}\n}\n",
    ),
    (LEFTHOOK, COMMANDS),
    (LEFTHOOK, JOBS),
    (LEFTHOOK, ""),
    (LEFTHOOK, "# Nothing yet."),
    (LEFTHOOK, "pre-commit:\n"),
    (
        LEFTHOOK,
        "---\npre-commit:\n    parallel: true\n    commands: {}\n",
    ),
    (
        ".lefthook.yaml",
        "\u{feff}pre-push:\r\n  commands:\r\n    a:\r\n      run: x",
    ),
    (".config/lefthook.toml", LEFTHOOK_TOML),
    ("lefthook.toml", "[pre-commit]\r\nparallel = true"),
    ("lefthook.json", LEFTHOOK_JSON),
    ("lefthook.json", "{}\n"),
    (
        "lefthook.jsonc",
        "{ // Ours.\r\n  \"colors\": false, /* too */\r\n}\r\n",
    ),
    (PRE_COMMIT, REPOS),
    (PRE_COMMIT, "repos: []\n"),
    (
        PRE_COMMIT,
        "default_stages: [pre-push]\nrepos: [] # none yet\n",
    ),
    (
        PRE_COMMIT,
        "repos:\r\n  - repo: meta\r\n    hooks: [{id: identity}]\r\n  # - repo: x",
    ),
    (
        "prek.toml",
        "[[repos]] # ours\nrepo = \"builtin\"\nhooks = [{ id = \"check-json\" }]\n",
    ),
];

fn configured(path: &str, text: &str) -> Scratch {
    let project = Scratch::init("--track");
    project.write(path, text);
    project.commit();
    project
}

fn connected(path: &str, text: &str, install: &str) -> Scratch {
    let project = configured(path, text);
    project.sh(install);
    project.ok("connect git");
    project.commit();
    project
}

/// Someone else's repository with a manager, and a harness that git does not show.
fn stealthy(path: &str, text: &str, install: &str) -> (Scratch, String) {
    let project = Scratch::empty();
    project.write(path, text);
    project.commit();
    project.sh(install);

    let said = project.ok("init --stealth --connect git");
    (project, said)
}

/// A framework stops the first attempt, and its advice is followed.
fn commit_as_advised(project: &Scratch) {
    project.sh("git add -A; git commit -qm one || { harness sync --staged; git commit -qm one; }");
}

#[track_caller]
fn assert_a_commit_syncs(project: &Scratch) {
    project.skill("Agent/skills/deploy", "Use it.", "");
    commit_as_advised(project);

    has(
        project.sh(&format!("git show HEAD:{SKILLS_INDEX}")),
        "deploy/",
    );
}

/// Puts our block into `hook` as the first release did, which knew no manager.
fn connect_as_released(project: &Scratch, hook: &str) {
    let plain = Scratch::init("--connect git").read(HOOK);
    let (_, block) = plain.split_once('\n').unwrap();

    let generated = project.read(hook);
    project.write(hook, generated.replacen('\n', &format!("\n{block}"), 1));
}
