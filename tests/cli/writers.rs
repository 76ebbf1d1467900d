//! Other programs that write while we do, and writing as another user.

use std::fs::File;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::scratch::{MEM, SKILLS_INDEX, Scratch, has};

/// Long enough for some commands to get through. Under Wine they are far slower.
const TYPING_PAUSE: Duration = Duration::from_millis(if cfg!(wine) { 1000 } else { 40 });

fn open_to_append(project: &Scratch, path: &str) -> File {
    File::options()
        .append(true)
        .open(project.root.join(path))
        .unwrap()
}

/// Appends a line to `path` again and again while `work` runs. Returns the lines.
fn type_during(project: &Scratch, path: &str, work: impl FnOnce() + Send) -> Vec<String> {
    let is_done = AtomicBool::new(false);
    let mut typed = Vec::new();

    std::thread::scope(|scope| {
        let worker = scope.spawn(|| {
            work();
            is_done.store(true, Ordering::Relaxed);
        });
        while !is_done.load(Ordering::Relaxed) && !worker.is_finished() {
            let line = format!("\nTyped line {}.\n", typed.len());
            open_to_append(project, path)
                .write_all(line.as_bytes())
                .unwrap();
            typed.push(line);
            std::thread::sleep(TYPING_PAUSE);
        }
    });
    typed
}

#[test]
fn lines_typed_while_entries_are_added_all_stay() {
    let project = Scratch::init("");
    let mut added = 0;

    let typed = type_during(&project, MEM, || {
        for number in 0..12 {
            let run = project.run(&Scratch::remembering(&format!("Fact {number}")));
            added += usize::from(run.status == 0);
        }
    });

    let text = project.read(MEM);
    typed.iter().for_each(|line| has(&text, line));
    assert!(added > 0);
    assert_eq!(
        project.json("memory list")["entries"]
            .as_array()
            .unwrap()
            .len(),
        added
    );
}

#[test]
fn lines_typed_while_an_index_is_rewritten_all_stay() {
    let project = Scratch::init("");

    let typed = type_during(&project, SKILLS_INDEX, || {
        for number in 0..8 {
            project.run(&format!("add-skill s{number} -d Use."));
        }
    });

    project.ok("sync");
    let text = project.read(SKILLS_INDEX);
    typed.iter().for_each(|line| has(&text, line));
}

#[test]
fn a_program_that_holds_the_memory_open_goes_on_writing_to_it() {
    let project = Scratch::init("");
    let mut held_open = open_to_append(&project, MEM);

    project.ok(&Scratch::remembering("Use cents"));
    held_open.write_all(b"Typed late.\n").unwrap();

    has(project.read(MEM), "Typed late.");
}

#[test]
#[cfg_attr(wine, ignore = "Wine 8 replaces no open file")]
fn text_written_to_a_replaced_file_is_mentioned_and_then_brought_back() {
    let project = Scratch::init("");
    let mut held_open = open_to_append(&project, SKILLS_INDEX);
    project.ok("add-skill deploy -d Use.");
    held_open.write_all(b"Typed late.\n").unwrap();

    has(project.ok("status"), "`harness sync` brings that text back");
    has(project.ok("sync"), "its text is added at the end");

    has(project.read(SKILLS_INDEX), "Typed late.");
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix owners")]
fn root_leaves_every_file_to_the_owner_of_the_project() {
    let project = Scratch::init("");
    if project.sh("id -u") != "0\n" {
        return;
    }
    project.sh("rm -rf .git Agent/.harness/local; chown -R 1234:4321 .");

    project.ok(&Scratch::remembering("Use cents"));
    project.sh("harness add-skill deploy -d Use. -c ops; harness connect claude --link-skills");
    project
        .sh("harness skill remove test -y; harness undo; harness capture true; harness recall it");
    project.context("SessionStart", serde_json::json!({ "source": "startup" }));

    assert_eq!(project.sh("find . ! -user 1234 -o ! -group 4321"), "");
}

#[test]
fn text_written_to_a_removed_file_is_brought_back() {
    let project = Scratch::init("");
    let mut held_open = open_to_append(&project, "Agent/skills/research/SKILL.md");
    project.ok("skill remove research --yes");
    held_open.write_all(b"Typed late.\n").unwrap();

    project.ok("sync");

    has(
        project.read("Agent/skills/research/SKILL.md.rescued-1"),
        "Typed late.",
    );
}
