//! The scans for secrets, which must not pass when they could not look.

use super::{COVERS_ALL, result_of};
use crate::policy::with_policy;
use crate::scratch::{has, lacks};

/// In pieces, so that a scan of this file finds none.
fn token() -> String {
    ["gh", "p_", "q7Zt3KxV9mB2wLc8RfY5nHd1JsA6uEo4GiP0"].concat()
}

#[test]
fn a_secret_is_found_on_disk_and_staged_and_never_shown() {
    let project = with_policy(COVERS_ALL);
    let key = ["AK", "IA", "Q7ZT3KXV9MB2WLC8"].concat();
    project.write("a.cfg", format!("\nkey = {key}\n"));
    project.sh("git add a.cfg; mv a.cfg b.cfg");

    let said = project.exits(1, "verify");

    has(
        &said,
        "b.cfg:2 (on disk): an AWS access key, redacted\n    a.cfg:2 (staged)",
    );
    lacks(&said, &key);
}

#[test]
fn an_image_and_an_example_setting_are_no_findings() {
    let project = with_policy(COVERS_ALL);
    project.write("logo.png", b"\x89PNG\0");
    project.write(".env.example", "TOKEN=change-me-now\n");

    let said = project.ok("verify");

    lacks(&said, "logo.png:");
    lacks(&said, ".env.example:");
}

#[test]
fn outside_git_the_secret_scan_is_skipped_and_not_passed() {
    let project = with_policy(COVERS_ALL);
    project.sh("rm -rf .git");

    has(result_of(&project, "secret-scan"), "skipped: outside git");
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_whose_name_is_not_utf8_is_scanned_on_both_sides() {
    let project = with_policy(COVERS_ALL);
    project.sh(&format!(
        "echo {} > \"$(printf 'caf\\351.sh')\"; git add -A",
        token()
    ));

    let said = result_of(&project, "secret-scan");

    has(&said, ".sh:1 (on disk): a GitHub token");
    has(&said, ".sh:1 (staged): a GitHub token");
}

#[test]
fn a_binary_file_is_scanned() {
    let project = with_policy(COVERS_ALL);
    project.write("cache.bin", format!("\0\u{1}{}\0", token()));

    has(result_of(&project, "secret-scan"), "cache.bin:1");
}

#[test]
fn a_folder_that_the_user_names_is_scanned() {
    let project = with_policy(COVERS_ALL);
    project.write("src/key.py", token());
    project.commit();

    has(project.run("verify --path src").said, "src/key.py:1");
}

#[test]
#[ignore = "needs gitleaks"]
fn gitleaks_names_the_real_file_and_not_the_secret() {
    let project = with_policy(COVERS_ALL);
    project.write("src/a.sh", format!("\nT={}\n", token()));

    assert_eq!(
        result_of(&project, "gitleaks"),
        "failed: src/a.sh:2 (on disk): github-pat, redacted"
    );
}

#[test]
#[ignore = "needs gitleaks"]
fn gitleaks_keeps_to_the_teams_own_exceptions() {
    let project = with_policy(COVERS_ALL);
    project.write(
        ".gitleaks.toml",
        "[extend]\nuseDefault = true\n[allowlist]\npaths = ['^samples/']\n",
    );
    project.write(".gitleaksignore", "a.sh:github-pat:1\n");
    project.commit();
    project.write("samples/b.sh", format!("T={}\n", token()));
    project.write("a.sh", format!("T={}\n", token()));

    assert_eq!(result_of(&project, "gitleaks"), "passed: ");
}

#[test]
#[ignore = "needs gitleaks"]
fn gitleaks_with_broken_settings_is_no_pass() {
    let project = with_policy(COVERS_ALL);
    project.write(".gitleaks.toml", "[extend\n");

    has(result_of(&project, "gitleaks"), "config");
    project.exits(1, "verify");
}
