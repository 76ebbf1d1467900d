//! The spellings of Windows, to the guard and the rules.

use serde_json::json;

use super::{CANARY, Said};
use crate::scratch::{Scratch, has};

fn in_powershell(project: &Scratch, command: &str) -> Said {
    Said(project.tool("PowerShell", json!({ "command": command })))
}

#[test]
fn the_guard_sees_through_the_shells_of_windows() {
    let project = Scratch::with_rule("");

    for command in [
        "LS.EXE Agent",
        "cmd //c dir /s /b Agent",
        r"cmd /c dir Agent\skills",
        r#"powershell -Command "gci .\Agent -Recurse""#,
        r"Get-ChildItem .\Agent",
        "cd Agent && tree /f",
    ] {
        has(project.runs(command).refusal(), "INDEX.md");
    }
}

#[test]
fn a_denied_command_is_known_in_each_spelling() {
    let project =
        Scratch::with_rule(r"deny: [git push --force, Remove-Item -Recurse, '.\tools\ship.cmd']");

    project.rules_refuse(&[
        "GIT.EXE push --force",
        r#"cmd /c "cd src && Git push --force""#,
        r#"pwsh -c "& 'C:\Program Files\Git\git.exe' push --force""#,
        "remove-item build -recurse",
        r"cmd /c call tools\ship.cmd",
    ]);
    project.rules_allow(&["cmd /c echo git push --force", "git.exe push --FORCE"]);
}

#[test]
fn a_protected_path_is_safe_from_the_built_ins() {
    let project = Scratch::with_rule("protect: [src/gen]");
    project.write("src/gen/api.ts", "");

    for command in [
        r"del a.txt, src\gen\api.ts",
        r"Remove-Item -Recurse -Force src",
        r"copy a.ts src\gen",
        r"Rename-Item src\gen\api.ts old.ts",
        r"'text' > src\gen\api.ts",
        r"cmd /c rd /s /q src\gen",
        r"cmd /c del /s *.ts",
    ] {
        has(in_powershell(&project, command).refusal(), CANARY);
    }
    in_powershell(&project, r"copy src\gen\api.ts a.ts").context();
}

#[test]
fn text_that_powershell_writes_is_held_to_forbid() {
    let project = Scratch::with_rule("forbid: [debugger]");

    let said = in_powershell(&project, r"Add-Content src\a.ts -Value 'debugger;'");

    has(said.refusal(), CANARY);
}

#[test]
fn a_rule_arrives_with_a_file_that_is_typed() {
    let project = Scratch::with_rule("paths: [src/api]");

    has(
        in_powershell(&project, r"type src\api\x.ts").context(),
        CANARY,
    );
}

#[test]
fn a_shim_counts_as_the_required_command() {
    let project = Scratch::with_rule("require: [npm test]");
    project.writes("a.ts", "text");

    in_powershell(&project, "NPM.cmd test 2>&1 | Select-Object -Last 5");

    assert_eq!(project.stops(), "");
}

#[cfg(windows)]
#[test]
fn on_windows_each_spelling_of_the_harness_is_refused() {
    let project = Scratch::with_rule("");
    let root = project.root.to_str().unwrap();
    let in_git_bash = format!(
        "/{}",
        root.replace(':', "").replace('\\', "/").to_lowercase()
    );

    for command in [
        r"ls .\Agent".to_owned(),
        r"ls Agent\skills".to_owned(),
        format!(r"ls '{root}\Agent'"),
        format!(r"ls '\\?\{root}\Agent'"),
        format!("ls '{in_git_bash}/agent'"),
    ] {
        has(project.runs(&command).refusal(), "INDEX.md");
    }

    let glob = project.tool("Glob", json!({ "pattern": r"Agent\skills\**\*.md" }));
    has(Said(glob).refusal(), "INDEX.md");
}

#[cfg(windows)]
#[test]
fn on_windows_the_rules_read_backslashes_in_any_tool() {
    let project = Scratch::with_rule("protect: [src/gen]");

    has(project.writes(r"SRC\gen\api.ts", "text").refusal(), CANARY);
    project.rules_refuse(&[r"del src\gen\api.ts", r"echo a > src\gen\api.ts"]);
}

#[cfg(windows)]
#[test]
fn on_windows_the_null_device_is_no_file_of_the_project() {
    let project = Scratch::with_rule("protect: ['**']");

    project.rules_allow(&["git status > /dev/null", "cmd /c 'git status > nul'"]);
}
