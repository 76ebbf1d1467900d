//! Our block in a hook's shell script.

use anyhow::{Context, Result, bail};
use diffy::{DiffOptions, Line};

use crate::change::plan::Plan;
use crate::text::lines;
use crate::text::region::Region;

pub(super) const REGION: Region = Region::hashed("pre-commit");
const SCRIPT: &str = include_str!("../../../templates/clients/pre-commit.sh");
/// Starts the line of our script that lists the projects.
const LOOP: &str = "for harness_project in ";

// The shell's words that open, continue and close a construct.
const OPENERS: [&str; 7] = ["if", "for", "while", "until", "case", "{", "("];
const CONTINUERS: [&str; 2] = ["else", "elif"];
const CLOSERS: [&str; 5] = ["fi", "done", "esac", "}", ")"];

/// The folders of the projects that the block serves. Those of one repository share the hook.
pub(super) fn projects_in(text: &str) -> Vec<String> {
    project_list(text)
        .and_then(shlex::split)
        .unwrap_or_default()
}

/// Makes the block in the hook at `path` serve `projects`. With none, the block goes.
pub(super) fn put(plan: &mut Plan<'_>, path: &str, projects: &[String]) -> Result<()> {
    let list = shlex::try_join(projects.iter().map(String::as_str))?;
    let block = if projects.is_empty() {
        String::new()
    } else {
        REGION.wrap(&script_for(&list))
    };

    let mut moved = String::new();
    plan.edit(path, |text| {
        let mut rest = text.to_owned();
        let mut place = None;

        if let Some(extent) = REGION.find(text)? {
            let inner = &text[extent.inner];
            if projects_in(inner) == projects && squeezed(inner) == squeezed(&script_for(&list)) {
                return Ok(rest);
            }

            moved = users_lines(inner)?;
            place = Some(extent.outer.start);
            rest.replace_range(extent.outer, &moved);
        }

        let place = place.unwrap_or_else(|| end_of_preamble(&rest));
        rest.insert_str(place, &block);
        Ok(rest)
    })?;

    plan.note_moved_lines(path, &moved.lines().collect::<Vec<_>>());
    Ok(())
}

/// Our lines go as early as they can, because the user's hook may end with `exit`.
fn end_of_preamble(text: &str) -> usize {
    // Husky 5 to 8 start the script anew from this line, so what stands above it runs twice.
    let husky_line = lines::lines(text).find(|line| {
        let command = line.text.split_whitespace().next();
        matches!(command, Some("." | "source")) && line.text.contains("/husky.sh")
    });
    let shebang = lines::lines(text).next().filter(|_| text.starts_with("#!"));

    let mut candidates = husky_line.into_iter().chain(shebang);
    let last = candidates.find(|line| lines::is_terminated(&text[..line.end]));
    last.map_or(0, |line| line.end)
}

fn project_list(text: &str) -> Option<&str> {
    text.lines()
        .find_map(|line| line.trim().strip_prefix(LOOP)?.strip_suffix("; do"))
}

fn script_for(list: &str) -> String {
    SCRIPT.replace("PROJECTS", list)
}

/// The lines that the user has added to our block.
///
/// They are found by a diff with our script, because the user's `fi` looks just like ours.
fn users_lines(block: &str) -> Result<String> {
    let typed: Vec<&str> = block.split_inclusive('\n').collect();
    let script = script_for(project_list(block).unwrap_or_default());
    if squeezed(block) == squeezed(&script) {
        return Ok(String::new());
    }

    let ours = without_blanks(&script);
    let theirs = without_blanks(block);
    let patch = DiffOptions::new()
        .set_context_len(0)
        .create_patch(&ours, &theirs);

    let mut found = String::new();
    for hunk in patch.hunks() {
        let count = hunk
            .lines()
            .iter()
            .filter(|line| matches!(line, Line::Insert(_)))
            .count();
        let start = hunk.new_range().start().saturating_sub(1);
        let added_lines = typed
            .get(start..start + count)
            .context("our block can't be compared")?
            .concat();

        if !stands_alone(&added_lines) {
            bail!(
                "`{}` is woven into our block, and would not work outside it; \
                 move your lines below `# harness:end pre-commit`",
                added_lines.trim().lines().next().unwrap_or_default()
            );
        }
        if !added_lines.trim().is_empty() {
            found += &added_lines;
        }
    }
    Ok(found)
}

fn without_blanks(script: &str) -> String {
    script.replace([' ', '\t', '\r'], "")
}

/// What is left of a script whatever a formatter does to its spacing and wrapping.
fn squeezed(script: &str) -> String {
    without_blanks(script).replace("\\\n", "").replace('\n', "")
}

/// Whether the lines close each construct that they open, and no other.
fn stands_alone(script: &str) -> bool {
    let code = script
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'));
    let mut depth = 0_usize;

    for command in code.flat_map(|line| line.split([';', '&', '|'])) {
        let mut words = command
            .split_whitespace()
            .skip_while(|word| ["then", "do"].contains(word));
        let first = words.next().unwrap_or_default();

        if OPENERS.contains(&first) || command.trim_end().ends_with(" {") {
            depth += 1;
        } else if depth == 0 && (CLOSERS.contains(&first) || CONTINUERS.contains(&first)) {
            return false;
        } else if CLOSERS.contains(&first) {
            depth -= 1;
        }
    }
    depth == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_of_the_users_comes_out_whole_wherever_it_stands() {
        let condition = "if true; then\n  make lint\nelse\n  exit 1\nfi\n";
        let script = script_for(".");

        for line in lines::lines(&script) {
            let block = [&script[..line.end], condition, &script[line.end..]].concat();
            assert_eq!(
                without_blanks(&users_lines(&block).unwrap()),
                without_blanks(condition),
                "{block}"
            );
        }
    }

    #[test]
    fn a_condition_around_our_lines_is_refused() {
        let block = format!("if [ -z \"$CI\" ]; then\n{}fi\n", script_for("."));

        assert!(users_lines(&block).is_err());
    }

    #[test]
    fn a_reindented_block_is_still_ours() {
        assert_eq!(
            users_lines(&script_for("a 'b c'").replace("  ", "\t")).unwrap(),
            ""
        );
    }
}
