"""The model has the boot exactly once: at the start, after a resume and after a compaction."""

from project import COMPACTED, RULE, Project, scenario


def assert_one_boot(request: str, when: str) -> None:
    assert request.count(RULE) == 1, f"the boot is there {request.count(RULE)} times {when}"


@scenario("claude", "codex", "gemini", "opencode", "copilot", "hermes")
def once_at_the_start_and_after_a_resume(project: Project) -> None:
    for request in project.converse([{"shell": "echo one"}])["requests"]:
        assert_one_boot(request, "at the start")

    for request in project.converse([{"shell": "echo two"}], prompt="Go on.", resume=True)["requests"]:
        assert "echo one" in request or "one" in request.split(), "it did not resume"
        assert_one_boot(request, "after a resume")


@scenario("claude", "codex", "opencode")
def once_after_a_compaction(project: Project) -> None:
    steps = [{"shell": "echo one", "input_tokens": 990_000}, {"text": "<summary>So far.</summary>"}]
    run = project.converse([*steps, {"shell": "echo two"}])

    assert COMPACTED in run["last_request"]
    assert_one_boot(run["last_request"], "after a compaction")


@scenario("gemini")
def once_after_a_silent_compaction(project: Project) -> None:
    """Gemini compacts only what came before a prompt, and tells no hook."""
    project.converse([{"shell": "seq 3000"}])
    run = project.converse([{"shell": "echo one", "input_tokens": 990_000}, {"shell": "echo two"}], resume=True)

    assert "Mock summary" in run["last_request"], "it did not compact"
    assert RULE in run["last_request"] and run["last_request"].count(COMPACTED) == 1
