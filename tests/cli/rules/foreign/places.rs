//! Where the rules are looked for, and where not.

use super::{Agent, NOTHING};
use crate::scratch::{Scratch, has};

#[test]
fn a_first_write_waits_for_a_nested_rule() {
    let project = Scratch::with_theirs(&[("app/[user-id]/GEMINI.md", "")]);
    project.begins("startup");

    has(
        project.writes("app/[user-id]/new/a.ts", "x").refusal(),
        "<<app/",
    );
    project.writes("app/[user-id]/new/a.ts", "x").context();
}

#[test]
fn other_peoples_folders_hold_no_rules() {
    let project = Scratch::with_theirs(&[
        ("web/AGENTS.md", ""),
        ("web/node_modules/x/AGENTS.md", ""),
        ("vendor/x/CLAUDE.md", ""),
    ]);
    let codex = project.agent("codex");

    assert_eq!(codex.gets("web/node_modules/x/a.js"), ["web/AGENTS.md"]);
    assert_eq!(codex.gets("vendor/x/a.go"), NOTHING);
}

#[cfg(unix)]
#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn nothing_comes_from_outside_the_repository() {
    let project = Scratch::with_theirs(&[("../outside/a.md", ""), (".env", "")]);
    project.sh("ln -s ../outside/a.md GEMINI.md && ln -s .env .cursorrules");
    project.sh("ln -s ../outside .clinerules && ln -s ../outside docs");
    project.write("CLAUDE.md", "@../outside/a.md\n@docs/a.md\n");

    assert_eq!(project.agent("codex").gets("a.ts"), NOTHING);
    has(
        project.run("boot").said,
        "GEMINI.md: it links to something outside",
    );
}

#[test]
fn a_file_that_cannot_be_read_stops_no_other() {
    let project = Scratch::with_theirs(&[("GEMINI.md", "")]);
    project.write(".cursorrules", vec![b'x'; 2 << 20]);

    assert_eq!(project.agent("codex").gets("a.ts"), ["GEMINI.md"]);
    has(
        project.run("boot").said,
        ".cursorrules: it is over the limit",
    );
}

#[test]
fn a_project_in_a_monorepo_gets_the_rules_above_it() {
    let project = Scratch::empty();
    project.write("apps/web/a.ts", "");
    project.sh("cd apps/web && harness init --track --yes");
    project.theirs(".cursor/rules/apps.mdc", "globs: apps/*/src/**");
    project.theirs(".cursor/rules/top.mdc", "globs: src/**");
    project.theirs("apps/CLAUDE.md", "");
    let in_web = Agent {
        start: "apps/web",
        ..project.agent("codex")
    };

    assert_eq!(
        in_web.gets("apps/web/src/a.ts"),
        [".cursor/rules/apps.mdc", "apps/CLAUDE.md"]
    );
    has(in_web.boot(), "The rule ../CLAUDE.md always applies");
}

#[test]
fn a_worktree_has_the_rules_of_its_own_branch() {
    let project = Scratch::init("");
    project.commit();
    project.sh("git worktree add -q ../branch");
    project.theirs("web/CLAUDE.md", "");
    project.write("../branch/web/CLAUDE.md", "<<branch>>");
    let in_worktree = Agent {
        start: "../branch",
        ..project.agent("codex")
    };

    assert_eq!(in_worktree.gets("../branch/web/a.ts"), ["branch"]);
}

#[test]
fn guard_names_the_rules_that_would_arrive() {
    let project = Scratch::with_theirs(&[(".cursor/rules/a.mdc", "globs: *.ts")]);

    assert_eq!(
        project.json("guard --edit web/a.ts")["arriving"][0],
        ".cursor/rules/a.mdc"
    );
}

#[test]
fn a_setting_turns_them_off() {
    let project = Scratch::with_theirs(&[("CLAUDE.md", ""), ("web/AGENTS.md", "")]);
    project.append("Agent/harness.toml", "\n[rules]\nforeign = false\n");

    assert_eq!(project.agent("codex").gets("web/a.ts"), NOTHING);
    assert!(!project.ok("boot").contains("CLAUDE.md"));
    project.ok("lint --strict");
}
