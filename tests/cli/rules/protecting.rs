//! `protect`, against the ways in which a shell changes files.

use serde_json::json;

use super::Said;
use crate::scratch::{Scratch, has};

fn project() -> Scratch {
    let protected = "['gen/**', 'src/db/schema.ts', '*.lock', 'web/**/*.pb.ts']";
    let project = Scratch::with_rule(&format!("protect: {protected}"));

    project.sh("mkdir -p gen/__pycache__ src/db web/a/b web/c new/src/db node_modules/x");
    project.sh("touch gen/api.ts gen/__pycache__/a.pyc src/db/schema.ts src/main.ts a.ts");
    project.sh("touch Cargo.lock web/a/b/u.pb.ts web/c/v.ts new/src/db/schema.ts");
    project.sh("touch node_modules/x/yarn.lock; ln -s gen link; ln -s gen/api.ts alias.ts");
    project
}

#[test]
fn a_redirection_changes_its_target() {
    let project = project();

    project.rules_refuse(&[
        "make >| gen/api.ts",
        "make &> gen/log",
        "make >& gen/log",
        "make 2>> gen/log",
        "> gen/api.ts",
        ">gen/api.ts make",
        "cd gen && make > api.ts",
    ]);
    project.rules_allow(&[
        "cd gen && make > /dev/null 2>&1",
        "cd gen && echo x >&2",
        "cd gen > log",
        "{ cd gen; make; } > log",
        "wc 3< gen/api.ts < gen/api.ts",
        "[[ a > gen/api.ts ]]",
    ]);
}

#[test]
fn an_edit_in_place_is_known_in_its_spellings() {
    let project = project();

    project.rules_refuse(&[
        "sed -i.before s/a/b/ gen/api.ts",
        "sed -Ei s/a/b/ gen/api.ts",
        "sed -i '' -e s/a/b/ gen/api.ts",
        "sed --in-place=.bak s/a/b/ gen/api.ts",
        "perl -pi -e s/a/b/ gen/api.ts",
        "perl -0777 -i.bak -pe s/a/b/ gen/api.ts",
        "awk -i inplace 1 gen/api.ts",
    ]);
    project.rules_allow(&[
        "sed -n 1p gen/api.ts",
        "sed -i '' s/a/Cargo.lock a.ts",
        "sed -i -f gen/script a.ts",
        "perl -Mstrict -ne print gen/api.ts",
        "perl -pi gen/fix.pl a.ts",
    ]);
}

#[test]
fn programs_change_their_operands_but_not_the_values_of_their_options() {
    let project = project();

    project.rules_refuse(&[
        "make | tee -a log gen/log",
        "unlink gen/api.ts",
        "rmdir gen/empty",
        "touch gen/new.ts",
        "truncate -s 0 Cargo.lock",
        "dd if=a.ts of=gen/api.ts",
        "sort -o Cargo.lock a.ts",
        "curl -s example.test -o gen/api.ts",
    ]);
    project.rules_allow(&[
        "touch -r gen/api.ts a.ts",
        "truncate --reference Cargo.lock a.ts",
        "dd if=gen/api.ts of=a.ts",
        "rm --help gen/api.ts",
    ]);
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_copy_changes_only_where_it_arrives() {
    let project = project();

    project.rules_refuse(&[
        "cp a.ts gen",
        "cp -t gen a.ts",
        "cp /tmp/schema.ts src/db/",
        "cp $FILE gen/",
        "cp -r new/src .",
        "cp -r new/. .",
        "install -m 644 a.ts gen/api.ts",
        "ln -sf ../a.ts gen/api.ts",
        "rsync -a new/ .",
        "rsync -a --delete web/c/ src/",
    ]);
    project.rules_allow(&[
        "cp gen/api.ts .",
        "cp -t src gen/api.ts",
        "cp $FILE src/db/",
        "cp -r gen /tmp/copy",
        "cp -r web/c src",
        "ln -s gen/api.ts",
        "ln -sfn src link",
        "rsync -an new/ gen/",
        "rsync -a web/c/ src/ --exclude gen",
        "rsync -a gen/ host:gen/",
    ]);
}

#[test]
fn a_move_changes_both_its_ends() {
    let project = project();

    project.rules_refuse(&["mv gen/api.ts .", "mv a.ts gen/", "git mv gen old"]);
    project.rules_allow(&["mv src/main.ts .", "mv a.ts src/", "mv -t src a.ts"]);
}

#[test]
fn a_folder_above_a_protected_path_may_not_go() {
    let project = project();

    has(project.runs("rm -rf src").refusal(), "src/db/schema.ts");
    project.rules_refuse(&["mv src lib", "git rm -r src/db", "rm -r web/a"]);
    project.rules_allow(&["rm src", "rm -r web/c", "rm -rf node_modules"]);
}

#[test]
fn a_protected_path_that_is_not_there_keeps_no_folder() {
    Scratch::with_rule("protect: build/keep").rules_allow(&["rm -rf build"]);
}

#[test]
fn a_glob_stands_for_what_it_matches() {
    let project = project();

    project.rules_refuse(&[
        "rm *.lock",
        "rm Cargo.*",
        "rm gen/*",
        "rm -r s*",
        "sed -i s/a/b/ src/*/*.ts",
        "for f in gen/*; do rm \"$f\"; done",
    ]);
    project.rules_allow(&[
        "rm *.ts",
        "rm src/*",
        "rm -r [nC]*/",
        "for f in *; do [ $f = a.ts ] && rm -r $f; done",
    ]);
}

#[test]
fn find_changes_what_it_finds() {
    let project = project();

    project.rules_refuse(&[
        "find gen -mtime +1 -delete",
        "find . -name '*.lock' -delete",
        "find src -type f -delete",
        "find . -name '*.ts' -exec sed -i s/a/b/ {} +",
        r"find . -type d -name gen -exec rm -r {} \;",
    ]);
    project.rules_allow(&[
        "find . -name '*.pyc' -delete",
        "find . -name __pycache__ -exec rm -r {} +",
        "find . -type d -empty -delete",
        "find . -name '*.ts' -not -path './gen/*' -delete",
        "find src -maxdepth 1 -name '*.ts' -delete",
        r"find gen -type f -exec cp {} /tmp \;",
    ]);
}

#[test]
fn git_changes_files_only_when_it_removes_or_moves_them() {
    let project = project();

    project.rules_refuse(&["git rm gen/api.ts", "git -C gen rm '*.ts'"]);
    project.rules_allow(&[
        "git rm -r --cached gen",
        "git rm -n gen/api.ts",
        "git mv --dry-run gen old",
        "git add gen",
        "git restore gen",
    ]);
}

#[test]
fn the_last_of_many_operands_counts() {
    project().rules_refuse(&[&format!("rm {} gen/api.ts", "a.ts b.ts ".repeat(100))]);
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_write_through_a_link_counts_but_the_link_itself_is_free() {
    let project = project();

    project.rules_refuse(&["echo > link/new.ts", "echo > alias.ts", "rm link/api.ts"]);
    project.writes("link/api.ts", "x").refusal();
    project.rules_allow(&["rm -r link", "rm alias.ts", "mv a.ts alias.ts"]);
}

#[test]
fn a_patch_may_neither_delete_nor_move_what_is_protected() {
    project().rules_refuse(&[
        "apply_patch '*** Delete File: gen/api.ts'",
        "apply_patch <<E\n*** Update File: gen/api.ts\n*** Move to: b.ts\nE",
        "apply_patch <<E\n*** Update File: a.ts\n*** Move to: gen/a.ts\nE",
    ]);
}

#[test]
fn a_file_server_may_not_move_the_folder_above() {
    let input = json!({ "source": "src", "destination": "lib" });

    Said(project().tool("mcp__files__move_file", input)).refusal();
}

#[test]
fn only_a_write_of_text_waits_for_its_rule() {
    for command in [
        "rm src/a.ts",
        "rm -rf src",
        "mv src/a.ts .",
        "touch src/b.ts",
        "cp -r docs src",
        "apply_patch '*** Delete File: src/a.ts'",
    ] {
        let project = Scratch::with_rule("paths: src");
        project.sh("mkdir src docs; touch src/a.ts");

        project.runs(command).context();
    }
}

#[test]
fn a_placeholder_from_a_manual_is_no_redirection() {
    let project = project();

    project.rules_allow(&["git log <commit> gen/api.ts", "<your editor> gen/api.ts"]);
    project.rules_refuse(&["sort <a.ts >gen/api.ts", "cat <<E >gen/api.ts\nx\nE"]);
}

#[test]
fn a_folder_that_a_glob_protects_at_any_depth_is_not_removed() {
    let project = Scratch::with_rule("protect: '**/generated/**'");
    project.write("src/generated/a.ts", "x");
    project.write("node_modules/a/generated/a.ts", "x");

    project.rules_refuse(&["rm -r src/generated", "mv src/generated src/old"]);
    project.rules_allow(&["rm -rf node_modules/a/generated", "rm -rf web/generated"]);
}

#[test]
fn gits_own_files_are_protected_only_by_name() {
    let project = Scratch::with_rule("protect: ['*.lock', .git/hooks]");

    project.rules_allow(&["rm -f .git/index.lock"]);
    project.rules_refuse(&["echo x > .git/hooks/pre-commit"]);
}

#[test]
fn a_diff_in_a_here_document_is_an_edit() {
    let project = Scratch::with_rule("protect: gen\nforbid: TODO");
    let apply = |command: &str, path: &str, lines: &str| {
        format!("{command} <<'END'\n--- a/{path}\n+++ b/{path}\n@@ -1 +1 @@\n{lines}\nEND")
    };

    project.rules_refuse(&[
        &apply("git apply", "gen/a.ts", "-x\n+y"),
        &apply("patch -p1", "a.ts", "-x\n+TODO"),
    ]);
    project.rules_allow(&[
        &apply("git apply --check", "gen/a.ts", "-x\n+y"),
        &apply("patch -p1", "a.ts", "-TODO x\n+TODO y"),
    ]);
}

#[test]
fn a_list_that_is_never_closed_is_named() {
    let project = Scratch::with_rule("protect: [gen\n  - gen");

    has(project.run("lint").said, "a `[` that is never closed");
}
