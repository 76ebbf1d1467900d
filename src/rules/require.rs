//! The commands that an agent owes since its last edit.

use crate::guard::Effect;
use crate::model::rule::{CommandPattern, Rule};
use crate::project::conversation::OwedCommand;
use crate::project::snapshot::Snapshot;

/// A command that is still due, and the rule that requires it.
pub(crate) struct DueCommand<'r> {
    pub rule: &'r Rule,
    pub command: &'r CommandPattern,
}

/// Adds to `owed` what the call's edits call for, and takes out what it runs.
pub(crate) fn follow(snapshot: &Snapshot<'_>, effects: &[Effect], owed: &mut Vec<OwedCommand>) {
    let writes = effects
        .iter()
        .any(|effect| matches!(effect, Effect::Writes(_)));
    if !writes && owed.is_empty() {
        return;
    }

    for rule in snapshot.rules().filter(|rule| !rule.require.is_empty()) {
        let is_edit = |effect: &Effect| matches!(effect, Effect::Writes(path) if rule.covers(path));
        let last_edit = effects.iter().rposition(is_edit);

        for command in &rule.require {
            let last_run = effects.iter().rposition(|effect| runs(effect, command));
            let is_this =
                |debt: &OwedCommand| debt.rule == rule.path && debt.command == command.written;

            // With no scope, the log that the command writes would pass for a later edit.
            let is_paid = last_run.is_some() && (last_run > last_edit || rule.paths.is_empty());
            if is_paid {
                owed.retain(|debt| !is_this(debt));
            } else if last_edit.is_some() && !owed.iter().any(is_this) {
                owed.push(OwedCommand {
                    rule: rule.path.clone(),
                    command: command.written.clone(),
                });
            }
        }
    }
}

/// What the rules, as they are now, still require of `owed`.
pub(crate) fn due<'r>(snapshot: &'r Snapshot<'_>, owed: &[OwedCommand]) -> Vec<DueCommand<'r>> {
    let still_required = |debt: &OwedCommand| {
        let rule = snapshot.rules().find(|rule| rule.path == debt.rule)?;
        let command = rule
            .require
            .iter()
            .find(|command| command.written == debt.command)?;
        Some(DueCommand { rule, command })
    };

    owed.iter().filter_map(still_required).collect()
}

fn runs(effect: &Effect, command: &CommandPattern) -> bool {
    match effect.doubted_or_not() {
        Effect::Runs {
            program,
            arguments,
            case,
        } => command.matches(program, arguments, *case),
        _ => false,
    }
}
