#!/usr/bin/env python3
"""Prove the wiring with the real agent clients, driven by a scripted model with no network.

usage: run.py [CLIENT ...]

It builds the binary and installs the clients from npm into target/clients, unless HARNESS_BIN and
CLIENTS_BIN say where they are. It needs Linux, Node 22 or newer, git, rg, ip and unshare.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
PACKAGES = {
    "claude": "@anthropic-ai/claude-code@2.1.358",
    "codex": "@openai/codex@0.177.3",
    "gemini": "@google/gemini-cli@0.72.0",
    "opencode": "opencode-ai@1.19.5",
}
RULE = "Read one persona's memory, never another's"
REFUSAL = "Do not list or search Agent"


class Project:
    """A scratch project with its own home folder, connected to one client."""

    def __init__(self, folder, client, *flags):
        self.folder, self.root, self.client = folder, folder / "project", client
        self.root.mkdir()
        path = os.path.dirname(os.environ["HARNESS_BIN"]) + os.pathsep + os.environ["PATH"]
        self.env = {"PATH": path, "HOME": str(folder / "run/home")}
        subprocess.run(["git", "init", "-q", "-b", "main"], cwd=self.root, env=self.env, check=True)
        self.harness("init", "--connect", client, *flags)

    def harness(self, *args, status=0):
        done = subprocess.run(
            [os.environ["HARNESS_BIN"], "--json", *args], cwd=self.root, env=self.env, capture_output=True, text=True
        )
        assert done.returncode == status, f"harness {' '.join(args)}: {done.stdout} {done.stderr}"
        return json.loads(done.stdout)

    def converse(self, steps, **options):
        script = self.folder / "script.json"
        script.write_text(json.dumps({"prompt": "Fix a bug in the code.", "steps": steps, "timeout": 240, **options}))
        done = subprocess.run(
            [sys.executable, HERE / "run_client.py", self.client, self.root, script],
            env={**os.environ, "RIG_RUN_DIR": str(self.folder / "run")},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, f"the client failed: {done.stdout[-1500:]} {done.stderr[-500:]}"
        return json.loads(done.stdout)


def boots_guards_and_audits(project):
    run = project.converse([{"shell": "ls Agent"}, {"read": "Agent/skills/coding/SKILL.md"}])
    first = run["first_request"]
    assert RULE in first and "env-setup/SKILL.md" in first, "the boot is not in the first request"
    assert "Agent/skills/coding/SKILL.md" in first, "the fitting skill is not suggested"
    assert "review-list.md" not in first, "the client lists the tree by itself"
    listing, skill = (call["result"] for call in run["tool_results"])
    assert REFUSAL in listing, listing
    assert "Read your whole diff" in skill, skill
    (session,) = project.harness("audit", run["transcript"])["sessions"]
    assert session["client"] == project.client and session["compliant"], session
    assert any("denied" in note for note in session["notes"]) and session["tokens"]["input"] > 0, session
    uses = {row["name"]: row["uses"] for row in project.harness("skill", "report")["skills"]}
    assert uses["coding"] == 1, uses
    if project.client != "opencode":  # Finding its newest would run the client outside the namespaces.
        assert project.harness("audit")["sessions"] == [session]


def audit_catches_an_unguarded_run(project):
    project.harness("disconnect", project.client)
    run = project.converse([{"shell": "ls Agent"}])
    (session,) = project.harness("audit", run["transcript"], status=1)["sessions"]
    assert {"boot-step-skipped", "directory-listed"} <= {finding["rule"] for finding in session["findings"]}, session


def boots_again_after_compaction(project):
    run = project.converse(
        [{"shell": "echo one", "input_tokens": 990_000}, {"text": "<summary>So far.</summary>"}, {"shell": "echo two"}]
    )
    assert RULE in run["last_request"] and "do not restart it" in run["last_request"]


def boots_again_after_a_silent_compaction(project):
    """Gemini compacts only what came before a prompt, and tells no hook."""
    project.converse([{"shell": "seq 3000"}])
    run = project.converse([{"shell": "echo one", "input_tokens": 990_000}, {"shell": "echo two"}], resume=True)
    assert "Mock summary" in run["last_request"], "it did not compact"
    assert RULE in run["last_request"] and run["last_request"].count("do not restart it") == 1


def doctor_agrees_with_codex_on_trust(project):
    state = ""
    for event, groups in json.loads((project.root / ".codex/hooks.json").read_text())["hooks"].items():
        name = re.sub(r"\B(?=[A-Z])", "_", event).lower()
        identity = {**groups[0], "event_name": name, "hooks": [{**groups[0]["hooks"][0], "async": False}]}
        digest = hashlib.sha256(json.dumps(identity, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
        state += f'[hooks.state."{project.root}/.codex/hooks.json:{name}:0:0"]\ntrusted_hash = "sha256:{digest}"\n'
    for config, is_trusted in [("", False), (state, True)]:
        run = project.converse([], trust_hooks=False, codex_config=config)
        assert (RULE in run["first_request"]) == is_trusted
        project.harness("doctor", status=int(not is_trusted))


def dispatches_a_stage(project):
    roles = "".join(f'[roles.{role}]\nclient = "{project.client}"\n' for role in ("scout", "lead", "high-reviewer"))
    (project.root / "Agent/policy.toml").write_text(roles)
    edit = {"shell": "echo x > made.txt"}
    if project.client == "claude":
        edit = {"tool": "Write", "args": {"file_path": "{project}/made.txt", "content": "x\n"}}
    for stage, may_write in [("scout", False), ("lead", True)]:
        argv = ["harness", "dispatch", "Add a file", "--risk", "high", "--execute", "--stage", stage]
        run = project.converse([edit], argv=argv)
        assert "Task: Add a file" in run["first_request"]
        assert (project.root / "made.txt").exists() == may_write, (stage, run["tool_results"])
    assert len(list((project.root / "Agent/.harness/local/attempts").iterdir())) == 2


TESTS = [
    (boots_guards_and_audits, "private", list(PACKAGES)),
    (boots_guards_and_audits, "tracked", list(PACKAGES)),
    (audit_catches_an_unguarded_run, "tracked", list(PACKAGES)),
    (boots_again_after_compaction, "private", ["claude", "codex", "opencode"]),
    (boots_again_after_a_silent_compaction, "private", ["gemini"]),
    (doctor_agrees_with_codex_on_trust, "tracked", ["codex"]),
    (dispatches_a_stage, "private", ["claude", "codex"]),
]


def install():
    if "HARNESS_BIN" not in os.environ:
        subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
        os.environ["HARNESS_BIN"] = str(ROOT / "target/release/harness")
    if "CLIENTS_BIN" not in os.environ:
        subprocess.run(["npm", "install", "--prefix", ROOT / "target/clients", *PACKAGES.values()], check=True)
        os.environ["CLIENTS_BIN"] = str(ROOT / "target/clients/node_modules/.bin")
    programs = [os.environ["HARNESS_BIN"], shutil.which("node")]
    os.environ["CLIENTS_BIN"] += "".join(os.pathsep + os.path.dirname(program) for program in programs)


def main(wanted):
    if set(wanted) - set(PACKAGES):
        return __doc__
    install()
    outcomes = []
    for test, mode, clients in TESTS:
        for client in (client for client in clients if client in (wanted or PACKAGES)):
            with tempfile.TemporaryDirectory() as folder:
                try:
                    test(Project(Path(folder).resolve(), client, *(["--track"] if mode == "tracked" else [])))
                    outcomes.append("ok")
                except AssertionError as error:
                    outcomes.append(f"FAILED: {error}")
            print(f"{client} {mode} {test.__name__}: {outcomes[-1]}", flush=True)
    print(f"{outcomes.count('ok')} passed, {len(outcomes) - outcomes.count('ok')} failed")
    return int(set(outcomes) != {"ok"})


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
