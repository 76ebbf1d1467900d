"""A subagent gets the rules but not the whole boot, and the guard binds it."""

from project import BOOT, REFUSAL, RULE, Project, scenario

TASK = "Count the lighthouses."
# The call by which each client starts a subagent and waits for it.
DELEGATE = {
    "claude": {"tool": "Agent", "args": {"description": "Count", "prompt": TASK, "subagent_type": "general-purpose"}},
    "opencode": {"tool": "task", "args": {"description": "Count", "prompt": TASK, "subagent_type": "general"}},
    "copilot": {"tool": "task", "args": {"description": "Count", "prompt": TASK, "name": "n", "agent_type": "task"}},
}


@scenario(*DELEGATE)
def has_the_rules_and_is_guarded(project: Project) -> None:
    run = project.converse([DELEGATE[project.client], {"shell": "ls Agent"}, {"text": "Seven."}])

    first, second = run["requests"][1:3]
    assert TASK in first and BOOT not in first, "this is not a subagent with a brief"
    assert first.count(RULE) == second.count(RULE) == 1, "the subagent does not have the rules once"
    assert REFUSAL in second, "the guard let the subagent list the tree"
