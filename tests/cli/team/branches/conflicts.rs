//! `sync` repairs the conflicts that git leaves in an index.

use super::*;

const STYLES: [&str; 3] = ["merge", "diff3", "zdiff3"];

fn with_conflict_style(project: Scratch, style: &str) -> Scratch {
    project.sh(&format!("git config merge.conflictStyle {style}"));
    project
}

#[track_caller]
fn assert_sync_repairs(project: &Scratch) {
    project.exits(1, "sync --check");

    lacks(project.ok("sync"), "Agent/INDEX.md:");

    project.ok("lint --strict");
    for text in project.files().values() {
        for marker in ["<<<<<<<", "|||||||", "=======", ">>>>>>>"] {
            lacks(text, marker);
        }
    }
}

#[test]
fn sync_repairs_neighbouring_rows_in_each_style() {
    for style in STYLES {
        let project = with_conflict_style(tracked(""), style);
        assert!(!merge(&project, &adding("deploy-a"), &adding("deploy-b")));

        assert_sync_repairs(&project);

        has(project.read(SKILLS_INDEX), "(deploy-a/SKILL.md)");
        has(project.read(SKILLS_INDEX), "(deploy-b/SKILL.md)");
    }
}

#[test]
fn sync_repairs_longer_markers() {
    let project = tracked("");
    project.write(".git/info/attributes", "*.md conflict-marker-size=12\n");
    assert!(!merge(&project, &adding("deploy-a"), &adding("deploy-b")));

    assert_sync_repairs(&project);
}

#[test]
fn sync_repairs_a_conflict_that_is_half_settled() {
    let project = tracked("");
    assert!(!merge(&project, &adding("deploy-a"), &adding("deploy-b")));
    project.replace(SKILLS_INDEX, "<<<<<<< HEAD\n", "");

    assert_sync_repairs(&project);
}

#[test]
fn sync_repairs_pages_that_both_branches_added() {
    let importing = |name: &str| {
        format!(
            "for n in $(seq 70); do mkdir Agent/skills/{name}-$n; \
             printf -- '---\\nname: {name}-%s\\ndescription: {DESCRIPTION}\\n---\\nGo.\\n' $n \
             > Agent/skills/{name}-$n/SKILL.md; done; harness sync"
        )
    };

    for style in STYLES {
        let project = with_conflict_style(tracked(""), style);
        assert!(!merge(&project, &importing("api"), &importing("job")));

        assert_sync_repairs(&project);
    }
}

#[test]
fn sync_repairs_two_first_changes_to_a_released_tree() {
    for style in STYLES {
        let project = with_conflict_style(released(), style);
        project.sh("git add -Af; git rm -rq --cached Agent/.harness/local; git commit -qm old");
        assert!(!merge(&project, &adding("audit"), &adding("zip")));

        lacks(project.ok("sync"), "INDEX.md:");

        lacks(project.read(OVERVIEW), "- Skills:");
        lacks(project.read(OVERVIEW), "=======");
    }
}

#[test]
fn a_conflict_across_the_edge_keeps_the_users_lines_and_is_named() {
    let with_note = |name: &str| format!("{}; echo Ask {name}. >> {SKILLS_INDEX}", adding(name));

    for style in STYLES {
        let project = with_conflict_style(tracked(""), style);
        assert!(!merge(&project, &with_note("yak"), &with_note("zip")));

        has(
            project.ok("sync"),
            "this merge conflict is in your own text",
        );

        let index = project.read(SKILLS_INDEX);
        let (region, below) = index.split_once("<!-- harness:end skills -->\n").unwrap();
        lacks(region, "=======");
        has(region, "(yak/SKILL.md)");
        has(below, "<<<<<<< HEAD\nAsk zip.\n");
        has(below, "=======\nAsk yak.\n>>>>>>> one\n");
    }
}

#[test]
fn a_conflict_with_our_marker_on_one_side_is_refused_by_its_line() {
    let project = tracked("");
    let end = "<!-- harness:end skills -->\n";
    project.replace(
        SKILLS_INDEX,
        end,
        &format!("<<<<<<< HEAD\n{end}=======\nMine\n>>>>>>> one\n"),
    );

    has(
        project.refuses("sync"),
        "the sides of this merge conflict differ",
    );
    has(project.exits(1, "lint"), "index-damaged");
}
