//! Our entries in a client's JSON settings, with comments and formatting kept.

use anyhow::{Context, Result, anyhow};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use serde_json::Value;

use crate::project::tree::Tree;

pub(super) enum JsonSetting {
    /// An element of `hooks.EVENT`.
    Hook(&'static str, Value),
    /// A value at a dotted path, unless the user has set one there.
    Setting(&'static str, Value),
}

/// Whether some JSON holds a command of ours. `./test-harness hook` is none.
pub(super) fn mentions_us(json: &impl ToString) -> bool {
    let json = json.to_string();
    json.contains("\"harness hook ") || json.contains("/harness hook ")
}

pub(super) fn value(text: &str) -> Result<Value> {
    Ok(parse(text)?.to_serde_value().unwrap_or_default())
}

/// The settings in a file; null if there is no such file.
pub(super) fn read(tree: &dyn Tree, path: &str) -> Result<Value> {
    value(&tree.text(path)?.unwrap_or_default()).with_context(|| path.to_owned())
}

pub(super) fn add(text: &str, entries: &[JsonSetting]) -> Result<String> {
    let root = parse(if text.trim().is_empty() { "{}\n" } else { text })?;
    let misshapen =
        |key: &str| format!("`{key}` has another shape than the client expects; correct it");
    let top = root
        .object_value_or_create()
        .with_context(|| misshapen("{}"))?;
    for entry in entries {
        match entry {
            JsonSetting::Hook(event, group) => {
                let hooks = top
                    .object_value_or_create("hooks")
                    .with_context(|| misshapen("hooks"))?;
                let list = hooks
                    .array_value_or_create(event)
                    .with_context(|| misshapen(event))?;
                // One that is there stays as it is: Codex distrusts a hook that changes.
                if !list.elements().iter().any(mentions_us) {
                    list.append(input(group));
                }
            }
            JsonSetting::Setting(path, value) => {
                let (parents, key) = path.rsplit_once('.').unwrap_or(("", path));
                let step = |object: CstObject, name| object.object_value_or_create(name);
                let object = parents
                    .split_terminator('.')
                    .try_fold(top.clone(), step)
                    .with_context(|| misshapen(path))?;
                if object.get(key).is_none() {
                    object.append(key, input(value));
                }
            }
        }
    }
    Ok(root.to_string())
}

/// Takes our entries out, and the containers that they leave empty. What `original` had stays.
pub(super) fn remove(text: &str, entries: &[JsonSetting], original: &Value) -> Result<String> {
    let root = parse(text)?;
    let Some(top) = root.object_value() else {
        return Ok(text.to_owned());
    };
    for entry in entries {
        if let JsonSetting::Hook(event, _) = entry
            && let Some(list) = top
                .object_value("hooks")
                .and_then(|hooks| hooks.array_value(event))
        {
            for group in list.elements().into_iter().filter(mentions_us) {
                // The user may have put a hook of their own into our group.
                let inner = group
                    .as_object()
                    .and_then(|it| it.array_value("hooks"))
                    .map_or(Vec::new(), |it| it.elements());
                let (ours, theirs): (Vec<_>, Vec<_>) = inner.into_iter().partition(mentions_us);
                if theirs.is_empty() {
                    group.remove()
                } else {
                    ours.into_iter().for_each(|it| it.remove())
                }
            }
            prune(&top, &["hooks", event], &Value::Array(Vec::new()), original);
        }
    }
    for entry in entries {
        // A format version belongs to whatever hooks remain.
        if let JsonSetting::Setting(path, value) = entry
            && (*path != "version" || top.get("hooks").is_none())
        {
            prune(&top, &path.split('.').collect::<Vec<_>>(), value, original);
        }
    }
    Ok(root.to_string())
}

/// The names of the hooks among `entries` that `settings` lacks.
pub(super) fn missing_hooks(settings: &Value, entries: &[JsonSetting]) -> Vec<&'static str> {
    let lacking = |entry: &JsonSetting| match entry {
        JsonSetting::Hook(event, _) => (!mentions_us(&settings["hooks"][event])).then_some(*event),
        JsonSetting::Setting(..) => None,
    };
    entries.iter().filter_map(lacking).collect()
}

/// The settings among `entries` to which the user has given another value, with ours.
pub(super) fn differing_settings<'e>(
    settings: &Value,
    entries: &'e [JsonSetting],
) -> Vec<(&'static str, &'e Value)> {
    let differing = |entry: &'e JsonSetting| match entry {
        JsonSetting::Setting(path, value) => {
            (path.split('.').fold(settings, |it, key| &it[key]) != value).then_some((*path, value))
        }
        JsonSetting::Hook(..) => None,
    };
    entries.iter().filter_map(differing).collect()
}

/// Removes the value at `path` if it is `spent`, then each object above that is left empty.
fn prune(object: &CstObject, path: &[&str], spent: &Value, original: &Value) {
    let [key, rest @ ..] = path else { return };
    let Some(property) = object.get(key) else {
        return;
    };
    if let Some(inner) = object.object_value(key) {
        prune(&inner, rest, spent, &original[key]);
    }
    let empty = Value::Object(Default::default());
    let is_spent =
        property.to_serde_value().as_ref() == Some(if rest.is_empty() { spent } else { &empty });
    let has_comment = property.to_string().contains("//") || property.to_string().contains("/*");
    if is_spent && !has_comment && original.get(key).is_none() {
        property.remove();
    }
}

fn parse(text: &str) -> Result<CstRootNode> {
    CstRootNode::parse(text, &ParseOptions::default())
        .map_err(|error| anyhow!("it is not valid JSON ({error}); correct it"))
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(map) => CstInputValue::Object(
            map.iter()
                .map(|(key, it)| (key.clone(), input(it)))
                .collect(),
        ),
    }
}
