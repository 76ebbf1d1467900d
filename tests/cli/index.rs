//! `sync`, and skills as people really save them.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::scaffold::boot_tokens;
use crate::scratch::{SKILLS_INDEX, Scratch, column, has, lacks};

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn sync_is_idempotent_and_leaves_unowned_bytes_alone(
        above in "((# Mine|中文|\\| a \\||\t| )\r?\n){0,4}",
        below in "(mine|<!-- x -->|\r\n|\n){0,5}",
        descriptions in prop::collection::vec("(a|中|\\||\n|```|\\[x\\]\\(y\\.md\\)|<!-- harness:end skills -->|\\\\){0,12}", 0..4),
    ) {
        let project = Scratch::init("--template minimal");
        project.write(SKILLS_INDEX, format!("{above}<!-- harness:begin skills -->\n<!-- harness:end skills -->\n{below}"));
        for (at, description) in descriptions.iter().enumerate() {
            project.skill(&format!("Agent/skills/s{at}"), description, "");
        }
        project.ok("sync");
        let index = project.read(SKILLS_INDEX);
        prop_assert!(index.starts_with(&above) && index.ends_with(&below));
        prop_assert_eq!(index.matches("/SKILL.md)").count(), descriptions.len());
        project.ok("sync --check");
    }
}

#[test]
fn every_ordinary_way_of_saving_a_skill_is_read() {
    let project = Scratch::init("--template minimal");
    let text = |name: &str| {
        format!(
            "---\nname: {name}\ndescription: 发布服务到测试环境，并检查日志\n---\n先打标签，然后等待流水线完成。\n"
        )
    };
    type Save = fn(String) -> Vec<u8>;
    let forms: [(&str, Save); 8] = [
        ("bom", |text| format!("\u{feff}{text}").into()),
        ("crlf", |text| text.replace('\n', "\r\n").into()),
        ("cr", |text| text.replace('\n', "\r").into()),
        ("utf16", |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        }),
        ("gbk", |text| encoding_rs::GBK.encode(&text).0.into()),
        ("blank", |text| format!("\n{text}").into()),
        ("folded", |text| {
            text.replace("description: ", "description: >-\n  ").into()
        }),
        ("wide", |text| {
            text.replace("description: ", "Description：").into()
        }),
    ];
    for (name, save) in forms {
        project.write(&format!("Agent/skills/{name}/SKILL.md"), save(text(name)));
    }
    project.write("Agent/skills/lower/skill.md", text("lower"));
    assert_eq!(
        column(&project.json("skill list")["skills"], "description"),
        ["发布服务到测试环境，并检查日志"; 9]
    );
}

#[test]
fn an_index_keeps_its_encoding_and_mode() {
    let project = Scratch::init("");
    let utf16 = |text: &str| {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>()
    };
    let old = project.read(SKILLS_INDEX);
    project.ok("add-skill deploy -d Ships.");
    let due = utf16(&project.read(SKILLS_INDEX));
    project.write(SKILLS_INDEX, utf16(&old));
    project.sh("chmod 600 Agent/skills/INDEX.md; harness sync; test -n \"$(find Agent/skills/INDEX.md -perm 600)\"");
    assert_eq!(std::fs::read(project.root.join(SKILLS_INDEX)).unwrap(), due);
}

#[test]
fn nested_and_linked_skills_are_indexed_and_twins_are_not() {
    let project = Scratch::init("");
    for folder in [
        "Agent/skills/a b/deep/one",
        "Agent/skills/coding/inner",
        "../elsewhere/linked",
        "Agent/skills/x/twin",
        "Agent/skills/y/twin",
    ] {
        project.skill(folder, "Use it.", "");
    }
    project.sh("ln -s ../../../elsewhere/linked Agent/skills/linked");
    has(
        project.ok("sync"),
        "Agent/skills/x/twin/SKILL.md, Agent/skills/y/twin/SKILL.md",
    );
    for link in [
        "(<a b/deep/one/SKILL.md>)",
        "(coding/inner/SKILL.md)",
        "(linked/SKILL.md)",
    ] {
        has(project.read(SKILLS_INDEX), link);
    }
    lacks(project.read(SKILLS_INDEX), "twin");
    project.ok("skill rename x/twin other");
    project.ok("skill remove linked --yes");
    assert!(project.exists("../elsewhere/linked/SKILL.md"));
    has(project.read(SKILLS_INDEX), "(y/twin/SKILL.md)");
}

#[test]
fn a_hand_written_row_is_never_edited_but_fails_the_check_once_it_is_dead() {
    let project = Scratch::init("");
    project.append(
        SKILLS_INDEX,
        "\n| mine | `Agent/skills/research/SKILL.md` |\n",
    );
    has(project.exits(1, "sync --check"), "-- [research]");
    has(project.ok("skill archive research"), "which is archived");
    has(project.exits(1, "sync --check"), "INDEX.md:12");
    has(project.read(SKILLS_INDEX), "| mine |");
    project.replace(SKILLS_INDEX, "<!-- harness:end skills -->\n", "");
    has(project.refuses("sync"), "never closed");
}

#[test]
fn at_10_000_skills_the_boot_is_within_budget_and_each_is_three_reads_away() {
    for (language, description) in [
        ("en", "Use when the nightly export of this service fails. "),
        ("zh", "这个服务的夜间导出失败时使用，并检查日志。"),
    ] {
        let project = Scratch::init(&format!("--lang {language}"));
        let words = [
            "api", "build", "cloud", "data", "edge", "flow", "graph", "host", "index", "job",
            "kube",
        ];
        for at in 0..10_000 {
            let category = if at % 3 == 0 {
                format!("team-{}/", at % 7)
            } else {
                String::new()
            };
            project.skill(
                &format!(
                    "Agent/skills/{category}{}-{}-{at}",
                    words[at % 11],
                    words[at / 11 % 11]
                ),
                &description.repeat(3),
                "",
            );
        }
        project.ok("skill pin test");
        has(project.read(SKILLS_INDEX), "(test/SKILL.md)");
        assert!(
            boot_tokens(&project) <= 2400,
            "{language}: {}",
            boot_tokens(&project)
        );
        let (mut pages, mut skills) = (vec![project.root.join(SKILLS_INDEX)], BTreeSet::new());
        for page in (0..3).flat_map(|_| {
            let targets = std::mem::take(&mut pages).into_iter().flat_map(|page| {
                let text = std::fs::read_to_string(&page).unwrap();
                text.split("](")
                    .skip(1)
                    .map(|rest| page.with_file_name(rest.split(')').next().unwrap()))
                    .collect::<Vec<_>>()
            });
            let (found, next): (Vec<_>, Vec<_>) =
                targets.partition(|path| path.ends_with("SKILL.md"));
            pages = next;
            found
        }) {
            skills.insert(page.canonicalize().unwrap());
        }
        assert_eq!(skills.len(), 10_005);
        assert!(
            project.json("add-skill data-new -d New.")["changes"]
                .as_array()
                .unwrap()
                .len()
                <= 8
        );
    }
}

#[test]
fn search_paths_beat_ours_which_beat_the_clients_folders() {
    let project = Scratch::init("");
    let index = project.read(SKILLS_INDEX);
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
    let shadowed = column(&project.json("skill list")["shadowed"], "path");
    assert_eq!(
        shadowed,
        [
            "Agent/skills/coding/SKILL.md",
            ".claude/skills/test/SKILL.md",
            "../home/.claude/skills/mine/SKILL.md"
        ]
    );
    project.ok("sync");
    assert_eq!(project.read(SKILLS_INDEX), index);
}
