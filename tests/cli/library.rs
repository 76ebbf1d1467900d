//! Recall, and the life of a skill under an injected clock.

use serde_json::json;

use crate::scratch::{SKILLS_INDEX, Scratch, column, has, lacks};

const ART: &str = "Agent/skills/creative/pixel-art/SKILL.md";

fn names(project: &Scratch, line: &str) -> Vec<String> {
    column(&project.json(&format!("recall {line}"))["matches"], "name")
}

fn on_day(project: &mut Scratch, day: i64) {
    let time = jiff::Timestamp::from_second(1_900_000_000 + day * 86_400).unwrap();
    project.env.insert("HARNESS_NOW", time.to_string());
}

fn with_art(flags: &str) -> Scratch {
    let mut project = Scratch::empty();
    on_day(&mut project, 0);
    project.ok(&format!("init {flags}"));
    project.ok("add-skill pixel-art -c creative -d 'Use when drawing pixel art sprites.'");
    project
}

fn prompt(project: &Scratch) -> String {
    project.context(
        "UserPromptSubmit",
        json!({ "prompt": "draw pixel art sprites" }),
    )
}

fn tidied(project: &Scratch) -> Vec<String> {
    column(&project.json("skill tidy --dry-run")["moves"], "name")
}

#[test]
fn the_built_in_skills_are_found_in_three_languages_and_small_talk_finds_none() {
    for language in ["en", "zh"] {
        let project = Scratch::init(&format!("--lang {language}"));
        for (task, name) in [
            ("install the dependencies", "env-setup"),
            ("帮我重构这段代码", "coding"),
            ("тесты падают", "test"),
            ("составь план", "planning"),
        ] {
            assert_eq!(
                names(&project, &format!("'{task}'"))
                    .first()
                    .map(String::as_str),
                Some(name),
                "{task}"
            );
        }
        project.skill("Agent/skills/airtable", "Use for Airtable bases.", "");
        for talk in [
            "--all ai",
            "'thanks, that is all for today'",
            "你好",
            "'спасибо, пока'",
            "'what is the capital of France?'",
        ] {
            assert_eq!(names(&project, talk), [""; 0], "{talk}");
        }
    }
}

#[test]
fn the_index_notices_any_change_and_heals_at_any_byte() {
    let project = Scratch::init("");
    for word in ["apples", "grapes"] {
        project.skill("Agent/skills/fruit", "Use it.", word);
        assert_eq!(names(&project, &format!("--all {word}")), ["fruit"]);
    }
    let due = project.json("recall --all write tests");
    for part in 0..10 {
        for entry in std::fs::read_dir(project.root.join("Agent/.harness/local/cache")).unwrap() {
            let path = entry.unwrap().path();
            let mut bytes = std::fs::read(&path).unwrap();
            let at = bytes.len() * part / 10;
            bytes[at] ^= 0xFF;
            std::fs::write(path, bytes).unwrap();
        }
        assert_eq!(project.json("recall --all write tests"), due);
    }
}

#[test]
fn a_success_teaches_recall_the_users_words_and_eval_scores_a_set() {
    let project = with_art("");
    project.write("set.jsonl", "{\"query\": \"画像素图\", \"relevant\": [\"pixel-art\"]}\n{\"query\": \"hello\", \"relevant\": []}\n");
    assert_eq!(project.json("recall --eval set.jsonl")["hit1"], 0.0);
    let before = project.files();
    project.ok("skill outcome pixel-art ok --task 画像素图");
    let scores = project.json("recall --eval set.jsonl");
    assert_eq!(
        (&scores["kept"], &scores["quiet"], project.files()),
        (&json!(100.0), &json!(100.0), before)
    );
}

#[test]
fn the_agent_is_reminded_twice_at_most_and_reading_records_a_use() {
    let project = with_art("");
    has(
        prompt(&project),
        &format!("- pixel-art (matches: pixel, art, draw, sprites): {ART}"),
    );
    let reminded = || {
        project
            .tool("Bash", json!({ "command": "make" }))
            .to_string()
            .contains(ART)
    };
    assert_eq!([reminded(), reminded(), reminded()], [true, true, false]);
    project.tool("Bash", json!({ "command": format!("sed -n 1,99p {ART}") }));
    let report = project.json("skill report");
    let row = report["skills"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["name"] == "pixel-art")
        .unwrap();
    assert!(
        row["uses"] == 1 && row["tags"].to_string().contains("untried"),
        "{row}"
    );
}

#[test]
fn tidy_archives_what_is_idle_for_90_days_on_consent() {
    let mut project = with_art("--template minimal");
    project.sh("for name in pinned used theirs; do harness add-skill $name -d Use.; done; harness skill pin pinned");
    project.write(
        "Agent/skills/.usage.json",
        r#"{"theirs": {"use_count": 3, "pinned": true}}"#,
    );
    on_day(&mut project, 89);
    project.ok("skill outcome used ok");
    assert_eq!(tidied(&project), [""; 0]);
    on_day(&mut project, 90);
    project.skill("Agent/skills/new", "Use it.", "");
    assert_eq!(tidied(&project), ["pixel-art"]);
    has(project.refuses("skill tidy"), "--yes");
    has(project.refuses("skill archive pinned"), "unpin");
    project.sh("harness skill tidy --yes; test -d Agent/skills/.archive/pixel-art; harness skill restore pixel-art");
    assert!(project.exists(ART) && tidied(&project).is_empty());
}

#[test]
fn a_revived_skill_stays_after_a_success_and_goes_back_after_failures_or_a_week() {
    for (outcomes, day, goes_back) in [
        ("ok failed failed", 7, false),
        ("failed", 6, false),
        ("failed failed", 0, true),
        ("", 7, true),
    ] {
        let mut project = with_art("");
        project.ok("skill archive pixel-art");
        has(prompt(&project), "brought back from archive");
        has(project.read(SKILLS_INDEX), "creative/pixel-art/");
        project.sh(&format!(
            "for it in {outcomes}; do harness skill outcome pixel-art $it; done"
        ));
        on_day(&mut project, day);
        assert_eq!(tidied(&project).len(), usize::from(goes_back), "{outcomes}");
    }
}

#[test]
fn a_prompt_never_dirties_git_and_undo_skips_what_a_hook_did() {
    let project = with_art("--track");
    project.ok("skill shelve pixel-art");
    has(
        project.read(SKILLS_INDEX),
        "- [pixel-art](creative/pixel-art/SKILL.md)\n",
    );
    project.commit();
    has(prompt(&project), "harness skill restore pixel-art");
    assert_eq!(project.sh("git status --porcelain"), "");
    project.append("Agent/harness.toml", "[recall]\nrevive = \"always\"\n");
    project.ok("add-skill later -d Use.");
    has(prompt(&project), "brought back from dormant");
    project.sh("harness undo; harness sync --check; test ! -e Agent/skills/later");
    has(project.read(SKILLS_INDEX), "pixel art sprites");
}

#[test]
fn isolation_holds_in_a_clone_and_against_a_move_or_a_copy() {
    let project = with_art("--track");
    project.ok("skill isolate pixel-art --reason unsafe");
    project.commit();
    project.sh("git clone -q . ../clone");
    project.exits(
        1,
        "-C ../clone guard -- 'cat Agent/skills/.isolated/pixel-art/SKILL.md'",
    );
    project.sh("mkdir -p Agent/skills/creative .claude/skills; cp -r Agent/skills/.isolated/* .claude/skills; mv Agent/skills/.isolated/* Agent/skills/creative; harness sync");
    project.exits(1, &format!("guard -- 'head {ART}'"));
    lacks(
        project.read(SKILLS_INDEX) + &project.run("recall --all --revive pixel art").out,
        "pixel-art",
    );
    ["restore", "pin", "show"].iter().for_each(|verb| {
        has(
            project.refuses(&format!("skill {verb} pixel-art")),
            "release",
        )
    });
    has(project.refuses("skill release pixel-art"), "unsafe");
    project.ok("skill release pixel-art --yes");
    has(project.read(SKILLS_INDEX), "pixel-art");
}

#[test]
fn the_report_finds_twins_and_missing_commands() {
    let project = with_art("");
    project.write("Agent/skills/sprites/SKILL.md", "---\nname: sprites\ndescription: Draw pixel art sprites.\nallowed-tools: Bash(no-such-tool:*)\n---\n");
    let report = project.json("skill report");
    assert_eq!(report["near_duplicates"], json!([["pixel-art", "sprites"]]));
    assert_eq!(report["skills"][6]["dimensions"]["adaptability"], 50);
}

#[test]
fn headings_and_short_chinese_tasks_find_a_skill_and_a_referral_does_not() {
    let project = Scratch::init("");
    project.skill("Agent/skills/refund", "处理用户退款申请时使用", "");
    project.skill(
        "Agent/skills/one",
        "Use for pages. For popups, see two.",
        "Mind the kerning here.",
    );
    project.skill(
        "Agent/skills/two",
        "Use for popups.",
        "Mind the rest.\n\n## Kerning\n",
    );
    assert_eq!(names(&project, "给这个用户退款"), ["refund"]);
    assert_eq!(names(&project, "--all popups"), ["two"]);
    assert_eq!(names(&project, "--all kerning"), ["two", "one"]);
}
