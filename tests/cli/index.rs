//! `sync`, and skills as people really save them.

use std::collections::BTreeSet;
use std::fs;

use std::path::PathBuf;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::scaffold::boot_tokens;
use crate::scratch::{SKILLS_INDEX, Scratch, column, has, lacks};

const EMPTY_REGION: &str = "<!-- harness:begin skills -->\n<!-- harness:end skills -->\n";
/// Made of what could break a row, or the region around it.
const AWKWARD_DESCRIPTION: &str =
    r"(a|中|\||\n|```|\[x\]\(y\.md\)|<!-- harness:end skills -->|\\){0,12}";

proptest! {
    #![proptest_config(Config {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn sync_is_idempotent_and_leaves_unowned_bytes_alone(
        above in "((# Mine|中文|\\| a \\||\t| )\r?\n){0,4}",
        below in "(mine|<!-- x -->|\r\n|\n){0,5}",
        descriptions in prop::collection::vec(AWKWARD_DESCRIPTION, 0..4),
    ) {
        let project = Scratch::init("--template minimal");
        project.write(SKILLS_INDEX, format!("{above}{EMPTY_REGION}{below}"));
        for (number, description) in descriptions.iter().enumerate() {
            project.skill(&format!("Agent/skills/s{number}"), description, "");
        }

        project.ok("sync");

        let index = project.read(SKILLS_INDEX);
        prop_assert!(index.starts_with(&above) && index.ends_with(&below));
        prop_assert_eq!(index.matches("/SKILL.md)").count(), descriptions.len());
        project.ok("sync --check");
    }
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

#[test]
fn every_ordinary_way_of_saving_a_skill_is_read() {
    const DESCRIPTION: &str = "发布服务到测试环境，并检查日志";
    const BODY: &str = "先打标签，然后等待流水线完成。";
    type Save = fn(&str) -> Vec<u8>;

    let project = Scratch::init("--template minimal");
    let forms: [(&str, &str, Save); 9] = [
        ("bom", "SKILL.md", |text| format!("\u{feff}{text}").into()),
        ("crlf", "SKILL.md", |text| text.replace('\n', "\r\n").into()),
        ("cr", "SKILL.md", |text| text.replace('\n', "\r").into()),
        ("utf16", "SKILL.md", utf16),
        ("gbk", "SKILL.md", |text| {
            encoding_rs::GBK.encode(text).0.into()
        }),
        ("blank", "SKILL.md", |text| format!("\n{text}").into()),
        ("folded", "SKILL.md", |text| {
            text.replace("description: ", "description: >-\n  ").into()
        }),
        ("wide", "SKILL.md", |text| {
            text.replace("description: ", "Description：").into()
        }),
        ("lower", "skill.md", |text| text.into()),
    ];
    for (name, file, save) in forms {
        let text = format!("---\nname: {name}\ndescription: {DESCRIPTION}\n---\n{BODY}\n");
        project.write(&format!("Agent/skills/{name}/{file}"), save(&text));
    }

    let listed = project.json("skill list");

    assert_eq!(column(&listed["skills"], "description"), [DESCRIPTION; 9]);
}

#[test]
fn an_index_keeps_its_encoding_line_endings_and_mode() {
    let project = Scratch::init("");
    let stale = project.read(SKILLS_INDEX).replace('\n', "\r\n");
    project.ok("add-skill deploy -d Ships.");
    let fresh = project.read(SKILLS_INDEX).replace('\n', "\r\n");
    project.write(SKILLS_INDEX, utf16(&stale));
    project.sh("chmod 600 Agent/skills/INDEX.md");

    project.ok("sync");

    assert_eq!(project.bytes(SKILLS_INDEX), utf16(&fresh));
    if cfg!(unix) {
        has(project.sh("ls -l Agent/skills/INDEX.md"), "-rw-------");
    }
}

#[test]
fn nested_skills_are_indexed() {
    let project = Scratch::init("");
    project.skill("Agent/skills/a b/deep/one", "Use it.", "");
    project.skill("Agent/skills/coding/inner", "Use it.", "");

    project.ok("sync");

    has(project.read(SKILLS_INDEX), "(<a b/deep/one/SKILL.md>)");
    has(project.read(SKILLS_INDEX), "(coding/inner/SKILL.md)");
}

fn project_with_linked_skill() -> Scratch {
    let project = Scratch::init("");
    project.skill("../elsewhere/linked", "Use it.", "");
    project.sh("ln -s ../../../elsewhere/linked Agent/skills/linked");
    project
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_linked_skill_is_indexed() {
    let project = project_with_linked_skill();

    project.ok("sync");

    has(project.read(SKILLS_INDEX), "(linked/SKILL.md)");
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn removing_a_linked_skill_leaves_its_files() {
    let project = project_with_linked_skill();

    project.ok("skill remove linked --yes");

    assert!(project.exists("../elsewhere/linked/SKILL.md"));
}

fn project_with_twins() -> Scratch {
    let project = Scratch::init("");
    project.skill("Agent/skills/x/twin", "Use it.", "");
    project.skill("Agent/skills/y/twin", "Use it.", "");
    project
}

#[test]
fn two_skills_of_one_name_are_reported_and_not_indexed() {
    let project = project_with_twins();

    let said = project.ok("sync");

    has(
        said,
        "Agent/skills/x/twin/SKILL.md, Agent/skills/y/twin/SKILL.md",
    );
    lacks(project.read(SKILLS_INDEX), "twin");
}

#[test]
fn renaming_one_twin_brings_the_other_into_the_index() {
    let project = project_with_twins();

    project.ok("skill rename x/twin other");

    has(project.read(SKILLS_INDEX), "(y/twin/SKILL.md)");
}

fn project_with_hand_written_row() -> Scratch {
    let project = Scratch::init("");
    project.append(
        SKILLS_INDEX,
        "\n| mine | `Agent/skills/research/SKILL.md` |\n",
    );
    project
}

#[test]
fn a_hand_written_row_takes_the_place_of_ours() {
    let project = project_with_hand_written_row();

    has(project.exits(1, "sync --check"), "-- [research]");
}

#[test]
fn a_hand_written_row_is_never_edited_but_fails_the_check_once_it_is_dead() {
    let project = project_with_hand_written_row();

    has(project.ok("skill archive research"), "which is archived");

    has(project.exits(1, "sync --check"), "INDEX.md:14");
    has(project.read(SKILLS_INDEX), "| mine |");
}

#[test]
fn a_region_without_its_end_marker_is_refused() {
    let project = Scratch::init("");
    project.replace(SKILLS_INDEX, "<!-- harness:end skills -->\n", "");

    has(project.refuses("sync"), "never closed");
}

fn project_with_10_000_skills(language: &str, description: &str) -> Scratch {
    const WORDS: [&str; 11] = [
        "api", "build", "cloud", "data", "edge", "flow", "graph", "host", "index", "job", "kube",
    ];

    let project = Scratch::init(&format!("--lang {language}"));
    for number in 0..10_000 {
        let name = format!(
            "{}-{}-{number}",
            WORDS[number % 11],
            WORDS[number / 11 % 11]
        );
        let folder = match number % 3 {
            0 => format!("Agent/skills/team-{}/{name}", number % 7),
            _ => format!("Agent/skills/{name}"),
        };
        project.skill(&folder, &description.repeat(3), "");
    }
    project
}

/// The skills that are linked within `reads` files, counting the index as the first.
fn skills_in_reach(project: &Scratch, reads: usize) -> BTreeSet<PathBuf> {
    let mut skills = BTreeSet::new();
    let mut pages = vec![project.root.join(SKILLS_INDEX)];

    for _ in 0..reads {
        for page in std::mem::take(&mut pages) {
            for link in fs::read_to_string(&page).unwrap().split("](").skip(1) {
                let target = page.with_file_name(link.split(')').next().unwrap());
                if target.ends_with("SKILL.md") {
                    skills.insert(dunce::canonicalize(target).unwrap());
                } else {
                    pages.push(target);
                }
            }
        }
    }

    skills
}

/// Several checks share the one project, since it is slow to make.
#[track_caller]
fn assert_paged_well(project: &Scratch) {
    has(project.read(SKILLS_INDEX), "(test/SKILL.md)");
    let tokens = boot_tokens(project);
    assert!(tokens <= 2400, "the boot takes {tokens} tokens");
    assert_eq!(skills_in_reach(project, 3).len(), 10_005);

    let added = project.json("add-skill data-new -d New.");
    assert!(added["changes"].as_array().unwrap().len() <= 8);
}

#[test]
fn ten_thousand_english_skills_are_paged_within_the_budget() {
    let description = "Use when the nightly export of this service fails. ";
    let project = project_with_10_000_skills("en", description);

    project.ok("skill pin test");

    assert_paged_well(&project);
}

#[test]
fn ten_thousand_chinese_skills_are_paged_within_the_budget() {
    let project = project_with_10_000_skills("zh", "这个服务的夜间导出失败时使用，并检查日志。");

    project.ok("skill pin test");

    assert_paged_well(&project);
}

fn project_with_skills_elsewhere() -> Scratch {
    let project = Scratch::init("");
    project.append(
        "Agent/harness.toml",
        "[skills]\nsearch_paths = [\"team\"]\n",
    );
    for folder in [
        "team/coding",
        ".claude/skills/test",
        ".agents/skills/mine",
        "../home/.claude/skills/mine",
    ] {
        project.skill(folder, "Use it.", "");
    }
    project
}

#[test]
fn search_paths_beat_ours_which_beat_the_clients_folders() {
    let project = project_with_skills_elsewhere();

    let shadowed = column(&project.json("skill list")["shadowed"], "path");

    assert_eq!(
        shadowed,
        [
            "Agent/skills/coding/SKILL.md",
            ".claude/skills/test/SKILL.md",
            "../home/.claude/skills/mine/SKILL.md"
        ]
    );
}

#[test]
fn skills_elsewhere_do_not_change_the_index() {
    let project = project_with_skills_elsewhere();
    let before = project.read(SKILLS_INDEX);

    project.ok("sync");

    assert_eq!(project.read(SKILLS_INDEX), before);
}
