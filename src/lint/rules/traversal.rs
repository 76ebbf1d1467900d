//! Rules about listing `Agent/`.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::guard::{self, Verdict};
use crate::lint::context::RuleContext;
use crate::lint::context::SourceFile;
use crate::lint::findings::Findings;
use crate::lint::phrasing;
use crate::model::event::{Call, Tool};
use crate::model::layout;
use crate::text::lines;
use crate::text::passages::{Passage, passages};

pub(in crate::lint) fn no_ban(subject: &RuleContext<'_>, found: &mut Findings<'_>) {
    let Some(text) = subject.text(layout::RULES) else {
        return;
    };
    if !passages(&text).iter().any(phrasing::bans_listing) {
        found.at(
            SourceFile {
                path: layout::RULES,
                text: &text,
            },
            0..0,
            "no rule forbids listing Agent/",
        );
    }
}

pub(in crate::lint) fn instruction(
    subject: &RuleContext<'_>,
    source: SourceFile<'_>,
    found: &mut Findings<'_>,
) {
    if !subject.in_project() || !could_name_the_folder(source.text) {
        return;
    }
    let denied = |command: &str| {
        let call = Call {
            tool: Tool::Shell(command.to_owned()),
            cwd: subject.guard_view.root().to_owned(),
        };
        let judgement = command
            .contains(layout::AGENT)
            .then(|| guard::judge(&subject.guard_view, &call))?;
        (judgement.verdict == Verdict::Deny && !judgement.isolated).then_some(judgement.subject)
    };
    let is_about_ours = |it: &&Passage| {
        it.words.contains("agent") || it.code.iter().any(|(code, _)| code.contains(layout::AGENT))
    };
    for passage in passages(source.text).iter().filter(is_about_ours) {
        let command = commands(source.text, passage)
            .into_iter()
            .find_map(|(code, span)| {
                let folder =
                    denied(&code).filter(|_| !phrasing::forbids(passage, &code.to_lowercase()))?;
                Some((folder, span))
            });
        if let Some((folder, span)) = command {
            found.at(source, span, format!("this command lists {folder}"));
        } else if phrasing::object_of_walking(passage).is_some_and(names_a_folder_of_ours) {
            found.at(
                source,
                passage.span.clone(),
                "this tells the agent to go through Agent/ itself",
            );
        }
    }
}

/// Clients read these before Quest.md.
pub(in crate::lint) fn instruction_at_entry(subject: &RuleContext<'_>, found: &mut Findings<'_>) {
    let tree = subject.snapshot.tree;
    for path in layout::INSTRUCTION_FILES
        .into_iter()
        .filter(|path| tree.link_target(path).is_none())
    {
        instruction(
            subject,
            SourceFile {
                path,
                text: &subject.text(path).unwrap_or_default(),
            },
            found,
        );
    }
}

/// What could be run, and where to point: code, and a listing command that stands bare.
fn commands(text: &str, passage: &Passage) -> Vec<(String, Range<usize>)> {
    static BARE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"(?:\b(ls)|(?:[Rr]un|执行|运行|полни|пусти) *(tree|find))( +-[\w-]+)* +(\./)?Agent[\w/.*-]*").ok()
    });
    let runnable = |(code, span): &(String, Range<usize>)| {
        let script: Vec<&str> = code
            .lines()
            .map(|line| line.strip_prefix("$ ").unwrap_or(line))
            .collect();
        let named = lines::lines(&text[span.clone()]).find(|it| it.text.contains(layout::AGENT));
        let line = named
            .filter(|_| passage.words.is_empty())
            .map(|it| span.start + it.start..span.start + it.span().end);
        (script.join("\n"), line.unwrap_or(span.clone()))
    };
    let mut found: Vec<_> = passage
        .code
        .iter()
        .filter(|(code, _)| code.trim().contains(' '))
        .map(runnable)
        .collect();
    let sentence = text
        .get(passage.span.clone())
        .filter(|_| found.is_empty())
        .unwrap_or_default();
    found.extend(BARE.iter().filter_map(|pattern| {
        let parts = pattern.captures(sentence)?;
        let (start, end) = (parts.get(1).or(parts.get(2))?.start(), parts.get(0)?.end());
        let command = sentence[start..end].trim_end_matches('.').to_owned();
        Some((
            command,
            passage.span.start + start..passage.span.start + end,
        ))
    }));
    found
}

/// Most skills that say "Agent" mean the word. Parsing all their bodies would double a lint.
fn could_name_the_folder(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), layout::AGENT).any(|at| {
        let (before, after) = (&text[..at], &text[at + layout::AGENT.len()..]);
        if before.ends_with(|it: char| it.is_ascii_alphanumeric() || it == '-')
            || after.starts_with(|it: char| it.is_ascii_alphanumeric())
        {
            return false;
        }
        let line = &before[before.floor_char_boundary(at.saturating_sub(120))..];
        let line = line.rsplit('\n').next().unwrap_or(line);
        let is_command = |word: &str| {
            [
                "ls",
                "find",
                "tree",
                "cd",
                "rg",
                "grep",
                "fd",
                "du",
                "git",
                "dir",
                "Get-ChildItem",
            ]
            .contains(&word)
        };
        let below = after.strip_prefix('/').filter(|rest| {
            !rest.starts_with(|it: char| it.is_ascii_alphabetic())
                || ["skills", "memory", "templates"]
                    .iter()
                    .any(|it| rest.starts_with(it))
        });
        below.is_some()
            || [
                " folder",
                " director",
                "` folder",
                "` director",
                " 目录",
                "目录",
                "` 目录",
            ]
            .iter()
            .any(|it| after.starts_with(it))
            || before.ends_with("папку ")
            || before.ends_with("./") && !after.starts_with('/')
            || line.split([' ', '`', '(']).rev().take(8).any(is_command)
    })
}

/// `object` is in lower case. A file, or a mention of the index, is the right way to find things.
fn names_a_folder_of_ours(object: &str) -> bool {
    let separates = |each: char| !(each.is_ascii_alphanumeric() || "/._-*".contains(each));
    let is_folder = |word: &str| {
        let mut parts = word
            .trim_start_matches("./")
            .trim_end_matches('.')
            .split('/');
        let is_path = word.contains('/') && parts.next() == Some("agent");
        let is_ours = ["", "*", "**", "skills", "memory", "templates"]
            .contains(&parts.clone().next().unwrap_or(""));
        is_path && is_ours && (word.contains('*') || !parts.any(|part| part.contains('.')))
    };
    let spaced = object.split_whitespace().collect::<Vec<_>>().join(" ");
    let by_word = [
        "agent folder",
        "agent director",
        "agent 目录",
        "agent目录",
        "папку agent",
    ]
    .iter()
    .any(|it| spaced.contains(it));
    (by_word || object.split(separates).any(is_folder))
        && !["index", "索引", "индекс"]
            .iter()
            .any(|it| object.contains(it))
}
