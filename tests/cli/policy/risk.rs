//! How the risk of a change is judged.

use serde_json::Value;

use super::with_policy;
use crate::scratch::{MEM, Scratch, column, has, slashed};

const BILLING_RULE: &str = r#"
[[risk]]
level = "critical"
paths = ["billing/*"]
words = ["refund*"]
"#;

fn risk_of_path(project: &Scratch, path: &str) -> Value {
    project.json(&format!("route task --path {path}"))["risk"].take()
}

fn risk_of_task(project: &Scratch, task: &str) -> Value {
    project.json(&format!("route '{task}' --path a.md"))["risk"].take()
}

#[test]
fn only_whole_words_of_a_path_count() {
    let project = with_policy("");

    for (path, expected) in [
        ("docs/authors.md", "low"),
        (".env.example", "medium"),
        ("src/auth_token.rs", "high"),
        ("src/AuthController.java", "high"),
        ("src/AuthorCard.tsx", "medium"),
        (".gitlab-ci.yml", "high"),
    ] {
        assert_eq!(risk_of_path(&project, path), expected, "{path}");
    }
}

#[test]
fn whole_words_of_the_task_count_in_three_languages() {
    let project = with_policy("");

    for (task, expected) in [
        ("write a reproduction", "low"),
        ("deploy to prod", "critical"),
        ("修改鉴权逻辑", "high"),
        ("необратимое удаление", "critical"),
    ] {
        assert_eq!(risk_of_task(&project, task), expected, "{task}");
    }
}

#[test]
fn a_rule_of_the_policy_raises_the_risk_by_path_or_by_word() {
    let project = with_policy(BILLING_RULE);

    assert_eq!(risk_of_path(&project, "billing/a/b.rs"), "critical");
    assert_eq!(risk_of_task(&project, "handle refunds"), "critical");
    assert_eq!(risk_of_path(&project, "docs/authors.md"), "low");
}

#[test]
fn the_risk_flag_cannot_lower_the_risk() {
    let project = with_policy("");

    let route = project.json("route task --path src/auth_token.rs --risk low");

    assert_eq!(route["risk"], "high");
}

#[test]
fn the_old_name_of_a_renamed_file_counts() {
    let project = with_policy("");
    project.sh("mkdir auth; touch auth/a.rs; git add -A; git commit -qm one; git mv auth b");

    let route = project.json("route task");

    assert_eq!(
        column(&route["stages"], "role"),
        ["scout", "lead", "high-reviewer"]
    );
}

#[test]
fn a_base_that_is_no_commit_is_refused() {
    let project = with_policy("");

    has(project.refuses("route task --base nowhere"), "no commit");
}

#[test]
fn a_risk_path_matches_however_it_and_the_path_are_written() {
    for glob in ["src/ledger/", "./src/ledger/**", "/src/ledger/**"] {
        let policy = format!("[[risk]]\nlevel = 'critical'\npaths = ['{glob}']\n");
        let project = with_policy(&policy);
        let absolute = format!("{}/src/ledger/post.rs", slashed(&project.root));

        for path in ["src/ledger/post.rs", "./src/ledger/", &absolute] {
            assert_eq!(risk_of_path(&project, path), "critical", "{glob} {path}");
        }
    }
}

#[test]
fn what_agents_obey_is_never_low_risk() {
    let project = with_policy("");
    project.skill("tools/review", "Use it.", "");
    project.commit();

    for (path, expected) in [
        ("Agent/skills/coding/RefAndTool/list.md", "medium"),
        (MEM, "medium"),
        ("Quest.md", "medium"),
        ("tools/review/references/steps.md", "medium"),
        (".claude/commands/ship.md", "medium"),
        (".claude/rules/api.md", "high"),
        ("web/.cursor/rules/style.mdc", "high"),
        (".clinerules/style.md", "high"),
        ("web/CLAUDE.local.md", "high"),
        ("docs/rules/chess.md", "low"),
    ] {
        assert_eq!(risk_of_path(&project, path), expected, "{path}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn a_document_that_rules_lead_to_is_a_rule() {
    let project = with_policy("");
    project.sh("mkdir docs; touch docs/boot.md docs/style.md docs/shared.md");
    project.append("Agent/BOOT.md", "\n6. Read `docs/boot.md`\n");
    project.write("CLAUDE.md", "Follow @docs/style.md.\n");
    project.sh("ln -s docs/shared.md GEMINI.md");
    project.commit();

    for path in ["docs/boot.md", "docs/style.md", "docs/shared.md"] {
        assert_eq!(risk_of_path(&project, path), "high", "{path}");
    }
}
