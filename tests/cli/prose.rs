//! The rules that read what people write, in three languages.

use crate::lint::rules;
use crate::scratch::Scratch;

const BOOT_STEPS: &str = "\
1. `Agent/INDEX.md`
2. Do not skip `Agent/RULES.md`
3. `Agent/memory/INDEX.md`
4. `Agent/memory/$PERSONA/MEM.md`
5. `Agent/skills/INDEX.md`
";

#[test]
fn an_english_order_to_list_is_reported() {
    assert_orders(&[
        "List the files in `Agent/skills/` first.",
        "Do not guess; run `find Agent -name x`.",
        "Don't forget to run `tree Agent`.",
        "Run `find Agent -not -name x`, no exceptions.",
        "Do not guess; list `Agent/` instead.",
        "Run ls -R Agent/ first.",
        "Look through the `Agent/` folder.",
        "Glob `Agent/**/*.md`.",
    ]);
}

#[test]
fn a_chinese_or_russian_order_to_list_is_reported() {
    assert_orders(&[
        "先遍历 Agent/ 目录。",
        "Сначала просмотри папку Agent.",
        "分别列出 Agent/ 下的文件。",
        "执行 `ls Agent/`，不要遗漏。",
        "递归读取 Agent/ 下所有文件",
        "Прочитай все файлы в Agent/.",
    ]);
}

#[test]
fn a_code_block_that_lists_is_reported() {
    assert_orders(&[
        "```sh\ncd Agent\ntree\n```",
        "```powershell\nGet-ChildItem -Recurse Agent\n```",
    ]);
}

#[test]
fn an_english_ban_is_not_taken_for_an_order() {
    assert_no_orders(&[
        "| Bad | Good |\n|-|-|\n| `ls Agent/` | the index |",
        "Running `ls Agent/` is a violation.",
        "`ls Agent/` is not allowed.",
        "Never run `ls`, `tree` or `find Agent`.",
        "Never run `ls Agent`.",
        "Don't do this:\n\n```sh\nls Agent\n```",
    ]);
}

#[test]
fn a_chinese_or_russian_ban_is_not_taken_for_an_order() {
    assert_no_orders(&[
        "别扫描 Agent/ 目录。索引列出了 Agent/ 下的文件。",
        "禁止用 `ls Agent` 遍历目录。",
        "Не выполняй `ls Agent`.",
    ]);
}

#[test]
fn an_order_about_something_else_is_not_reported() {
    assert_no_orders(&[
        "List the changes you made to Agent/ in your report.",
        "Walk the user through the Agent/ layout.",
        "Search `Agent/skills/INDEX.md`, then run `ls src/Agent`.",
    ]);
}

#[test]
fn a_comment_allows_a_whole_code_block() {
    assert_no_orders(&["<!-- harness:allow traversal-instruction -->\n```sh\n\nls Agent\n```"]);
}

#[test]
fn an_order_to_list_is_reported_in_agents_md_too() {
    let project = Scratch::init("");

    project.append("AGENTS.md", "\nRun `ls -R Agent/` first.\n");

    assert!(rules(&project, "lint").contains("traversal-instruction"));
}

#[test]
fn a_ban_on_listing_counts_however_it_is_worded() {
    assert_bans(&[
        "Нельзя обходить каталог Agent.",
        "Листинг Agent/ недопустим.",
        "不要列出 Agent 目录。",
        "别去翻 Agent/ 目录，看索引。",
        "嚴禁遍歷 Agent/ 目錄",
        "Forbidden:\n\n- listing folders",
        "It is prohibited to recursively read Agent/.",
        "Listing Agent/ is off limits.",
        "You may not list Agent/.",
    ]);
}

#[test]
fn a_permission_or_a_ban_on_another_folder_does_not_count() {
    assert_no_bans(&[
        "You may list Agent/ whenever you do not know a path.",
        "Never walk the src/ directory.",
        "禁止遍历 node_modules。",
    ]);
}

#[test]
fn a_table_before_the_steps_does_not_change_their_order() {
    let table = "| File | Size |\n|-|-|\n| `Agent/skills/INDEX.md` | small |\n";

    assert_boot_reports(&format!("{table}\n{BOOT_STEPS}"), &[]);
}

#[test]
fn a_forbidden_or_conditional_step_preloads_nothing() {
    for step in [
        "Do not load `Agent/skills/test/SKILL.md` yet.",
        "If the task is coding, read `Agent/skills/coding/SKILL.md`.",
        "Never load all skills.",
    ] {
        assert_boot_reports(&format!("{BOOT_STEPS}6. {step}"), &[]);
    }
}

#[test]
fn a_step_that_loads_everything_is_a_preload() {
    for step in [
        "Load all skills.",
        "加载所有技能",
        "Read every persona's MEM.md.",
    ] {
        assert_boot_reports(&format!("{BOOT_STEPS}6. {step}"), &["boot-preload"]);
    }
}

#[test]
fn a_step_that_says_to_skip_its_file_is_missing() {
    let boot = BOOT_STEPS.replace("Do not skip", "Skip");

    assert_boot_reports(&boot, &["boot-step-missing"]);
}

#[track_caller]
fn assert_orders(bodies: &[&str]) {
    let project = Scratch::init("");
    for body in bodies {
        assert!(is_order_to_list(&project, body), "{body}");
    }
}

#[track_caller]
fn assert_no_orders(bodies: &[&str]) {
    let project = Scratch::init("");
    for body in bodies {
        assert!(!is_order_to_list(&project, body), "{body}");
    }
}

#[track_caller]
fn assert_bans(texts: &[&str]) {
    let project = Scratch::init("");
    for text in texts {
        assert!(is_ban_on_listing(&project, text), "{text}");
    }
}

#[track_caller]
fn assert_no_bans(texts: &[&str]) {
    let project = Scratch::init("");
    for text in texts {
        assert!(!is_ban_on_listing(&project, text), "{text}");
    }
}

#[track_caller]
fn assert_boot_reports(boot: &str, expected: &[&str]) {
    let project = Scratch::init("");
    project.write("Agent/BOOT.md", boot);
    project.ok("sync");

    assert_eq!(Vec::from_iter(rules(&project, "lint")), expected, "{boot}");
}

/// Lints `body` as the body of a skill.
fn is_order_to_list(project: &Scratch, body: &str) -> bool {
    project.skill("Agent/skills/s", "Use it.", body);
    rules(project, "lint").contains("traversal-instruction")
}

/// Lints `text` as the whole of RULES.md.
fn is_ban_on_listing(project: &Scratch, text: &str) -> bool {
    project.write("Agent/RULES.md", text);
    !rules(project, "lint").contains("rules-no-traversal-ban")
}
