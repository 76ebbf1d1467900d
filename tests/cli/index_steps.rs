//! The skills index as the library grows: descriptions, then names, then the titles of pages.

use crate::scaffold::boot_tokens;
use crate::scratch::{SKILLS_INDEX, Scratch, has, lacks};

const SUBJECTS: [&str; 5] = ["docker", "react", "postgres", "seo", "pytest"];
const DESCRIPTION: &str = "Use when the nightly export of this service fails.";

/// `docker-aa`, `react-ab` and so on.
pub(crate) fn name(number: usize) -> String {
    let letter = |place: usize| char::from(b'a' + u8::try_from(place % 26).unwrap());

    format!(
        "{}-{}{}",
        SUBJECTS[number % 5],
        letter(number / 26),
        letter(number)
    )
}

pub(crate) fn library(language: &str, count: usize) -> Scratch {
    let project = Scratch::init(&format!("--track --lang {language}"));
    for number in 0..count {
        project.skill(&format!("Agent/skills/{}", name(number)), DESCRIPTION, "");
    }

    project.ok("sync");
    project
}

#[test]
fn three_hundred_skills_are_named_within_the_budget() {
    for language in ["en", "zh"] {
        let project = library(language, 300);

        let boot = project.ok("boot");

        for number in 0..300 {
            has(&boot, &name(number));
        }
        has(&boot, "(coding/SKILL.md)");
        assert!(boot_tokens(&project) <= 2400);
    }
}

#[test]
fn a_name_stands_under_the_page_of_its_topic() {
    let project = library("en", 100);

    has(
        project.read(SKILLS_INDEX),
        "[Cloud and operations](INDEX.d/p-cloud.md):\ndocker-aa\n",
    );
    has(
        project.read("Agent/skills/INDEX.d/p-cloud.md"),
        "- [docker-aa](../docker-aa/SKILL.md): Use when",
    );
}

#[test]
fn a_manual_skill_is_named_apart_from_the_others() {
    let project = library("en", 60);
    project.write(
        "Agent/skills/wipe/SKILL.md",
        "---\nname: wipe\ndescription: Wipes it.\ndisable-model-invocation: true\n---\n",
    );

    project.ok("sync");

    has(
        project.read(SKILLS_INDEX),
        "by name:\n\n[all](INDEX.d/p-manual_0.md):\nwipe\n",
    );
}

#[test]
fn a_pinned_skill_keeps_its_description() {
    let project = library("en", 100);

    project.ok("skill pin docker-aa");

    has(project.read(SKILLS_INDEX), "(docker-aa/SKILL.md): Use when");
}

#[test]
fn sync_and_status_tell_of_each_step() {
    for (count, words) in [
        (100, "most skills are only named;"),
        (520, "some not at all"),
        (670, "titles of pages in place of names"),
    ] {
        let project = library("en", count);
        if count > 600 {
            project.append("Agent/RULES.md", &"\n- Keep it short.".repeat(110));
        }

        has(project.ok("sync"), words);
        has(project.ok("status"), words);
        assert!(boot_tokens(&project) <= 2400);
    }
}

#[test]
fn a_larger_budget_names_more_skills() {
    let project = library("en", 600);

    project.replace("Agent/harness.toml", "boot = 2400", "boot = 5000");

    has(project.ok("sync"), "most skills are only named;");
}

#[test]
fn a_declared_category_beats_the_folder_and_stays_text() {
    let project = library("en", 60);
    for (name, keys) in [
        ("one", "category: Night shift"),
        ("two", "metadata:\n  category: night shift"),
        ("three", "category: '../../[x](y)'"),
    ] {
        let text = format!("---\nname: {name}\ndescription: Use it.\n{keys}\n---\n");
        project.write(&format!("Agent/skills/day/{name}/SKILL.md"), text);
    }

    project.ok("sync");

    let index = project.read(SKILLS_INDEX);
    has(&index, ".md):\none\ntwo\n");
    has(&index, "[\\[x\\](y)](INDEX.d/p-xy");
    lacks(&index, "[day]");
    project.ok("sync --check");
}

#[test]
fn a_category_that_is_too_large_for_a_page_is_split_by_topic() {
    let project = Scratch::init("");
    for number in 0..200 {
        project.skill(
            &format!("Agent/skills/team/{}", name(number)),
            &DESCRIPTION.repeat(4),
            "",
        );
    }

    project.ok("sync");

    has(project.read(SKILLS_INDEX), "[team / Data and databases](");
}

#[test]
fn names_with_markdown_in_them_stay_text_and_leave_without_a_trace() {
    let project = library("en", 60);
    let before = project.read(SKILLS_INDEX);
    for name in ["_a_", "1.", "a`b", "发布", "plain"] {
        project.skill(&format!("Agent/skills/odd/{name}"), DESCRIPTION, "");
    }

    project.ok("sync");
    has(
        project.read(SKILLS_INDEX),
        "`_a_`\nplain\n`发布`\n\n- [a\\`b](",
    );
    project.sh("rm -r Agent/skills/odd");
    project.ok("sync");

    assert_eq!(project.read(SKILLS_INDEX), before);
}

#[test]
fn the_name_of_a_deleted_skill_goes_without_a_note() {
    let project = library("en", 60);
    project.sh("rm -r Agent/skills/docker-aa");

    lacks(project.ok("sync"), "dropped");

    lacks(project.read(SKILLS_INDEX), "docker-aa");
}

#[test]
fn a_note_among_the_names_is_moved_out() {
    for note in [
        "ask before deploying",
        "TODO",
        "先问我",
        "obsolete",
        "read-only",
    ] {
        let project = library("en", 60);
        project.replace(SKILLS_INDEX, "docker-aa\n", &format!("docker-aa\n{note}\n"));

        project.ok("sync");

        has(project.read(SKILLS_INDEX), &format!("skills -->\n{note}\n"));
    }
}

#[test]
fn without_pages_a_word_that_looks_like_a_name_is_quoted_when_it_is_dropped() {
    let project = library("en", 60);
    project.replace(SKILLS_INDEX, "docker-aa\n", "docker-aa\nobsolete\n");
    project.sh("rm -r Agent/skills/INDEX.d");

    has(
        project.ok("sync"),
        "write it outside our markers: `obsolete`",
    );
}

#[test]
#[ignore = "needs prettier and mdformat"]
fn refilled_names_are_in_sync_and_still_ours() {
    for formatter in ["prettier --prose-wrap always --write", "mdformat --wrap 60"] {
        for language in ["en", "zh"] {
            let project = library(language, 100);
            project.sh(&format!("{formatter} Agent/skills/INDEX.md"));
            project.ok("sync --check");

            project.sh("rm -r Agent/skills/docker-*");
            lacks(project.ok("sync"), "dropped");

            let index = project.read(SKILLS_INDEX);
            assert!(index.ends_with("skills -->\n"), "{index}");
        }
    }
}
