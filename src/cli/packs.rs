//! The flags that choose a pack and answer its variables, shared by `init` and `upgrade`.

use std::path::Path;

use anyhow::{Context as _, Result};
use serde_json::Value;

use super::context::Context;
use super::prompt;
use crate::model::toml_file::Table;
use crate::scaffold::load;
use crate::scaffold::manifest::{self, Type, Variable};
use crate::scaffold::pack::Pack;

#[derive(clap::Args)]
pub(super) struct Choice {
    /// The pack: `default`, `minimal`, a folder, or a git URL as URL[#REF[:FOLDER]]
    #[arg(long, value_name = "SRC")]
    pub template: Option<String>,
    /// Answer one of the pack's variables; repeat for more
    #[arg(long = "var", value_name = "K=V")]
    variables: Vec<String>,
}

impl Choice {
    /// The pack that was asked for, else `remembered`, and how to find it again from `root`.
    pub(super) fn load(
        &self,
        context: &Context<'_>,
        root: &Path,
        remembered: &str,
    ) -> Result<(Pack, String)> {
        fetch(context, self.template.as_deref(), root, remembered)
    }

    /// With `asks`, the user is asked for whatever is neither given nor `known`.
    pub(super) fn answers(
        &self,
        pack: &Pack,
        known: &Table<Value>,
        asks: bool,
    ) -> Result<Table<Value>> {
        let split = |pair: &String| {
            let (key, value) = pair.split_once('=').with_context(|| {
                format!("`--var {pair}` has no value; write `--var {pair}=VALUE`")
            })?;
            Ok((key.to_owned(), value.to_owned()))
        };
        let mut given: Table<String> = self.variables.iter().map(split).collect::<Result<_>>()?;
        for (name, variable) in pack.variables() {
            if asks && !given.contains_key(name) && !known.contains_key(name) {
                given.insert(name.to_owned(), ask(name, variable)?);
            }
        }
        pack.answers(&given, known)
    }
}

pub(super) fn fetch(
    context: &Context<'_>,
    typed: Option<&str>,
    root: &Path,
    remembered: &str,
) -> Result<(Pack, String)> {
    let progress = context.printer.progress("Fetching the pack");
    let (pack, source) = match typed {
        Some(typed) => load::load(typed, &context.environment.cwd, root)?,
        None => load::load(remembered, root, root)
            .context("the remembered pack can't be loaded, so name one with `--template`")?,
    };
    drop(progress);

    for note in pack.layers.iter().flat_map(|layer| &layer.notes) {
        context.printer.note(note);
    }
    Ok((pack, source))
}

fn ask(name: &str, variable: &Variable) -> Result<String> {
    let (question, default) = (
        variable.prompt.as_deref().unwrap_or(name),
        variable.default.as_ref(),
    );
    if !variable.choices.is_empty() {
        let choices: Vec<String> = variable.choices.iter().map(manifest::as_typed).collect();
        let usual = variable
            .choices
            .iter()
            .position(|choice| Some(choice) == default)
            .unwrap_or(0);
        Ok(choices[prompt::select(question, &choices, usual)?].clone())
    } else if variable.kind() == Type::Bool {
        Ok(prompt::confirm(question, default == Some(&Value::Bool(true)))?.to_string())
    } else {
        prompt::text(
            question,
            default.map(manifest::as_typed).as_deref(),
            |answer| variable.accept(name, answer).map(drop),
        )
    }
}
