//! The results that a stage receives from the stages before it.

use anyhow::Result;
use serde::Serialize;

use super::excerpt;
use super::store::{ANSWER, AttemptOutcome, StageStore};
use crate::policy::handoff::HandoffKind;
use crate::policy::route::Stage;
use crate::project::policy::Role;
use crate::project::snapshot::Snapshot;
use crate::text::tokens;

const SHORT_COMMIT_LENGTH: usize = 7;

/// What one earlier stage hands on.
#[derive(Serialize)]
pub(crate) struct EarlierResult {
    pub role: Role,
    pub state: ResultState,
    /// The size of the whole answer.
    pub tokens: usize,
    /// The file that holds the whole answer.
    pub path: Option<String>,
    /// The commit at which it began, if another one is checked out now.
    pub older_commit: Option<String>,
    #[serde(skip)]
    pub(super) text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ResultState {
    Whole,
    Shortened,
    /// It completed, but printed nothing.
    Empty,
    /// It failed, ran out of time, was interrupted or is still running.
    Unfinished,
    NotRun,
}

/// What the stages before `role` left for this task. Together they fit the budget of a brief.
pub(super) fn before(
    snapshot: &Snapshot<'_>,
    task: &str,
    role: Role,
    route: &[Stage],
    head: Option<&str>,
) -> Result<Vec<EarlierResult>> {
    // The work can change the risk and so the route. Whichever stage has run counts.
    let mut results = Vec::new();
    for earlier in Role::ALL {
        if earlier.phase() < role.phase() {
            let store = StageStore::of(snapshot, task, earlier);
            results.push(EarlierResult::load(&store, earlier, head)?);
        }
    }

    let phases_run: Vec<_> = results
        .iter()
        .filter(|result| result.state != ResultState::NotRun)
        .map(|result| result.role.phase())
        .collect();
    results.retain(|result| {
        let is_planned = route.iter().any(|stage| stage.role == result.role);
        let is_awaited = is_planned && !phases_run.contains(&result.role.phase());
        result.state != ResultState::NotRun || is_awaited
    });
    results.sort_by_key(|result| result.role.phase());

    fit_to_budget(&mut results);
    Ok(results)
}

/// The tokens that all results in one prompt may take.
fn budget() -> usize {
    HandoffKind::Brief.budget()
}

fn fit_to_budget(results: &mut [EarlierResult]) {
    let sizes: Vec<usize> = results.iter().map(|result| result.tokens).collect();

    for (result, share) in results.iter_mut().zip(excerpt::shares(&sizes, budget())) {
        if result.tokens > share {
            result.text = excerpt::ends(&result.text, share);
            result.state = ResultState::Shortened;
        }
    }
}

impl EarlierResult {
    /// What the user should know, unless it arrives whole and is of this commit.
    pub(super) fn caveat(&self) -> Option<String> {
        let role = self.role.name();
        let path = self.path.as_deref().unwrap_or_default();

        let loss = match self.state {
            ResultState::Whole => None,
            ResultState::Shortened => Some(format!(
                "the {role}'s result of {} tokens is shortened to the handoff budget; \
                 all of it is in {path}",
                self.tokens
            )),
            ResultState::Empty => Some(format!("the {role} printed no result to pass on")),
            ResultState::Unfinished => Some(format!(
                "the {role} did not complete, so it has no result to pass on; run it with `--again`"
            )),
            ResultState::NotRun => Some(format!(
                "the {role} has not run for this task, so it has no result to pass on"
            )),
        };
        let age = self
            .older_commit
            .as_ref()
            .map(|commit| format!("the {role} began at another commit, {commit}"));

        match (loss, age) {
            (Some(loss), Some(age)) => Some(format!("{loss}; {age}")),
            (loss, age) => loss.or(age),
        }
    }

    fn load(store: &StageStore, role: Role, head: Option<&str>) -> Result<Self> {
        let mut result = Self {
            role,
            state: ResultState::NotRun,
            tokens: 0,
            path: None,
            older_commit: None,
            text: String::new(),
        };

        let Some(run) = store.last_run()? else {
            return Ok(result);
        };
        if run.outcome != AttemptOutcome::Completed {
            result.state = ResultState::Unfinished;
            return Ok(result);
        }

        result.text = store.answer()?;
        result.state = if result.text.is_empty() {
            ResultState::Empty
        } else {
            ResultState::Whole
        };
        result.tokens = tokens::estimate(&result.text);
        result.path = Some(store.path_of(ANSWER));
        result.older_commit = run
            .commit
            .filter(|commit| Some(commit.as_str()) != head)
            .map(|commit| commit.chars().take(SHORT_COMMIT_LENGTH).collect());

        Ok(result)
    }
}
