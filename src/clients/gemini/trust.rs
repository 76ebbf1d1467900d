//! Whether Gemini CLI trusts a project's folder. Without that it runs none of the project's hooks.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use crate::clients::shared::json_file;
use crate::project::snapshot::Snapshot;
use crate::text::paths;

/// `folder` holds the user's settings. `is_checked` says that they leave folder trust on.
pub(super) fn is_trusted(snapshot: &Snapshot<'_>, folder: &Path, is_checked: bool) -> Result<bool> {
    let environment = snapshot.environment;
    match environment.variable("GEMINI_CLI_TRUST_WORKSPACE") {
        Some("false") => return Ok(false),
        Some("true") => return Ok(true),
        _ if !is_checked => return Ok(true),
        _ => {}
    }

    let record = match environment.variable("GEMINI_CLI_TRUSTED_FOLDERS_PATH") {
        Some(file) => environment.cwd.join(file),
        None => folder.join("trustedFolders.json"),
    };
    let levels = json_file::read(snapshot.tree, &paths::from_native(&record))?;

    // Of the rules that cover the project, the one with the longest path decides.
    let rules = levels.as_object().into_iter().flatten();
    let deciding = rules
        .filter(|(path, level)| snapshot.work_root.starts_with(covered_folder(path, level)))
        .max_by_key(|(path, _)| path.len());

    Ok(deciding.is_some_and(|(_, level)| level == "TRUST_FOLDER" || level == "TRUST_PARENT"))
}

fn covered_folder(path: &str, level: &Value) -> PathBuf {
    let path = Path::new(path);
    let folder = match path.parent() {
        Some(parent) if level == "TRUST_PARENT" => parent,
        _ => path,
    };

    dunce::canonicalize(folder).unwrap_or_else(|_| folder.to_owned())
}
