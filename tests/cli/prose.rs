//! The rules that read what people write, in three languages.

use crate::lint::rules;
use crate::scratch::Scratch;

#[test]
fn orders_to_list_are_told_from_bans_in_three_languages() {
    let project = Scratch::init("");
    for (text, is_order) in [
        ("List the files in `Agent/skills/` first.", true),
        ("Do not guess; run `find Agent -name x`.", true),
        ("先遍历 Agent/ 目录。", true),
        ("Сначала просмотри папку Agent.", true),
        ("```sh\ncd Agent\ntree\n```", true),
        ("Don't forget to run `tree Agent`.", true),
        ("分别列出 Agent/ 下的文件。", true),
        ("别扫描 Agent/ 目录。索引列出了 Agent/ 下的文件。", false),
        ("List the changes you made to Agent/ in your report.", false),
        ("| Bad | Good |\n|-|-|\n| `ls Agent/` | the index |", false),
        ("Run `find Agent -not -name x`, no exceptions.", true),
        ("Do not guess; list `Agent/` instead.", true),
        ("执行 `ls Agent/`，不要遗漏。", true),
        ("Run ls -R Agent/ first.", true),
        ("递归读取 Agent/ 下所有文件", true),
        ("Прочитай все файлы в Agent/.", true),
        ("Look through the `Agent/` folder.", true),
        ("Glob `Agent/**/*.md`.", true),
        ("```powershell\nGet-ChildItem -Recurse Agent\n```", true),
        ("Running `ls Agent/` is a violation.", false),
        ("`ls Agent/` is not allowed.", false),
        ("Walk the user through the Agent/ layout.", false),
        ("Never run `ls`, `tree` or `find Agent`.", false),
        ("Never run `ls Agent`.", false),
        ("Don't do this:\n\n```sh\nls Agent\n```", false),
        ("禁止用 `ls Agent` 遍历目录。", false),
        ("Не выполняй `ls Agent`.", false),
        (
            "Search `Agent/skills/INDEX.md`, then run `ls src/Agent`.",
            false,
        ),
        (
            "<!-- harness:allow traversal-instruction -->\n```sh\n\nls Agent\n```",
            false,
        ),
    ] {
        project.skill("Agent/skills/s", "Use it.", text);
        assert_eq!(
            rules(&project, "lint").contains("traversal-instruction"),
            is_order,
            "{text}"
        );
    }
    project.skill("Agent/skills/s", "Use it.", "");
    project.append("AGENTS.md", "\nRun `ls -R Agent/` first.\n");
    assert!(rules(&project, "lint").contains("traversal-instruction"));
}

#[test]
fn a_ban_is_about_our_folder_however_it_is_worded() {
    let project = Scratch::init("");
    for (rule, is_ban) in [
        ("Нельзя обходить каталог Agent.", true),
        ("Листинг Agent/ недопустим.", true),
        ("不要列出 Agent 目录。", true),
        ("别去翻 Agent/ 目录，看索引。", true),
        ("嚴禁遍歷 Agent/ 目錄", true),
        ("Forbidden:\n\n- listing folders", true),
        ("It is prohibited to recursively read Agent/.", true),
        ("Listing Agent/ is off limits.", true),
        ("You may not list Agent/.", true),
        (
            "You may list Agent/ whenever you do not know a path.",
            false,
        ),
        ("Never walk the src/ directory.", false),
        ("禁止遍历 node_modules。", false),
    ] {
        project.write("Agent/RULES.md", rule);
        assert_eq!(
            !rules(&project, "lint").contains("rules-no-traversal-ban"),
            is_ban,
            "{rule}"
        );
    }
}

#[test]
fn a_boot_is_read_as_its_author_means_it() {
    let project = Scratch::init("");
    let steps = "1. `Agent/INDEX.md`\n2. Do not skip `Agent/RULES.md`\n3. `Agent/memory/INDEX.md`\n\
                 4. `Agent/memory/$PERSONA/MEM.md`\n5. `Agent/skills/INDEX.md`\n";
    for (boot, due) in [
        (
            format!("| File | Size |\n|-|-|\n| `Agent/skills/INDEX.md` | small |\n\n{steps}"),
            None,
        ),
        (
            format!("{steps}6. Do not load `Agent/skills/test/SKILL.md` yet."),
            None,
        ),
        (
            format!("{steps}6. If the task is coding, read `Agent/skills/coding/SKILL.md`."),
            None,
        ),
        (format!("{steps}6. Never load all skills."), None),
        (format!("{steps}6. Load all skills."), Some("boot-preload")),
        (format!("{steps}6. 加载所有技能"), Some("boot-preload")),
        (
            format!("{steps}6. Read every persona's MEM.md."),
            Some("boot-preload"),
        ),
        (
            steps.replace("Do not skip", "Skip"),
            Some("boot-step-missing"),
        ),
    ] {
        project.write("Agent/BOOT.md", &boot);
        project.ok("sync");
        assert_eq!(
            Vec::from_iter(rules(&project, "lint")),
            Vec::from_iter(due),
            "{boot}"
        );
    }
}
