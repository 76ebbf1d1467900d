//! The command line that runs a stage.

use anyhow::{Result, bail};
use serde::Serialize;

use crate::clients::{self, Headless};
use crate::model::layout::POLICY;
use crate::policy::route::Stage;
use crate::project::policy::Policy;

/// A stage with the client that the policy gives it to.
#[derive(Serialize)]
pub(crate) struct Launch {
    #[serde(flatten)]
    pub stage: Stage,
    pub client: Option<String>,
    pub model: Option<String>,
    /// `None` if the policy gives this role to nobody. No other role stands in for it.
    pub argv: Option<Vec<String>>,
}

impl Launch {
    pub(super) fn new(policy: &Policy, stage: Stage, prompt: &str) -> Result<Self> {
        let Some(settings) = policy.settings_of(stage.role) else {
            return Ok(Self {
                stage,
                client: None,
                model: None,
                argv: None,
            });
        };

        let client = clients::find(&settings.client);
        let Some(command_line) = client.and_then(|client| client.headless) else {
            bail!(
                "{POLICY}: `{}` can't run a stage; use {}",
                settings.client,
                clients_that_run_stages()
            );
        };

        let argv = command_line(&Headless {
            prompt,
            model: settings.model.as_deref(),
            effort: stage.effort.name(),
            writes: stage.writes,
        });

        Ok(Self {
            stage,
            client: Some(settings.client.clone()),
            model: settings.model.clone(),
            argv: Some(argv),
        })
    }
}

/// Their names, as in "one, two or three".
fn clients_that_run_stages() -> String {
    clients::names_of(|client| client.headless.is_some())
}
