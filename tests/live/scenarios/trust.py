"""`doctor` says that hooks are not trusted exactly when the client skips them."""

import hashlib
import json
import re

from project import RULE, Project, scenario


def codex_trust(project: Project) -> str:
    """What Codex records in config.toml when the user trusts each of the project's hooks."""
    file = project.root / ".codex/hooks.json"
    state = ""
    for event, groups in json.loads(file.read_text())["hooks"].items():
        name = re.sub(r"\B(?=[A-Z])", "_", event).lower()
        identity = {**groups[0], "event_name": name, "hooks": [{**groups[0]["hooks"][0], "async": False}]}
        digest = hashlib.sha256(json.dumps(identity, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
        state += f'[hooks.state."{file}:{name}:0:0"]\ntrusted_hash = "sha256:{digest}"\n'
    return state


@scenario("codex", modes=("tracked",))
def doctor_agrees_with_codex(project: Project) -> None:
    for config, is_trusted in [("", False), (codex_trust(project), True)]:
        run = project.converse([], trust_hooks=False, codex_config=config)

        assert (RULE in run["first_request"]) == is_trusted
        project.harness("doctor", status=int(not is_trusted))
