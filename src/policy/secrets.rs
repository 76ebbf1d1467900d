//! Finding the common token formats and private keys. A finding never holds the secret.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use anyhow::Result;
use regex_lite::Regex;

use super::risk;
use crate::model::layout::MIB;
use crate::process::git::Git;
use crate::project::tree::{Tree, Unreadable};
use crate::text::document::Document;
use crate::text::paths;

pub(super) const LARGEST: u64 = 32 * MIB;
const ALLOW: &str = "harness:allow secret";
/// What it is, a word that every match holds, and the pattern.
const RULES: [(&str, &str, &str); 16] = [
    (
        "an AWS secret key",
        "_access_key",
        r#"aws_secret_access_key["']? *[=:] *["']?[A-Za-z0-9/+]{40}"#,
    ),
    ("a JSON web token", "eyJ", r"\beyJ[\w-]{16,}\.eyJ[\w-]{16,}\.[\w-]{32,}"),
    (
        "a private key",
        "PRIVATE KEY",
        r#"-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----([^"'`\n]|(?m:$))"#,
    ),
    ("a GitHub token", "gh", r"\bgh[pousr]_[A-Za-z0-9]{36,}"),
    ("a GitHub token", "github_pat_", r"\bgithub_pat_\w{50,}"),
    ("a GitLab token", "glpat-", r"\bglpat-[\w-]{20,}"),
    ("an AWS access key", "IA", r"\bA[KS]IA[A-Z0-9]{16}\b"),
    ("a Slack token", "xox", r"\bxox[abeprs]-[A-Za-z0-9-]{16,}"),
    ("a Slack webhook", "hooks.slack.com", r"hooks\.slack\.com/services/[A-Za-z0-9/]{40,}"),
    ("a Stripe key", "_live_", r"\b[sr]k_live_[A-Za-z0-9]{20,}"),
    ("a Google API key", "AIza", r"\bAIza[\w-]{35}"),
    (
        "a model provider's key",
        "sk-",
        r"\bsk-((ant|proj|svcacct|admin)-[\w-]{32,}|[A-Za-z0-9]{32,})",
    ),
    ("an npm token", "npm_", r"\bnpm_[A-Za-z0-9]{36}\b"),
    ("a PyPI token", "pypi-", r"\bpypi-AgE[\w-]{50,}"),
    ("a Hugging Face token", "hf_", r"\bhf_[A-Za-z0-9]{34,}"),
    ("a SendGrid key", "SG.", r"\bSG\.[\w-]{22}\.[\w-]{43}"),
];
static PATTERNS: LazyLock<Vec<Regex>> =
    LazyLock::new(|| RULES.iter().filter_map(|(.., it)| Regex::new(it).ok()).collect());

/// A changed file's text, as it is on disk or as it is staged.
pub(super) struct Version {
    pub path: String,
    pub staged: bool,
    /// `None` if it is too large to scan.
    pub text: Option<String>,
}

/// Shows each text to `visit`. Deleted and binary files have none.
pub(super) fn each_version(
    tree: &dyn Tree,
    git: &Git,
    changed: &BTreeSet<String>,
    mut visit: impl FnMut(Version) -> Result<()>,
) -> Result<()> {
    let listing =
        ["diff", "--cached", "--name-only", "-z", "--relative", "--no-renames", "--diff-filter=d"];
    let staged = if changed.is_empty() { Vec::new() } else { git.records(&listing)? };
    let mut show = |path: &str, staged: bool, bytes: Option<Vec<u8>>| {
        let text = bytes.map(|bytes| match Document::decode(bytes.clone()) {
            Ok(document) => document.text,
            Err(_) if bytes.contains(&0) => String::new(),
            Err(_) => String::from_utf8_lossy(&bytes).into_owned(),
        });
        visit(Version { path: path.to_owned(), staged, text })
    };
    for path in changed.iter().filter(|path| tree.link_target(path).is_none()) {
        match tree.read(path, LARGEST) {
            Err(Unreadable::Absent | Unreadable::NotAFile) => {}
            other => show(path, false, other.ok())?,
        }
    }
    for batch in staged.chunks(64) {
        let entries = git.records(
            &[
                &["--literal-pathspecs", "ls-files", "--stage", "-z", "--"],
                &batch.iter().map(String::as_str).collect::<Vec<_>>()[..],
            ]
            .concat(),
        )?;
        let (ids, names): (Vec<&str>, Vec<&str>) = entries
            .iter()
            .filter_map(|it| Some((it.split(' ').nth(1)?, it.split_once('\t')?.1)))
            .unzip();
        for (path, (size, bytes)) in names.into_iter().zip(git.blobs(&ids, LARGEST)?) {
            show(path, true, (size <= LARGEST).then_some(bytes))?;
        }
    }
    Ok(())
}

/// The line and the kind of each secret.
pub(super) fn find(path: &str, text: &str) -> Vec<(usize, &'static str)> {
    let is_environment = risk::is_environment_file(paths::file_name(path));
    let kind = |line: &str| {
        matches(line)
            .next()
            .map(|(kind, _)| kind)
            .or((is_environment && sets_a_secret(line)).then_some("a secret setting"))
    };
    (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.contains(ALLOW))
        .filter_map(|(number, line)| Some((number, kind(line)?)))
        .collect()
}

pub(crate) fn redact(text: &str) -> String {
    // The pattern for a private key knows only its first line.
    let is_encoded = |line: &str| {
        line.trim().len() >= 40
            && line.trim().bytes().all(|it| it.is_ascii_alphanumeric() || b"+/=".contains(&it))
    };
    let (mut in_key, has_key) = (false, text.contains("PRIVATE KEY"));
    let outside_keys = text.split_inclusive('\n').filter(|line| {
        let is_body = in_key || has_key && is_encoded(line);
        in_key = line.contains("PRIVATE KEY") && line.contains("BEGIN")
            || in_key && !line.contains("-----END") && !line.starts_with('[');
        !is_body
    });
    let text = &outside_keys.collect::<String>();
    matches(text)
        .collect::<Vec<_>>()
        .into_iter()
        .fold(text.to_owned(), |text, (_, secret)| text.replace(secret, "[redacted]"))
}

fn matches(text: &str) -> impl Iterator<Item = (&'static str, &str)> {
    let likely = RULES.iter().zip(PATTERNS.iter()).filter(|((_, word, _), _)| text.contains(word));
    let found = likely.flat_map(move |((kind, ..), pattern)| {
        pattern.find_iter(text).map(move |it| (*kind, it.as_str()))
    });
    // Documentation is full of `ghp_xxxx…` and of AWS's own example key.
    let is_example = |token: &str| {
        let lower = token.to_lowercase();
        ["example", "your-", "your_", "placeholder", "replace"].iter().any(|it| lower.contains(it))
    };
    found.filter(move |(_, it)| !is_example(it) && it.chars().collect::<HashSet<_>>().len() > 8)
}

fn sets_a_secret(line: &str) -> bool {
    let (name, value) = line.split_once('=').unwrap_or_default();
    let value = value.trim().trim_matches(['"', '\'']);
    let is_secret = ["SECRET", "TOKEN", "PASSWORD", "API_KEY"]
        .iter()
        .any(|it| name.to_uppercase().contains(it));
    is_secret && !name.starts_with('#') && value.len() >= 8 && !value.starts_with(['$', '<'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles_and_examples_pass() {
        assert_eq!(PATTERNS.len(), RULES.len());
        let token = ["gh", "p_", "q7Zt3KxV9mB2wLc8RfY5nHd1JsA6uEo4GiP0"].concat();
        let text = format!(
            "a = {token}\nb = ghp_{}\nc = task-list-of-things-to-do-before-the-release\n",
            "x".repeat(36)
        );
        assert_eq!(find("a.txt", &text), [(1, "a GitHub token")]);
        assert!(!redact(&text).contains(&token));
        let examples = "A=xoxb-your-slack-bot-token\nstarts(\"-----BEGIN PRIVATE KEY-----\")";
        assert_eq!(find(".env.example", examples), []);
        let key = [
            "-----BEGIN RSA PRIVATE",
            " KEY-----\nbody\n-----END RSA PRIVATE",
            " KEY-----\nafter\n",
        ]
        .concat();
        assert_eq!(redact(&key), "[redacted]\nafter\n");
    }
}
