//! `connect git` beside husky, lefthook, pre-commit and prek.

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

#[test]
fn disconnecting_restores_every_byte() {
    for (path, text) in SAVED {
        let project = configured(path, text);
        let before = project.files();

        project.ok("connect git");
        has(project.read(path), "sync --staged");
        assert!(!project.exists(HOOK), "{path}: {text}");
        project.ok("disconnect git");

        assert_eq!(project.read(path), text);
        assert_eq!(project.files(), before);
    }
}

#[test]
fn connecting_twice_is_the_same_as_once() {
    for (path, text) in SAVED {
        let project = configured(path, text);
        project.ok("connect git");

        has(project.ok("connect git"), "Nothing to change");
    }
}

#[test]
fn uninstalling_takes_us_out_of_the_configuration() {
    for (path, text, _) in MANAGERS {
        let project = configured(path, text);
        project.ok("connect git");

        project.ok("uninstall --yes");

        assert_eq!(project.read(path), text);
        assert!(!project.exists(".git/harness-hooks.toml"));
    }
}

#[test]
fn a_job_that_the_user_added_after_ours_stays() {
    let project = configured(LEFTHOOK, JOBS);
    project.ok("connect git");
    project.append(LEFTHOOK, "    # Later.\n    - run: make\n");

    project.ok("disconnect git");

    assert_eq!(
        project.read(LEFTHOOK),
        format!("{JOBS}    # Later.\n    - run: make\n")
    );
}

#[test]
fn our_job_stays_with_a_note_once_the_user_has_changed_it() {
    let project = configured(LEFTHOOK, COMMANDS);
    project.ok("connect git");
    project.replace(LEFTHOOK, "--quiet", "--quiet && make docs");

    has(project.ok("disconnect git"), "remove it yourself");

    has(project.read(LEFTHOOK), "make docs");
}

#[test]
fn a_layout_that_we_cannot_keep_is_refused_with_the_lines_to_add() {
    let project = configured(LEFTHOOK, "pre-commit: { commands: { a: { run: x } } }\n");

    has(project.refuses("connect git"), "harness sync --staged");
}

#[test]
fn a_broken_configuration_is_refused_by_name() {
    let project = configured(PRE_COMMIT, "repos: [\n");

    has(project.refuses("connect git"), PRE_COMMIT);
}

#[test]
fn a_configuration_that_links_out_of_the_repository_is_not_written() {
    let project = Scratch::init("--track");
    project.write("../elsewhere.yml", COMMANDS);
    project.sh("ln -s ../elsewhere.yml lefthook.yml");

    has(project.refuses("connect git"), "outside the repository");
}

#[test]
fn a_fresh_clone_with_only_huskys_install_script_gets_a_script_that_goes_again() {
    let package = r#"{"scripts": {"prepare": "cd .. && husky web/.husky"}}"#;
    let project = configured("web/package.json", package);

    has(project.ok("connect git"), "`npx husky web/.husky`");
    has(project.read("web/.husky/pre-commit"), "sync --staged");
    project.ok("disconnect git");

    assert!(!project.exists("web/.husky"));
}

#[test]
fn under_husky_8_we_run_after_its_own_line() {
    let project = Scratch::init("--track");
    project.script(HUSKY, HUSKY_8_SCRIPT);
    project.write(".husky/_/husky.sh", "");
    project.sh("git config core.hooksPath .husky");

    project.ok("connect git");

    has(project.read(HUSKY), "husky.sh\"\n# harness:begin");
    assert_a_commit_syncs(&project);
}

#[test]
fn husky_4s_line_syncs_and_then_runs_the_users_command() {
    let project = configured("package.json", HUSKY_4_PACKAGE);
    project.ok("connect git");
    project.skill("Agent/skills/deploy", "Use it.", "");
    let package: serde_json::Value = serde_json::from_str(&project.read("package.json")).unwrap();

    project.sh(package["husky"]["hooks"]["pre-commit"].as_str().unwrap());

    has(project.read(SKILLS_INDEX), "deploy/");
    assert_eq!(project.read("../log"), "ran\n");
}

#[test]
fn a_chosen_hooks_folder_outranks_a_manager_that_is_not_installed() {
    let project = configured(LEFTHOOK, COMMANDS);
    project.sh("git config core.hooksPath .githooks");

    project.ok("connect git");

    assert_eq!(project.read(LEFTHOOK), COMMANDS);
    assert_a_commit_syncs(&project);
}

#[test]
fn a_script_that_a_shell_formatter_has_rewrapped_comes_back_clean() {
    let project = configured(HUSKY, HUSKY_SCRIPT);
    project.ok("connect git");
    let rewrapped = project.read(HUSKY).replace(" || ", " \\\n\t|| ");
    project.write(HUSKY, rewrapped.replace(">/dev", "> /dev"));

    project.ok("disconnect git");

    assert_eq!(project.read(HUSKY), HUSKY_SCRIPT);
}

#[test]
fn reformatted_toml_loses_only_our_job() {
    let project = configured("lefthook.toml", LEFTHOOK_TOML);
    project.ok("connect git");
    project.replace("lefthook.toml", "run = \"test", "  run=\"test");

    project.ok("disconnect git");

    assert_eq!(project.read("lefthook.toml"), LEFTHOOK_TOML);
}

#[test]
fn doctor_sees_an_erased_hook_until_it_is_disconnected() {
    let project = Scratch::init("--track --connect git");
    project.sh("rm .git/hooks/pre-commit");

    has(project.exits(1, "doctor"), "connect git");

    project.ok("disconnect git");
    project.ok("doctor");
}

#[test]
fn doctor_sees_a_removed_entry() {
    for (path, text, _) in MANAGERS {
        let project = configured(path, text);
        project.ok("connect git");
        project.write(path, text);

        let said = project.exits(1, "doctor");

        has(
            said,
            &format!("gone from {path}; run `harness connect git`"),
        );
    }
}

#[test]
fn doctor_sees_a_hooks_path_that_changed_and_connect_follows_it() {
    let project = Scratch::init("--track --connect git");
    project.sh("git config core.hooksPath .githooks");

    has(project.exits(1, "doctor"), "connect git");

    project.ok("connect git");
    project.ok("doctor");
    assert!(!project.exists(HOOK));
}

#[test]
fn disconnecting_reaches_a_hooks_folder_that_git_has_left() {
    let project = Scratch::init("--track");
    project.sh("git config core.hooksPath .githooks; harness connect git");
    project.sh("git config --unset core.hooksPath");

    project.ok("disconnect git");

    assert!(!project.exists(".githooks"));
}

#[test]
fn doctor_names_the_install_command_in_a_fresh_clone() {
    for (path, text, command) in [
        (HUSKY, HUSKY_SCRIPT, "`npx husky`"),
        (LEFTHOOK, COMMANDS, "`lefthook install`"),
        (PRE_COMMIT, REPOS, "`pre-commit install`"),
        ("prek.toml", "", "`prek install`"),
    ] {
        let project = connected(path, text, "true");
        project.sh("git clone -q . ../clone");

        has(project.exits(1, "-C ../clone doctor"), command);
    }
}

#[test]
fn doctor_knows_that_the_hook_of_the_top_harness_covers_one_below() {
    let project = Scratch::init("--track --connect git");
    project.ok("init api --track");

    has(project.ok("-C api doctor"), "syncs the indexes");
}

#[test]
fn a_nested_harness_that_stops_a_commit_is_named() {
    let project = Scratch::empty();
    project.ok("init services/api --track --connect git");
    project.write("services/api/Agent/skills/bad/SKILL.md", "---\nname: bad\n");

    has(
        project.sh("git add -A; ! git commit -qm one"),
        "services/api/",
    );
}

#[test]
fn files_that_only_have_a_managers_name_leave_the_hook_plain() {
    let project = Scratch::init("--track");
    project.sh("touch .husky; mkdir package.json lefthook.yml");

    project.ok("connect git");

    assert_a_commit_syncs(&project);
}

#[test]
fn staging_waits_for_a_hook_that_runs_beside_ours() {
    let project = configured(LEFTHOOK, COMMANDS);
    project.skill("Agent/skills/deploy", "Use it.", "");
    project.sh("git add -A; touch .git/index.lock");

    project.sh("(sleep 1; rm .git/index.lock) & harness sync --staged");

    has(project.sh(&format!("git show :{SKILLS_INDEX}")), "deploy/");
}

#[test]
#[ignore = "needs husky, lefthook, pre-commit and prek"]
fn the_hook_outlasts_the_managers_next_install() {
    for (path, text, install) in MANAGERS {
        let project = connected(path, text, install);

        project.sh(install);

        assert_a_commit_syncs(&project);
        has(project.read("../log"), "ran\nran\n");
        project.ok("doctor");
    }
}

#[test]
#[ignore = "needs husky, lefthook, pre-commit and prek"]
fn a_manager_that_is_installed_later_runs_us() {
    for (path, text, install) in MANAGERS {
        let project = connected(path, text, "true");

        project.sh(install);

        assert_a_commit_syncs(&project);
    }
}

#[test]
#[ignore = "needs lefthook and prek"]
fn each_form_of_configuration_runs_us() {
    for (path, text, install) in [
        (".lefthook.yaml", JOBS, "lefthook install"),
        (".config/lefthook.toml", LEFTHOOK_TOML, "lefthook install"),
        ("lefthook.json", LEFTHOOK_JSON, "lefthook install"),
        ("lefthook-local.yml", COMMANDS, "lefthook install"),
        ("prek.toml", "", "prek install"),
        ("ci/hooks.yaml", REPOS, "prek install -c ci/hooks.yaml"),
        (
            PRE_COMMIT,
            "default_stages: [manual]\r\nrepos: []\r\n",
            "prek install",
        ),
    ] {
        let project = configured(path, text);
        project.sh(&format!("{install} || true"));
        project.ok("connect git");
        project.sh(install);

        assert_a_commit_syncs(&project);
    }
}

#[test]
#[ignore = "needs pre-commit and prek"]
fn under_a_framework_the_commit_stops_and_says_what_to_do() {
    for install in ["pre-commit install", "prek install"] {
        let project = connected(PRE_COMMIT, REPOS, install);
        project.skill("Agent/skills/deploy", "Use it.", "");

        let said = project.sh("git add -A; ! git commit -qm one");

        has(said, "Run `harness sync --staged`");
        lacks(project.sh("git diff --cached --name-only"), SKILLS_INDEX);
    }
}

#[test]
#[ignore = "needs husky, lefthook, pre-commit and prek"]
fn a_teammate_without_the_binary_or_the_tree_can_commit() {
    for (path, text, install) in MANAGERS {
        let project = connected(path, text, install);

        project.sh("PATH=${PATH#*:}; echo 1 > app; git add app; git commit -qm 'No binary'");
        project.sh("rm -r Agent Quest.md; git commit -qam 'No tree'");

        assert_eq!(project.read("../log"), "ran\n".repeat(3));
    }
}

#[test]
#[ignore = "needs husky, lefthook, pre-commit and prek"]
fn unstaged_work_outlasts_a_commit_with_a_half_staged_index() {
    for (path, text, install) in MANAGERS {
        let project = connected(path, text, install);
        project.ok("add-skill deploy -d Use.");
        project.sh("echo one > app; git add -A; echo work >> app");
        project.ok("add-skill draft -d Use.");
        project.append(SKILLS_INDEX, "\nMy note.\n");

        project.sh("git commit -qm one");

        assert_eq!(project.read("app"), "one\nwork\n");
        has(project.read(SKILLS_INDEX), "My note.");
        has(project.read(SKILLS_INDEX), "draft/");
        lacks(
            project.sh(&format!("git show HEAD:{SKILLS_INDEX}")),
            "draft/",
        );
    }
}

#[test]
#[ignore = "needs husky, lefthook, pre-commit and prek"]
fn a_block_in_a_generated_hook_moves_to_the_configuration() {
    for (path, text, install) in MANAGERS {
        let project = configured(path, text);
        project.sh(install);
        let hook = project.sh("git rev-parse --git-path hooks/pre-commit");
        let generated = project.read(hook.trim());
        connect_as_released(&project, hook.trim());
        has(project.ok("doctor"), "may erase it");

        has(project.ok("connect git"), "moves from");

        assert_eq!(project.read(hook.trim()), generated);
        assert_a_commit_syncs(&project);
    }
}

#[test]
#[ignore = "needs lefthook"]
fn doctor_sees_that_lefthook_has_put_our_hook_aside() {
    let project = Scratch::init("--track --connect git");
    project.write(LEFTHOOK, COMMANDS);
    project.sh("lefthook install");

    has(project.exits(1, "doctor"), "connect git");

    project.ok("connect git");
    project.ok("doctor");
    assert!(!project.exists(".git/hooks/pre-commit.old"));
}

#[test]
#[ignore = "needs husky, lefthook, pre-commit and prek"]
fn each_harness_of_a_monorepo_is_synced() {
    let parallel = COMMANDS.replace("  commands", "  parallel: true\n  commands");
    let folders = ["api", "apps/it's #1", "web"];

    for (path, text, install) in MANAGERS {
        let project = Scratch::empty();
        project.write(path, if path == LEFTHOOK { &parallel } else { text });
        project.sh(install);
        for folder in folders {
            project.ok(&format!("init \"{folder}\" --track --connect git"));
            project.skill(&format!("{folder}/Agent/skills/deploy"), "Use it.", "");
        }

        // Under a framework, the first attempt mends the indexes and stops.
        let again = if path == PRE_COMMIT {
            "git commit -qam one"
        } else {
            "false"
        };
        project.sh(&format!("git add -A; git commit -qm one || {again}"));

        for folder in folders {
            has(
                project.sh(&format!("git show \"HEAD:{folder}/{SKILLS_INDEX}\"")),
                "deploy/",
            );
        }
    }
}

#[test]
#[ignore = "needs prettier"]
fn disconnecting_after_prettier_leaves_what_prettier_makes_of_the_original() {
    for (path, text) in [
        (LEFTHOOK, COMMANDS),
        (LEFTHOOK, "pre-push:\n    jobs:\n    - run: 'x'\n"),
        ("lefthook.json", LEFTHOOK_JSON),
        ("package.json", HUSKY_4_PACKAGE),
        (PRE_COMMIT, REPOS),
        (PRE_COMMIT, "repos: []\n"),
    ] {
        let project = configured(path, text);
        let formatted = project.sh(&format!("prettier {path}"));
        project.ok("connect git");
        project.sh(&format!("prettier --write {path}"));

        project.ok("disconnect git");

        // Prettier keeps an object on several lines once it has broken it.
        let rest = project.read(path);
        if path == "lefthook.json" {
            assert_eq!(rest.replace([' ', '\n'], ""), text.replace(' ', ""));
        } else {
            assert_eq!(rest, formatted);
        }
    }
}

#[test]
#[ignore = "needs prettier"]
fn a_formatted_configuration_stays_formatted() {
    for (path, text) in [
        (LEFTHOOK, COMMANDS),
        (LEFTHOOK, JOBS),
        ("lefthook.json", "{\n  \"colors\": false\n}\n"),
        (PRE_COMMIT, "repos: []\n"),
    ] {
        let project = configured(path, text);

        project.ok("connect git");

        project.sh(&format!("prettier --check {path}"));
    }
}

#[test]
#[ignore = "needs husky, lefthook, pre-commit and prek"]
fn a_stealth_harness_is_wired_through_an_untracked_file() {
    let without_husky_script = (".husky/pre-push", "true\n", "husky");

    for (path, text, install) in [&[without_husky_script], &MANAGERS[1..]].concat() {
        let (project, _) = stealthy(path, text, install);
        project.sh(install);
        project.skill("Agent/skills/deploy", "Use it.", "");

        project.sh("echo 1 > app; git add app; git commit -qm one");

        has(project.read(SKILLS_INDEX), "deploy/");
        project.ok("doctor");
        assert_eq!(project.sh("git status --porcelain"), "");
        project.ok("disconnect git");
        assert_eq!(project.sh("git status --porcelain"), "");
    }
}

#[test]
#[ignore = "needs husky"]
fn a_stealth_harness_says_why_it_leaves_huskys_tracked_script_alone() {
    let (project, said) = stealthy(HUSKY, HUSKY_SCRIPT, "husky");

    has(
        said,
        "can't be wired in stealth: it belongs in .husky/pre-commit",
    );
    assert_eq!(project.sh("git status --porcelain"), "");
}
