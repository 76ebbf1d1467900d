//! Formatters: what we write passes their checks, and what they write means the same to us.

use serde_json::Value;

use crate::scratch::{MEM, Scratch, column, has, lacks, repository, slashed};

const SKILLS: &str = "Agent/skills/INDEX.md";
const MEMORY: &str = "Agent/memory/coder/MEM.md";

const PRETTIER: &str = "prettier --write --prose-wrap always .";
const FORMATTERS: [&str; 4] = [
    PRETTIER,
    "prettier --write --prose-wrap never --use-tabs --tab-width 4 .",
    "mdformat Agent Quest.md AGENTS.md",
    "mdformat --wrap 50 --number Agent Quest.md AGENTS.md",
];

const AWKWARD: [&str; 4] = [
    "Use for *.tf and *.hcl, snake_case and _private names, [x] lists, <b> tags & \
     https://example.com/a_b, when a release goes to production.",
    r#"Say "hi": it's C:\dir or \\host, `a  b`, a[0][1], __init__.py, &amp; me@example.org | # 1. -"#,
    "发布到 staging 或生产环境时使用，处理 *.tf 文件 和 snake_case 名称，以及 other words that go on 的内容。",
    "Steps:\n- tag it\n\n```sh\nmake \\\n    ship\n```\n### MEM-9",
];

/// A skill, a persona and a memory entry for each awkward text.
fn awkward_project(language: &str) -> Scratch {
    let project = Scratch::init(&format!("--track --lang {language}"));

    for (number, text) in AWKWARD.iter().enumerate() {
        let text = quoted(text);
        project.ok(&format!(
            "add-skill s{number} --description {text} --trigger {text}"
        ));
        project.ok(&format!("add-persona p{number} --description {text}"));
        project.ok(&format!(
            "memory add --yes --force --category solution --trigger 'When {number} fails' \
             --content {text} --reason {text}"
        ));
    }
    project
}

/// Enough skills that their index has pages.
fn paged_project(language: &str) -> Scratch {
    let project = Scratch::init(&format!("--track --lang {language}"));
    for number in 0..400 {
        project.skill(
            &format!("Agent/skills/job-{number}"),
            AWKWARD[number % 3],
            "\n# Job\n",
        );
    }

    project.ok("sync");
    assert!(project.exists("Agent/skills/INDEX.d"));
    project
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

fn passes_the_checks(project: &Scratch) {
    project.sh("prettier --check .");
    project.sh("markdownlint --dot --disable MD013 -- .");
}

/// What the tool understands of a tree.
fn understanding(project: &Scratch) -> Vec<Value> {
    vec![
        project.json("memory list"),
        project.json("skill list"),
        project.json("persona list"),
        project.json("skill show s1")["triggers"].clone(),
        project.json("lint")["diagnostics"].clone(),
        project
            .ok("graph")
            .lines()
            .filter(|line| line.contains("-->"))
            .collect(),
    ]
}

/// A skill whose row is wrapped as Prettier does it.
fn project_with_a_wrapped_row() -> Scratch {
    let project = Scratch::init("--track");
    project.sh("rm -r Agent/skills/*/");
    project.ok("add-skill deploy --description 'Use when a release of the service goes to staging or to production.'");

    project.replace(SKILLS, "goes to staging", "goes to\n  staging");
    project
}

#[test]
fn a_wrapped_region_is_not_rewritten() {
    let project = project_with_a_wrapped_row();
    let before = project.files();

    project.ok("sync");

    assert_eq!(project.files(), before);
}

#[test]
fn a_stale_wrapped_row_is_replaced_whole() {
    let project = project_with_a_wrapped_row();

    project.skill("Agent/skills/deploy", "Use to ship.", "");
    project.ok("sync");

    has(project.read(SKILLS), "Use to ship.");
    lacks(project.read(SKILLS), "staging");
}

#[test]
fn a_note_below_a_stale_wrapped_row_is_moved_out() {
    let project = project_with_a_wrapped_row();
    project.replace(SKILLS, "production.\n", "production.\n  Ask Ann first.\n");

    project.ok("skill remove deploy --yes");

    has(
        project.read(SKILLS),
        "<!-- harness:end skills -->\n  Ask Ann first.\n",
    );
    lacks(project.read(SKILLS), "staging");
}

#[test]
fn awkward_memory_values_read_back_exactly() {
    let entries = awkward_project("en").json("memory list");

    assert_eq!(column(&entries["entries"], "content"), AWKWARD);
}

#[test]
fn a_template_whose_blanks_a_formatter_took_for_maps_still_works() {
    let project = Scratch::init("");
    project.write(
        "Agent/templates/skill_template.md",
        "---\nname: { { name } }\ndescription: {{description: null}: null}\n---\n\n# {{ name }}\n",
    );

    project.ok("add-skill deploy --description 'Ships it'");

    assert_eq!(
        project.read("Agent/skills/deploy/SKILL.md"),
        "---\nname: deploy\ndescription: Ships it\n---\n\n# deploy\n"
    );
}

#[test]
#[ignore = "needs prettier and markdownlint"]
fn all_that_we_write_passes_the_checks() {
    for language in ["en", "zh"] {
        let project = awkward_project(language);
        project.ok("connect claude codex gemini opencode cursor copilot git --yes");
        project.ok("memory supersede MEM-001 --by MEM-002 --yes");
        for _ in 0..3 {
            project.ok("memory search 'tag it'");
            project.ok("memory search staging");
        }
        project.ok("memory distill");
        project.ok("memory review --accept all");

        has(project.read(MEMORY), "MEM-004");
        has(project.read(SKILLS), "[3-fails]");
        passes_the_checks(&project);
    }
}

#[test]
#[ignore = "needs prettier and markdownlint"]
fn pages_pass_the_checks() {
    for language in ["en", "zh"] {
        let project = paged_project(language);

        project.sh("prettier --check Agent/skills/INDEX*");
        project.sh("markdownlint --disable MD013 -- Agent/skills/INDEX*");
    }
}

#[test]
#[ignore = "needs prettier and markdownlint"]
fn a_tree_from_the_example_pack_passes_the_checks() {
    let pack = repository("examples/team-pack");

    passes_the_checks(&Scratch::init(&format!(
        "--track --template {}",
        slashed(&pack)
    )));
}

#[test]
#[ignore = "needs prettier and mdformat"]
fn a_formatted_tree_is_in_sync_and_means_the_same() {
    for (language, formatter) in ["en", "zh"]
        .into_iter()
        .flat_map(|language| FORMATTERS.map(|formatter| (language, formatter)))
    {
        let project = awkward_project(language);
        let before = understanding(&project);

        project.sh(formatter);

        project.ok("sync --check");
        assert_eq!(understanding(&project), before, "{language}: {formatter}");
    }
}

#[test]
#[ignore = "needs prettier and mdformat"]
fn only_the_users_line_outlasts_stale_formatted_rows() {
    for formatter in FORMATTERS {
        let project = awkward_project("en");
        project.sh(formatter);
        project.type_in_region(SKILLS, "Ask Ann first.");

        project.sh("rm -r Agent/skills/*/ Agent/memory/p?");
        project.ok("sync");

        let skills = project.read(SKILLS);
        assert!(skills.ends_with("skills -->\nAsk Ann first.\n"), "{skills}");
        for path in ["Agent/INDEX.md", "Agent/memory/INDEX.md"] {
            assert!(
                project.read(path).ends_with(" -->\n"),
                "{formatter}: {path}"
            );
        }
    }
}

#[test]
#[ignore = "needs prettier"]
fn formatted_pages_are_in_sync_and_go_with_their_skills() {
    for language in ["en", "zh"] {
        let project = paged_project(language);
        project.sh("prettier --write --prose-wrap always Agent/*.md Agent/skills/INDEX*");
        project.ok("sync --check");

        project.sh("rm -r Agent/skills/job-*");
        project.ok("sync");

        assert!(!project.exists("Agent/skills/INDEX.d"));
        assert!(project.read(SKILLS).ends_with(" -->\n"));
    }
}

#[test]
#[ignore = "needs prettier"]
fn an_upgrade_merges_into_a_formatted_file_that_was_edited() {
    let project = Scratch::empty();
    let rules = "pack/files/Agent/RULES.md";
    project.ok("template new pack --from default");
    project.ok("init --yes --track --template ./pack");
    project.sh("prettier --write --prose-wrap always Agent");
    project.replace("Agent/RULES.md", "two at most", "three at most");

    project.replace(rules, "a wrong guess", "a bad guess");
    project.ok("upgrade");

    has(project.read("Agent/RULES.md"), "three at most");
    has(project.read("Agent/RULES.md"), "a bad guess");
}

#[test]
fn an_upgrade_gives_released_regions_their_blank_lines() {
    let project = Scratch::init("--track");
    for path in [SKILLS, "AGENTS.md"] {
        let text = project.read(path).replace("-->\n\n", "-->\n");
        project.write(
            path,
            text.replace("\n\n<!-- harness:end", "\n<!-- harness:end")
                .replace("<!-- markdownlint-disable-file MD041 -->\n", ""),
        );
    }
    project.ok("sync --check");

    project.ok("upgrade");

    has(project.read(SKILLS), "\n\n<!-- harness:end");
    has(project.read("AGENTS.md"), "\n\n<!-- harness:end");
}

#[test]
fn an_entry_as_the_first_release_wrote_it_keeps_its_backslashes_and_line_breaks() {
    let project = Scratch::init("");
    let first = r"Mount \\server\share before any build, and match \* literally";
    let second = "Then run the whole suite once more from a clean checkout";
    project.append(
        MEM,
        &format!(
            "\n### MEM-001\n- **Category**: decision\n- **Trigger**: When building\n\
             - **Content**: {first}\n  {second}\n- **Reason**: Asked\n- **Date**: 2026-01-02\n"
        ),
    );

    let listed = project.json("memory list");

    assert_eq!(
        listed["entries"][0]["content"],
        format!("{first}\n{second}")
    );
}
