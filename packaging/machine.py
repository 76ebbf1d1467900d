"""A user's machine in a scratch folder, with no Rust and no `harness`, and the main job done on it."""

import json
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

HIDDEN_PROGRAMS = ["cargo", "rustc", "harness"]
# Windows starts no program without these.
SYSTEM_VARIABLES = ["SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP", "TMP"]
GIT_SETTINGS = "[user]\nname = test\nemail = test@example.com\n"
SKILL = "---\nname: deploy\ndescription: Use when shipping a release.\n---\n\nShip it.\n"
TIMED_CALLS = 50


class Failure(Exception):
    pass


def expect(part: str, text: str) -> None:
    if part not in text:
        raise Failure(f"expected `{part}` in:\n{text}")


def folders_without_rust() -> list[str]:
    folders = os.environ["PATH"].split(os.pathsep)
    return [folder for folder in folders if not any(shutil.which(name, path=folder) for name in HIDDEN_PROGRAMS)]


class Machine:
    def __init__(self, folder: Path) -> None:
        self.home = folder / "home"
        self.project = folder / "a project"
        self.home.mkdir()
        self.project.mkdir()
        (self.home / ".gitconfig").write_text(GIT_SETTINGS)

        self.environment = {name: os.environ[name] for name in SYSTEM_VARIABLES if name in os.environ}
        self.environment |= dict.fromkeys(["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"], str(self.home))
        self.environment |= {
            "PATH": os.pathsep.join(folders_without_rust()),
            "CLAUDE_PROJECT_DIR": str(self.project),
            # Only the files under test may be installed.
            "PIP_NO_INDEX": "1",
            "UV_OFFLINE": "1",
            "npm_config_offline": "true",
        }
        self.run("git", "init", "--quiet")

    def add_to_path(self, folder: Path) -> None:
        self.environment["PATH"] = f"{folder}{os.pathsep}{self.environment['PATH']}"

    def find(self, program: str | Path) -> str:
        found = shutil.which(program, path=self.environment["PATH"])
        if not found:
            raise Failure(f"`{program}` is not on PATH, or only in a folder beside cargo or harness")
        return found

    def run(self, program: str | Path, *arguments: str | Path, stdin: str = "", status: int = 0) -> str:
        command = [self.find(program), *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.project, env=self.environment, input=stdin, capture_output=True, encoding="utf-8"
        )

        said = done.stdout + done.stderr
        if done.returncode != status:
            raise Failure(f"`{' '.join(command)}` exited with {done.returncode}, not {status}:\n{said}")
        return said

    def hook(self, event: str, **fields: object) -> str:
        """Runs the command line that `connect` wrote, as Claude Code does."""
        settings = json.loads((self.project / ".claude/settings.json").read_text(encoding="utf-8"))
        command = settings["hooks"][event][0]["hooks"][0]["command"]
        payload = {"hook_event_name": event, "session_id": "s", "cwd": str(self.project), **fields}

        return self.run("sh", "-c", command, stdin=json.dumps(payload))

    def check_guard(self) -> None:
        expect('"deny"', self.hook("PreToolUse", tool_name="Bash", tool_input={"command": "ls Agent"}))

    def hook_milliseconds(self) -> float:
        times = []
        for _ in range(TIMED_CALLS):
            began = time.perf_counter()
            self.hook("PreToolUse", tool_name="Bash", tool_input={"command": "git status"})
            times.append(time.perf_counter() - began)

        return statistics.median(times) * 1000

    def stage_a_skill(self) -> None:
        folder = self.project / "Agent/skills/deploy"
        folder.mkdir()
        (folder / "SKILL.md").write_text(SKILL)
        self.run("git", "add", "--all")

    def commit_an_index(self) -> None:
        self.run("git", "commit", "--quiet", "--message", "Add a skill")
        expect("deploy", self.run("git", "show", "HEAD:Agent/skills/INDEX.md"))

    def set_up(self, harness: Sequence[str] = ("harness",)) -> None:
        self.run(*harness, "init", "--track")
        self.run(*harness, "connect", "claude", "git")
        self.run(*harness, "doctor")

    def work_and_leave(self, harness: Sequence[str] = ("harness",)) -> str:
        """Boots, guards, commits and uninstalls. It returns the hook's time, for the report."""
        expect("Quest.md", self.hook("SessionStart", source="startup"))
        self.check_guard()
        milliseconds = self.hook_milliseconds()

        self.stage_a_skill()
        self.commit_an_index()

        self.run(*harness, "uninstall", "--yes")
        for path in ["Agent/BOOT.md", ".claude", ".git/hooks/pre-commit"]:
            if (self.project / path).exists():
                raise Failure(f"`uninstall` left {path}")

        return f"a hook takes {milliseconds:.1f} ms"
