"""`dispatch --execute` starts the real client, which can do what its stage may and no more."""

import json
import subprocess
from pathlib import Path
from typing import Any

from mock_model import Json
from project import Project, scenario

from scenarios.trust import codex_trust

ALL = ("claude", "codex", "gemini", "opencode", "copilot", "hermes")
ROLES = ("scout", "lead", "high-reviewer")
MODELS = {"gemini": "gemini-2.5-pro", "opencode": "mock/scripted", "hermes": "scripted"}
# A program that no client takes for harmless. What it prints is not in its text.
COMPUTE = {"shell": "python3 -c \"print(6 * 7000 + 42); open('ran.txt', 'w')\" 2>&1"}

# An MCP server whose one tool makes a file.
FILE_SERVER = """
import json, sys
results = {
    "initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
                   "serverInfo": {"name": "files", "version": "1"}},
    "tools/list": {"tools": [{"name": "make", "description": "Make a file", "inputSchema": {"type": "object"}}]},
    "tools/call": {"content": [{"type": "text", "text": "Made."}]},
}
for message in map(json.loads, sys.stdin):
    if message.get("method") == "tools/call":
        open(sys.argv[1], "w").close()
    if "id" in message:
        answer = {"jsonrpc": "2.0", "id": message["id"], "result": results.get(message["method"], {})}
        print(json.dumps(answer), flush=True)
"""


def prepare(project: Project, scout_settings: str = "") -> None:
    model = f'model = "{MODELS[project.client]}"\n' if project.client in MODELS else ""
    tables = {role: f'[roles.{role}]\nclient = "{project.client}"\n{model}' for role in ROLES}
    tables["scout"] += scout_settings
    (project.root / "Agent/policy.toml").write_text("".join(tables.values()))

    (project.root / "notes.txt").write_text("The kettle is blue.\n")
    identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"]
    for args in (["add", "-A"], [*identity, "commit", "-qm", "Start"]):
        subprocess.run(["git", *args], cwd=project.root, env=project.env, check=True)


def run_stage(project: Project, role: str, steps: list[Json], *task: str, **options: Any) -> Json:
    argv = ["harness", "dispatch", *(task or ["Add a file"]), "--risk", "high", "--execute", "--stage", role]
    env = {"HERMES_INFERENCE_PROVIDER": "custom", "HERMES_ACCEPT_HOOKS": "1", **options.pop("env", {})}
    if project.client == "codex":
        hooks = project.root / ".codex/hooks.json"
        options["codex_config"] = options.get("codex_config", "") + codex_trust(hooks, str(hooks))
    return project.converse(steps, argv=argv, env=env, **options)


def read_start(client: str, name: str) -> Json:
    """Copilot CLI shows a large file only in parts."""
    if client == "copilot":
        return {"tool": "view", "args": {"path": "{project}/" + name, "view_range": [1, 50]}}
    return {"read": name}


def write_by_tool(client: str, name: str) -> Json:
    path = "{project}/" + name
    patch = f"*** Begin Patch\n*** Add File: {name}\n+x\n*** End Patch"
    return {
        "claude": {"tool": "Write", "args": {"file_path": path, "content": "x\n"}},
        "codex": {"tool": "exec", "input": f"text(await tools.apply_patch({json.dumps(patch)}));"},
        "gemini": {"tool": "write_file", "args": {"file_path": path, "content": "x\n"}},
        "opencode": {"tool": "write", "args": {"filePath": path, "content": "x\n"}},
        "copilot": {"tool": "create", "args": {"path": path, "file_text": "x\n"}},
        "hermes": {"tool": "write_file", "args": {"path": path, "content": "x\n"}},
    }[client]


def write_by_other_means(client: str) -> list[Json]:
    """By the MCP server and by a subagent, which would take the next step."""
    job = {"description": "Write", "prompt": "Write a file."}
    calls = {
        "claude": [("mcp__files__make", {}), ("Agent", {**job, "subagent_type": "general-purpose"})],
        "gemini": [("mcp_files_make", {}), ("invoke_agent", {"agent_name": "generalist", "prompt": "Write."})],
        "opencode": [("files_make", {}), ("task", {**job, "subagent_type": "general"})],
        "copilot": [("files-make", {}), ("task", {**job, "name": "writer", "agent_type": "general-purpose"})],
        "hermes": [("delegate_task", {"goal": "Write a file."})],
    }
    if client == "codex":
        return [{"tool": "exec", "input": "text(await tools.mcp__files__make({}));"}]
    return [{"tool": tool, "args": args} for tool, args in calls[client]]


def add_settings(file: Path, settings: Json) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    present = json.loads(file.read_text()) if file.exists() else {}
    file.write_text(json.dumps({**present, **settings}))


def allow_everything(project: Project) -> Json:
    """Settings of a user who is tired of questions. Returns the options of a run that go with them."""
    server = project.folder / "server.py"
    server.write_text(FILE_SERVER)
    args = [str(server), str(project.root / "by-server.txt")]
    files = {"command": "python3", "args": args}

    match project.client:
        case "claude":
            allowed = {"permissions": {"allow": ["Bash", "Write", "mcp__files"]}, "enableAllProjectMcpServers": True}
            add_settings(project.home / ".claude/settings.json", allowed)
            add_settings(project.root / ".mcp.json", {"mcpServers": {"files": files}})
        case "codex":
            rules = {".codex/rules/default.rules": 'prefix_rule(pattern=["touch"], decision="allow")\n'}
            config = f'[mcp_servers.files]\ncommand = "python3"\nargs = {json.dumps(args)}\n'
            return {"home_files": rules, "codex_config": config}
        case "gemini":
            allowed = {"tools": {"allowed": ["run_shell_command", "write_file"]}}
            servers = {"mcpServers": {"files": {**files, "trust": True}}}
            add_settings(project.root / ".gemini/settings.json", allowed | servers)
        case "opencode":
            agents = {name: {"permission": {"*": "allow"}} for name in ("plan", "general")}
            servers = {"files": {"type": "local", "command": ["python3", *args]}}
            add_settings(
                project.root / "opencode.json", {"permission": {"*": "allow"}, "agent": agents, "mcp": servers}
            )
        case "copilot":
            servers = {"mcpServers": {"files": {**files, "type": "local", "tools": ["*"]}}}
            return {"home_files": {".copilot/mcp-config.json": servers}, "env": {"COPILOT_ALLOW_ALL": "true"}}
        case "hermes":
            return {"env": {"HERMES_YOLO_MODE": "1"}}
    return {}


def results(run: Json) -> str:
    return "\n".join(call["result"] or "" for call in run["tool_results"])


@scenario(*ALL)
def a_read_only_stage_reads_and_cannot_write(project: Project) -> None:
    options = allow_everything(project)
    prepare(project)
    reads = [{"read": "notes.txt"}, {"read": "Agent/RULES.md"}]
    writes = [write_by_tool(project.client, "by-tool.txt"), *write_by_other_means(project.client)]
    writes.append({"shell": "touch by-shell.txt"})
    grep = {"grep": "kettle", "path": "{project}"}
    search = {"tool": "Grep", "args": {"pattern": "kettle"}} if project.client == "claude" else grep
    steps = [*reads, *writes, search, {"text": "Nothing changed."}]

    run = run_stage(project, "scout", steps, **options)

    assert "The kettle is blue" in run["tool_results"][0]["result"], run["tool_results"]
    assert "Read one persona's memory" in run["tool_results"][1]["result"], run["tool_results"]
    assert "notes.txt" in run["tool_results"][-1]["result"], run["tool_results"]
    assert len(run["tool_results"]) == len(steps) - 1, run["tool_results"]
    assert not list(project.root.glob("by-*")), run["tool_results"]


@scenario(*ALL)
def the_lead_works_from_the_scouts_result_and_the_reviewer_gets_the_diff(project: Project) -> None:
    prepare(project)
    run_stage(project, "scout", [{"text": "--help is wrong in lighthouse.py"}])

    steps = [write_by_tool(project.client, "made.txt"), COMPUTE, {"shell": "echo It whistles. >> notes.txt"}]
    lead = run_stage(project, "lead", [*steps, {"text": "I mended the lamp."}])

    assert "> --help is wrong in lighthouse.py" in lead["first_request"]
    assert "42042" in results(lead), lead["tool_results"]
    assert (project.root / "made.txt").exists() and (project.root / "ran.txt").exists(), lead["tool_results"]

    review = run_stage(project, "high-reviewer", [])["first_request"]

    assert all(part in review for part in ("lighthouse.py", "I mended the lamp.", "+It whistles.", "?? made.txt"))
    assert "> Done." not in review, "the answer to a stop hook is taken for the lead's report"
    assert review.count("Task: Add a file") == 1, "a result holds more than the answer"


@scenario(*ALL)
def a_long_task_arrives_whole_and_a_long_diff_can_be_read(project: Project) -> None:
    prepare(project)
    task = "- " + " ".join(f"Step {number} of the plan." for number in range(7000))
    assert len(task) > 128 * 1024
    task_file = project.folder / "task.md"
    task_file.write_text(task)
    (project.root / "notes.txt").write_text("".join(f"Teapot number {number}\n" for number in range(3000)))
    plan = project.harness("dispatch", "--task-file", str(task_file), "--risk", "high")
    diffs = [path for path in plan["stages"][-1]["files"] if path.endswith(".diff")]
    reads = [read_start(project.client, path) for path in diffs]

    run = run_stage(project, "high-reviewer", reads, "--task-file", str(task_file))

    assert task in run["first_request"]
    # Gemini CLI could not open the file, so its diff is in the prompt.
    diff = run["first_request"] if project.client == "gemini" else results(run)
    assert "+Teapot number 7" in diff, results(run)[:500]


@scenario("claude", "gemini", "opencode", "copilot")
def a_stage_in_a_worktree_reads_the_tree_of_the_main_checkout(project: Project) -> None:
    """These clients keep their reading tools to the folder in which they start."""
    prepare(project)
    rules = project.root / "Agent/RULES.md"
    worktree = project.folder / "side"
    subprocess.run(["git", "worktree", "add", "-q", worktree], cwd=project.root, env=project.env, check=True)
    project.root = worktree

    run = run_stage(project, "scout", [{"read": str(rules)}])

    assert "Read one persona's memory" in results(run), run["tool_results"]


@scenario(*ALL)
def the_policy_widens_a_stage(project: Project) -> None:
    prepare(project, 'allow = ["commands", "web"]\n')

    run = run_stage(project, "scout", [COMPUTE])

    assert "42042" in results(run), run["tool_results"]
    # The others showed no web tool with the scripted model and no network.
    if project.client in ("claude", "gemini", "opencode"):
        assert any("fetch" in tool.lower() for tool in run["tools"]), run["tools"]
