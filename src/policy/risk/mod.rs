//! How risky a change is, and why. Only whole words and whole path segments count.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use serde::Serialize;

use super::config::{Policy, Risk};
use super::instructions::{self, Instruction};
use crate::model::layout;
use crate::model::name::to_kebab;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;
use crate::text::globs::Globs;
use crate::text::{paths, prose, terms};

const DOCUMENTS: [&str; 9] = [
    "md", "txt", "css", "rst", "png", "jpg", "jpeg", "gif", "webp",
];

const HIGH_TOPS: [&str; 6] = [
    "policies",
    "profiles",
    "integrations",
    "scripts",
    ".github",
    ".circleci",
];
const HIGH_NAMES: &str = "auth authn authz oauth authenticate authorize authentication authorization authorisation infra infrastructure security \
    payment payments migrate migration migrations terraform concurrency makefile jenkinsfile";
const CRITICAL_NAMES: &str = "prod production secrets credentials";
const KEY_EXTENSIONS: [&str; 4] = ["pem", "key", "p12", "pfx"];
const HIGH_WORDS: &str = "auth|authentication|authorization|authorisation|public api|concurrency|security|payment|payments|\
    secrets|credentials|database migration*|migrate the database|数据库迁移|миграци* баз*|\
    认证|鉴权|授权|公开接口|公共 api|并发|安全|支付|\
    аутентификаци*|авторизаци*|публичн* api|конкурентн*|многопоточн*|безопасност*|платеж*|платёж*";
const CRITICAL_WORDS: &str = "irreversibl*|destructive migration*|production|to prod|in prod|on prod|financial flow*|\
    不可逆|破坏性迁移|生产环境|线上环境|生产数据|资金流|\
    необратим*|деструктивн* миграци*|продакш*|на проде|на прод|в прод|финансов* поток*";
const RULE_WORDS: &str = "global rules|architecture|全局规则|架构|глобальн* правил*|архитектур*";

#[derive(Debug, Default, Serialize)]
pub(crate) struct Assessment {
    pub risk: Risk,
    /// The gravest first.
    pub reasons: Vec<String>,
    /// The change is about the architecture, or the rules that agents work under.
    #[serde(skip)]
    pub needs_architect: bool,
}

/// The highest level wins, so `floor` can only raise it.
pub(crate) fn assess(
    snapshot: &Snapshot<'_>,
    policy: &Policy,
    changed: &BTreeSet<String>,
    task: &str,
    floor: Option<Risk>,
) -> Result<Assessment> {
    let mut groups: std::collections::BTreeMap<(Risk, String), Vec<&str>> = Default::default();
    let mut add =
        |risk: Risk, why: &str, what| groups.entry((risk, why.to_owned())).or_default().push(what);
    let rules = instructions::loaded_by_rules(snapshot);
    for path in changed {
        let (risk, why) = of_path(snapshot.tree, path, rules.contains(path));
        add(risk, why, path.as_str());
    }
    let task = task.to_lowercase();
    for (risk, list) in [(Risk::High, HIGH_WORDS), (Risk::Critical, CRITICAL_WORDS)] {
        list.split('|')
            .filter(|it| terms::has_phrase(&task, it))
            .for_each(|it| add(risk, "the task mentions", it.trim_end_matches('*')));
    }
    for rule in &policy.risk {
        let (globs, why) = (
            Globs::new(&rule.paths).context(layout::POLICY)?,
            rule.reason.as_deref().unwrap_or("the policy names"),
        );
        let words = rule
            .words
            .iter()
            .filter(|it| terms::has_phrase(&task, &it.to_lowercase()));
        changed
            .iter()
            .filter(|path| globs.matches(path))
            .chain(words)
            .for_each(|it| add(rule.level, why, it));
    }
    if changed.is_empty() {
        add(
            Risk::Medium,
            "nothing has changed yet, so the reach is unknown",
            "",
        );
    }
    floor
        .into_iter()
        .for_each(|risk| add(risk, "asked for with", "--risk"));
    let describe = |((risk, why), what): (&(Risk, String), &Vec<&str>)| {
        format!("{}: {why}: {}", risk.name(), prose::short_list(what, 4))
            .trim_end_matches([':', ' '])
            .to_owned()
    };
    Ok(Assessment {
        risk: groups
            .keys()
            .map(|(risk, _)| *risk)
            .max()
            .unwrap_or_default(),
        reasons: groups.iter().rev().map(describe).collect(),
        needs_architect: RULE_WORDS.split('|').any(|it| terms::has_phrase(&task, it))
            || changed
                .iter()
                .any(|path| layout::INSTRUCTION_FILES.contains(&path.as_str())),
    })
}

fn is_in_skill(tree: &dyn Tree, path: &str) -> bool {
    paths::ancestors(path).any(|folder| tree.is_file(&paths::child(folder, layout::SKILL_FILE)))
}

fn of_path(tree: &dyn Tree, path: &str, is_loaded_as_rule: bool) -> (Risk, &'static str) {
    let lower = path.to_lowercase();
    let (name, extension) = (
        paths::file_name(&lower),
        lower.rsplit_once('.').map_or("", |(_, it)| it),
    );
    // `AuthService` has the word too, and `authors` doesn't.
    let words = format!("{}-{}", lower.replace(['/', '.', '_'], "-"), to_kebab(path));
    let has_name = |names: &str| {
        words
            .split('-')
            .any(|word| names.split(' ').any(|it| it == word))
    };
    let is_key =
        KEY_EXTENSIONS.contains(&extension) || ["id_rsa", "id_ecdsa", "id_ed25519"].contains(&name);
    let instruction = instructions::kind_of(path, || is_in_skill(tree, path));

    if has_name(CRITICAL_NAMES) || paths::is_environment_file(name) || is_key {
        (Risk::Critical, "production, secrets or keys")
    } else if is_loaded_as_rule || instruction == Some(Instruction::Rule) {
        (Risk::High, "the rules that agents follow")
    } else if has_name(HIGH_NAMES)
        || lower.contains("public-api")
        || name == ".gitlab-ci.yml"
        || HIGH_TOPS.iter().any(|top| paths::is_within(&lower, top))
    {
        (Risk::High, "a sensitive area")
    } else if instruction == Some(Instruction::Guidance) {
        (Risk::Medium, "skills, memory or prompts that agents follow")
    } else if DOCUMENTS.contains(&extension)
        && !name.starts_with("requirements")
        && name != "cmakelists.txt"
    {
        (Risk::Low, "documents and styles")
    } else {
        (Risk::Medium, "code or configuration")
    }
}
