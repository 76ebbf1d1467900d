//! Adding to a manager's configuration, and taking that out again.

use super::*;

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
#[cfg_attr(windows, ignore = "needs symbolic links")]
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
#[cfg_attr(wine, ignore = "Wine has no `env` for the hook's first line")]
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
