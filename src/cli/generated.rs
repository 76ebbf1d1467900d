//! The pages and schemas that are made from the code. `SNAPSHOTS=overwrite cargo test` renews them.

use std::path::Path;

use clap::{Arg, Command};
use schemars::JsonSchema;
use snapbox::Data;
use snapbox::data::DataFormat;

use super::{commands, help};
use crate::lint::registry;
use crate::model::config::Config;
use crate::project::policy::Policy;
use crate::scaffold::manifest::Manifest;

const NOTICE: &str = "<!-- Generated. Renew it with `SNAPSHOTS=overwrite cargo test`. -->";

#[test]
fn the_rules_page_is_current() {
    assert_current("docs/reference/lint-rules.md", rules_page());
}

#[test]
fn the_command_reference_is_current() {
    assert_current("docs/reference/commands.md", commands_page());
}

#[test]
fn the_schemas_are_current() {
    assert_current("schemas/harness.schema.json", schema::<Config>());
    assert_current("schemas/policy.schema.json", schema::<Policy>());
    assert_current("schemas/pack.schema.json", schema::<Manifest>());
}

#[track_caller]
fn assert_current(path: &str, text: String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    let stored = Data::read_from(&path, Some(DataFormat::Text)).raw();

    snapbox::assert_data_eq!(text, stored);
}

fn rules_page() -> String {
    let mut page = format!(
        "{NOTICE}\n# Lint rules\n\n\
         [Linting](lint.md) says how to run them, change their levels and allow one case.\n"
    );

    for rule in registry::all() {
        let level = rule.level.name();
        page += &format!("\n## {}\n\n", rule.id);
        page += &format!("Level: {level}. {} {}\n\n", rule.summary, rule.detail);
        page += &format!("To mend it: {}.\n", rule.hint);
    }

    page
}

fn commands_page() -> String {
    let mut page = format!(
        "{NOTICE}\n# Commands\n\n\
         This page has the text of every command's `--help`. A command exits with 0 if all is \
         well, with 1 if it found\nsomething wrong, and with 2 if it could not run or refused to.\n"
    );

    for (position, mut command) in commands::all().into_iter().enumerate() {
        page += &command_heading(&mut command);

        // The global flags have a heading of their own, and are listed for the main command only.
        let is_main = position == 0;
        let arguments: Vec<&Arg> = command
            .get_arguments()
            .filter(|argument| argument.get_id() != "help")
            .filter(|argument| is_main || argument.get_help_heading().is_none())
            .collect();
        page += &argument_table(&arguments);
        page += &example_block(&command);
    }

    page
}

/// The command's name, purpose and usage.
fn command_heading(command: &mut Command) -> String {
    let usage = command.render_usage().to_string().replace("Usage: ", "");
    let name = command.get_bin_name().unwrap_or("harness");
    let about = command.get_about().unwrap();

    format!("\n## {name}\n\n{about}.\n\n```text\n{usage}\n```\n")
}

/// The main command has none of its own.
fn example_block(command: &Command) -> String {
    let name = command.get_bin_name().unwrap_or_default();
    let Some(path) = name.strip_prefix("harness ") else {
        return String::new();
    };

    let examples: Vec<String> = help::examples(path).collect();
    format!("\n```sh\n{}\n```\n", examples.join("\n"))
}

fn argument_table(arguments: &[&Arg]) -> String {
    if arguments.is_empty() {
        return String::new();
    }

    let mut table = String::from("\n| Argument | Meaning |\n|---|---|\n");
    for argument in arguments {
        let name = escape_cell(&argument.to_string());
        let meaning = escape_cell(&meaning_of(argument));
        table += &format!("| `{name}` | {meaning} |\n");
    }

    table
}

/// The argument's help, followed by the values that it takes.
fn meaning_of(argument: &Arg) -> String {
    let mut parts = Vec::new();
    if let Some(help) = argument.get_help() {
        parts.push(help.to_string());
    }

    let values = argument.get_possible_values();
    if argument.get_action().takes_values() && !values.is_empty() {
        let names: Vec<&str> = values.iter().map(|value| value.get_name()).collect();
        parts.push(format!("({})", names.join(", ")));
    }

    parts.join(" ")
}

fn escape_cell(text: &str) -> String {
    text.replace('|', "\\|")
}

fn schema<T: JsonSchema>() -> String {
    serde_json::to_string_pretty(&schemars::schema_for!(T)).unwrap() + "\n"
}
