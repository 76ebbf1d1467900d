//! Making a project from a pack.

use super::{beside_pack, write_pack};
use crate::scratch::{Scratch, has, slashed};

/// A project beside a repository in which only the tag `v1` has the pack. It has the variables
/// `ci` and `db`, and a script whose path needs both.
fn beside_repository() -> Scratch {
    let project = beside_pack();
    project.append(
        "../pack/pack.toml",
        "[variables.ci]\ndefault = false\n[variables.db]\nchoices = [\"pg\", \"lite\"]\n",
    );
    project.script(
        "../pack/files/{% if ci %}ci{% endif %}/{{ db }}.sh",
        "${{ kept }}",
    );
    project.sh("mkdir ../repo; mv ../pack ../repo; cd ../repo
        git init -q; git add -A; git commit -qm one; git tag v1
        git rm -rq pack; git commit -qm two");
    project
}

fn init_from_tag(project: &Scratch, answers: &str) -> String {
    let root = slashed(&project.root);
    format!("init --template file://{root}/../repo#v1:pack {answers}")
}

fn project_with_ci_script() -> Scratch {
    let project = beside_repository();
    project.ok(&init_from_tag(&project, "--var db=pg --var ci=yes"));
    project
}

/// Runs `script` in the starter pack, after which `init` must fail for `cause` and write nothing.
#[track_caller]
fn assert_refused_after(script: &str, cause: &str) {
    let project = beside_pack();
    project.sh(&format!("cd ../pack; {script}"));

    let said = project.refuses("init --template ../pack");

    has(said, cause);
    assert!(!project.exists("Agent"));
}

#[test]
fn a_variable_without_a_default_must_be_answered() {
    let project = beside_repository();

    has(project.refuses(&init_from_tag(&project, "")), "--var db=");
}

#[test]
fn an_answer_must_be_among_the_choices() {
    let project = beside_repository();

    has(
        project.refuses(&init_from_tag(&project, "--var db=x")),
        "pg, lite",
    );
}

#[test]
#[cfg_attr(windows, ignore = "Windows has no executable bit")]
fn a_script_gets_a_rendered_path_and_keeps_its_text_and_permissions() {
    let project = project_with_ci_script();

    assert_eq!(project.sh("test -x ci/pg.sh; cat ci/pg.sh"), "${{ kept }}");
}

#[test]
fn which_names_the_layer_that_supplies_a_file() {
    let project = project_with_ci_script();

    assert_eq!(project.json("template which ci/pg.sh")["layer"], "pack");
    assert_eq!(project.json("template which Quest.md")["layer"], "default");
}

#[test]
fn a_file_goes_when_a_new_answer_empties_a_part_of_its_path() {
    let project = project_with_ci_script();

    project.ok("upgrade --var ci=no");

    assert!(!project.exists("ci"));
}

#[test]
fn a_pack_never_displaces_the_users_file_and_says_so() {
    let project = beside_pack();
    project.write("../pack/files/Makefile", "theirs\n");
    project.write("Makefile", "mine\n");

    let said = project.ok("init --template ../pack");

    has(said, "Makefile: the pack has this file too");
    assert_eq!(project.read("Makefile"), "mine\n");
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_link_out_of_the_pack_is_refused() {
    assert_refused_after(
        "touch ../outside; ln -s \"$(cd ..; pwd)/outside\" files/link",
        "leaves the source",
    );
}

#[test]
fn a_git_folder_in_the_pack_is_refused() {
    assert_refused_after("mkdir -p files/.git; touch files/.git/config", ".git");
}

#[test]
fn a_path_that_renders_out_of_the_project_is_refused() {
    assert_refused_after("touch \"files/{{ '..' }}\"", "out of the project");
}

#[test]
fn a_pack_that_extends_itself_is_refused() {
    assert_refused_after(
        "sed 's/\"default\"/\".\"/' pack.toml > p; mv p pack.toml",
        "cycle",
    );
}

#[test]
fn an_oversized_pack_is_refused() {
    assert_refused_after(
        "dd if=/dev/null of=files/big bs=1048576 seek=65 2>/dev/null",
        "64 MiB",
    );
}

#[test]
fn a_template_cannot_read_the_environment() {
    assert_refused_after(
        "echo '{{ get_env(name=\"HOME\") }}' > files/x.tera",
        "get_env",
    );
}

#[test]
fn a_template_that_runs_too_long_is_stopped() {
    assert_refused_after(
        "echo '{% for a in range(end=90000) %}{% for b in range(end=90000) %}\
         {% endfor %}{% endfor %}' > files/x.tera",
        "limit",
    );
}

#[test]
fn a_source_that_git_would_take_for_an_option_or_a_command_is_refused() {
    let project = Scratch::empty();
    let root = slashed(&project.root);

    project.refuses("init --template=--upload-pack=x");
    project.refuses(&format!("init --template 'file://{root}#--upload-pack=x'"));
    project.refuses("init --template 'ext::touch made'");
}

#[test]
fn a_pack_adds_terms_for_recall() {
    let project = Scratch::empty();
    write_pack(&project, "pack", "extends = 'default'");
    project.write("../pack/files/Agent/terms.txt", "翻新 = refactor\n");

    project.ok("init --template ../pack");

    assert_eq!(project.json("recall 翻新")["matches"][0]["name"], "coding");
}
