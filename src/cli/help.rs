//! The layout of `--help`: the groups of commands, and their examples.

use clap::Command;
use clap::builder::Styles;

/// The headings of the main page and the commands under each, the everyday ones first.
pub(super) const GROUPS: [(&str, &[&str]); 7] = [
    (
        "Create",
        &["init", "add-skill", "add-rule", "add-persona", "import"],
    ),
    ("Work", &["quest"]),
    (
        "Keep true",
        &[
            "status",
            "lint",
            "sync",
            "undo",
            "explain",
            "graph",
            "upgrade",
            "uninstall",
        ],
    ),
    (
        "Agents",
        &[
            "connect",
            "doctor",
            "disconnect",
            "guard",
            "boot",
            "audit",
            "hook",
        ],
    ),
    (
        "Skills and memory",
        &["memory", "recall", "skill", "persona"],
    ),
    (
        "Team policy",
        &["verify", "route", "dispatch", "scope", "capture", "handoff"],
    ),
    ("Authors", &["template", "completions", "man"]),
];

const EXAMPLES: &str = include_str!("examples.txt");
const EXAMPLES_ON_A_PAGE: usize = 4;

const INTRODUCTION: &str = "\
A harness is a folder of Markdown files that holds an agent's rules, memory and
skills. Start with `status`, which changes nothing, and then `init`.";

/// Clap has no headings for commands, so the main page is laid out here.
pub(super) fn lay_out(main: Command) -> Command {
    let heading = main.get_styles().get_header();
    let template = format!(
        "{{about}}\n\n{INTRODUCTION}\n\n{{usage-heading}} {{usage}}\n\n\
         {}{heading}Options:{heading:#}\n{{options}}{{after-help}}",
        grouped_commands(&main)
    );

    main.help_template(template)
        .mut_subcommands(|command| with_examples(command, ""))
}

/// The command lines that show the command at `path`, such as `skill pin`.
pub(super) fn examples(path: &str) -> impl Iterator<Item = String> {
    let is_of_command = move |line: &&str| {
        line.strip_prefix(path)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    };

    EXAMPLES
        .lines()
        .filter(is_of_command)
        .take(EXAMPLES_ON_A_PAGE)
        .map(|line| format!("harness {line}"))
}

fn grouped_commands(main: &Command) -> String {
    let heading = main.get_styles().get_header();
    let literal = main.get_styles().get_literal();

    let mut list = String::new();
    for (title, names) in GROUPS {
        list += &format!("{heading}{title}:{heading:#}\n");

        for command in names.iter().filter_map(|name| main.find_subcommand(name)) {
            let name = command.get_name();
            let about = command.get_about().cloned().unwrap_or_default();
            let example = examples(name).next().unwrap_or_default();

            list += &format!("  {literal}{name:12}{literal:#} {about}\n");
            list += &format!("  {:12}   {example}\n", "");
        }
        list.push('\n');
    }
    list
}

/// `parents` is the words before the command's name, each followed by a space.
fn with_examples(command: Command, parents: &str) -> Command {
    if command.is_hide_set() {
        return command;
    }

    let path = format!("{parents}{}", command.get_name());
    let section = examples_section(&path, command.get_styles());

    command
        .after_help(section)
        .mut_subcommands(|child| with_examples(child, &format!("{path} ")))
}

fn examples_section(path: &str, styles: &Styles) -> String {
    let heading = styles.get_header();

    let mut section = format!("{heading}Examples:{heading:#}");
    for example in examples(path) {
        section += &format!("\n  {example}");
    }
    section
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::commands;

    const TERMINAL_WIDTH: usize = 80;

    fn all_examples() -> impl Iterator<Item = String> {
        EXAMPLES
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .map(|line| format!("harness {line}"))
    }

    #[test]
    fn every_command_has_a_heading() {
        let listed: Vec<&str> = GROUPS
            .iter()
            .flat_map(|(_, names)| names.iter().copied())
            .collect();

        for shown in commands::command()
            .get_subcommands()
            .filter(|command| !command.is_hide_set())
        {
            assert!(
                listed.contains(&shown.get_name()),
                "add `{shown}` to GROUPS"
            );
        }
    }

    #[test]
    fn every_example_parses() {
        for example in all_examples() {
            let words = shlex::split(&example).unwrap();

            if let Err(error) = commands::command().try_get_matches_from(words) {
                panic!("{example}\n{error}");
            }
        }
    }

    #[test]
    fn every_page_shows_an_example() {
        for mut command in commands::all() {
            let name = command.get_bin_name().unwrap_or("harness").to_owned();
            let page = command.render_help().to_string();

            let is_example = |line: &str| line.trim_start().starts_with(&name);
            assert!(page.lines().any(is_example), "add `{name}` to examples.txt");
        }
    }

    #[test]
    fn every_example_is_shown_whole_on_some_page() {
        let pages: String = commands::all()
            .into_iter()
            .map(|command| command.term_width(TERMINAL_WIDTH).render_help().to_string())
            .collect();

        for example in all_examples() {
            assert!(pages.contains(&format!("  {example}\n")), "{example}");
        }
    }

    #[test]
    fn every_argument_is_explained() {
        for command in commands::all() {
            for argument in command.get_arguments() {
                assert!(argument.get_help().is_some(), "`{argument}` of `{command}`");
            }
        }
    }

    #[test]
    fn the_main_page_fits_a_terminal() {
        let page = commands::command().term_width(TERMINAL_WIDTH).render_help();

        for line in page.to_string().lines() {
            assert!(line.chars().count() <= TERMINAL_WIDTH, "{line}");
        }
    }
}
