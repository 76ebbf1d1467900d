"""`dispatch --execute` starts the real client, which can do what its stage may and no more."""

from project import Project, scenario


@scenario("claude", "codex")
def only_a_writing_stage_writes(project: Project) -> None:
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
