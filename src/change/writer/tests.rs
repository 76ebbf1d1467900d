//! A failure or a kill at every step of one plan that has every kind of step.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;

use super::*;
use crate::change::plan::{self, Plan};
use crate::change::step::Content;
use crate::text::paths;

thread_local! {
    /// How many steps may still succeed, and whether the next is then killed or only fails.
    static FUSE: Cell<Option<(usize, bool)>> = const { Cell::new(None) };
}

pub(super) fn interfere() -> Result<()> {
    match FUSE.take() {
        Some((0, true)) => std::panic::resume_unwind(Box::new("killed")),
        Some((0, false)) => bail!("injected failure"),
        Some((left, kills)) => FUSE.set(Some((left - 1, kills))),
        None => {}
    }
    Ok(())
}

fn project() -> (tempfile::TempDir, Disk) {
    let folder = tempfile::tempdir().unwrap();
    let disk = Disk::new(&folder.path().canonicalize().unwrap());
    for path in ["p/old/one/SKILL.md", "p/old/one/notes.md", "p/gone/x.md", "p/INDEX.md"] {
        fs::create_dir_all(disk.root().join(paths::parent(path))).unwrap();
        fs::write(disk.root().join(path), path).unwrap();
    }
    (folder, disk)
}

fn entry(disk: &Disk) -> Entry {
    let mut plan = Plan::new(disk);
    plan.write("p/old/one/SKILL.md", "renamed").unwrap();
    plan.rename("p/old/one", "p/new/deep/two").unwrap();
    plan.write("p/new/deep/two/more/file.md", "added").unwrap();
    plan.remove("p/new/deep/two/notes.md").unwrap();
    plan.prune("p/old", "p").unwrap();
    plan.remove("p/gone").unwrap();
    plan.write("p/INDEX.md", "index").unwrap();
    #[cfg(unix)]
    plan.link("p/link", "new").unwrap();
    Entry::new("test", Timestamp::UNIX_EPOCH, plan.into_steps())
}

fn picture(disk: &Disk) -> BTreeMap<String, Content> {
    let all = disk.tree().descendants("p").unwrap().into_iter();
    all.map(|(path, _)| (path.clone(), plan::content(disk, &path, false).unwrap())).collect()
}

fn writer(disk: &Disk) -> Writer<'_> {
    Writer::lock(disk, || ()).unwrap()
}

fn kill_after(disk: &Disk, steps: usize) {
    FUSE.set(Some((steps, true)));
    assert!(std::panic::catch_unwind(|| writer(disk).apply(&mut entry(disk))).is_err());
}

#[test]
fn a_failure_at_any_step_changes_nothing() {
    let (_folder, disk) = project();
    let before = picture(&disk);
    for step in 0..entry(&disk).steps.len() {
        FUSE.set(Some((step, false)));
        assert!(writer(&disk).apply(&mut entry(&disk)).is_err());
        assert_eq!(picture(&disk), before, "step {step}");
        assert!(!writer(&disk).journal.is_pending());
    }
}

#[test]
fn a_kill_at_any_step_is_finished_by_the_next_writer() {
    let (_folder, whole) = project();
    let mut all = entry(&whole);
    writer(&whole).apply(&mut all).unwrap();
    for step in 0..all.steps.len() {
        let (_folder, disk) = project();
        kill_after(&disk, step);
        assert_eq!(writer(&disk).recover(Timestamp::UNIX_EPOCH).unwrap().len(), 1, "step {step}");
        assert_eq!(picture(&disk), picture(&whole), "step {step}");
    }
}

#[test]
fn recovery_never_overwrites_a_later_edit() {
    let (_folder, disk) = project();
    kill_after(&disk, 1);
    fs::write(disk.root().join("p/INDEX.md"), "mine").unwrap();
    fs::write(disk.root().join("p/gone/x.md"), "mine too").unwrap();
    let said = writer(&disk).recover(Timestamp::UNIX_EPOCH).unwrap().join("\n");
    assert!(said.contains("p/INDEX.md") && said.contains("p/gone/x.md"), "{said}");
    assert_eq!(disk.tree().text("p/INDEX.md").unwrap().unwrap(), "mine");
    assert_eq!(disk.tree().text("p/gone/x.md").unwrap().unwrap(), "mine too");
}
