//! Changing one field of frontmatter, at any depth, while every other byte stays.

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::{Map, Value};

use super::edit::{self, Edit};
use super::fields::Fields;
use super::frontmatter::{self, FrontmatterSearch};
use super::merge;
use super::yaml::splice::{self, Way};
use super::yaml::{self, NodeKind, YamlNode};

/// What happens to a field.
#[derive(Clone, Debug)]
pub(crate) enum FieldChange {
    /// The field, and the maps above it, are added as needed.
    Set(Value),
    Remove,
    Append(Value),
    RemoveItem(usize),
}

/// The fields of `text`, if its frontmatter is sound enough to be changed.
pub(crate) fn changeable(text: &str) -> Result<Fields> {
    ensure!(
        frontmatter::split(text) != FrontmatterSearch::Unterminated,
        "the frontmatter is never closed; end it with a line of `---`"
    );
    ensure!(
        merge::first_side(&text[..frontmatter::body_start(text)]).is_none(),
        "the frontmatter has a merge conflict; settle that first"
    );

    let fields = Fields::of(text);
    if let Some(failure) = &fields.failure {
        bail!(
            "the frontmatter can't be read: {}; correct that first",
            failure.message
        );
    }
    Ok(fields)
}

/// `text` with the field at the dotted `path` changed. The result is read back, and must say all
/// that it said before. A list or map that is left empty goes too.
pub(crate) fn change(text: &str, path: &str, how: &FieldChange) -> Result<String> {
    let fields = changeable(text)?;
    let FrontmatterSearch::Found(block) = frontmatter::split(text) else {
        bail!("it has no frontmatter; add that first");
    };
    let keys: Vec<&str> = path.split('.').collect();

    let mut wanted = Value::Object(fields.map.clone());
    change_value(&mut wanted, &keys, how)?;
    if wanted.as_object() == Some(&fields.map) {
        return Ok(text.to_owned());
    }

    // Only valid YAML has an outline. The slips are mended in a copy, and stay in the file.
    let repairs: Vec<Edit> = fields.repairs.into_iter().map(|slip| slip.edit).collect();
    let mended = edit::apply(&text[..block.yaml.end], repairs.clone());
    let root = yaml::outline(&mended)?.context("the frontmatter is empty")?;

    let changed = ways(&mended, &root, &keys, how)
        .into_iter()
        .map(|way| edit::apply(text, before_repairs(way, &repairs)))
        .find(|changed| says(changed, &wanted))
        .ok_or_else(|| {
            anyhow!(
                "`{path}` can't be changed alone, as happens where an anchor shares a value; \
                 edit it by hand"
            )
        })?;

    let emptied = match how {
        FieldChange::RemoveItem(_) => Some(path),
        FieldChange::Remove => path.rsplit_once('.').map(|(parent, _)| parent),
        FieldChange::Set(_) | FieldChange::Append(_) => None,
    };
    match emptied.filter(|path| Fields::of(&changed).get(path).is_none_or(is_empty)) {
        Some(path) => change(&changed, path, &FieldChange::Remove),
        None => Ok(changed),
    }
}

/// Makes the change in parsed values.
fn change_value(map: &mut Value, keys: &[&str], how: &FieldChange) -> Result<()> {
    let (Some(map), [key, rest @ ..]) = (map.as_object_mut(), keys) else {
        return Ok(());
    };
    if rest.is_empty() && matches!(how, FieldChange::Remove) {
        map.shift_remove(*key);
        return Ok(());
    }

    let value = map.entry(*key).or_insert(Value::Null);
    if let Some(inner) = rest.first() {
        if is_empty(value) {
            *value = Value::Object(Map::new());
        }
        ensure!(
            value.is_object(),
            "`{key}` is not a map, so it can't hold `{inner}`; make it one"
        );
        return change_value(value, rest, how);
    }

    match (how, value) {
        (FieldChange::Set(new), value) => value.clone_from(new),
        (FieldChange::Append(item), Value::Array(items)) => items.push(item.clone()),
        (FieldChange::RemoveItem(position), Value::Array(items)) if *position < items.len() => {
            items.remove(*position);
        }
        _ => bail!("`{key}` is not a list; make it one"),
    }
    Ok(())
}

/// The ways to make the change at `keys` below `map`.
fn ways(source: &str, map: &YamlNode, keys: &[&str], how: &FieldChange) -> Vec<Way> {
    let [key, rest @ ..] = keys else {
        return Vec::new();
    };
    let position = map
        .members
        .iter()
        .position(|member| member.name() == Some(key));

    let Some(position) = position else {
        return match how {
            FieldChange::Set(value) => splice::add_entries(source, map, &nested(keys, value)),
            _ => Vec::new(),
        };
    };
    let member = &map.members[position];
    let node = &member.value;

    match how {
        _ if !rest.is_empty() && node.kind == NodeKind::Map => ways(source, node, rest, how),
        FieldChange::Set(value) => splice::replace(source, map, member, &nested(rest, value)),
        FieldChange::Remove => vec![splice::remove(source, map, position)],
        FieldChange::Append(item) => vec![splice::append(source, node, item)],
        FieldChange::RemoveItem(item) if *item < node.members.len() => {
            vec![splice::remove(source, node, *item)]
        }
        FieldChange::RemoveItem(_) => Vec::new(),
    }
}

/// `value` below one map for each of `keys`.
fn nested(keys: &[&str], value: &Value) -> Value {
    keys.iter().rfold(value.clone(), |inner, key| {
        Value::Object(Map::from_iter([((*key).to_owned(), inner)]))
    })
}

/// Moves edits of the mended text to the same places in the text as it was.
fn before_repairs(mut way: Way, repairs: &[Edit]) -> Way {
    let original = |mut offset: usize| {
        for repair in repairs {
            if offset > repair.span.start {
                let past = offset.saturating_sub(repair.span.start + repair.text.len());
                offset = repair.span.end + past;
            }
        }
        offset
    };

    for edit in &mut way {
        edit.span = original(edit.span.start)..original(edit.span.end);
    }
    way
}

fn says(text: &str, wanted: &Value) -> bool {
    let fields = Fields::of(text);

    fields.failure.is_none() && is_same(&Value::Object(fields.map), wanted)
}

/// A list or map in block style that loses its last member reads as a null.
fn is_same(read: &Value, wanted: &Value) -> bool {
    match (read, wanted) {
        (Value::Object(read), Value::Object(wanted)) => {
            read.len() == wanted.len()
                && wanted
                    .iter()
                    .all(|(key, value)| read.get(key).is_some_and(|found| is_same(found, value)))
        }
        (Value::Null, _) => is_empty(wanted) && !wanted.is_string(),
        _ => read == wanted,
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(map) => map.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}
