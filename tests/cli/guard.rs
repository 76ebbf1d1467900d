//! The classifier, through `harness guard` and the hook.

use serde_json::{Value, json};

use crate::scratch::{BINARY, Scratch, has, repository};

fn project() -> Scratch {
    let project = Scratch::init("--track");
    project.sh(
        "mkdir -p AgentKit src/Agent; touch Agents.txt src/main.rs; ln -s Agent/skills docs-link",
    );
    project
}

fn verdict(project: &Scratch, cwd: &str, command: &str) -> Value {
    serde_json::from_str::<Value>(
        &project
            .call(
                BINARY,
                &["--json", "guard", "--cwd", cwd, "--", command],
                "",
            )
            .out,
    )
    .unwrap()["verdict"]
        .take()
}

#[test]
fn the_labelled_commands_get_their_verdicts() {
    let project = project();
    for line in std::fs::read_to_string(repository("tests/fixtures/guard.jsonl"))
        .unwrap()
        .lines()
    {
        let case: Value = serde_json::from_str(line).unwrap();
        let command = case["command"]
            .as_str()
            .unwrap()
            .replace("{project}", project.root.to_str().unwrap());
        assert_eq!(
            verdict(&project, case["cwd"].as_str().unwrap(), &command),
            case["verdict"],
            "{command}"
        );
    }
}

#[test]
fn harder_commands_get_theirs() {
    let project = project();
    for (due, commands) in [
        (
            "deny",
            &[
                "ls 2>/dev/null Agent",
                "f() { ls \"$1\"; }; f Agent",
                "ls \"$(pwd)/Agent\"",
                "python3 -c 'import os; print(os.listdir(\"Agent\"))'",
                "rg -g 'Agent/**' x",
                "git show HEAD:Agent",
                "echo Agent | xargs ls",
                "harness capture -- ls Agent",
                "watch -n 1 'ls Agent'",
                "ls ~+/Agent",
                "ls -l docs-link/",
                "ls $(dirname Agent/RULES.md)",
                "dirs=(src Agent); ls \"${dirs[@]}\"",
                "D=Agent bash -c 'ls $D'",
                "Get-ChildItem -Recurse Agent",
                "python3 -c 'os.listdir(path=r\"Agent\")'",
                "python3 -c 'os.listdir(os.path.join(\"Agent\", \"skills\"))'",
                "python3 -c 'p = Path(\"Agent\"); list(p.iterdir())'",
            ][..],
        ),
        (
            "incidental",
            &[
                "ls *",
                "cat */*.md",
                "find . -maxdepth 2",
                "git ls-files",
                "for d in */; do ls \"$d\"; done",
            ],
        ),
        (
            "unknown",
            &[
                "ls $X",
                "cd \"$X\" && ls",
                "cat list | xargs ls",
                "for d in Agent src; do [ $d = Agent ] && continue; ls $d; done",
                "if x; then cd Agent; fi; ls",
                "ls Agent '",
                &"$(".repeat(5000),
            ],
        ),
        (
            "allow",
            &[
                "python3 -c 'print(\"os.listdir(\\\"Agent\\\")\")'",
                "git add Agent/*",
                "chmod +x Agent/skills/test/*.sh",
                "harness lint Agent/skills/*",
                "ls Agent/none",
                "git grep --max-depth 1 Agent src",
                "rg --engine pcre2 Agent src",
                "grep -r --binary-files text Agent src",
                "if x; then cd Agent; cat RULES.md; else ls; fi",
                "cd Agent & ls",
                "find Agent -prune",
                "ls -l docs-link",
                "python3 -c 'glob.glob(\"Agent/*\", root_dir=\"src\")'",
                "node -e '/* fs.readdirSync(\"Agent\") */'",
                "cd src || cd Agent; ls",
                "find . -path ./Agent -prune -o -print",
            ],
        ),
    ] {
        commands
            .iter()
            .for_each(|command| assert_eq!(verdict(&project, ".", command), due, "{command}"));
    }
}

#[test]
fn each_mode_blocks_what_it_says_and_strict_gives_a_flag_that_works() {
    let project = project();
    let denies = |command: &str| {
        project.tool("Bash", json!({ "command": command }))["hookSpecificOutput"]["permissionDecision"]
            == "deny"
    };
    let mut mode = "deny";
    for (next, listing, walk) in [
        ("off", false, false),
        ("warn", false, false),
        ("deny", true, false),
        ("strict", true, true),
    ] {
        project.replace(
            "Agent/harness.toml",
            &format!("\"{mode}\""),
            &format!("\"{next}\""),
        );
        mode = next;
        assert_eq!(
            (denies("ls Agent"), denies("grep -r x .")),
            (listing, walk),
            "{mode}"
        );
        assert_eq!(
            project
                .tool("Bash", json!({ "command": "ls Agent" }))
                .is_null(),
            mode == "off"
        );
    }
    for walk in [
        "grep -r x .",
        "rg x",
        "tree",
        "fd x",
        "ls -R",
        "git ls-files",
    ] {
        let flag = project
            .exits(1, &format!("guard -- '{walk}'"))
            .split('`')
            .nth(1)
            .unwrap()
            .to_owned();
        assert!(!denies(&format!("{walk} {flag}")), "{walk} {flag}");
    }
    has(
        project.exits(1, "guard -- 'ls Agent/skills'"),
        "- [coding](coding/SKILL.md)",
    );
}
