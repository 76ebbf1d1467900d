"""A skill is suggested, a traversal is denied, and the audit sees what happened."""

from project import BOOT, REFUSAL, RULE, Project, scenario


@scenario("claude", "codex", "gemini", "opencode", "copilot", "hermes", modes=("private", "tracked"))
def suggests_denies_and_audits(project: Project) -> None:
    run = project.converse([{"shell": "ls Agent"}, {"read": "Agent/skills/coding/SKILL.md"}])

    first = run["first_request"]
    assert RULE in first and BOOT in first, "the boot is not in the first request"
    assert "Agent/skills/coding/SKILL.md" in first, "the fitting skill is not suggested"
    assert "review-list.md" not in first, "the client lists the tree by itself"

    listing, skill = (call["result"] for call in run["tool_results"])
    assert REFUSAL in listing, listing
    assert "Read your whole diff" in skill, skill

    (session,) = project.harness("audit", run["transcript"])["sessions"]
    assert session["client"] == project.client and session["compliant"], session
    assert any("denied" in note for note in session["notes"]) and session["tokens"]["input"] > 0, session
    # To find the newest session of the others, the client would run outside the namespaces.
    if project.client not in ("opencode", "hermes"):
        assert project.harness("audit")["sessions"] == [session]

    uses = {row["name"]: row["uses"] for row in project.harness("skill", "report")["skills"]}
    assert uses["coding"] == 1, uses


@scenario("claude", "codex", "gemini", "opencode", "copilot", "hermes", modes=("tracked",))
def audit_catches_an_unguarded_run(project: Project) -> None:
    project.disconnect()
    run = project.converse([{"shell": "ls Agent"}])

    (session,) = project.harness("audit", run["transcript"], status=1)["sessions"]
    assert {"boot-step-skipped", "directory-listed"} <= {finding["rule"] for finding in session["findings"]}, session
