//! Linked worktrees: a private tree is lent to them, and claims hold across them.

mod claims;
mod commands;
mod lending;
mod quests;

use std::ops::Deref;
use std::path::PathBuf;

use serde_json::json;

use crate::scratch::{MEM, SKILLS_INDEX, Scratch, column, has, lacks, slashed};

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
        slashed(self.main.join(path))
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
        self.project.program(program, script);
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
