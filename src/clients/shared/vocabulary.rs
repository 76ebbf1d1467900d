//! Reading names, fields and tool calls in several dialects at once.

use serde_json::Value;

use super::dialect::{Dialect, EventType, PayloadField, ToolType};
use super::{mcp, records};
use crate::model::event::{Call, Tool};
use crate::model::file_edit::{self, FileEdit, Replaced};
use crate::text::path_style::PathStyle;
use crate::text::paths;

/// Several dialects, of which the first that knows a name decides.
#[derive(Clone, Copy)]
pub(crate) struct Vocabulary {
    dialects: &'static [&'static Dialect],
}

impl Vocabulary {
    pub(crate) const fn new(dialects: &'static [&'static Dialect]) -> Self {
        Self { dialects }
    }

    /// The event's name, as the payload gives or implies it.
    pub(crate) fn event_name(self, payload: &Value) -> Option<&str> {
        if let Some(name) = self.text(payload, PayloadField::EventName) {
            return Some(name);
        }

        self.dialects
            .iter()
            .flat_map(|dialect| dialect.implied_events)
            .find(|(key, _)| payload.get(key).is_some())
            .map(|(_, name)| *name)
    }

    pub(crate) fn event_type(self, name: &str) -> Option<EventType> {
        let events = self.dialects.iter().flat_map(|dialect| dialect.events);

        look_up(events, name)
    }

    /// What the user typed, without what a client has put in front of it.
    pub(crate) fn prompt(self, payload: &Value) -> &str {
        let mut prompt = self.text(payload, PayloadField::Prompt).unwrap_or_default();

        for dialect in self.dialects {
            if let Some(marker) = dialect.prompt_starts_after
                && let Some((_, typed)) = prompt.rsplit_once(marker)
            {
                prompt = typed;
            }
        }

        prompt
    }

    /// The value under the first of the field's keys that `object` has.
    pub(crate) fn value(self, object: &Value, field: PayloadField) -> Option<&Value> {
        self.values(object, field).next()
    }

    /// The text under the first of the field's keys that holds some.
    pub(crate) fn text(self, object: &Value, field: PayloadField) -> Option<&str> {
        self.values(object, field)
            .filter_map(Value::as_str)
            .find(|text| !text.is_empty())
    }

    /// A use of the tool that a client calls `name`.
    pub(crate) fn call(self, name: &str, input: &Value, cwd: &str) -> Call {
        let tools = self.dialects.iter().flat_map(|dialect| dialect.tools);

        match look_up(tools, name).or_else(|| mcp::tool_type(name, input)) {
            Some(tool_type) => self.call_of_type(tool_type, input, cwd),
            None => Call {
                tool: Tool::Other,
                cwd: cwd.to_owned(),
            },
        }
    }

    pub(crate) fn call_of_type(self, tool_type: ToolType, input: &Value, cwd: &str) -> Call {
        let tool = self.tool(tool_type, input).unwrap_or(Tool::Other);

        let cwd = if matches!(tool_type, ToolType::Shell | ToolType::PowerShell) {
            let folder = self.text(input, PayloadField::CommandFolder);
            let folder = folder.unwrap_or_default().to_owned();
            paths::join(cwd, &PathStyle::NATIVE.normalise(folder))
        } else {
            cwd.to_owned()
        };

        Call { tool, cwd }
    }

    /// `None` if the input lacks what such a tool needs.
    fn tool(self, tool_type: ToolType, input: &Value) -> Option<Tool> {
        let paths = self.paths(input);

        let tool = match tool_type {
            ToolType::Shell => {
                Tool::Shell(command_line(self.value(input, PayloadField::Command)?)?)
            }
            ToolType::PowerShell => {
                Tool::PowerShell(command_line(self.value(input, PayloadField::Command)?)?)
            }
            ToolType::Read if paths.is_empty() => return None,
            ToolType::Read => {
                let most_lines = self.value(input, PayloadField::MostLines);
                on_each(&paths, |path| match most_lines.and_then(Value::as_u64) {
                    Some(lines) => Tool::Peek(path, lines as usize),
                    None => Tool::Read(path),
                })
            }
            ToolType::ReadEach(key) => on_each(&texts(input.get(key)?), read_or_glob),
            ToolType::List => on_each(&paths, Tool::List),
            ToolType::Tree => on_each(&paths, |folder| glob("**/*", folder)),
            ToolType::Glob => {
                let pattern = self.text(input, PayloadField::GlobPattern)?;
                on_each(&paths, |folder| glob(pattern, folder))
            }
            ToolType::Grep => {
                let include = self.text(input, PayloadField::SearchedFiles);
                on_each(&paths, |path| Tool::Grep {
                    path,
                    include: include.map(str::to_owned),
                })
            }
            ToolType::Edit if input["dryRun"] == true => return None,
            ToolType::Edit => Tool::Edit(self.edits(input)),
            ToolType::Delete => Tool::Edit(paths.into_iter().map(FileEdit::removal).collect()),
            ToolType::Move => {
                let source = input["source"].as_str()?;
                let destination = input["destination"].as_str()?;
                Tool::Edit(file_edit::moved(source, destination).into())
            }
            ToolType::DependsOnInput(decide) => self.tool(decide(input), input)?,
        };

        Some(tool)
    }

    /// The paths under the first of their keys that holds any.
    fn paths(self, input: &Value) -> Vec<&str> {
        let mut lists = self.values(input, PayloadField::Path).map(texts);

        lists.find(|paths| !paths.is_empty()).unwrap_or_default()
    }

    /// What a writing tool does, whether it is given a file's text, replacements or a patch.
    fn edits(self, input: &Value) -> Vec<FileEdit> {
        let path = self.text(input, PayloadField::Path);
        let replacements = self.value(input, PayloadField::Replacements);

        let mut edits: Vec<FileEdit> = replacements
            .map_or(&[][..], records::items)
            .iter()
            .filter_map(|replacement| self.edit(replacement, path))
            .collect();
        if edits.is_empty() {
            edits.extend(self.edit(input, path));
        }

        let patch = self.text(input, PayloadField::Patch).or(input.as_str());
        edits.extend(file_edit::in_patch(patch.unwrap_or_default()));
        edits
    }

    /// `outer_path` is for a replacement that names no file itself.
    fn edit(self, input: &Value, outer_path: Option<&str>) -> Option<FileEdit> {
        let path = self.text(input, PayloadField::Path).or(outer_path)?;

        let content = self.value(input, PayloadField::Content);
        if let Some(content) = content.and_then(Value::as_str) {
            return Some(FileEdit::whole(path, content));
        }

        let old = self.value(input, PayloadField::OldText);
        let new = self.text(input, PayloadField::NewText).unwrap_or_default();
        if input.get("new_source").is_some() {
            return Some(cell_edit(path, new, input));
        }

        Some(match old.and_then(Value::as_str) {
            // That is how a tool for replacing is made to write a whole file.
            Some("") => FileEdit::whole(path, new),
            old => FileEdit::part(path, old.unwrap_or_default(), new),
        })
    }

    fn values(self, object: &Value, field: PayloadField) -> impl Iterator<Item = &Value> {
        let own_keys = self
            .dialects
            .iter()
            .flat_map(|dialect| dialect.fields)
            .filter(move |(named, _)| *named == field)
            .map(|(_, key)| key);
        let keys = field.common_keys().iter().chain(own_keys);

        keys.filter_map(|key| value_at(object, key))
    }
}

/// An edit of a notebook, which names the cell but not the text that it replaces.
fn cell_edit(path: &str, source: &str, input: &Value) -> FileEdit {
    let cell = input["cell_id"].as_str().unwrap_or_default();

    match input["edit_mode"].as_str() {
        Some("delete") => FileEdit::of(path),
        Some("insert") => FileEdit::part(path, "", source),
        _ => FileEdit {
            replaced: Replaced::Cell(cell.to_owned()),
            ..FileEdit::whole(path, source)
        },
    }
}

/// One use of a tool for each path. With no path, it is the working folder.
fn on_each(paths: &[&str], tool: impl Fn(String) -> Tool) -> Tool {
    match paths {
        [] => tool(".".to_owned()),
        [only] => tool((*only).to_owned()),
        _ => Tool::Several(paths.iter().map(|path| tool((*path).to_owned())).collect()),
    }
}

fn glob(pattern: &str, folder: String) -> Tool {
    let pattern = pattern.to_owned();

    Tool::Glob { pattern, folder }
}

fn read_or_glob(entry: String) -> Tool {
    if entry.contains(['*', '?', '{']) {
        Tool::Several(vec![glob(&entry, ".".to_owned()), Tool::Read(entry)])
    } else {
        Tool::Read(entry)
    }
}

/// A text, or those in a list. An empty one counts as missing.
fn texts(value: &Value) -> Vec<&str> {
    let all = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);

    all.iter()
        .filter_map(Value::as_str)
        .filter(|text| !text.is_empty())
        .collect()
}

fn value_at<'v>(object: &'v Value, key: &str) -> Option<&'v Value> {
    if key.starts_with('/') {
        object.pointer(key)
    } else {
        object.get(key)
    }
}

fn look_up<T: Copy + 'static>(
    mut table: impl Iterator<Item = &'static (&'static str, T)>,
    name: &str,
) -> Option<T> {
    let (_, meaning) = table.find(|(known, _)| letters(known).eq(letters(name)))?;

    Some(*meaning)
}

/// A name without what differs among `PreToolUse`, `preToolUse` and `pre_tool_use`.
fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|letter| *letter != '_')
        .flat_map(char::to_lowercase)
}

/// A command is given as a line or as a list of words.
fn command_line(command: &Value) -> Option<String> {
    let Value::Array(words) = command else {
        return command.as_str().map(str::to_owned);
    };

    let words: Vec<&str> = words.iter().filter_map(Value::as_str).collect();
    match words[..] {
        [shell, "-c" | "-lc", script]
            if !shell.contains("pwsh") && !shell.contains("powershell") =>
        {
            Some(script.to_owned())
        }
        _ => shlex::try_join(words).ok(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const VOCABULARY: Vocabulary = Vocabulary::new(&[&Dialect {
        tools: &[("run_it", ToolType::Shell), ("show", ToolType::Read)],
        fields: &[(PayloadField::Path, "/target/0")],
        ..Dialect::EMPTY
    }]);

    fn tool(name: &str, input: Value) -> Tool {
        VOCABULARY.call(name, &input, "/project").tool
    }

    #[test]
    fn a_name_matches_in_any_case_and_without_underscores() {
        let found = tool("RunIt", json!({ "command": "ls" }));

        assert_eq!(found, Tool::Shell("ls".into()));
    }

    #[test]
    fn a_script_is_taken_out_of_the_shell_call_around_it() {
        let found = tool("run_it", json!({ "command": ["bash", "-lc", "ls a"] }));

        assert_eq!(found, Tool::Shell("ls a".into()));
    }

    #[test]
    fn a_common_key_comes_before_a_dialects_own() {
        let found = tool("show", json!({ "target": ["b"], "path": "a" }));

        assert_eq!(found, Tool::Read("a".into()));
    }

    #[test]
    fn an_empty_text_counts_as_missing() {
        let found = tool("show", json!({ "path": "", "target": ["b"] }));

        assert_eq!(found, Tool::Read("b".into()));
    }

    #[test]
    fn a_known_tool_without_its_input_touches_nothing() {
        assert_eq!(tool("show", json!({})), Tool::Other);
    }
}
