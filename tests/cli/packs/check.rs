//! `template check`

use super::{REVIEW_TEMPLATE, beside_pack};
use crate::scratch::{Scratch, has};

#[test]
fn the_starter_pack_is_strictly_valid() {
    beside_pack().ok("template check ../pack --strict");
}

#[test]
fn a_copy_of_the_default_pack_is_strictly_valid() {
    let project = Scratch::empty();
    project.ok("template new ../copy --from default");

    project.ok("template check ../copy --strict");
}

#[test]
fn faults_that_only_one_choice_or_language_shows_are_all_found() {
    let project = beside_pack();
    project.append("../pack/pack.toml", "choices = [\"core\", \"web\"]\n");
    project.append(
        REVIEW_TEMPLATE,
        "{% if team == \"web\" %}{{ teem }}{% endif %}",
    );
    project.write("../pack/files.zh/Agent/x.md.tera", "\n\n{% if %}");

    let said = project.exits(1, "template check ../pack");

    has(&said, "SKILL.md.tera:11:");
    has(&said, "teem");
    has(&said, "files.zh/Agent/x.md.tera:3:");
}

#[test]
fn a_misspelled_variable_is_found_in_a_condition_too() {
    let project = beside_pack();
    project.write(
        "../pack/files/a.txt.tera",
        "{% if extra is defined %}{% endif %}\n{% if dockr %}x{% endif %}",
    );

    let said = project.exits(1, "template check ../pack");

    has(&said, "a.txt.tera:2:7: `dockr` is not defined");
    has(&said, "1 error");
}
