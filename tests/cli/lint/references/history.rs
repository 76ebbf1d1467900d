//! What git's history adds, and the fix that follows a rename.

use super::{MOVED, NONE, after_rename, flagged, rename, repository_with, warnings};

#[test]
fn a_path_that_once_existed_is_stale_even_in_an_example() {
    let project = repository_with(&["old/tool.py"]);
    project.commit();
    project.sh("git rm -rq old");
    project.commit();
    project.write("AGENTS.md", "Write tools like `old/tool.py`.\n");

    assert_eq!(warnings(&project), ["`old/tool.py` no longer exists"]);
}

#[test]
fn the_fix_changes_each_mention_and_no_other_byte() {
    let text = concat!(
        "\u{feff}`./src/db.py:3`  \r\n",
        "[src/db.py](src/db.py#L1) [db.py](mdc:src/db.py), src/db.py.\r\n",
        "\r\n```sh\r\ncat src/db.py\r\n```",
    );
    let project = after_rename(text);

    project.ok("lint --fix --strict");

    assert_eq!(project.read("AGENTS.md"), text.replace("db.py", "store.py"));
}

#[test]
fn the_fix_keeps_utf_16() {
    let utf_16 =
        |text: &str| -> Vec<u8> { text.encode_utf16().flat_map(u16::to_le_bytes).collect() };
    let project = after_rename(utf_16("\u{feff}见 `src/db.py`\n"));

    project.ok("lint --fix");

    assert_eq!(
        project.bytes("AGENTS.md"),
        utf_16("\u{feff}见 `src/store.py`\n")
    );
}

#[test]
fn a_chain_of_renames_is_followed_past_a_reused_name() {
    let project = after_rename("See `src/db.py`.\n");
    rename(&project, "src/store.py src/queries.py");
    project.write("src/store.py", "Another thing.\n");
    project.commit();

    assert_eq!(
        warnings(&project),
        ["`src/db.py` has moved to `src/queries.py`"]
    );
}

#[test]
fn a_file_that_was_renamed_and_then_deleted_has_no_fix() {
    let project = after_rename("See `src/db.py`.\n");
    project.sh("git rm -q src/store.py");
    project.commit();

    assert_eq!(warnings(&project), ["`src/db.py` no longer exists"]);
}

#[test]
fn a_renamed_folder_is_followed_also_in_a_glob() {
    let project = after_rename("See `src/`, `src/**/*.py` and `src/db.py`.\n");
    rename(&project, "src lib");
    rename(&project, "lib core");

    project.ok("lint --fix");

    assert_eq!(
        project.read("AGENTS.md"),
        "See `core/`, `core/**/*.py` and `core/store.py`.\n"
    );
}

#[test]
fn a_link_stays_relative_to_its_file() {
    let project = repository_with(&["web/notes.md", "docs/index.md"]);
    project.write("web/AGENTS.md", "Read [the notes](notes.md).\n");
    project.commit();
    rename(&project, "web/notes.md 'docs/web notes.md'");

    project.ok("lint --fix --strict");

    assert_eq!(
        project.read("web/AGENTS.md"),
        "Read [the notes](../docs/web%20notes.md).\n"
    );
}

#[test]
fn the_end_of_a_path_is_enough() {
    let project = after_rename("Queries live in `db.py`.\n");

    project.ok("lint --fix");

    assert_eq!(project.read("AGENTS.md"), "Queries live in `store.py`.\n");
}

#[test]
fn a_move_into_a_package_strands_only_older_mentions() {
    let project = after_rename("See `src/main.py`.\n");
    project.sh("mkdir api");
    rename(&project, "src api/src");
    assert_eq!(
        warnings(&project),
        ["`src/main.py` has moved to `api/src/main.py`"]
    );

    assert_eq!(
        flagged(&project, "Each package has a `src/store.py`.\n"),
        NONE
    );
}

#[test]
fn a_sentence_that_tells_of_the_rename_is_left_alone() {
    let project = after_rename("See `src/db.py`.\n");

    assert_eq!(
        flagged(&project, "`src/db.py` was renamed to `src/store.py`.\n"),
        NONE
    );
}

#[test]
fn changes_that_are_not_yet_committed_count() {
    let project = after_rename("See `src/store.py` and `main.py`, or `src/main.py`.\n");
    project.sh("git mv src/store.py src/db.py; rm src/main.py");

    let found = warnings(&project);

    assert_eq!(found[0], "`src/store.py` has moved to `src/db.py`");
    assert_eq!(found.last().unwrap(), "`src/main.py` no longer exists");
}

#[test]
fn a_rename_is_found_behind_more_than_a_thousand_commits() {
    let project = after_rename("See `src/db.py`.\n");
    project.sh(
        r#"branch=$(git symbolic-ref HEAD); from="from $(git rev-parse HEAD)"
        for n in $(seq 1100); do
            printf 'commit %s\ncommitter A <a@example.org> %s +0000\ndata 0\n%s\n' $branch $((2000000000 + n)) "$from"
            from=
        done | git fast-import --quiet"#,
    );

    assert_eq!(warnings(&project), MOVED);
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_file_with_several_names_is_reported_and_edited_once() {
    let project = after_rename("See `src/db.py`.\n");
    project.sh("ln -s AGENTS.md CLAUDE.md; mkdir .github; ln -s ../AGENTS.md .github/copilot-instructions.md");
    assert_eq!(warnings(&project), MOVED);

    project.ok("lint --fix CLAUDE.md");

    assert_eq!(
        project.sh("test -L CLAUDE.md; cat CLAUDE.md"),
        "See `src/store.py`.\n"
    );
}

#[test]
fn a_path_in_chinese_prose_needs_no_spaces_around_it() {
    let text = "请阅读src/db.py了解详情。入口：src/db.py，然后看src/main.py。\n";
    let project = after_rename(text);

    project.ok("lint --fix");

    assert_eq!(project.read("AGENTS.md"), text.replace("db.py", "store.py"));
}
