"""`doctor` says that hooks are not trusted exactly when the client skips them."""

import hashlib
import json
import re
from pathlib import Path

from project import RULE, Project, scenario


def codex_trust(file: Path, source: str) -> str:
    """What Codex records in config.toml when the user trusts each hook of a file, which it calls `source`."""
    state = ""
    for event, groups in json.loads(file.read_text())["hooks"].items():
        name = re.sub(r"\B(?=[A-Z])", "_", event).lower()
        identity = {**groups[0], "event_name": name, "hooks": [{**groups[0]["hooks"][0], "async": False}]}
        digest = hashlib.sha256(json.dumps(identity, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
        state += f'[hooks.state."{source}:{name}:0:0"]\ntrusted_hash = "sha256:{digest}"\n'
    return state


@scenario("codex", modes=("tracked",))
def doctor_agrees_with_codex(project: Project) -> None:
    file = project.root / ".codex/hooks.json"
    for config, is_trusted in [("", False), (codex_trust(file, str(file)), True)]:
        run = project.converse([], trust_hooks=False, codex_config=config)

        assert (RULE in run["first_request"]) == is_trusted
        project.harness("doctor", status=int(not is_trusted))


@scenario("copilot")
def doctor_agrees_with_copilot(project: Project) -> None:
    for folders, is_trusted in [([], False), ([str(project.folder)], True)]:
        run = project.converse([], home_files={".copilot/config.json": {"trustedFolders": folders}})

        assert (RULE in run["first_request"]) == is_trusted
        assert ("not trusted" not in json.dumps(project.harness("doctor"))) == is_trusted


@scenario("gemini")
def doctor_agrees_with_gemini(project: Project) -> None:
    above = {str(project.folder / "run"): "TRUST_PARENT"}
    for rules, is_trusted in [({**above, str(project.root): "DO_NOT_TRUST"}, False), (above, True)]:
        args = [] if is_trusted else ["--skip-trust"]
        run = project.converse([], args=args, home_files={".gemini/trustedFolders.json": rules})

        assert (RULE in run["first_request"]) == is_trusted
        assert ("not recorded as trusted" not in json.dumps(project.harness("doctor"))) == is_trusted
