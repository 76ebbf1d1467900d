//! The rules that a repository has for other clients.

mod booting;
mod clients;
mod formats;
mod places;

use serde_json::{Value, json};

use crate::scratch::{BINARY, Scratch};

/// A client, as its hook sees it.
#[derive(Clone, Copy)]
struct Agent<'a> {
    project: &'a Scratch,
    client: &'a str,
    /// The folder that it was started in.
    start: &'a str,
    variables: &'a [&'a str],
}

impl Scratch {
    /// A tracked tree with these files, each given by its path and its header.
    fn with_theirs(files: &[(&str, &str)]) -> Self {
        let project = Self::init("--track");
        for (path, header) in files {
            project.theirs(path, header);
        }
        project
    }

    /// Its text is `<<PATH>>`.
    fn theirs(&self, path: &str, header: &str) {
        match header {
            "" => self.write(path, format!("<<{path}>>\n")),
            _ => self.write(path, format!("---\n{header}\n---\n<<{path}>>\n")),
        }
    }

    fn agent<'a>(&'a self, client: &'a str) -> Agent<'a> {
        Agent {
            project: self,
            client,
            start: "",
            variables: &[],
        }
    }
}

impl Agent<'_> {
    /// The rules that a new conversation gets, at its start or with a read of `path`.
    fn gets(self, path: &str) -> Vec<String> {
        let said = self.boot() + &self.read(path);
        let texts = said.split("<<").skip(1);

        let mut rules: Vec<String> = texts
            .filter_map(|text| Some(text.split_once(">>")?.0.to_owned()))
            .collect();
        rules.sort();
        rules
    }

    fn boot(self) -> String {
        match self.client {
            "hermes" => self.prompt(),
            _ => self.send("SessionStart", json!({ "source": "startup" })),
        }
    }

    fn prompt(self) -> String {
        match self.client {
            "hermes" => self.send(
                "pre_llm_call",
                json!({ "extra": { "user_message": "Go on." } }),
            ),
            _ => self.send("UserPromptSubmit", json!({ "prompt": "Go on." })),
        }
    }

    /// Each client hears of rules at one of these events.
    fn read(self, path: &str) -> String {
        let file = self.project.root.join(path);
        let call = json!({ "tool_name": "Read", "tool_input": { "file_path": file } });

        self.send("PreToolUse", call.clone()) + &self.send("PostToolUse", call) + &self.prompt()
    }

    fn send(self, event: &str, mut fields: Value) -> String {
        fields["hook_event_name"] = event.into();
        fields["cwd"] = json!(self.project.root.join(self.start));
        fields["session_id"] = "one".into();

        let variables = self
            .variables
            .iter()
            .map(|variable| variable.split_once('=').unwrap());
        let mut command = self.project.command(BINARY);
        command.args(["hook", self.client]).envs(variables);

        let run = Scratch::feed(&mut command, &fields.to_string());
        let reply: Value = serde_json::from_str(&run.out).unwrap_or_default();

        let nested = &reply["hookSpecificOutput"];
        let fields = [
            &nested["additionalContext"],
            &reply["additionalContext"],
            &reply["additional_context"],
            &reply["context"],
        ];
        let context = fields.into_iter().find_map(Value::as_str);
        context.unwrap_or_default().to_owned()
    }
}

const NOTHING: [&str; 0] = [];
