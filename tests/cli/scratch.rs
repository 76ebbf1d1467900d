//! A scratch git repository with its own home folder.

use std::collections::BTreeMap;
use std::io::Write;
use std::{env, fs};

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::{Command, Stdio};

use ignore::WalkBuilder;
use serde_json::{Value, json};

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_harness");
pub(crate) const SKILLS_INDEX: &str = "Agent/skills/INDEX.md";
pub(crate) const MEM: &str = "Agent/memory/coder/MEM.md";

const NEEDED_BY_WINDOWS: [&str; 5] = ["SystemRoot", "ComSpec", "PATHEXT", "TEMP", "TMP"];

pub(crate) struct Scratch {
    /// Holds the project and the home folder.
    top: tempfile::TempDir,
    pub root: PathBuf,
    pub env: BTreeMap<&'static str, String>,
}

pub(crate) struct Run {
    pub status: i32,
    pub out: String,
    /// Standard output, then standard error.
    pub said: String,
}

pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[track_caller]
pub(crate) fn has(text: impl AsRef<str>, part: &str) {
    assert!(
        text.as_ref().contains(part),
        "`{part}` is not in:\n{}",
        text.as_ref()
    );
}

#[track_caller]
pub(crate) fn lacks(text: impl AsRef<str>, part: &str) {
    assert!(
        !text.as_ref().contains(part),
        "`{part}` is in:\n{}",
        text.as_ref()
    );
}

/// One field of each object in a list.
pub(crate) fn column(list: &Value, field: &str) -> Vec<String> {
    let rows = list.as_array().unwrap().iter();
    rows.map(|row| row[field].as_str().unwrap().to_owned())
        .collect()
}

/// A path as scripts, settings and our own output spell it: with `/`, also on Windows.
pub(crate) fn slashed(path: impl AsRef<Path>) -> String {
    path.as_ref().to_str().unwrap().replace(MAIN_SEPARATOR, "/")
}

/// The value of `PATH` with `folder` in front.
fn path_with(folder: &Path, path: &str) -> String {
    let folders = [folder.to_owned()]
        .into_iter()
        .chain(env::split_paths(path));

    env::join_paths(folders).unwrap().into_string().unwrap()
}

/// The only variables that a test's programs see. The binary under test is first on the PATH.
fn environment(home: &Path) -> BTreeMap<&'static str, String> {
    let path = path_with(
        Path::new(BINARY).parent().unwrap(),
        &env::var("PATH").unwrap(),
    );
    let home = slashed(home);

    let variables = [
        ("PATH", path.as_str()),
        ("HOME", &home),
        ("USERPROFILE", &home),
        ("LANG", "C"),
        ("TZ", "UTC"),
        ("GIT_CONFIG_NOSYSTEM", "1"),
        ("GIT_AUTHOR_NAME", "t"),
        ("GIT_AUTHOR_EMAIL", "t"),
        ("GIT_COMMITTER_NAME", "t"),
        ("GIT_COMMITTER_EMAIL", "t"),
    ];
    let own = variables.map(|(name, value)| (name, value.to_owned()));
    let mut environment = BTreeMap::from(own);

    if cfg!(windows) {
        environment.extend(NEEDED_BY_WINDOWS.map(|name| (name, env::var(name).unwrap())));
        // So that its files lie where they do on the other systems.
        environment.insert("HERMES_HOME", format!("{home}/.hermes"));
    }
    environment
}

impl Scratch {
    /// A repository with no harness and no commit.
    pub(crate) fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let top = dunce::canonicalize(folder.path()).unwrap();
        let root = top.join("project");
        let home = top.join("home");
        fs::create_dir(&root).unwrap();
        fs::create_dir(&home).unwrap();

        let scratch = Self {
            top: folder,
            root,
            env: environment(&home),
        };
        scratch.succeeds("git", &["init", "-q", "-b", "main"]);
        scratch
    }

    pub(crate) fn init(flags: &str) -> Self {
        let scratch = Self::empty();
        scratch.ok(&format!("init {flags}"));
        scratch
    }

    /// A copy of a folder of this repository.
    pub(crate) fn copy_of(path: &str) -> Self {
        let scratch = Self::empty();
        let options = fs_extra::dir::CopyOptions::new().content_only(true);

        fs_extra::dir::copy(repository(path), &scratch.root, &options).unwrap();
        scratch
    }

    pub(crate) fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env_clear().envs(&self.env);
        command
    }

    pub(crate) fn call(&self, program: &str, args: &[&str], input: &str) -> Run {
        Self::feed(self.command(program).args(args), input)
    }

    pub(crate) fn feed(command: &mut Command, input: &str) -> Run {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();

        // A program may end without reading its input.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let out = String::from_utf8_lossy(&output.stdout).into_owned();
        let said = out.clone() + &String::from_utf8_lossy(&output.stderr);
        lacks(&said, "panicked");
        Run {
            status: output.status.code().unwrap(),
            out,
            said,
        }
    }

    /// `line` is split as a shell would split it.
    pub(crate) fn run(&self, line: &str) -> Run {
        let words = shlex::split(line).unwrap();
        let arguments: Vec<&str> = words.iter().map(String::as_str).collect();

        self.call(BINARY, &arguments, "")
    }

    #[track_caller]
    pub(crate) fn exits(&self, status: i32, line: &str) -> String {
        let run = self.run(line);
        assert_eq!(run.status, status, "harness {line}:\n{}", run.said);
        run.said
    }

    #[track_caller]
    pub(crate) fn ok(&self, line: &str) -> String {
        self.exits(0, line)
    }

    /// It exits 2 and changes nothing.
    #[track_caller]
    pub(crate) fn refuses(&self, line: &str) -> String {
        let before = self.files();
        let said = self.exits(2, line);
        assert_eq!(self.files(), before, "harness {line}");
        said
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Value {
        let run = self.run(&format!("--json {line}"));
        assert!(run.status < 2, "harness {line}:\n{}", run.said);
        serde_json::from_str(&run.out).unwrap()
    }

    #[track_caller]
    fn succeeds(&self, program: &str, args: &[&str]) -> String {
        let run = self.call(program, args, "");
        assert_eq!(run.status, 0, "{program} {}:\n{}", args.join(" "), run.said);
        run.said
    }

    /// On Windows this is the shell that comes with git.
    #[track_caller]
    pub(crate) fn sh(&self, script: &str) -> String {
        self.succeeds("sh", &["-ec", script])
    }

    #[track_caller]
    pub(crate) fn commit(&self) -> String {
        self.succeeds("git", &["add", "-A"]) + &self.succeeds("git", &["commit", "-qm", "step"])
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.root.join(path).parent().unwrap()).unwrap();
        fs::write(self.root.join(path), content).unwrap();
    }

    pub(crate) fn script(&self, path: &str, content: &str) {
        self.write(path, content);
        self.succeeds("sh", &["-c", r#"chmod 755 "$0""#, path]);
    }

    /// Puts a script on the PATH. On Windows it gets a `.cmd` shim, as npm would give it.
    pub(crate) fn program(&mut self, name: &str, content: &str) {
        let folder = self.top.path().join("bin");
        let script = slashed(folder.join(name));
        self.script(&script, content);
        if cfg!(windows) {
            self.write(&format!("{script}.cmd"), format!("@sh \"{script}\" %*\r\n"));
        }

        self.put_on_the_path(&folder);
    }

    pub(crate) fn put_on_the_path(&mut self, folder: &Path) {
        let path = path_with(folder, &self.env["PATH"]);
        self.env.insert("PATH", path);
    }

    /// As on the machine of a teammate who has not installed it.
    pub(crate) fn take_harness_off_the_path(&mut self) {
        let name = Path::new(BINARY).file_name().unwrap();
        let others =
            env::split_paths(&self.env["PATH"]).filter(|folder| !folder.join(name).exists());

        let path = env::join_paths(others).unwrap().into_string().unwrap();
        self.env.insert("PATH", path);
    }

    #[track_caller]
    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    #[track_caller]
    pub(crate) fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.root.join(path)).unwrap()
    }

    /// The command line that adds a memory entry.
    pub(crate) fn remembering(content: &str) -> String {
        format!(
            "memory add --category decision --trigger T --content '{content}' --reason R -y --force"
        )
    }

    pub(crate) fn append(&self, path: &str, text: &str) {
        self.write(path, self.read(path) + text);
    }

    #[track_caller]
    pub(crate) fn replace(&self, path: &str, old: &str, new: &str) {
        has(self.read(path), old);
        self.write(path, self.read(path).replace(old, new));
    }

    /// Types `line` just above the file's last end marker.
    pub(crate) fn type_in_region(&self, path: &str, line: &str) {
        let text = self.read(path);
        let marker = text.rfind("harness:end").unwrap();
        let line_start = text[..marker].rfind('\n').unwrap() + 1;

        let (above, below) = text.split_at(line_start);
        self.write(path, format!("{above}{line}\n{below}"));
    }

    /// The address of a repository, given its path from the project's root.
    pub(crate) fn file_url(&self, path: &str) -> String {
        format!("file://{}/{path}", slashed(&self.root))
    }

    pub(crate) fn exists(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }

    pub(crate) fn ignores_case(&self) -> bool {
        self.exists(".GIT")
    }

    /// `folder` is from the project's root, and names the skill.
    pub(crate) fn skill(&self, folder: &str, description: &str, body: &str) {
        let name = folder.rsplit('/').next().unwrap();
        let quoted = json!(description);

        let text = format!("---\nname: {name}\ndescription: {quoted}\n---\n{body}");
        self.write(&format!("{folder}/SKILL.md"), text);
    }

    /// Every file, but for git's and this machine's own.
    pub(crate) fn files(&self) -> BTreeMap<String, String> {
        let walk = WalkBuilder::new(&self.root)
            .standard_filters(false)
            .filter_entry(|entry| entry.file_name() != ".git")
            .build();

        let mut files = BTreeMap::new();
        for entry in walk.map(Result::unwrap) {
            let path = slashed(entry.path().strip_prefix(&self.root).unwrap());
            if entry.file_type().unwrap().is_file() && !path.starts_with("Agent/.harness/local/") {
                let text = String::from_utf8_lossy(&self.bytes(&path)).into_owned();
                files.insert(path, text);
            }
        }
        files
    }

    /// The reply to an event of the conversation `one`, or null.
    pub(crate) fn hook(&self, client: &str, event: &str, mut fields: Value) -> Value {
        fields["hook_event_name"] = event.into();
        fields["cwd"] = json!(self.root);
        if fields.get("session_id").is_none() {
            fields["session_id"] = "one".into();
        }

        let run = self.call(BINARY, &["hook", client], &fields.to_string());

        assert_eq!(run.status, 0);
        assert_eq!(run.said, run.out, "a hook prints nothing to stderr");
        serde_json::from_str(&run.out).unwrap_or_default()
    }

    /// What Claude Code's hook adds to the conversation.
    pub(crate) fn context(&self, event: &str, fields: Value) -> String {
        self.hook("claude", event, fields)["hookSpecificOutput"]["additionalContext"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    }

    /// The reply of Claude Code's hook before a call of this tool, or null.
    pub(crate) fn tool(&self, name: &str, input: Value) -> Value {
        self.hook(
            "claude",
            "PreToolUse",
            json!({ "tool_name": name, "tool_input": input }),
        )
    }
}
