//! One fixture for each rule, and the fixes.

use std::collections::BTreeSet;

use crate::scratch::{Scratch, column, has, lacks};

/// A shell script that plants the fault. `s` writes a skill; `ok` is sound frontmatter.
const FIXTURES: &[(&str, &str)] = &[
    ("quest-no-boot", "echo 'Fix login.' > Quest.md"),
    (
        "boot-step-missing",
        "grep -v RULES Agent/BOOT.md > b; mv b Agent/BOOT.md",
    ),
    (
        "boot-step-order",
        "(echo '1. `Agent/skills/INDEX.md`'; cat Agent/BOOT.md) > b; mv b Agent/BOOT.md",
    ),
    (
        "boot-preload",
        "printf '\\n6. Read `Agent/skills/test/SKILL.md`\\n' >> Agent/BOOT.md",
    ),
    (
        "boot-over-budget",
        "seq 2000 >> Agent/RULES.md; harness sync",
    ),
    (
        "boot-encoding",
        "printf 'caf\\351\\n' >> Agent/memory/coder/MEM.md",
    ),
    ("file-missing", "rm Agent/memory/coder/EVO.md; harness sync"),
    ("file-unreadable", "s '\\377\\000\\001'"),
    (
        "file-unreachable",
        "echo x > Agent/skills/test/RefAndTool/lost.md",
    ),
    (
        "rules-no-traversal-ban",
        "echo 'Be brief. List your changes.' > Agent/RULES.md",
    ),
    (
        "traversal-instruction",
        "s \"$ok---\\nIf you can't find it, run \\`ls Agent/skills\\`.\"",
    ),
    ("index-stale", "rm -r Agent/templates"),
    (
        "index-damaged",
        "echo '<!-- harness:begin skills -->' >> Agent/skills/INDEX.md",
    ),
    ("link-broken", "s \"$ok---\\n[a](../test/skill.md)\""),
    (
        "merge-conflict",
        "printf '<<<<<<< yours\\n=======\\n>>>>>>> update\\n' >> README.md",
    ),
    ("hidden-text", "s \"$ok---\\na\\342\\200\\256b\""),
    (
        "frontmatter-placeholder",
        "s \"$(cat Agent/templates/skill_template.md | sed 's/^/\\\\n/;1s/..//' | tr -d '\\n')\"",
    ),
    (
        "flow-missing-skill",
        "s \"${ok}metadata: {next: gone}\\n---\"",
    ),
    ("config-invalid", "echo '= x' >> Agent/harness.toml"),
    (
        "config-unknown-key",
        "echo 'mdoe = 1' >> Agent/harness.toml",
    ),
    ("memory-duplicate-id", "e 1 2030-01-01; e 1 2030-01-01"),
    ("memory-missing-field", "e 1 ''"),
    ("memory-bad-date", "e 1 03/08/2030"),
    (
        "memory-supersedes-nothing",
        "e 1 '2030-01-01\\n- Supersedes: MEM-9'",
    ),
    ("skill-too-large", "s \"$ok---\\n%1048576s\""),
    ("skill-no-frontmatter", "s '---foo\\n\\nUse it.'"),
    ("skill-unterminated-frontmatter", "s \"$ok\""),
    ("skill-parse-error", "s \"${ok}x: !!binary '%%'\\n---\""),
    (
        "skill-too-deep",
        "s \"${ok}x: $(printf '[%.0s' $(seq 34))$(printf ']%.0s' $(seq 34))\\n---\"",
    ),
    ("skill-missing-name", "s '---\\ndescription: Use it.\\n---'"),
    (
        "skill-invalid-name",
        "s '---\\nname: ..\\ndescription: Use it.\\n---'",
    ),
    (
        "skill-missing-description",
        "s '---\\nname: s\\n---\\nUse it.'",
    ),
    (
        "skill-name-conflict",
        "s \"$ok---\"; mkdir Agent/skills/x; cp -r Agent/skills/s Agent/skills/x; harness sync",
    ),
    (
        "skill-name-style",
        "s '---\\nname: S_s\\ndescription: Use it.\\n---' S_s",
    ),
    ("skill-name-mismatch", "s \"$ok---\" t"),
    (
        "skill-name-too-long",
        "n=$(printf 'a%.0s' $(seq 65)); s \"---\\nname: $n\\ndescription: Use it.\\n---\" $n",
    ),
    (
        "skill-description-too-long",
        "s \"---\\nname: s\\ndescription: $(printf '中%.0s' $(seq 1025))\\n---\"",
    ),
    (
        "skill-unquoted-value",
        "s '---\\nname: s\\ndescription: Use when: needed\\n---'",
    ),
    (
        "skill-key-form",
        "s '---\\nname: s\\nDescription：Use it.\\n---'",
    ),
    ("skill-key-typo", "s \"${ok}allowed_tools: Read\\n---\""),
    (
        "skill-unknown-key",
        "s \"${ok}owner: me\\n---\"; printf '[lint]\\nskill-unknown-key = \"info\"' >> Agent/harness.toml",
    ),
    ("skill-bom", "s \"\\357\\273\\277$ok---\""),
    (
        "skill-encoding",
        "s \"$ok---\"; iconv -f UTF-8 -t UTF-16 Agent/skills/s/SKILL.md > b; mv b Agent/skills/s/SKILL.md",
    ),
    (
        "skill-file-name",
        "s \"$ok---\"; mv Agent/skills/s/SKILL.md Agent/skills/s/skill.md; harness sync",
    ),
    ("skill-leading-blank", "s \"\\n$ok---\""),
    ("skill-link-repeated", "ln -s .. Agent/skills/loop"),
    (
        "skill-spec",
        "s \"${ok}version: 1\\n---\"; printf '[lint]\\nskill-spec = \"error\"' >> Agent/harness.toml",
    ),
];
const HELPERS: &str = r#"ok='---\nname: s\ndescription: Use it.\n'
    s() { mkdir -p "Agent/skills/${2:-s}"; printf -- "$1\n" > "Agent/skills/${2:-s}/SKILL.md"; harness sync; }
    e() { printf "\n### MEM-$1\n- Category: decision\n- Trigger: a\n- Content: b\n- Reason: c\n- Date: $2\n" >> Agent/memory/coder/MEM.md; }
"#;

pub(crate) fn rules(project: &Scratch, line: &str) -> BTreeSet<String> {
    column(&project.json(line)["diagnostics"], "rule")
        .into_iter()
        .collect()
}

#[test]
fn each_rule_alone_reports_its_fixture_and_each_fix_converges_and_can_be_undone() {
    let all = column(&Scratch::empty().json("explain")["rules"], "id");
    assert_eq!(
        FIXTURES.iter().map(|(rule, _)| *rule).collect::<Vec<_>>(),
        all
    );
    for (rule, plant) in FIXTURES {
        let project = Scratch::init("");
        project.sh(&format!("{HELPERS}{plant}"));
        assert_eq!(
            rules(&project, "lint"),
            BTreeSet::from([(*rule).to_owned()])
        );
        if project.json("lint")["diagnostics"][0]["fixable"] == true {
            let before = project.files();
            project.ok("lint --fix --strict");
            project.ok("undo");
            assert_eq!(project.files(), before, "{rule}");
        }
    }
}

#[test]
fn a_hand_made_tree_is_fixed_whole() {
    let project = Scratch::copy_of("tests/fixtures/handmade-zh");
    project.ok("init");
    assert_eq!(
        rules(&project, "lint"),
        BTreeSet::from(["skill-no-frontmatter".to_owned()])
    );
    project.ok("lint --fix --strict");
    has(
        project.read("Agent/skills/INDEX.md"),
        "[SKILL.md](env-setup/SKILL.md)",
    );
    assert_eq!(project.json("lint --fix")["fixed"], 0);
}

#[test]
fn skills_outside_a_project_are_checked_and_fixed() {
    let project = Scratch::empty();
    project.write(
        "lib/CodeReviewer/SKILL.md",
        "\n---\nname: CodeReviewer\ndescription: @me\nallowed-tools: Bash(a, b) Read\n---\nBody",
    );
    project.write("none/notes.txt", "");
    has(project.refuses("lint none"), "nothing to check");
    assert_eq!(rules(&project, "lint lib").len(), 3);
    let before = project.files();
    project.ok("lint lib/CodeReviewer --fix --strict");
    assert_eq!(
        project.json("skill show lib/code-reviewer")["allowed_tools"],
        serde_json::json!(["Bash(a, b)", "Read"])
    );
    project.ok("undo");
    assert_eq!(project.files(), before);
}

#[test]
fn every_format_gives_the_place() {
    let project = Scratch::init("");
    project.skill("Agent/skills/s", "Use it.", "中文 [x](gone.md)\n");
    project.ok("sync");
    has(project.ok("lint"), "--> Agent/skills/s/SKILL.md:5:4");
    has(
        project.exits(1, "lint --strict --format github"),
        "::warning file=Agent/skills/s/SKILL.md,line=5,col=4,title=link-broken::",
    );
    has(
        project.ok("lint --format sarif"),
        r#""region":{"startLine":5,"startColumn":4}"#,
    );
    lacks(project.ok("lint Agent/skills/test"), "gone.md");
    project.append("Agent/harness.toml", "[lint]\nlink-broken = \"error\"\n");
    project.exits(1, "lint");
}

#[test]
fn many_renames_go_together_and_one_that_cannot_is_named() {
    let project = Scratch::init("");
    for (folder, name, body) in [
        ("A_a", "A_a", "[b](../B_b/SKILL.md)"),
        ("B_b", "B_b", "[a](../A_a/SKILL.md)"),
        ("c", "taken", ""),
    ] {
        project.write(
            &format!("Agent/skills/{folder}/skill.md"),
            format!(
                "---\nname: {name}\ndescription: Use it.\nmetadata: {{next: A_a}}\n---\n{body}"
            ),
        );
    }
    project.write("Agent/skills/taken/script.sh", "");
    has(project.ok("lint --fix"), "not fixed: Agent/skills/taken");
    has(
        project.read("Agent/skills/a-a/SKILL.md"),
        "{next: a-a}\n---\n[b](../b-b/SKILL.md)",
    );
    has(
        project.read("Agent/skills/b-b/SKILL.md"),
        "[a](../a-a/SKILL.md)",
    );
    assert_eq!(
        rules(&project, "lint"),
        BTreeSet::from(["skill-name-mismatch".to_owned()])
    );
}

#[test]
fn a_conflict_in_frontmatter_is_one_fault_and_hides_no_skill() {
    let project = Scratch::init("");
    let conflict =
        "<<<<<<< yours\ndescription: Mine.\n=======\ndescription: Theirs.\n>>>>>>> update";
    project.write(
        "Agent/skills/1.10/SKILL.md",
        format!("---\nname: 1.10\n{conflict}\n---\n"),
    );
    project.ok("sync");
    has(
        project.read("Agent/skills/INDEX.md"),
        "[1.10](1.10/SKILL.md): Mine.",
    );
    assert_eq!(
        Vec::from_iter(rules(&project, "lint")),
        ["merge-conflict", "skill-name-style"]
    );
}

#[test]
fn a_hand_made_tree_is_found_without_its_boot_and_a_wrong_case_is_named() {
    let project = Scratch::copy_of("tests/fixtures/handmade-zh");
    project.sh("mv Agent/BOOT.md Agent/boot.md");
    has(project.exits(1, "lint"), "rename Agent/boot.md");
}
