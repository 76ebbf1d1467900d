//! The command that runs a stage.

use anyhow::{Context, Result};
use serde::Serialize;

use super::results::EarlierResult;
use super::store::StageStore;
use crate::clients::{self, Headless, Invocation};
use crate::model::access::{Access, STAGE_VARIABLE};
use crate::model::layout::{AGENT, POLICY};
use crate::policy::route::Stage;
use crate::project::policy::{Policy, Role};
use crate::project::snapshot::Snapshot;

/// A stage with the client that the policy gives it to.
#[derive(Serialize)]
pub(crate) struct Launch {
    #[serde(flatten)]
    pub stage: Stage,
    pub client: Option<String>,
    pub model: Option<String>,
    pub permissions: Access,
    /// What it receives from the stages before it.
    pub earlier: Vec<EarlierResult>,
    /// Whether a part of the diff can't be handed to this reviewer.
    pub diff_shortened: bool,
    /// `None` if the policy gives this role to nobody. No other role stands in for it.
    #[serde(flatten, serialize_with = "invocation_or_null_argv")]
    pub invocation: Option<Invocation>,
}

#[derive(Serialize)]
struct NoInvocation {
    argv: (),
}

impl Launch {
    pub(super) fn new(
        snapshot: &Snapshot<'_>,
        policy: &Policy,
        stage: Stage,
        store: &StageStore,
        prompt: &str,
    ) -> Result<Self> {
        let mut launch = Self {
            stage,
            client: None,
            model: None,
            permissions: policy.access_of(stage.role),
            earlier: Vec::new(),
            diff_shortened: false,
            invocation: None,
        };
        let Some(settings) = policy.settings_of(stage.role) else {
            return Ok(launch);
        };

        let runner = clients::headless_of(&settings.client).context(POLICY)?;
        let outside_tree = snapshot.is_lent().then(|| snapshot.openable(AGENT));
        let mut invocation = (runner.invocation)(&Headless {
            prompt,
            model: settings.model.as_deref(),
            effort: stage.effort.name(),
            access: launch.permissions,
            work_root: snapshot.work_root,
            own_folder: &store.path,
            outside_tree: outside_tree.as_deref(),
            environment: snapshot.environment,
        })
        .with_context(|| format!("the {} can't run", stage.role.name()))?;

        invocation
            .env
            .insert(STAGE_VARIABLE, stage.role.name().to_owned());

        launch.client = Some(settings.client.clone());
        launch.model = settings.model.clone();
        launch.invocation = Some(invocation);
        Ok(launch)
    }

    /// What the user should know about the input of this stage.
    pub(crate) fn caveats(&self) -> Vec<String> {
        let mut caveats: Vec<String> = self
            .earlier
            .iter()
            .filter_map(EarlierResult::caveat)
            .collect();

        if self.diff_shortened {
            let advice = "the diff is too long for this client and is shortened; \
                          review less at a time, or give the role another client";
            caveats.push(advice.to_owned());
        }
        caveats
    }
}

/// Whether the client of `role` can open a file that is handed over in the stage's folder.
pub(super) fn can_open_files(policy: &Policy, role: Role) -> bool {
    policy
        .settings_of(role)
        .and_then(|settings| clients::headless_of(&settings.client).ok())
        .is_none_or(|runner| runner.reads_ignored_files)
}

fn invocation_or_null_argv<S: serde::Serializer>(
    invocation: &Option<Invocation>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match invocation {
        Some(invocation) => invocation.serialize(serializer),
        None => NoInvocation { argv: () }.serialize(serializer),
    }
}
