//! Entries, proposals and their delivery.

use serde_json::{Value, json};

use crate::scratch::{MEM, Scratch, column, has, lacks};

fn entry(content: &str) -> String {
    format!(
        "--category solution --trigger 'When rounding invoices' --content '{content}' --reason Audit"
    )
}

#[test]
fn a_hand_made_file_is_read_and_extended_in_its_own_manner() {
    let mut project = Scratch::copy_of("tests/fixtures/handmade-zh");
    project
        .env
        .insert("HARNESS_NOW", "2030-01-31T12:00:00Z".into());
    let own = project.read(MEM).replace('\n', "\r\n");
    project.write(MEM, &own);
    assert_eq!(
        column(&project.json("memory list")["entries"], "date"),
        ["2026-07-21", "2026-08-03", "2026-09-14"]
    );
    project.ok(&format!("memory add --yes {}", entry("a\n### MEM-9")));
    let added = "\n### MEM-008\n- **类别**：可复用方案\n- **触发条件**：When rounding invoices\n- **内容**：a\n  \\### MEM-9\n- **理由**：Audit\n- **时间**：2030-01-31\n";
    assert_eq!(
        project.read(MEM),
        own.clone() + &added.replace('\n', "\r\n")
    );
    assert_eq!(
        project.json("memory search 金额怎么存")["entries"][0]["id"],
        "MEM-001"
    );
    project.write(MEM, own);
    assert_eq!(
        project.json(&format!("memory add --yes {}", entry("b")))["id"],
        "MEM-009"
    );
}

#[test]
fn nothing_reaches_memory_without_consent_and_the_gates_hold() {
    let project = Scratch::init("");
    let before = project.read(MEM);
    has(
        project.refuses(&format!("memory add {}", entry("x"))),
        "--yes",
    );
    has(
        project.refuses(&format!(
            "memory propose {}",
            entry("x").replace("solution", "lore")
        )),
        "EVO.md",
    );
    project.replace(
        "Agent/memory/coder/EVO.md",
        "categories: ",
        "categories: lore, ",
    );
    let id = project.json(&format!(
        "memory propose {}",
        entry("Use PostgreSQL for storage").replace("solution", "lore")
    ))["id"]
        .take();
    has(
        project.exits(
            1,
            &format!(
                "memory propose {}",
                entry("use postgresql for all data storage.")
            ),
        ),
        id.as_str().unwrap(),
    );
    project.ok(&format!("memory propose {}", entry("Round half to even")));
    project.sh("rm -r Agent/.harness/local; harness memory review");
    has(project.ok("status"), "2 waiting");
    has(
        project.context("SessionStart", json!({})),
        "waiting for the user: 2",
    );
    assert_eq!(project.read(MEM), before);
    project.ok(&format!("memory review --accept all --reject {id}"));
    assert_eq!(
        column(&project.json("memory list")["entries"], "content"),
        ["Round half to even"]
    );
    has(
        project.exits(
            1,
            &format!("memory add --yes {}", entry("round half to even!")),
        ),
        "MEM-001",
    );
}

#[test]
fn parallel_writers_get_distinct_ids() {
    let project = Scratch::init("");
    project.sh(&format!(
        "for i in $(seq 12); do harness memory add --yes --force {} & done; wait",
        entry("same")
    ));
    assert_eq!(
        column(&project.json("memory list")["entries"], "id"),
        (1..=12)
            .map(|it| format!("MEM-{it:03}"))
            .collect::<Vec<_>>()
    );
}

#[test]
fn a_superseded_entry_stays_but_is_not_delivered() {
    let project = Scratch::init("");
    project.ok(&format!("memory add --yes {}", entry("Round half up")));
    project.ok("memory supersede 1 --yes --content 'Round half down'");
    has(project.read(MEM), "Round half up");
    lacks(
        project.ok("boot") + &project.ok("memory search round"),
        "Round half up",
    );
    project.ok("lint --strict");
}

#[test]
fn a_large_memory_gives_the_newest_and_then_what_fits_the_prompt() {
    let project = Scratch::init("");
    project.ok("add-persona other -d Other");
    project.ok(&format!(
        "memory add --yes --persona other {}",
        entry("Foreign")
    ));
    project.append(MEM, "\nMy own rule.\n");
    project.ok(&format!("memory add --yes {}", entry("Half to even")));
    project.append(
        MEM,
        &(2..300)
            .map(|at| {
                format!("\n### MEM-{at}\n- Trigger: service {at}\n- Content: It owns port {at}\n")
            })
            .collect::<String>(),
    );
    let boot = project.context("SessionStart", json!({}));
    ["My own rule.", "port 299", "Older entries left out here"]
        .iter()
        .for_each(|part| has(&boot, part));
    lacks(&boot, "Half to even");
    let added = project.context(
        "UserPromptSubmit",
        json!({ "prompt": "The invoices are rounded wrongly" }),
    );
    has(&added, "Half to even");
    lacks(&added, "Foreign");
}

#[test]
fn an_entry_recalled_three_times_is_distilled_and_skill_changes_are_reviewed_as_diffs() {
    let project = Scratch::init("");
    project.ok(&format!("memory add --yes {}", entry("Half to even")));
    for due in [0, 0, 1, 0] {
        project.ok("memory search invoices");
        assert_eq!(
            project.json("memory distill")["proposals"]
                .as_array()
                .unwrap()
                .len(),
            due
        );
    }
    project.write(
        "draft.md",
        project.read("Agent/skills/test/SKILL.md") + "A new line.\n",
    );
    project.ok("memory propose --skill test --file draft.md");
    project.replace("Agent/skills/test/SKILL.md", "# test", "# My test");
    has(project.ok("memory review"), "\n+A new line.");
    project.ok("memory review --accept all");
    ["# My test", "A new line."]
        .iter()
        .for_each(|part| has(project.read("Agent/skills/test/SKILL.md"), part));
    has(
        project.ok("skill show rounding-invoices"),
        "1. Half to even",
    );
    project.ok("lint --strict");
}

#[test]
fn the_stop_hook_reminds_once_and_only_after_real_work() {
    let project = Scratch::init("");
    let stop = |forced: bool| project.hook("claude", "Stop", json!({ "stop_hook_active": forced }));
    project.tool("Read", json!({ "file_path": "README.md" }));
    assert_eq!(stop(false), Value::Null);
    project.tool("Edit", json!({ "file_path": "README.md" }));
    project.append("Agent/harness.toml", "[memory]\nremind = false\n");
    assert_eq!(stop(false), Value::Null);
    project.replace("Agent/harness.toml", "false", "true");
    assert_eq!(stop(true), Value::Null);
    has(stop(false)["reason"].as_str().unwrap(), "coder/EVO.md");
    assert_eq!(stop(false), Value::Null);
}

#[test]
fn two_branches_entries_survive_a_merge_that_keeps_both_sides() {
    let project = Scratch::init("--track");
    project.commit();
    project.sh("add() { harness memory add --yes --category decision --trigger $1 --content $1 --reason r; git add -A; git commit -qm $1; rm -r Agent/.harness/local; }
        git checkout -qb other; add alpha; git checkout -q main; add gamma; git merge other || true");
    assert_eq!(
        project.sh("git diff --name-only --diff-filter=U").trim(),
        MEM
    );
    project.sh(&format!("sed -i '/^[<=>]\\{{7\\}}/d' {MEM}"));
    has(project.ok("lint"), "MEM-001 has the fields of two entries");
    project.ok("lint --fix --strict");
    let entries = &project.json("memory list")["entries"];
    assert_eq!(column(entries, "id"), ["MEM-001", "MEM-002"]);
    assert_eq!(column(entries, "content"), ["gamma", "alpha"]);
    assert_eq!(project.read(MEM).matches("- **Reason**: r\n").count(), 2);
}

#[test]
fn an_id_that_was_typed_by_hand_or_undone_is_not_used_again() {
    let project = Scratch::init("");
    let own = project.read(MEM);
    project.append(MEM, "\nExample: <!--\n### MEM-090\n-->\n\n**MEM-004**\n- Content: a\n\n### 2. MEM-005\n- Content: b\n");
    assert_eq!(
        column(&project.json("memory list")["entries"], "id"),
        ["MEM-004", "MEM-005"]
    );
    project.ok("sync");
    project.write(MEM, own);
    for due in ["MEM-006", "MEM-007"] {
        assert_eq!(
            project.json(&format!("memory add --yes {}", entry("c")))["id"],
            due
        );
        project.ok("undo");
    }
}

#[test]
fn the_duplicate_gate_tells_a_rewording_from_another_meaning() {
    for (known, new, status) in [
        ("金额一律用整数分存储", "金额一律使用整数分来存储", 1),
        ("Use C++", "Use C#", 0),
        (
            "Store money as whole cents",
            "Never store money as whole cents",
            0,
        ),
    ] {
        let project = Scratch::init("");
        project.ok(&format!("memory add --yes {}", entry(known)));
        project.exits(status, &format!("memory propose {}", entry(new)));
    }
}
