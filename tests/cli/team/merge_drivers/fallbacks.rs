//! Beside other drivers, and where ours can't do its work.

use super::*;

#[test]
fn another_driver_runs_only_once() {
    let project = connected("");
    project.write(".gitattributes", "deps.lock merge=deps\n");
    project.sh("git config merge.deps.driver 'echo ran >> ../runs'");
    project.commit();
    let change = |name: &'static str| {
        move |project: &Scratch| {
            adding(name)(project);
            project.write("deps.lock", name);
        }
    };
    diverge(&project, change("beta"), change("alpha"));

    project.sh(MERGE);

    assert_eq!(project.read("../runs"), "ran\n");
}

#[test]
fn a_git_that_passes_no_labels_is_served_too() {
    let project = with_two_of_each("");
    project.replace(CONFIG, "%S %X %Y", "%%S %%X %%Y");

    project.sh("git rebase theirs");

    assert_eq!(entries(&project).len(), 2);
    assert_true_tree(&project);
}

#[test]
fn without_the_binary_gits_own_merge_marks_both_sides() {
    let mut project = with_two_of_each("");
    hide_the_binary(&mut project);

    has(conflicts(&project), MEM);

    has(
        project.read(MEM),
        "Tabs\n=======\n- **Content**: 周二发布\n>>>>>>> theirs",
    );
}

#[test]
fn with_an_older_release_gits_own_merge_applies_quietly() {
    let mut project = connected("");
    diverge(&project, remembering("Tabs"), |project| {
        project.replace(MEM, "# Memory of", "# Notes of");
    });
    project.script(
        "../old/harness",
        "#!/bin/sh\necho 'unrecognized subcommand' >&2\nexit 2\n",
    );
    let new_folder = Path::new(BINARY).parent().unwrap().to_str().unwrap();
    let old_folder = project.root.join("../old");
    let path = project.env["PATH"].replace(new_folder, old_folder.to_str().unwrap());
    project.env.insert("PATH", path);

    lacks(project.sh(MERGE), "unrecognized");

    has(project.read(MEM), "# Notes of");
    has(project.read(MEM), "Tabs");
}

#[test]
fn a_memory_whose_ids_are_doubled_already_is_left_to_git() {
    let project = connected("");
    project.append(
        MEM,
        "\n### MEM-001\n- Content: One\n\n### MEM-001\n- Content: Two\n",
    );
    project.commit();
    diverge(&project, remembering("Tabs"), |project| {
        project.replace(MEM, "# Memory of", "# Notes of");
    });

    has(project.sh(MERGE), "is left to git's own merge");

    has(project.read(MEM), "# Notes of");
    has(project.read(MEM), "Tabs");
}
