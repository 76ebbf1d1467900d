//! `init`, adding, renaming, removing and `undo`.

use serde_json::json;

use crate::scratch::{MEM, SKILLS_INDEX, Scratch, column, has, lacks, repository};

pub(crate) fn boot_tokens(project: &Scratch) -> usize {
    let chain = [
        "Quest.md",
        "Agent/BOOT.md",
        "Agent/INDEX.md",
        "Agent/RULES.md",
        "Agent/memory/INDEX.md",
        MEM,
        SKILLS_INDEX,
    ];
    chain
        .iter()
        .map(|path| {
            tiktoken_rs::o200k_base_singleton()
                .encode_ordinary(&project.read(path))
                .len()
        })
        .sum()
}

#[test]
fn a_new_tree_is_small_clean_and_strictly_valid() {
    for (flags, most) in [
        ("--lang en", 1500),
        ("--lang zh", 1900),
        ("--template minimal", 1500),
    ] {
        let project = Scratch::init(flags);
        println!("{flags}: {} tokens", boot_tokens(&project));
        assert!(boot_tokens(&project) <= most, "{flags}");
        project.ok("add-skill deploy -d 'Use when: \"x\" --- y' -t 'a, b' -t ship");
        project.ok("add-persona 写作 -d Writes");
        project.ok("lint --strict --spec");
        for (path, text) in project
            .files()
            .iter()
            .filter(|(path, _)| path.ends_with("/SKILL.md") || path.ends_with("/MEM.md"))
        {
            let fields: serde_yaml::Value =
                serde_yaml::from_str(text.split("---\n").nth(1).unwrap()).unwrap();
            assert_eq!(fields["name"].as_str(), path.rsplit('/').nth(1));
        }
        assert_eq!(
            project.json("skill show deploy")["triggers"],
            json!(["a, b", "ship"])
        );
    }
}

#[test]
fn the_token_estimate_is_within_15_percent_of_o200k() {
    let russian = "Перед началом работы прочитай правила проекта и выбери подходящий навык. Не просматривай каталоги целиком: \
        все нужные файлы перечислены в указателе. Если тесты не проходят, сначала найди причину, а потом исправляй код.\n";
    let read = |path| std::fs::read_to_string(repository(path)).unwrap();
    let project = Scratch::empty();
    for text in [
        read("README.md"),
        read("README.zh.md"),
        read("templates/default/files.zh/Agent/RULES.md"),
        russian.repeat(5),
    ] {
        project.write("sample.md", &text);
        let estimate = project.json("handoff check sample.md")["tokens"]
            .as_f64()
            .unwrap();
        let ratio = estimate
            / tiktoken_rs::o200k_base_singleton()
                .encode_ordinary(&text)
                .len() as f64;
        assert!(
            (0.85..=1.15).contains(&ratio),
            "{ratio} for {}",
            text.lines().next().unwrap()
        );
    }
}

#[test]
fn init_keeps_what_is_there_repeats_as_nothing_and_can_be_undone() {
    let project = Scratch::empty();
    for (path, text) in [
        ("AGENTS.md", "Tabs.\r\n"),
        (".gitignore", "target"),
        ("readme.rst", "App"),
        ("Quest.md", "Fix login.\n"),
    ] {
        project.write(path, text);
    }
    let before = project.files();
    has(project.ok("init --dry-run"), "+/Agent/");
    assert!(!project.exists("Agent"));
    project.ok("init");
    assert!(project.read("Quest.md").starts_with("Fix login.\n") && !project.exists("README.md"));
    assert_eq!(
        project.sh("git check-ignore Agent/BOOT.md src/Agent/x Quest.md"),
        "Agent/BOOT.md\nQuest.md\n"
    );
    project.ok("lint --strict");
    assert_eq!(project.json("-C Agent/skills init")["changes"], json!([]));
    project.ok("undo");
    assert_eq!(project.files(), before);
    assert!(!project.exists("Agent"));
}

#[test]
fn the_language_follows_an_adopted_tree_and_then_the_locale() {
    let mut project = Scratch::empty();
    project.env.insert("LANG", "zh_CN.UTF-8".into());
    assert_eq!(project.json("init")["language"], "zh");
    let adopted = Scratch::copy_of("tests/fixtures/handmade-zh");
    let before = adopted.files();
    assert_eq!(adopted.json("init")["language"], "zh");
    assert!(
        before
            .iter()
            .all(|(path, text)| adopted.read(path).starts_with(text))
    );
    assert_eq!(
        column(&adopted.json("skill list")["skills"], "name"),
        ["coding", "deploy", "envSetup"]
    );
    has(
        adopted.read(SKILLS_INDEX),
        "- [deploy](deploy/SKILL.md)：需要把服务发布到测试环境。",
    );
    assert_eq!(adopted.json("upgrade")["changes"], json!([]));
}

#[test]
fn a_project_template_without_frontmatter_still_gives_a_valid_skill() {
    let project = Scratch::init("");
    project.write(
        "Agent/templates/skill_template.md",
        "# {{ name }} in {{ category }}\n{{ description }} {{ triggers | join(sep='+') }}\n",
    );
    project.ok("add-skill fixBugs -d 'When: it {{ breaks }}' -t a -t b -c ops/cloud");
    let shown = project.json("skill show fixBugs");
    assert_eq!(shown["path"], "Agent/skills/ops/cloud/fix-bugs/SKILL.md");
    assert_eq!(
        shown["body"],
        "# fix-bugs in ops/cloud\nWhen: it {{ breaks }} a+b\n"
    );
    project.write("Agent/templates/skill_template.md", "\n{{ nmae }}");
    has(project.refuses("add-skill other"), "skill_template.md:2");
}

#[test]
fn bad_names_are_refused() {
    let project = Scratch::init("");
    for name in [
        "envSetup",
        "../x",
        "'a b'",
        "''",
        "nul",
        "index",
        ".archive",
        "x --category .isolated",
    ] {
        project.refuses(&format!("add-skill {name}"));
    }
    for line in [
        "add-persona CODER",
        "skill rename test coding",
        "skill remove test",
        "persona remove coder --yes",
    ] {
        project.refuses(line);
    }
    has(project.refuses("skill show codng"), "did you mean `coding`");
}

#[test]
fn a_rename_moves_the_field_the_links_and_the_flow() {
    let project = Scratch::init("");
    let links =
        "[a](../coding/SKILL.md#x) `Agent/skills/coding/RefAndTool/review-list.md` coding\n";
    project.skill("Agent/skills/other", "Other.", links);
    project.ok("sync");
    let before = project.files();
    project.ok("skill rename coding build");
    has(
        project.read("Agent/skills/other/SKILL.md"),
        "[a](../build/SKILL.md#x) `Agent/skills/build/RefAndTool/review-list.md` coding\n",
    );
    has(project.read("Agent/skills/test/SKILL.md"), "logic=build,");
    has(
        project.read("Agent/skills/env-setup/SKILL.md"),
        "next: build\n",
    );
    project.ok("lint --strict");
    project.ok("undo");
    assert_eq!(project.files(), before);
}

#[test]
fn undo_goes_back_step_by_step_and_never_over_an_edit() {
    let project = Scratch::init("");
    let before = project.files();
    project.ok("add-skill deploy -d Ships.");
    has(
        project.ok("skill remove research --yes"),
        "planning/SKILL.md",
    );
    project.ok("undo");
    project.append("Agent/skills/deploy/SKILL.md", "Mine.");
    has(project.refuses("undo"), "deploy/SKILL.md");
    project.replace("Agent/skills/deploy/SKILL.md", "Mine.", "");
    project.ok("undo");
    assert_eq!(project.files(), before);
}

#[test]
fn the_default_persona_survives_renames_and_use_is_local() {
    let project = Scratch::init("--track");
    project.ok("add-persona author -d 'Writes the release notes'");
    project.ok("persona rename coder dev");
    assert_eq!(project.json("boot")["persona"], "dev");
    assert_eq!(
        project.json("boot --task 'draft release notes'")["persona"],
        "author"
    );
    project.commit();
    project.ok("persona use author");
    assert_eq!(
        (
            project.sh("git status --porcelain").as_str(),
            &project.json("boot")["persona"]
        ),
        ("", &json!("author"))
    );
    project.ok("persona remove dev --yes");
    lacks(project.read("Agent/harness.toml"), "\"dev\"");
}
