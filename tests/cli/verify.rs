//! Checks that must not pass when they could not look, and drafts that propose only what exists.

use crate::scratch::{MEM, Scratch, column, has, lacks};

const POLICY: &str = "Agent/policy.toml";
const ALL: &str = r#"
[[checks]]
id = "all"
argv = ["true"]
covers = ["focused", "lint", "types", "unit", "integration", "security", "rollback"]
"#;

fn with_policy(policy: &str) -> Scratch {
    let project = Scratch::init("--track");
    project.write(POLICY, policy);
    project.commit();
    project
}

fn token() -> String {
    ["gh", "p_", "q7Zt3KxV9mB2wLc8RfY5nHd1JsA6uEo4GiP0"].concat()
}

fn disowned(mut project: Scratch) -> Scratch {
    project
        .env
        .insert("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1".to_owned());
    project
}

/// The status and the detail of one check.
fn outcome(project: &Scratch, id: &str) -> String {
    let checks = project.json("verify")["checks"].take();
    let position = column(&checks, "id")
        .iter()
        .position(|known| known == id)
        .unwrap();
    format!(
        "{}: {}",
        column(&checks, "status")[position],
        column(&checks, "detail")[position]
    )
}

fn drafted(files: &[(&str, &str)]) -> String {
    let project = Scratch::init("--track");
    for (path, content) in files {
        project.write(path, content);
    }
    project.ok("verify --init") + &project.read(POLICY)
}

#[test]
fn a_refusal_of_git_is_not_taken_for_no_repository() {
    let project = disowned(with_policy(ALL));

    for line in [
        "verify",
        "route task",
        "sync --staged",
        "connect git",
        "disconnect git",
    ] {
        has(project.refuses(line), "safe.directory");
    }
}

#[test]
fn status_says_that_git_refuses() {
    let said = disowned(with_policy(ALL)).ok("status");

    has(&said, "dubious ownership");
    has(&said, "tracked by git");
}

#[test]
fn outside_git_the_secret_scan_is_skipped_and_not_passed() {
    let project = with_policy(ALL);
    project.sh("rm -rf .git");

    has(outcome(&project, "secret-scan"), "skipped: outside git");
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_whose_name_is_not_utf8_is_scanned_on_both_sides() {
    let project = with_policy(ALL);
    project.sh(&format!(
        "echo {} > \"$(printf 'caf\\351.sh')\"; git add -A",
        token()
    ));

    let said = outcome(&project, "secret-scan");

    has(&said, ".sh:1 (on disk): a GitHub token");
    has(&said, ".sh:1 (staged): a GitHub token");
}

#[test]
fn a_binary_file_is_scanned() {
    let project = with_policy(ALL);
    project.write("cache.bin", format!("\0\u{1}{}\0", token()));

    has(outcome(&project, "secret-scan"), "cache.bin:1");
}

#[test]
#[ignore = "needs gitleaks"]
fn gitleaks_names_the_real_file_and_not_the_secret() {
    let project = with_policy(ALL);
    project.write("src/a.sh", format!("\nT={}\n", token()));

    assert_eq!(
        outcome(&project, "gitleaks"),
        "failed: src/a.sh:2 (on disk): github-pat, redacted"
    );
}

#[test]
#[ignore = "needs gitleaks"]
fn gitleaks_keeps_to_the_teams_own_exceptions() {
    let project = with_policy(ALL);
    project.write(
        ".gitleaks.toml",
        "[extend]\nuseDefault = true\n[allowlist]\npaths = ['^samples/']\n",
    );
    project.write(".gitleaksignore", "a.sh:github-pat:1\n");
    project.commit();
    project.write("samples/b.sh", format!("T={}\n", token()));
    project.write("a.sh", format!("T={}\n", token()));

    assert_eq!(outcome(&project, "gitleaks"), "passed: ");
}

#[test]
#[ignore = "needs gitleaks"]
fn gitleaks_with_broken_settings_is_no_pass() {
    let project = with_policy(ALL);
    project.write(".gitleaks.toml", "[extend\n");

    has(outcome(&project, "gitleaks"), "config");
    project.exits(1, "verify");
}

#[test]
fn a_draft_has_only_the_scripts_that_exist_under_the_projects_manager() {
    let package = r#"{"scripts": {"test": "vitest", "type-check": "tsc"}}"#;

    let draft = drafted(&[("package.json", package), ("pnpm-lock.yaml", "")]);

    has(&draft, r#"["pnpm", "run", "test"]"#);
    has(&draft, r#"["pnpm", "run", "type-check"]"#);
    lacks(&draft, r#""run", "lint""#);
    has(&draft, "no linter was found");
}

#[test]
fn a_draft_has_only_the_python_tools_that_the_project_names() {
    let draft = drafted(&[
        ("pyproject.toml", "[tool.ruff]\n"),
        ("Makefile", "test: build\n\ttox\n"),
    ]);

    has(&draft, r#"["ruff", "check", "."]"#);
    has(&draft, r#"["make", "test"]"#);
    lacks(&draft, "mypy");
}

#[test]
fn a_draft_never_waives_the_tests() {
    let project = Scratch::init("--track");

    has(project.ok("verify --init"), "no tests were found");

    has(project.refuses("verify"), "no check covers focused, unit");
}

#[test]
fn a_risk_path_matches_however_it_and_the_path_are_written() {
    for written in ["src/ledger/", "./src/ledger/**", "/src/ledger/**"] {
        let project = with_policy(&format!(
            "[[risk]]\nlevel = 'critical'\npaths = ['{written}']\n"
        ));
        let absolute = project
            .root
            .join("src/ledger/post.rs")
            .display()
            .to_string();

        for path in ["src/ledger/post.rs", "./src/ledger/", &absolute] {
            let risk = project.json(&format!("route task --path {path}"))["risk"].take();
            assert_eq!(risk, "critical", "{written} {path}");
        }
    }
}

#[test]
fn two_spellings_of_one_scope_overlap() {
    let project = with_policy("");
    project.ok("scope claim --owner one --allow /src/api/");

    project.exits(1, "scope claim --owner two --allow './src/api/**'");
}

#[test]
fn what_agents_obey_is_never_low_risk() {
    let project = with_policy("");
    project.skill("tools/review", "Use it.", "");
    project.commit();

    for (path, due) in [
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
        assert_eq!(
            project.json(&format!("route task --path {path}"))["risk"],
            due,
            "{path}"
        );
    }
}

#[test]
fn a_document_that_rules_lead_to_is_a_rule() {
    let project = with_policy("");
    project.sh("mkdir docs; touch docs/boot.md docs/style.md docs/shared.md; ln -s docs/shared.md GEMINI.md");
    project.append("Agent/BOOT.md", "\n6. Read `docs/boot.md`\n");
    project.write("CLAUDE.md", "Follow @docs/style.md.\n");
    project.commit();

    for path in ["docs/boot.md", "docs/style.md", "docs/shared.md"] {
        assert_eq!(
            project.json(&format!("route task --path {path}"))["risk"],
            "high",
            "{path}"
        );
    }
}

#[test]
fn a_folder_that_the_user_names_is_scanned() {
    let project = with_policy(ALL);
    project.write("src/key.py", token());
    project.commit();

    has(project.run("verify --path src").said, "src/key.py:1");
}
