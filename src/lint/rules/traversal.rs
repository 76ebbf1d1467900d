//! Rules about listing `Agent/`.

use crate::guard::{self, Verdict};
use crate::lint::diagnostic::{Findings, Source};
use crate::lint::{Subject, sentences};
use crate::model::event::{Call, Tool};
use crate::model::layout;
use crate::text::lines;

pub(in crate::lint) fn no_ban(subject: &Subject<'_>, found: &mut Findings<'_>) {
    let Some(text) = subject.snapshot.tree.text(layout::RULES) else { return };
    if !sentences::passages(&text).iter().any(sentences::Passage::bans_listing) {
        found.at(
            Source { path: layout::RULES, text: &text },
            0..0,
            "no rule forbids listing Agent/",
        );
    }
}

pub(in crate::lint) fn instruction(
    subject: &Subject<'_>,
    source: Source<'_>,
    found: &mut Findings<'_>,
) {
    if !subject.in_project() || !could_name_the_folder(source.text) {
        return;
    }
    let denied = |command: &str| {
        let call =
            Call { tool: Tool::Shell(command.to_owned()), cwd: subject.scene.root().to_owned() };
        let judgement =
            command.contains(layout::AGENT).then(|| guard::judge(&subject.scene, &call))?;
        (judgement.verdict == Verdict::Deny && !judgement.isolated).then_some(judgement.subject)
    };
    let is_about_ours = |it: &&sentences::Passage| {
        it.words.contains("agent") || it.code.iter().any(|(code, _)| code.contains(layout::AGENT))
    };
    for passage in
        sentences::passages(source.text).iter().filter(is_about_ours).filter(|it| !it.forbids())
    {
        let is_block = passage.words.is_empty();
        let commands = passage.code.iter().filter(|(code, _)| code.trim().contains(' '));
        let command = commands.into_iter().find_map(|(code, span)| {
            let runnable: Vec<&str> =
                code.lines().map(|line| line.strip_prefix("$ ").unwrap_or(line)).collect();
            let folder = denied(&runnable.join("\n"))?;
            let named =
                lines::lines(&source.text[span.clone()]).find(|it| it.text.contains(layout::AGENT));
            let line = named
                .filter(|_| is_block)
                .map(|it| span.start + it.start..span.start + it.span().end);
            Some((folder, line.unwrap_or(span.clone())))
        });
        if let Some((folder, span)) = command {
            found.at(source, span, format!("this command lists {folder}"));
        } else if passage.object_of_order().is_some_and(names_a_folder_of_ours) {
            found.at(
                source,
                passage.span.clone(),
                "this tells the agent to go through Agent/ itself",
            );
        }
    }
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
            ["ls", "find", "tree", "cd", "rg", "grep", "fd", "du", "git", "dir"].contains(&word)
        };
        let below = after.strip_prefix('/').filter(|rest| {
            !rest.starts_with(|it: char| it.is_ascii_alphabetic())
                || ["skills", "memory", "templates"].iter().any(|it| rest.starts_with(it))
        });
        below.is_some()
            || [" folder", " director", "` folder", "` director", " 目录", "目录", "` 目录"]
                .iter()
                .any(|it| after.starts_with(it))
            || before.ends_with("папку ")
            || line.split([' ', '`', '(']).rev().take(8).any(is_command)
    })
}

/// `object` is in lower case. A file, or a mention of the index, is the right way to find things.
fn names_a_folder_of_ours(object: &str) -> bool {
    let separates = |each: char| !(each.is_ascii_alphanumeric() || "/._-*".contains(each));
    let is_folder = |word: &str| {
        let path = word.trim_start_matches("./").trim_end_matches('.');
        path.strip_prefix("agent/").is_some_and(|rest| {
            !rest.contains('.')
                && ["", "*", "**", "skills", "memory", "templates"]
                    .contains(&rest.split('/').next().unwrap_or(""))
        })
    };
    let spaced = object.split_whitespace().collect::<Vec<_>>().join(" ");
    let by_word = ["agent folder", "agent director", "agent 目录", "agent目录", "папку agent"]
        .iter()
        .any(|it| spaced.contains(it));
    (by_word || object.split(separates).any(is_folder))
        && !["index", "索引", "индекс"].iter().any(|it| object.contains(it))
}
