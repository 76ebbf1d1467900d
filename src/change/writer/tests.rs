//! A failure, a kill or someone else's edit at every step of one plan that has every kind of step.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::fs::File;
use std::io::Write;

use super::*;
use crate::change::step::Content;
use crate::text::paths;

const INDEX: &str = "p/INDEX.md";
const LOG: &str = "p/LOG.md";

#[derive(Clone, Copy)]
enum Interference {
    Failure,
    Kill,
    Edit(fn(&Disk)),
}

thread_local! {
    /// How many steps may still succeed, and what happens before the next.
    static COUNTDOWN: Cell<Option<(usize, Interference)>> = const { Cell::new(None) };
}

pub(super) fn interfere(disk: &Disk) -> Result<()> {
    match COUNTDOWN.take() {
        Some((0, Interference::Kill)) => std::panic::resume_unwind(Box::new("killed")),
        Some((0, Interference::Failure)) => bail!("injected failure"),
        Some((0, Interference::Edit(edit))) => edit(disk),
        Some((left, interference)) => COUNTDOWN.set(Some((left - 1, interference))),
        None => {}
    }
    Ok(())
}

fn project() -> (tempfile::TempDir, Disk) {
    let folder = tempfile::tempdir().unwrap();
    let disk = Disk::new(&dunce::canonicalize(folder.path()).unwrap());
    for path in [
        "p/old/one/SKILL.md",
        "p/old/one/notes.md",
        "p/gone/x.md",
        INDEX,
        LOG,
    ] {
        fs::create_dir_all(disk.root().join(paths::parent(path))).unwrap();
        fs::write(disk.root().join(path), "old\n").unwrap();
    }
    (folder, disk)
}

fn build(plan: &mut Plan<'_>) -> Result<()> {
    plan.write("p/old/one/SKILL.md", "renamed")?;
    plan.rename("p/old/one", "p/new/deep/two")?;
    plan.write("p/new/deep/two/more/file.md", "added")?;
    plan.remove("p/new/deep/two/notes.md")?;
    plan.prune("p/old", "p")?;
    plan.remove("p/gone")?;
    plan.edit(INDEX, |text| Ok(format!("ours\n{text}")))?;
    plan.edit(LOG, |text| Ok(format!("{text}ours\n")))?;
    #[cfg(unix)]
    plan.link("p/link", "new")?;
    Ok(())
}

fn step_count() -> usize {
    apply(&project().1, build).unwrap().steps.len()
}

fn contents(disk: &Disk) -> BTreeMap<String, Content> {
    let all = disk.tree().descendants("p").unwrap().into_iter();
    all.map(|(path, _)| {
        (
            path.clone(),
            plan::content(disk, &path, Links::Keep).unwrap(),
        )
    })
    .collect()
}

fn writer(disk: &Disk) -> Writer<'_> {
    Writer::lock(disk, Timestamp::UNIX_EPOCH, || ()).unwrap()
}

fn apply(disk: &Disk, build: impl FnMut(&mut Plan<'_>) -> Result<()>) -> Result<Change<()>> {
    writer(disk).apply(&JournalEntry::new("test", Timestamp::UNIX_EPOCH), build)
}

fn kill_after(disk: &Disk, steps: usize) {
    COUNTDOWN.set(Some((steps, Interference::Kill)));
    assert!(std::panic::catch_unwind(|| apply(disk, build)).is_err());
}

fn read(disk: &Disk, path: &str) -> String {
    disk.tree().text(path).unwrap().unwrap()
}

fn open_to_append(disk: &Disk, path: &str) -> File {
    File::options()
        .append(true)
        .open(disk.root().join(path))
        .unwrap()
}

fn type_a_line(disk: &Disk, path: &str) {
    open_to_append(disk, path).write_all(b"typed\n").unwrap();
}

#[test]
fn a_failure_at_any_step_changes_nothing() {
    let (_folder, disk) = project();
    let before = contents(&disk);

    for step in 0..step_count() {
        COUNTDOWN.set(Some((step, Interference::Failure)));
        assert!(apply(&disk, build).is_err());
        assert_eq!(contents(&disk), before, "step {step}");
        assert!(!writer(&disk).journal.is_pending());
    }
}

#[test]
fn a_kill_at_any_step_is_finished_by_the_next_writer() {
    let (_folder, whole) = project();
    apply(&whole, build).unwrap();

    for step in 0..step_count() {
        let (_folder, disk) = project();
        kill_after(&disk, step);
        assert_eq!(writer(&disk).recover().unwrap().len(), 1, "step {step}");
        assert_eq!(contents(&disk), contents(&whole), "step {step}");
    }
}

#[test]
fn recovery_never_overwrites_a_later_edit() {
    let (_folder, disk) = project();
    kill_after(&disk, 1);
    fs::write(disk.root().join(INDEX), "mine").unwrap();
    fs::write(disk.root().join("p/gone/x.md"), "mine too").unwrap();

    let said = writer(&disk).recover().unwrap().join("\n");

    assert!(
        said.contains(INDEX) && said.contains("p/gone/x.md"),
        "{said}"
    );
    assert_eq!(read(&disk, INDEX), "mine");
    assert_eq!(read(&disk, "p/gone/x.md"), "mine too");
}

#[test]
fn lines_typed_at_any_step_stay_and_our_change_lands_once() {
    for step in 0..step_count() {
        let (_folder, disk) = project();
        let edit = |disk: &Disk| [INDEX, LOG].iter().for_each(|path| type_a_line(disk, path));
        COUNTDOWN.set(Some((step, Interference::Edit(edit))));

        apply(&disk, build).unwrap();

        assert_eq!(read(&disk, INDEX), "ours\nold\ntyped\n", "step {step}");
        let log = read(&disk, LOG);
        assert!(
            ["old\nours\ntyped\n", "old\ntyped\nours\n"].contains(&log.as_str()),
            "{log}"
        );
    }
}

#[test]
fn a_line_typed_between_two_reads_of_one_plan_stays() {
    let (_folder, disk) = project();
    let mut is_first_try = true;

    apply(&disk, |plan| {
        let new_text = format!("ours\n{}", read(&disk, INDEX));
        if std::mem::take(&mut is_first_try) {
            type_a_line(&disk, INDEX);
        }
        plan.write(INDEX, new_text)
    })
    .unwrap();

    assert_eq!(read(&disk, INDEX), "ours\nold\ntyped\n");
}

#[test]
fn a_file_that_appears_in_the_place_of_a_new_one_stays() {
    let (_folder, disk) = project();
    let edit = |disk: &Disk| fs::write(disk.root().join("p/new.md"), "theirs\n").unwrap();
    COUNTDOWN.set(Some((0, Interference::Edit(edit))));

    apply(&disk, |plan| {
        plan.edit("p/new.md", |text| Ok(format!("ours\n{text}")))
    })
    .unwrap();

    assert_eq!(read(&disk, "p/new.md"), "ours\ntheirs\n");
}

#[test]
#[cfg_attr(wine, ignore = "Wine 8 replaces no open file")]
fn text_appended_to_a_replaced_file_comes_back_each_time() {
    let (_folder, disk) = project();
    let mut held_open = open_to_append(&disk, INDEX);
    apply(&disk, build).unwrap();

    for line in ["one\n", "two\n"] {
        held_open.write_all(line.as_bytes()).unwrap();
        assert_eq!(writer(&disk).recover().unwrap().len(), 1);
    }

    assert_eq!(read(&disk, INDEX), "ours\nold\none\ntwo\n");
}

#[test]
#[cfg_attr(wine, ignore = "Wine 8 replaces no open file")]
fn a_replaced_file_that_is_rewritten_comes_back_beside_the_new_one() {
    let (_folder, disk) = project();
    let mut held_open = File::options()
        .write(true)
        .open(disk.root().join(INDEX))
        .unwrap();
    apply(&disk, build).unwrap();
    held_open.write_all(b"all new\n").unwrap();

    let said = writer(&disk).recover().unwrap().join("\n");

    assert!(said.contains("p/INDEX.md.rescued-1"), "{said}");
    assert_eq!(read(&disk, "p/INDEX.md.rescued-1"), "all new\n");
    assert_eq!(read(&disk, INDEX), "ours\nold\n");
}
