//! The pages and schemas that are made from the code. `SNAPSHOTS=overwrite cargo test` renews them.

use std::fmt::Write;
use std::path::Path;

use super::commands;
use crate::lint::Rule;
use crate::lint::registry::RULES;

const NOTICE: &str = "<!-- Generated. Renew it with `SNAPSHOTS=overwrite cargo test`. -->";

fn assert_current(path: &str, text: String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    snapbox::assert_data_eq!(
        text,
        snapbox::Data::read_from(&path, Some(snapbox::data::DataFormat::Text)).raw()
    );
}

#[test]
fn the_rules_page_is_current() {
    let mut page = format!(
        "{NOTICE}\n# Lint rules\n\n[Linting](lint.md) says how to run them, change their levels and allow one case.\n"
    );
    for Rule {
        id,
        level,
        summary,
        detail,
        hint,
        ..
    } in RULES
    {
        write!(
            page,
            "\n## {id}\n\nLevel: {}. {summary} {detail}\n\nTo mend it: {hint}.\n",
            level.name()
        )
        .unwrap();
    }
    assert_current("docs/rules.md", page);
}

#[test]
fn the_command_reference_is_current() {
    let mut page = format!(
        "{NOTICE}\n# Commands\n\nExit status: 0 fine, 1 findings, 2 could not run or refused.\n"
    );
    for (at, mut command) in commands::all().into_iter().enumerate() {
        let usage = command.render_usage().to_string().replace("Usage: ", "");
        write!(
            page,
            "\n## {}\n\n{}.\n\n```text\n{usage}\n```\n",
            command.get_bin_name().unwrap_or("harness"),
            command.get_about().unwrap()
        )
        .unwrap();
        let is_common =
            |arg: &&clap::Arg| arg.get_id() == "help" || at > 0 && arg.get_help_heading().is_some();
        for (row, arg) in command
            .get_arguments()
            .filter(|arg| !is_common(arg))
            .enumerate()
        {
            let names = |values: Vec<clap::builder::PossibleValue>| {
                values
                    .iter()
                    .map(|it| it.get_name().to_owned())
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            let values = Some(names(arg.get_possible_values()))
                .filter(|it| !it.is_empty() && arg.get_action().takes_values());
            let help = arg
                .get_help()
                .map(ToString::to_string)
                .into_iter()
                .chain(values.map(|it| format!("({it})")))
                .collect::<Vec<_>>();
            let head = if row == 0 {
                "\n| Argument | Meaning |\n|---|---|\n"
            } else {
                ""
            };
            let [arg, help] =
                [arg.to_string(), help.join(" ")].map(|cell| cell.replace('|', "\\|"));
            writeln!(page, "{head}| `{arg}` | {help} |").unwrap();
        }
    }
    assert_current("docs/commands.md", page);
}

#[test]
fn the_schemas_are_current() {
    for (name, schema) in [
        (
            "harness",
            schemars::schema_for!(crate::model::config::Config),
        ),
        (
            "policy",
            schemars::schema_for!(crate::policy::config::Policy),
        ),
        (
            "pack",
            schemars::schema_for!(crate::scaffold::manifest::Manifest),
        ),
    ] {
        assert_current(
            &format!("schemas/{name}.schema.json"),
            serde_json::to_string_pretty(&schema).unwrap() + "\n",
        );
    }
}
