//! `harness add-skill --from`

use anyhow::{Context as _, Result, bail};
use serde_json::json;

use super::Arguments;
use crate::cli::context::Context;
use crate::cli::exit::Status;
use crate::cli::prompt;
use crate::model::name;
use crate::project::disk::Disk;
use crate::sources::Source;
use crate::sources::import::{self, Offer};
use crate::text::{paths, prose};

pub(super) fn run(
    context: &Context<'_>,
    disk: &Disk,
    arguments: &Arguments,
    typed: &str,
) -> Result<Status> {
    context.read(disk)?;
    let source = Source::parse(typed, &context.environment.cwd)?;
    let (origin, progress) = (
        source.written(disk.root()),
        context.printer.progress("Fetching the skills"),
    );
    let opened = source.open().with_context(|| origin.clone())?;
    let (offers, problems) = import::offers(&opened, &origin)?;
    drop(progress);
    problems
        .iter()
        .for_each(|problem| context.printer.warn(problem));
    let chosen = choose(context, arguments, &offers).with_context(|| origin.clone())?;
    if arguments.rename.is_some() && chosen.len() != 1 {
        bail!(
            "`--as` renames one skill, and {} are chosen; name one",
            chosen.len()
        );
    }
    let category = arguments
        .category
        .as_deref()
        .unwrap_or_default()
        .trim_end_matches('/');
    let change = context.change(
        disk,
        &format!("add-skill --from {origin}"),
        |snapshot, plan| {
            let install = |offer: &&Offer| {
                let name = arguments
                    .rename
                    .clone()
                    .unwrap_or_else(|| import::usual_name(offer));
                name::check_new("skill", &name)
                    .context("install it under another name with `--as`")?;
                import::install(snapshot, plan, &opened, offer, &name, category)
            };
            chosen.iter().map(install).collect::<Result<Vec<String>>>()
        },
    )?;
    let headline = format!(
        "Installed {}. Read what came: agents will follow it.",
        prose::counted(change.value.len(), "skill")
    );
    Ok(context.report(&change, &headline, json!({ "installed": change.value })))
}

fn choose<'o>(
    context: &Context<'_>,
    arguments: &Arguments,
    offers: &'o [Offer],
) -> Result<Vec<&'o Offer>> {
    let names = || {
        prose::short_list(
            &offers.iter().map(|offer| &offer.name).collect::<Vec<_>>(),
            20,
        )
    };
    let find = |wanted: &String| {
        let by_name = || {
            offers
                .iter()
                .find(|offer| name::fold(&offer.name) == name::fold(wanted))
        };
        let found = offers
            .iter()
            .find(|offer| offer.folder == wanted.trim_end_matches('/'))
            .or_else(by_name);
        found.with_context(|| format!("it has no skill `{wanted}`; it has {}", names()))
    };
    let mut chosen: Vec<&Offer> = match offers {
        [] => bail!("it holds no readable SKILL.md; check the source"),
        _ if !arguments.names.is_empty() => {
            arguments.names.iter().map(find).collect::<Result<_>>()?
        }
        _ if arguments.all || offers.len() == 1 => offers.iter().collect(),
        _ if context.may_ask() => {
            let label = |it: &Offer| {
                format!(
                    "{}: {}",
                    it.name,
                    prose::shorten(&prose::one_line(&it.description), 12)
                )
            };
            let labels: Vec<String> = offers.iter().map(label).collect();
            let items: Vec<(&str, bool)> =
                labels.iter().map(|label| (label.as_str(), false)).collect();
            prompt::several("Install (space ticks, enter confirms)", &items)?
                .into_iter()
                .map(|at| &offers[at])
                .collect()
        }
        _ => bail!(
            "it has {}; name the ones that you want, or add `--all`",
            names()
        ),
    };
    let mut taken: Vec<&Offer> = Vec::new();
    chosen.retain(|offer| {
        // A skill inside another's folder comes with it.
        let earlier = taken.iter().find(|it| {
            paths::is_within(&offer.folder, &it.folder)
                || name::fold(&it.name) == name::fold(&offer.name)
        });
        match earlier {
            Some(twin) if !paths::is_within(&offer.folder, &twin.folder) => {
                context.printer.warn(&format!(
                    "{}: left out, as {} has its name; name its path, with `--as`",
                    offer.folder, twin.folder
                ));
            }
            Some(_) => {}
            None => taken.push(offer),
        }
        taken.last().is_some_and(|last| std::ptr::eq(*last, *offer))
    });
    chosen.dedup_by(|a, b| std::ptr::eq(*a, *b));
    Ok(chosen)
}
