//! What happens at a commit under each manager.

use super::*;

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
