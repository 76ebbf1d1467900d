//! Our entries in a client's JSON settings, with comments and formatting kept.

use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use regex_lite::Regex;
use serde::Serialize;
use serde_json::{Map, Value};

use super::hook_json::to_json;
use super::released::ReleasedHooks;
use crate::project::tree::Tree;

pub(super) const HOOKS: &str = "hooks";
const VERSION: &str = "version";

/// Our command inside JSON text: first in a string, after variables, or at the end of a path.
static OUR_COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"("(\w+=[^\s"]* )*|/|\\\\)harness(\.exe)?(\\"|')? hook "#)
        .expect("the pattern is valid")
});

/// One entry of ours.
#[derive(Clone)]
pub(crate) enum JsonSetting {
    /// An element of `hooks.EVENT`.
    Hook { event: &'static str, hook: Value },
    /// A value at a dotted path, unless the user has set one there.
    Preference { path: &'static str, value: Value },
    /// The version of the hooks' format. It stays as long as any hook does.
    FormatVersion(Value),
    /// The hooks that an earlier version put into this file.
    Replaces(&'static ReleasedHooks),
}

impl JsonSetting {
    pub(crate) fn hook(event: &'static str, hook: impl Serialize) -> Self {
        let hook = to_json(hook);

        Self::Hook { event, hook }
    }

    /// The event and the element, if this is a hook.
    pub(crate) fn as_hook(&self) -> Option<(&'static str, &Value)> {
        match self {
            Self::Hook { event, hook } => Some((event, hook)),
            _ => None,
        }
    }

    /// The event, if this is a hook that `settings` lacks.
    pub(crate) fn missing_hook(&self, settings: &Value) -> Option<&'static str> {
        match self {
            Self::Hook { event, .. } if !mentions_us(&settings[HOOKS][event]) => Some(event),
            _ => None,
        }
    }

    /// The path and our value, if the user has set another value there.
    pub(crate) fn overridden(&self, settings: &Value) -> Option<(&'static str, &Value)> {
        let (path, ours) = match self {
            Self::Hook { .. } | Self::Replaces(_) => return None,
            Self::Preference { path, value } => (*path, value),
            Self::FormatVersion(version) => (VERSION, version),
        };
        let theirs = path.split('.').fold(settings, |object, key| &object[key]);

        (theirs != ours).then_some((path, ours))
    }
}

/// Whether some JSON holds a command of ours. `./test-harness hook` is none.
pub(crate) fn mentions_us(json: &impl ToString) -> bool {
    OUR_COMMAND.is_match(&json.to_string())
}

/// The settings in a file; null if there is no such file.
pub(crate) fn read(tree: &dyn Tree, path: &str) -> Result<Value> {
    let text = tree.text(path)?.unwrap_or_default();

    parse(&text).with_context(|| path.to_owned())
}

/// The settings in a text, which may have comments.
pub(crate) fn parse(text: &str) -> Result<Value> {
    Ok(syntax_tree(text)?.to_serde_value().unwrap_or_default())
}

/// Adds those of our entries that `text` lacks.
pub(crate) fn add(text: &str, entries: &[JsonSetting]) -> Result<String> {
    let root = syntax_tree(if text.trim().is_empty() { "{}\n" } else { text })?;
    let top = root
        .object_value_or_create()
        .with_context(|| misshapen("{}"))?;

    for entry in entries {
        match entry {
            JsonSetting::Hook { event, hook } => add_hook(&top, event, hook)?,
            JsonSetting::Preference { path, value } => set_if_absent(&top, path, value)?,
            JsonSetting::FormatVersion(version) => set_if_absent(&top, VERSION, version)?,
            JsonSetting::Replaces(_) => {}
        }
    }

    Ok(root.to_string())
}

/// Takes our entries out, and the containers that they leave empty. What `original` had stays.
pub(crate) fn remove(text: &str, entries: &[JsonSetting], original: &Value) -> Result<String> {
    let root = syntax_tree(text)?;
    let Some(top) = root.object_value() else {
        return Ok(text.to_owned());
    };

    // Hooks go first, since the version depends on whether any are left.
    for (event, list) in hook_lists(&top) {
        if mentions_us(&list) {
            remove_hook(&top, &event, original);
        }
    }

    for entry in entries {
        match entry {
            JsonSetting::Preference { path, value } => {
                let keys: Vec<&str> = path.split('.').collect();
                prune(&top, &keys, value, original);
            }
            JsonSetting::FormatVersion(version) if top.get(HOOKS).is_none() => {
                prune(&top, &[VERSION], version, original);
            }
            JsonSetting::FormatVersion(_) | JsonSetting::Hook { .. } | JsonSetting::Replaces(_) => {
            }
        }
    }

    Ok(root.to_string())
}

fn add_hook(top: &CstObject, event: &str, hook: &Value) -> Result<()> {
    let hooks = top
        .object_value_or_create(HOOKS)
        .with_context(|| misshapen(HOOKS))?;
    let list = hooks
        .array_value_or_create(event)
        .with_context(|| misshapen(event))?;

    // One that is there stays as it is, because a client may distrust a hook that changes.
    if !list.elements().iter().any(mentions_us) {
        list.append(to_syntax(hook));
    }

    Ok(())
}

fn set_if_absent(top: &CstObject, path: &str, value: &Value) -> Result<()> {
    let (parents, key) = path.rsplit_once('.').unwrap_or(("", path));

    let mut object = top.clone();
    for parent in parents.split_terminator('.') {
        object = object
            .object_value_or_create(parent)
            .with_context(|| misshapen(path))?;
    }

    if object.get(key).is_none() {
        object.append(key, to_syntax(value));
    }

    Ok(())
}

/// Each event in the settings, with its list of hooks.
pub(super) fn hook_lists(top: &CstObject) -> Vec<(String, CstArray)> {
    let events = top.object_value(HOOKS).map(|hooks| hooks.properties());

    events
        .unwrap_or_default()
        .into_iter()
        .filter_map(|event| {
            let name = event.name()?.decoded_value().ok()?;
            Some((name, event.value()?.as_array()?))
        })
        .collect()
}

fn remove_hook(top: &CstObject, event: &str, original: &Value) {
    let hooks = top.object_value(HOOKS);
    let Some(list) = hooks.and_then(|hooks| hooks.array_value(event)) else {
        return;
    };

    for group in list.elements().into_iter().filter(mentions_us) {
        let members = hooks_in_group(&group);

        // The user may have put a hook of their own into our group.
        if members.iter().all(mentions_us) {
            group.remove();
        } else {
            for hook in members.into_iter().filter(mentions_us) {
                hook.remove();
            }
        }
    }

    prune(top, &[HOOKS, event], &Value::Array(Vec::new()), original);
}

pub(super) fn hooks_in_group(group: &CstNode) -> Vec<CstNode> {
    let hooks = group.as_object().and_then(|group| group.array_value(HOOKS));

    hooks.map(|hooks| hooks.elements()).unwrap_or_default()
}

/// Removes the value at `path` if it equals `leftover`, then each object above that is left empty.
fn prune(object: &CstObject, path: &[&str], leftover: &Value, original: &Value) {
    let [key, rest @ ..] = path else {
        return;
    };
    let Some(property) = object.get(key) else {
        return;
    };

    if let Some(inner) = object.object_value(key) {
        prune(&inner, rest, leftover, &original[key]);
    }

    let empty = Value::Object(Map::new());
    let removable = if rest.is_empty() { leftover } else { &empty };
    let is_leftover = property.to_serde_value().as_ref() == Some(removable);

    let source = property.to_string();
    let has_comment = source.contains("//") || source.contains("/*");

    if is_leftover && !has_comment && original.get(key).is_none() {
        property.remove();
    }
}

fn misshapen(key: &str) -> String {
    format!("`{key}` has another shape than the client expects; correct it")
}

pub(super) fn syntax_tree(text: &str) -> Result<CstRootNode> {
    CstRootNode::parse(text, &ParseOptions::default())
        .map_err(|error| anyhow!("it is not valid JSON ({error}); correct it"))
}

fn to_syntax(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(to_syntax).collect()),
        Value::Object(fields) => {
            let fields = fields
                .iter()
                .map(|(key, value)| (key.clone(), to_syntax(value)));
            CstInputValue::Object(fields.collect())
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn entries() -> [JsonSetting; 2] {
        [
            JsonSetting::FormatVersion(1.into()),
            JsonSetting::hook("stop", json!({ "command": "harness hook any" })),
        ]
    }

    fn without_ours(settings: Value) -> Value {
        let rest = remove(&settings.to_string(), &entries(), &json!({})).unwrap();

        parse(&rest).unwrap()
    }

    #[test]
    fn adding_twice_changes_nothing_more() {
        let once = add("{ /* mine */ }", &entries()).unwrap();

        assert_eq!(add(&once, &entries()).unwrap(), once);
    }

    #[test]
    fn the_version_goes_with_the_last_hook() {
        let added = parse(&add("", &entries()).unwrap()).unwrap();

        assert_eq!(without_ours(added), json!({}));
    }

    #[test]
    fn a_users_hook_in_our_group_stays_and_keeps_the_version() {
        let group = json!({ "hooks": ["harness hook any", "./test-harness hook"] });

        let rest = without_ours(json!({ "version": 1, "hooks": { "stop": [group] } }));

        let group = json!({ "hooks": ["./test-harness hook"] });
        assert_eq!(rest, json!({ "version": 1, "hooks": { "stop": [group] } }));
    }
}
