//! The checks that concern all clients at once.

use anyhow::Result;

use crate::clients::global::{Home, POLICY};
use crate::clients::registry;
use crate::clients::shared::binary::{self, Binary};
use crate::clients::shared::diagnosis::Diagnosis;
use crate::clients::side_effects;
use crate::model::config::Config;
use crate::model::layout;
use crate::model::words::Language;
use crate::project::case_clash::{self, CaseClash};
use crate::project::namespaces::CLIENT_ROOTS;
use crate::project::removal::RemovalRisk;
use crate::project::root;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::text::paths;

const LARGEST_AGENTS_FILE: u64 = 32 * 1024;

/// `has_hooks` says that a client or git is connected, and so needs to find the binary.
pub(super) fn diagnose(snapshot: &Snapshot<'_>, has_hooks: bool) -> Result<Vec<Diagnosis>> {
    let tree = snapshot.tree;
    let home = Home::of(snapshot.environment).ok();

    let mut findings = vec![check_binary(snapshot, has_hooks)];
    findings.extend(check_config(tree));
    findings.extend(check_rules(snapshot));
    findings.extend(check_worktree(snapshot));
    if root::is_stealth(snapshot.root) {
        findings.push(describe_stealth(tree));
    } else {
        findings.extend(check_agents_file(snapshot)?);
    }
    findings.extend(check_letter_case(snapshot));

    let links = possible_links(tree, home.as_ref())?;
    if let Some(home) = &home {
        findings.extend(check_policy(tree, home)?);
    }
    findings.extend(links.iter().filter_map(|path| check_link(tree, path)));

    Ok(findings)
}

fn check_binary(snapshot: &Snapshot<'_>, has_hooks: bool) -> Diagnosis {
    if binary::is_on_path(snapshot.environment) {
        return Diagnosis::fine("`harness` is on PATH");
    }
    if Binary::for_project(snapshot.tree) == Binary::Dependency {
        return Diagnosis::caution(
            Language::En.message("only-a-dependency"),
            Language::En.message("install-globally"),
        );
    }

    let message = "`harness` is not on PATH, so no hook runs";
    let remedy = "add the binary's folder to PATH";
    if has_hooks {
        Diagnosis::broken(message, remedy)
    } else {
        Diagnosis::caution(message, remedy)
    }
}

fn check_worktree(snapshot: &Snapshot<'_>) -> Option<Diagnosis> {
    let risk = RemovalRisk::of(snapshot.root)?;
    Some(Diagnosis::caution(RemovalRisk::CAUSE, risk.remedy()))
}

fn check_config(tree: &dyn Tree) -> Option<Diagnosis> {
    let cause = tree.toml::<Config>(layout::CONFIG).err()?;

    Some(Diagnosis::broken(
        format!("{cause:#}"),
        "until then, hooks block nothing",
    ))
}

/// A mistyped key is the usual reason why a rule refuses nothing.
fn check_rules(snapshot: &Snapshot<'_>) -> Vec<Diagnosis> {
    let faulty = snapshot.rule_files().iter().filter_map(|file| {
        let message = format!("{}: {}", file.rule.path, file.faults.first()?.message);
        Some(Diagnosis::caution(message, "`harness lint` shows the line"))
    });

    faulty.collect()
}

fn describe_stealth(tree: &dyn Tree) -> Diagnosis {
    let agents = tree.text(layout::AGENTS).unwrap_or_default();

    Diagnosis::fine(if agents.is_some_and(|text| text.contains(layout::QUEST)) {
        "it is stealth: info/exclude hides it"
    } else {
        "it is stealth: info/exclude hides it, and only connected clients find Quest.md"
    })
}

/// A pull may have brought the project's own `agent/` since `init` looked.
fn check_letter_case(snapshot: &Snapshot<'_>) -> Vec<Diagnosis> {
    case_clash::find(snapshot.root, snapshot.tree)
        .iter()
        .filter_map(CaseClash::harm)
        .map(|harm| Diagnosis::broken(harm, "rename it, or move the harness to another folder"))
        .collect()
}

fn check_agents_file(snapshot: &Snapshot<'_>) -> Result<Option<Diagnosis>> {
    let tree = snapshot.tree;
    let text = tree.text(layout::AGENTS)?;

    if !text
        .as_ref()
        .is_some_and(|text| text.contains(layout::QUEST))
    {
        let entry = snapshot.language().word("entry");
        let effects = side_effects::of_entry(snapshot, text.as_deref(), entry);
        if let Some(effect) = effects.iter().find(|effect| effect.is_harmful(&[])) {
            let client = effect.client.title;
            return Ok(Some(Diagnosis::fine(format!(
                "only connected clients find Quest.md, since our lines in AGENTS.md \
                 would cost {client} some of your instructions"
            ))));
        }
        return Ok(Some(Diagnosis::broken(
            "AGENTS.md does not point to Quest.md",
            "run `harness init`",
        )));
    }

    let meta = tree.meta(layout::AGENTS);
    if meta.is_ok_and(|meta| meta.size > LARGEST_AGENTS_FILE) {
        return Ok(Some(Diagnosis::caution(
            "AGENTS.md is past 32 KiB, where some clients cut it",
            "move detail into skills",
        )));
    }

    Ok(None)
}

fn check_policy(tree: &dyn Tree, home: &Home) -> Result<Option<Diagnosis>> {
    if tree.is_file(&home.path(POLICY)) || !home.has_connected_client(tree)? {
        return Ok(None);
    }

    Ok(Some(Diagnosis::broken(
        format!("~/{POLICY} is missing, and clients point to it"),
        "run `harness connect --global`",
    )))
}

/// The paths that clients read and that are often symbolic links.
fn possible_links(tree: &dyn Tree, home: Option<&Home>) -> Result<Vec<String>> {
    let mut links: Vec<String> = registry::instruction_files().map(str::to_owned).collect();

    for folder in CLIENT_ROOTS {
        for name in tree.names(folder)? {
            links.push(paths::child(folder, &name));
        }
        links.push(folder.to_owned());
    }

    if let Some(home) = home {
        links.extend(registry::all().map(|client| home.instructions(client)));
    }

    Ok(links)
}

fn check_link(tree: &dyn Tree, path: &str) -> Option<Diagnosis> {
    if !tree.exists(path) || tree.kind(path).is_some() {
        return None;
    }

    Some(Diagnosis::broken(
        format!("{path} is a dead link"),
        "run `harness sync`, or remove it",
    ))
}
