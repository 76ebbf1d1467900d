//! The reader on Windows, and on the shells of Windows.

use super::tests::actions_in;
use crate::model::event::Tool;
use crate::text::path_style::PathStyle;

/// What a tool does in a project at `C:/p`, but for being work and for the files that it uses.
fn on_windows(tool: Tool) -> Vec<String> {
    actions_in(tool, "C:/p", PathStyle::Windows)
        .iter()
        .filter(|action| *action != "works" && !action.starts_with("uses"))
        .map(|action| action.trim_end_matches(" (diverted)").to_owned())
        .collect()
}

#[track_caller]
fn assert_each_does(expected: &[&str], commands: &[&str]) {
    for command in commands {
        let tool = Tool::Shell((*command).to_owned());
        assert_eq!(on_windows(tool), expected, "{command}");
    }
}

#[test]
fn each_spelling_of_a_folder_is_that_folder() {
    assert_each_does(
        &["walks C:/p/Agent"],
        &[
            r"ls .\Agent",
            r"ls Agent\",
            r#"ls "Agent\""#,
            r"ls -la src\..\Agent",
            r"ls C:\p\Agent",
            r"ls 'c:\p\Agent'",
            r"ls \p\Agent",
            r"ls \\?\C:\p\Agent",
            r"ls $PWD\Agent",
            r#"ls "$env:CLAUDE_PROJECT_DIR\Agent""#,
            "ls /c/p/Agent",
            "cd /cygdrive/c/p && ls Agent",
            "wsl -e ls /mnt/c/p/Agent",
        ],
    );
}

#[test]
fn each_spelling_of_a_program_is_that_program() {
    assert_each_does(
        &["walks C:/p/Agent"],
        &[
            "LS Agent",
            "LS.EXE Agent",
            r"C:\Git\usr\bin\ls.exe Agent",
            r"& 'C:\Program Files\Git\usr\bin\ls.exe' Agent",
            "tree.com /F Agent",
        ],
    );
}

#[test]
fn cmd_is_seen_through() {
    assert_each_does(
        &["walks C:/p/Agent"],
        &[
            "cmd //c dir //s //b Agent",
            r#"CMD.EXE /d /s /C "dir /a:-d/b Agent 2>nul""#,
            r#"cmd /c "cd /d C:\p\Agent && dir""#,
            r#"cmd /c 'if exist Agent (dir "%CD%\Agent")'"#,
            r"cmd /c dir Agent\*.md",
            "dir /s Agent",
        ],
    );
}

#[test]
fn powershell_is_seen_through() {
    assert_each_does(
        &["walks C:/p/Agent"],
        &[
            "powershell -NoProfile -ExecutionPolicy Bypass -Command gci Agent",
            r#"pwsh -c "Set-Location Agent; dir""#,
            "pwsh -wd Agent -c ls",
            "get-childitem -Force -Filter *.md -LiteralPath Agent | Select-Object Name",
            "$folder = Join-Path (Get-Location) Agent; (Get-ChildItem $Folder).Name",
            "if (Test-Path Agent) { gci -Path:Agent }",
            "foreach ($file in Get-ChildItem Agent) { Write-Output $file }",
        ],
    );
}

#[test]
fn built_ins_and_redirections_write() {
    assert_each_does(
        &["writes C:/p/src/x.ts"],
        &[
            r"del src\x.ts",
            r"Remove-Item -Confirm:$false .\src\x.ts",
            r"copy /y a.ts src\x.ts",
            r"Copy-Item -Destination src\x.ts a.ts",
            r"Set-Content src\x.ts -Encoding utf8 -Value a",
            r"New-Item -ItemType File -Path src -Name x.ts",
            "@'\nls Agent\n'@ | Out-File src\\x.ts",
            r"echo a >> src\x.ts 2>&1",
        ],
    );
}

#[test]
fn built_ins_read() {
    assert_each_does(
        &["reads C:/p/src/x.ts"],
        &[r"type src\x.ts", r"Get-Content -Raw src\x.ts"],
    );
}

#[test]
fn to_a_cmdlet_a_short_path_is_no_switch() {
    assert_each_does(&["writes C:/tmp"], &["Copy-Item a.ts /tmp"]);
}

#[test]
fn text_and_rehearsals_do_nothing() {
    assert_each_does(
        &[],
        &[
            r"Write-Output 'dir Agent\skills' # gci Agent",
            r"Remove-Item src\x.ts -WhatIf",
            "function Show { Get-ChildItem Agent }",
            "cmd /c rem dir Agent",
        ],
    );
}

#[test]
fn a_script_for_git_bash_keeps_its_escapes() {
    assert_each_does(
        &["walks C:/p/a b"],
        &[r"ls a\ b", r"for name in 'a b'; do ls a\ \b; done"],
    );
}

#[test]
fn the_paths_of_file_tools_may_have_backslashes() {
    let glob = Tool::Glob {
        pattern: r"skills\**\*.md".to_owned(),
        folder: r"c:\p\Agent".to_owned(),
    };

    assert_eq!(on_windows(glob), ["expands C:/p/Agent/skills/**/*.md"]);
    assert_eq!(
        on_windows(Tool::List(r".\Agent".to_owned())),
        ["walks C:/p/Agent"]
    );
}

#[test]
fn in_bash_on_unix_a_backslash_is_an_escape() {
    let actions = actions_in(Tool::Shell(r"ls .\Agent".to_owned()), "/p", PathStyle::Unix);

    assert_eq!(actions, ["walks /p/.Agent"]);
}

proptest::proptest! {
    #[test]
    fn any_script_comes_to_an_end(script in r#"(cmd /c |gci |del |é|[-a/\\ \n$%@'"`^(){}<>|&;#,=:*]){0,24}"#) {
        let actions = on_windows(Tool::PowerShell(script));
        proptest::prop_assert!(actions.len() < 1000);
    }
}
