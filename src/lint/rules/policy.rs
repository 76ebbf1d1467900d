//! The rule about policy.toml.

use crate::clients;
use crate::lint::context::{RuleContext, SourceFile};
use crate::lint::findings::Findings;
use crate::model::layout::POLICY;
use crate::model::toml_file;
use crate::project::policy::{Policy, Role};

pub(crate) fn invalid(context: &RuleContext<'_>, findings: &mut Findings<'_>) {
    // A fault that has a place in the file is reported there.
    if let Some(text) = context.text(POLICY)
        && let Err(error) = toml_file::parse::<Policy>(&text)
    {
        let file = SourceFile::new(POLICY, &text);
        findings.at(
            file,
            error.span().unwrap_or_default(),
            error.message().trim_end(),
        );
        return;
    }

    let policy = match Policy::load(context.snapshot.tree) {
        Ok(policy) => policy,
        Err(error) => {
            findings.at_path(POLICY, error.root_cause().to_string());
            return;
        }
    };

    for role in Role::ALL {
        if let Some(settings) = policy.settings_of(role)
            && let Err(error) = clients::headless_of(&settings.client)
        {
            findings.at_path(POLICY, format!("the {}: {error}", role.name()));
        }
    }
}
