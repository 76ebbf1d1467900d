//! `harness verify`

mod checks;
mod draft;
mod git_refusal;
mod secrets;

use serde_json::Value;

use crate::scratch::Scratch;

/// A policy under which every change can be verified, and passes its one check.
const COVERS_ALL: &str = r#"
[[checks]]
id = "all"
argv = ["git", "--version"]
covers = ["focused", "lint", "types", "unit", "integration", "security", "rollback"]
"#;

/// Runs `verify`, and returns one check's result as `status: detail`.
fn result_of(project: &Scratch, id: &str) -> String {
    let verified = project.json("verify");
    let checks = verified["checks"].as_array().unwrap();
    let check = checks.iter().find(|check| check["id"] == id).unwrap();

    format!("{}: {}", text(&check["status"]), text(&check["detail"]))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
