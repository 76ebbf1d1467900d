"""Each plugin is installed from a local path by the client itself, and then acts once."""

import json
import shlex
import shutil
from typing import Any

from mock_model import Json
from project import REFUSAL, ROOT, RULE, Project, scenario
from scenarios.trust import codex_trust

CLIENTS = ("claude", "codex", "copilot", "gemini")
MARKETPLACE = shlex.quote(str(ROOT))
INSTALL = {
    "claude": f"claude plugin marketplace add {MARKETPLACE} && claude plugin install harness@harness",
    "codex": f"codex plugin marketplace add {MARKETPLACE} && codex plugin add harness@harness",
    "copilot": f"copilot plugin marketplace add {MARKETPLACE} && copilot plugin install harness@harness",
    "gemini": f"echo y | gemini extensions install {MARKETPLACE}/plugins/gemini --consent",
}
CODEX_CONFIG = ".codex/config.toml"


def install(project: Project) -> None:
    project.converse([], argv=["sh", "-c", INSTALL[project.client]], codex_plugins=True)


def converse(project: Project, steps: list[Json], **options: Any) -> Json:
    """The runner writes Codex's settings anew for each run, so the plugin is put back, with its hooks approved."""
    if project.client != "codex":
        return project.converse(steps, **options)

    config = (project.home / CODEX_CONFIG).read_text()
    config = config[config.index("[marketplaces.harness]") :]
    config += codex_trust(ROOT / "plugins/codex/hooks/hooks.json", "harness@harness:hooks/hooks.json")
    if (wiring := project.root / ".codex/hooks.json").exists():
        config += codex_trust(wiring, str(wiring))
    return project.converse(steps, codex_config=config, codex_plugins=True, trust_hooks=False, **options)


def assert_acts_once(run: Json) -> None:
    for request in run["requests"]:
        assert request.count(RULE) == 1, f"the boot is there {request.count(RULE)} times"

    refusals = run["tool_results"][0]["result"].count(REFUSAL)
    assert refusals == 1, f"the listing is refused {refusals} times"


@scenario(*CLIENTS, modes=("tracked",))
def alone_it_boots_once_and_guards(project: Project) -> None:
    project.disconnect()
    install(project)

    # Gemini needs the folder's trust for any run. The others need none for a plugin.
    assert_acts_once(converse(project, [{"shell": "ls Agent"}], trust=project.client == "gemini"))

    report = project.harness("doctor")
    (examined,) = [each for each in report["clients"] if each["name"] == project.client]
    assert examined["connected"] and "wired by the plugin" in json.dumps(examined), examined


@scenario(*CLIENTS, modes=("tracked",))
def beside_the_projects_wiring_it_acts_once(project: Project) -> None:
    install(project)
    run = converse(project, [{"shell": "ls Agent"}, {"shell": "ls Agent"}], env={"HARNESS_LOG": "debug"})

    assert_acts_once(run)
    assert REFUSAL in run["tool_results"][1]["result"], "the same listing passed the second time"
    log = (project.root / "Agent/.harness/local/hook.log").read_text()
    assert "another hook entry has just answered" in log, "only one of the two routes was live"


@scenario(*CLIENTS, modes=("tracked",))
def without_a_harness_it_is_silent(project: Project) -> None:
    project.harness("uninstall", "--yes")
    shutil.rmtree(project.root / "Agent", ignore_errors=True)
    (project.root / "Agent").mkdir()
    (project.root / "Agent/unrelated.txt").touch()
    before = set(project.root.rglob("*"))
    install(project)

    run = converse(project, [{"shell": "ls Agent"}])

    assert "unrelated.txt" in run["tool_results"][0]["result"]
    assert "Quest.md" not in run["last_request"] and RULE not in run["last_request"]
    assert set(project.root.rglob("*")) == before
