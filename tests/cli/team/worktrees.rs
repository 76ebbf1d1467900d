//! Linked worktrees: a private tree is lent to them, and claims hold across them.

use std::ops::Deref;
use std::path::PathBuf;

use serde_json::json;

use crate::scratch::{MEM, SKILLS_INDEX, Scratch, column, has, lacks};

const BESIDE: &str = "../side";
const NESTED: &str = ".claude/worktrees/x";
const SKILL: &str = "Agent/skills/deploy/SKILL.md";
const CLAIM_ONE: &str = "scope claim --owner one --allow 'src/api/**'";
const CLAIM_TWO: &str = "scope claim --owner two --allow 'src/api/**'";
const MODES: [&str; 3] = ["", "--track", "--stealth"];

/// A repository with one linked worktree. Commands run in that, until [`Self::go_to_main`].
struct Worktree {
    project: Scratch,
    main: PathBuf,
}

impl Worktree {
    fn new(flags: &str) -> Self {
        Self::add(Scratch::init(flags), BESIDE)
    }

    fn with_skill() -> Self {
        let project = Scratch::init("");
        project
            .ok("add-skill deploy --description 'Deploy the service to staging' --trigger deploy");
        Self::add(project, BESIDE)
    }

    fn add(mut project: Scratch, folder: &str) -> Self {
        project.write("src/api/one.rs", "");
        project.commit();
        project.sh(&format!("git worktree add -q {folder}"));

        let main = project.root.clone();
        project.root = dunce::canonicalize(main.join(folder)).unwrap();
        Self { project, main }
    }

    /// A path of the main checkout, whole.
    fn in_main(&self, path: &str) -> String {
        self.main.join(path).to_str().unwrap().to_owned()
    }

    fn enter(&mut self, folder: &str) {
        self.project.root.push(folder);
    }

    fn go_to_main(&mut self) {
        self.project.root = self.main.clone();
    }

    fn start(&self, source: &str) -> String {
        self.context("SessionStart", json!({ "source": source }))
    }

    fn reply_to(&self, tool: &str, path: &str) -> String {
        let input = json!({ "file_path": self.root.join(path) });
        self.tool(tool, input).to_string()
    }

    fn put_on_path(&mut self, program: &str, script: &str) {
        self.script(&self.in_main(&format!("../bin/{program}")), script);

        let path = format!("{}:{}", self.in_main("../bin"), self.env["PATH"]);
        self.project.env.insert("PATH", path);
    }

    #[track_caller]
    fn is_served(&self) {
        has(self.start("startup"), &self.in_main(MEM));
    }
}

impl Deref for Worktree {
    type Target = Scratch;

    fn deref(&self) -> &Scratch {
        &self.project
    }
}

/// The worktree's branch is from before the tracked harness of the main checkout.
fn on_a_branch_without_harness(folder: &str) -> Worktree {
    let side = Worktree::add(Scratch::empty(), folder);
    let main = side.in_main("");

    side.sh(&format!("cd {main}; harness init --track --connect git"));
    side
}

#[test]
fn the_boot_names_only_files_that_the_agent_can_open() {
    let side = Worktree::new("");

    let paths = column(&side.json("boot")["files"], "path");

    assert_eq!(paths.len(), 7);
    for path in paths {
        assert!(side.exists(&path), "{path}");
        has(side.start("startup"), &format!("boot file: {path}"));
    }
}

#[test]
fn the_boot_keeps_the_work_in_the_worktree() {
    let side = Worktree::new("");

    let expected = format!("You work in the git worktree {}:", side.root.display());
    has(side.start("startup"), &expected);
}

#[test]
fn a_subfolder_is_served() {
    let mut side = Worktree::new("");
    side.enter("src/api");

    side.is_served();
}

#[test]
fn a_worktree_inside_the_main_checkout_is_served() {
    Worktree::add(Scratch::init(""), NESTED).is_served();
}

#[test]
fn a_stealth_tree_is_lent_and_shows_in_neither_status() {
    let side = Worktree::new("--stealth --connect claude,git");

    side.is_served();
    side.ok("init");
    side.ok(&Scratch::remembering("Indent with tabs"));

    has(side.read(&side.in_main(MEM)), "Indent with tabs");
    assert_eq!(side.sh("git status -s; git -C ../project status -s"), "");
}

#[test]
fn personas_are_listed_by_paths_that_open() {
    let side = Worktree::new("");

    let personas = &side.json("persona list")["personas"];

    assert_eq!(column(personas, "path"), [side.in_main(MEM)]);
}

#[test]
fn relative_links_to_gits_folder_are_followed() {
    let mut side = Worktree::new("");
    side.write(".git", "gitdir: ../project/.git/worktrees/side\n");
    side.write(
        &side.in_main(".git/worktrees/side/gitdir"),
        "../../../../side/.git\n",
    );

    side.is_served();
    side.ok(CLAIM_ONE);
    side.go_to_main();
    side.exits(1, CLAIM_TWO);
}

#[test]
fn a_harness_in_a_subfolder_serves_only_that_folder() {
    let mut side = Worktree::new("services/api");
    has(side.exits(2, "boot"), "no harness here");

    side.enter("services/api");

    has(
        side.start("startup"),
        &side.in_main("services/api/Quest.md"),
    );
}

#[test]
fn a_sync_at_the_top_covers_the_private_harnesses_below() {
    let side = Worktree::new("services/api");
    side.skill(
        &side.in_main("services/api/Agent/skills/deploy"),
        "Use it.",
        "",
    );

    has(
        side.exits(1, "sync --check"),
        "in services/api/: the indexes are stale",
    );
}

#[test]
fn the_tree_is_lent_while_the_main_checkout_is_on_a_branch_that_does_not_ignore_it() {
    let side = Worktree::new("");
    side.write(&side.in_main(".gitignore"), "");

    side.is_served();
}

#[test]
fn a_memory_outlasts_the_worktree_and_never_shows_in_it() {
    let mut side = Worktree::new("");

    side.ok(&Scratch::remembering("Indent with tabs"));

    assert_eq!(side.sh("git status --porcelain --ignored"), "");
    side.go_to_main();
    side.sh("git worktree remove ../side");
    has(side.read(MEM), "Indent with tabs");
}

#[test]
fn recall_gives_a_path_that_opens() {
    let side = Worktree::with_skill();

    let matches = &side.json("recall 'deploy to staging'")["matches"];

    assert_eq!(column(matches, "path"), [side.in_main(SKILL)]);
}

#[test]
fn the_prompt_hook_gives_a_path_that_opens() {
    let side = Worktree::with_skill();

    let context = side.context("UserPromptSubmit", json!({ "prompt": "deploy to staging" }));

    has(context, &side.in_main(SKILL));
}

#[test]
fn a_new_skill_is_named_by_a_path_that_opens() {
    let side = Worktree::new("");

    let added = side.json("add-skill deploy --description 'Use it to deploy'");

    assert_eq!(added["path"], side.in_main(SKILL));
}

#[test]
fn a_skill_is_shown_by_its_path_in_the_tree() {
    let side = Worktree::with_skill();

    let shown = side.json(&format!("skill show {SKILL}"));

    assert_eq!(shown["path"], side.in_main(SKILL));
}

#[test]
fn an_isolated_skill_is_not_shown_by_its_path() {
    let side = Worktree::with_skill();
    side.ok("skill isolate deploy");

    let said = side.exits(2, "skill show Agent/skills/.isolated/deploy/SKILL.md");

    has(said, "is isolated");
}

#[test]
fn a_denied_listing_names_an_index_that_opens() {
    let side = Worktree::new("");

    for folder in ["Agent/skills".to_owned(), side.in_main("Agent/skills")] {
        let reply = side.tool("Bash", json!({ "command": format!("ls {folder}") }));

        assert_eq!(reply["hookSpecificOutput"]["permissionDecision"], "deny");
        has(reply.to_string(), &side.in_main(SKILLS_INDEX));
    }
}

#[test]
fn a_search_of_the_worktree_passes_through_no_harness() {
    let side = Worktree::add(Scratch::init(""), NESTED);

    assert_eq!(side.json("guard -- 'grep -r word .'")["verdict"], "allow");
}

#[test]
fn a_read_in_the_wrong_place_is_told_the_right_one() {
    let side = Worktree::new("");

    let reply = side.reply_to("Read", "Quest.md");

    has(&reply, &side.in_main("Quest.md"));
    lacks(&reply, "deny");
}

#[test]
fn a_memory_written_into_the_worktree_is_denied() {
    let side = Worktree::new("");

    let reply = side.reply_to("Write", MEM);

    has(&reply, "deny");
    has(&reply, &side.in_main(MEM));
}

#[test]
fn the_tool_hook_starts_no_git() {
    let mut side = Worktree::new("");
    side.ok(CLAIM_ONE);
    side.put_on_path(
        "git",
        &format!("#!/bin/sh\ntouch {}\n", side.in_main("ran")),
    );
    side.project.env.insert("HARNESS_OWNER", "two".into());

    has(side.reply_to("Write", "src/api/one.rs"), "deny");

    assert!(!side.exists(&side.in_main("ran")));
}

#[test]
fn a_saved_brief_is_for_its_own_worktree() {
    let mut side = Worktree::new("");
    side.sh("echo 'Goal: paint the shed' | harness handoff save -");

    has(side.start("compact"), "paint the shed");
    side.go_to_main();
    lacks(side.start("compact"), "paint the shed");
}

#[test]
fn the_audit_knows_the_boot_of_a_worktree() {
    let side = Worktree::new("");
    let call = json!({
        "type": "tool_use", "id": "1", "name": "Bash", "input": { "command": "harness boot" },
    });
    let result = json!({ "type": "tool_result", "tool_use_id": "1", "content": side.ok("boot") });

    let lines = [("assistant", call), ("user", result)].map(|(role, block)| {
        let message = json!({ "role": role, "content": [block] });
        json!({ "type": role, "sessionId": "s", "cwd": side.root, "message": message }).to_string()
    });
    side.write("../transcript.jsonl", lines.join("\n") + "\n");

    let audit = side.json("audit ../transcript.jsonl");
    assert_eq!(audit["sessions"][0]["compliant"], true, "{audit}");
}

#[test]
fn status_says_where_the_tree_is() {
    let side = Worktree::new("");

    assert_eq!(side.json("status")["served_by"], json!(side.main));
}

#[test]
fn doctor_sees_hooks_that_the_worktree_lacks() {
    let side = Worktree::new("--connect claude,git");
    side.ok("connect cursor");

    let said = side.ok("doctor");

    has(&said, "this worktree's .cursor/hooks.json lacks our hooks");
    lacks(&said, "this worktree's .claude");
}

#[test]
fn a_commit_syncs_the_lent_tree_and_holds_none_of_it() {
    let side = Worktree::new("--connect git");
    side.skill(&side.in_main("Agent/skills/deploy"), "Use it.", "");
    side.write("src/new.rs", "");

    side.commit();

    has(side.read(&side.in_main(SKILLS_INDEX)), "deploy/");
    assert_eq!(side.sh("git show --name-only --format="), "src/new.rs\n");
}

#[test]
fn a_commit_on_a_branch_without_the_harness_goes_through() {
    let side = on_a_branch_without_harness(BESIDE);
    side.write("src/new.rs", "");

    assert_eq!(side.commit(), "");
}

#[test]
fn init_makes_no_second_tree() {
    let side = Worktree::new("");

    for line in ["init", "init .", "-C src init"] {
        has(side.ok(line), "uses the main checkout's");
        assert!(!side.exists("Agent"), "{line}");
    }
}

#[test]
fn init_brings_back_the_tree_that_the_main_checkout_lost() {
    let side = Worktree::new("");
    side.ok(&Scratch::remembering("Indent with tabs"));
    side.sh("git -C ../project clean -xfdq");

    side.ok("init");

    has(side.read(&side.in_main(MEM)), "Indent with tabs");
    assert!(!side.exists("Agent"));
}

#[test]
fn the_lent_tree_is_not_made_tracked_from_a_worktree() {
    has(Worktree::new("").refuses("init --track"), "in that folder");
}

#[test]
fn a_private_tree_made_in_a_worktree_is_said_to_go_with_it() {
    let side = Worktree::add(Scratch::empty(), BESIDE);

    for line in ["init", "status", "doctor"] {
        has(side.ok(line), "`git worktree remove` deletes it");
    }
}

#[test]
fn uninstall_says_that_it_removes_the_tree_of_every_worktree() {
    let side = Worktree::new("");

    has(side.exits(2, "uninstall"), "which serves every worktree");

    side.ok("uninstall --yes");
    assert!(!side.exists(&side.in_main("Agent/BOOT.md")));
}

#[test]
fn uninstall_ends_the_claims_of_worktrees() {
    let mut side = Worktree::new("");
    side.ok(CLAIM_ONE);
    side.go_to_main();

    side.ok("uninstall --yes");

    assert_eq!(side.sh("find .git/worktrees -path '*harness*'"), "");
}

#[test]
fn a_tracked_tree_is_the_worktrees_own() {
    let side = Worktree::add(Scratch::init("--track"), NESTED);

    side.ok(&Scratch::remembering("Indent with tabs"));

    has(side.read(MEM), "Indent with tabs");
    lacks(side.read(&side.in_main(MEM)), "Indent with tabs");
}

#[test]
fn a_tracked_tree_is_not_lent() {
    for folder in [BESIDE, NESTED] {
        has(
            on_a_branch_without_harness(folder).exits(2, "boot"),
            "no harness here",
        );
    }
}

#[test]
fn the_risk_is_that_of_the_worktrees_changes() {
    let side = Worktree::new("");
    side.write(&side.in_main("src/auth/main_only.rs"), "");
    side.write("migrations/side_only.sql", "");

    let reasons = side.json("route Tidy")["reasons"].to_string();

    has(&reasons, "side_only.sql");
    lacks(&reasons, "main_only.rs");
}

#[test]
fn checks_run_in_the_worktree() {
    let side = Worktree::new("");
    let policy = "[[checks]]\nid = 'all'\nargv = ['touch', 'checked']\ncovers = ['focused', 'lint', 'types', 'unit']\n";
    side.write(&side.in_main("Agent/policy.toml"), policy);
    side.write("src/api/one.rs", "changed");

    let said = side.run("verify").said;

    assert!(side.exists("checked"), "{said}");
}

#[test]
fn a_stage_runs_in_the_worktree() {
    let mut side = Worktree::new("");
    side.write(
        &side.in_main("Agent/policy.toml"),
        "[roles.scout]\nclient = 'codex'\n",
    );
    side.put_on_path("codex", "#!/bin/sh\ntouch scouted\n");

    side.ok("dispatch Task --risk high --execute --stage scout");

    assert!(side.exists("scouted"));
}

#[test]
fn a_claim_in_the_main_checkout_holds_in_a_worktree() {
    for mode in MODES {
        let side = Worktree::new(mode);
        side.ok(&format!("-C ../project {CLAIM_ONE}"));

        has(
            side.exits(1, CLAIM_TWO),
            &format!("in {}.", side.main.display()),
        );
    }
}

#[test]
fn a_claim_in_a_worktree_holds_in_another_and_shows_in_no_status() {
    for mode in MODES {
        let side = Worktree::new(mode);
        side.sh("git worktree add -q ../third");
        side.ok(CLAIM_ONE);

        side.exits(1, &format!("-C ../third {CLAIM_TWO}"));
        assert_eq!(side.sh("git status --porcelain"), "");
    }
}

#[test]
fn a_claim_that_the_release_stored_holds_in_a_worktree() {
    let side = Worktree::add(Scratch::copy_of("tests/fixtures/format-1"), BESIDE);

    has(side.exits(1, CLAIM_TWO), "`one` holds src/**");
}

#[test]
fn a_claim_can_be_closed_from_another_worktree() {
    for mode in MODES {
        let mut side = Worktree::new(mode);
        side.ok(CLAIM_ONE);
        side.go_to_main();

        side.ok("scope close --owner one");

        side.ok(CLAIM_TWO);
    }
}

#[test]
fn a_claim_goes_with_its_worktree() {
    for mode in MODES {
        for removal in ["git worktree remove ../side", "rm -r ../side"] {
            let mut side = Worktree::new(mode);
            side.ok(CLAIM_ONE);
            side.go_to_main();

            side.sh(removal);

            side.ok(CLAIM_TWO);
        }
    }
}

#[test]
fn a_claim_is_checked_against_its_worktrees_files() {
    for mode in MODES {
        let mut side = Worktree::new(mode);
        side.ok(CLAIM_ONE);
        side.write("side_only.rs", "");
        side.go_to_main();
        side.write("main_only.rs", "");

        let said = side.exits(1, "scope check --owner one");

        has(&said, "side_only.rs");
        lacks(&said, "main_only.rs");
    }
}

#[test]
fn of_two_claims_at_once_only_one_is_granted() {
    let side = Worktree::new("--track");

    side.sh(&format!(
        "harness {CLAIM_ONE} & harness -C ../project {CLAIM_TWO} & wait"
    ));

    assert_eq!(column(&side.json("scope list")["claims"], "owner").len(), 1);
}
