"""What only Hermes does: a lasting shell, compaction with no event, consent, and files that it rewrites."""

import json

from project import BOOT, COMPACTED, REFUSAL, RULE, Project, scenario

TASK = "Count the lighthouses."
CHAT = "hermes chat -Q -q Start. --provider custom -m scripted --accept-hooks"


def complaints(project: Project) -> str:
    (findings,) = [client["findings"] for client in project.harness("doctor")["clients"] if client["name"] == "hermes"]
    return " ".join(finding["message"] for finding in findings if finding["state"] != "fine")


@scenario("hermes")
def the_guard_follows_its_shell(project: Project) -> None:
    search = {"tool": "search_files", "args": {"pattern": "*.md", "target": "files"}}
    from_workdir = {"tool": "terminal", "args": {"command": "pwd", "workdir": "Agent"}}
    calls = [
        ({"shell": "cd Agent && ls"}, True),
        ({"shell": "false && cd Agent"}, False),
        ({"shell": "ls"}, False),
        ({"shell": "cd Agent"}, False),
        ({"shell": "ls"}, True),
        (search, True),
        ({"shell": "cd .."}, False),
        (from_workdir, False),
        ({"shell": "ls -a"}, True),
    ]
    run = project.converse([step for step, _ in calls])
    for call, (_, is_denied) in zip(run["tool_results"], calls, strict=True):
        assert (REFUSAL in call["result"]) == is_denied, call

    # The conversation has ended inside Agent/, and a resume starts a new shell.
    run = project.converse([{"shell": "ls"}, {"shell": "ls Agent"}], resume=True)
    at_root, listing = (call["result"] for call in run["tool_results"])
    assert "Quest.md" in at_root and REFUSAL in listing, run["tool_results"]


@scenario("hermes")
def a_subagent_has_the_rules_and_its_parents_folder(project: Project) -> None:
    """The subagent runs in the background, so the parent sleeps while it takes the next steps."""
    delegate = {"calls": [{"tool": "delegate_task", "args": {"goal": TASK}}, {"shell": "sleep 20"}]}
    run = project.converse([{"shell": "cd Agent"}, delegate, {"shell": "ls"}, {"text": "Seven."}])

    own = [request for request in run["requests"] if BOOT not in request]
    assert own and all(TASK in request and request.count(RULE) == 1 for request in own), "it lacks its brief"
    assert REFUSAL in own[-1], "the guard let the subagent list the tree"

    sessions = project.harness("audit", run["transcript"])["sessions"]
    assert len(sessions) == 2 and all(session["compliant"] for session in sessions), sessions


@scenario("hermes")
def one_boot_after_a_compaction(project: Project) -> None:
    with (project.home / ".hermes/config.yaml").open("a") as config:
        config.write("model: {context_length: 70000}\ncompression: {protect_last_n: 2}\n")
    long_steps = [{"shell": f"seq {n}0000 {n}4000", "input_tokens": 69_000 if n > 3 else 100} for n in range(1, 10)]

    # The latest prompt, and so its boot, outlasts any compaction.
    kept = project.converse(long_steps[:5])["last_request"]
    assert "CONTEXT COMPACTION" in kept and RULE in kept, "it did not compact"

    run = project.converse(long_steps, prompt="Count on.", resume=True)
    assert run["first_request"].count(RULE) == 1 and COMPACTED not in run["first_request"]
    assert RULE not in run["requests"][len(long_steps)], "no compaction dropped the boot"

    for _ in range(2):
        run = project.converse([], prompt="Go on.", resume=True)
        assert run["last_request"].count(RULE) == run["last_request"].count(COMPACTED) == 1

    (session,) = project.harness("audit", run["transcript"])["sessions"]
    assert session["compliant"], session


@scenario("hermes")
def doctor_knows_when_consent_is_lacking(project: Project) -> None:
    assert RULE not in project.converse([], trust_hooks=False)["first_request"]
    assert "consent" in complaints(project)

    project.converse([])
    assert "consent" not in complaints(project)
    assert RULE in project.converse([], trust_hooks=False)["first_request"]


@scenario("hermes")
def keeps_its_identity_and_gets_the_pointer(project: Project) -> None:
    assert "You are Hermes Agent" in project.converse([])["first_request"]

    project.harness("connect", "hermes", *project.scope)
    request = project.converse([])["first_request"]
    assert "You are Hermes Agent" in request and "~/.config/harness/AGENTS.md" in request


@scenario("hermes")
def disconnects_after_it_has_saved_its_config(project: Project) -> None:
    config = project.home / ".hermes/config.yaml"
    project.converse([], argv=["sh", "-c", "hermes config set display.compact true && " + CHAT])
    assert "#" not in config.read_text() and "harness hook" in config.read_text(), "it did not rewrite the file"

    project.disconnect()
    assert "hook" not in config.read_text() and "compact: true" in config.read_text(), config.read_text()


@scenario("hermes")
def a_moved_folder_is_followed(project: Project) -> None:
    project.disconnect()
    moved = {"HERMES_HOME": str(project.folder / "moved")}
    project.env.update(moved)
    project.harness("connect", "hermes", *project.scope)

    run = project.converse([], env=moved, argv=["sh", "-c", f"{CHAT} >&2 && harness audit --json"])

    (session,) = json.loads(run["stdout"])["sessions"]
    assert RULE in run["first_request"] and session["client"] == "hermes" and session["compliant"], session
    assert "consent" not in complaints(project) and not (project.home / ".hermes").exists()
