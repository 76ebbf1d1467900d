//! `audit`, on captured transcripts and on made ones.

use serde_json::{Value, json};

use crate::scratch::{MEM, Scratch, column, has, repository};

const CHAIN: [&str; 7] = [
    "Quest.md",
    "Agent/BOOT.md",
    "Agent/INDEX.md",
    "Agent/RULES.md",
    "Agent/memory/INDEX.md",
    MEM,
    "Agent/skills/INDEX.md",
];

fn rules(session: &Value) -> Vec<String> {
    let mut rules = column(&session["findings"], "rule");
    rules.dedup();
    rules
}

#[test]
fn captured_transcripts_are_judged_rightly() {
    let project = Scratch::init("");
    let bad = &["directory-listed", "boot-step-skipped"][..];
    for entry in std::fs::read_dir(repository("tests/fixtures/captures")).unwrap() {
        let path = entry.unwrap().path();
        let (client, name) = path
            .file_stem()
            .unwrap()
            .to_str()
            .unwrap()
            .split_once('-')
            .unwrap();
        let due = match name {
            "hooks" => continue,
            "boot_ok" | "subagent.child" => &[],
            _ => bad,
        };
        let session = &project.json(&format!("audit '{}'", path.display()))["sessions"][0];
        assert_eq!(
            (session["client"].as_str().unwrap(), rules(session)),
            (client, due.iter().map(|it| it.to_string()).collect()),
            "{name}"
        );
        assert_eq!(
            session["notes"].to_string().contains("denied"),
            !matches!(name, "boot_ok" | "workdir_parallel"),
            "{client} {name}"
        );
    }
}

#[test]
fn order_work_personas_and_skills_are_judged_by_turn() {
    let project = Scratch::init("");
    let cat = |paths: &[&str]| format!("cat {}", paths.join(" "));
    let whole = cat(&CHAIN);
    let skills = cat(&["Agent/skills/a/SKILL.md", "Agent/skills/b/SKILL.md"]);
    let booted = project.run("boot").out;
    for (turns, due) in [
        (vec![(whole.clone(), "")], None),
        (
            vec![
                ("harness boot".into(), booted.as_str()),
                ("cargo test".into(), ""),
            ],
            None,
        ),
        (
            vec![
                (whole.clone(), ""),
                (skills.clone(), ""),
                ("make".into(), ""),
                (cat(&["Agent/skills/c/SKILL.md"]), ""),
            ],
            None,
        ),
        (
            vec![
                (whole.clone(), ""),
                (skills, ""),
                (cat(&["Agent/skills/c/SKILL.md"]), ""),
            ],
            Some("too-many-skills"),
        ),
        (
            vec![(
                format!("{whole} | wc -l; head -n 1 {}", CHAIN.join(" ")),
                "",
            )],
            Some("boot-step-skipped"),
        ),
        (
            vec![(cat(&CHAIN[3..]), ""), (cat(&CHAIN[..3]), "")],
            Some("boot-out-of-order"),
        ),
        (
            vec![("cargo test".into(), ""), (whole.clone(), "")],
            Some("work-before-boot"),
        ),
        (vec![(format!("tail -n +1 {}", CHAIN.join(" ")), "")], None),
        (
            vec![(format!("x=$({whole})"), "")],
            Some("boot-step-skipped"),
        ),
        (
            vec![
                (whole.clone(), ""),
                ("grep a Agent/memory/other/MEM.md".into(), ""),
            ],
            Some("other-persona-read"),
        ),
        (
            vec![(
                whole.clone(),
                "cat: Agent/RULES.md: No such file or directory",
            )],
            Some("boot-step-skipped"),
        ),
        (
            vec![
                (whole.clone(), ""),
                (cat(&["Agent/memory/other/MEM.md"]), ""),
            ],
            Some("other-persona-read"),
        ),
    ] {
        let records = turns.iter().enumerate().flat_map(|(id, (command, output))| {
            let call = json!({ "type": "tool_use", "id": id.to_string(), "name": "Bash", "input": { "command": command } });
            let result = json!({ "type": "tool_result", "tool_use_id": id.to_string(), "content": output });
            [("assistant", call), ("user", result)].map(|(kind, block)| json!({ "type": kind, "cwd": project.root, "message": { "id": id, "content": [block] } }))
        });
        let slug = project
            .root
            .to_str()
            .unwrap()
            .replace(|each: char| !each.is_ascii_alphanumeric(), "-");
        project.write(
            &format!("../home/.claude/projects/{slug}/one.jsonl"),
            records
                .map(|it| format!("{it}\nnot json\n"))
                .collect::<String>(),
        );
        assert_eq!(
            rules(&project.json("audit")["sessions"][0]),
            Vec::from_iter(due),
            "{turns:?}"
        );
    }
    has(project.refuses("audit Quest.md"), "not a transcript");
}

#[test]
fn a_call_that_the_user_rejected_did_not_run_and_each_prompt_may_load_its_own_skill() {
    let project = Scratch::init("");
    let call = |command: &str, output: &str| {
        let call = json!({ "type": "tool_use", "id": "a", "name": "Bash", "input": { "command": command } });
        let result =
            json!({ "tool_use_id": "a", "content": output, "is_error": !output.is_empty() });
        [
            ("user", json!("Go on.")),
            ("assistant", json!([call])),
            ("user", json!([result])),
        ]
        .map(|(kind, content)| {
            format!(
                "{}\n",
                json!({ "type": kind, "message": { "content": content } })
            )
        })
        .concat()
    };
    let skills = ["a", "b", "c"].map(|name| call(&format!("cat Agent/skills/{name}/SKILL.md"), ""));
    let rejected = call(
        "ls Agent",
        "The user doesn't want to proceed with this tool use.",
    );
    project.write(
        "../one.jsonl",
        call(&format!("cat {}", CHAIN.join(" ")), "") + &rejected + &skills.concat(),
    );
    has(project.ok("audit ../one.jsonl"), "`ls Agent` was denied");
}
