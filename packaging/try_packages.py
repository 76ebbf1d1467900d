#!/usr/bin/env python3
"""Install the built packages in each way that users do, and run the main job through each.

Every route gets a scratch home and project, no registry, and a PATH without cargo.
It needs git, `sh`, npm and `pip install -r packaging/requirements.txt`.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from crate import NAME, PACKAGES, ROOT, VERSION, this_platform
from machine import Failure, Machine, expect

IS_WINDOWS = os.name == "nt"
NPX = ["npx", "--no", "harness"]
WITH_SCRIPTS = "--ignore-scripts=false"
WITHOUT_SCRIPTS = "--ignore-scripts"


def wheel(packages: Path) -> Path:
    found = this_platform().wheel_in(packages)
    if not found:
        raise Failure(f"{packages} has no wheel for this machine; run packaging/build_wheel.py")
    return found


def tarball(packages: Path, name: str) -> Path:
    path = packages / f"{name}-{VERSION}.tgz"
    if not path.exists():
        raise Failure(f"{path} is missing; run packaging/build_npm.py")
    return path


def both_tarballs(packages: Path) -> list[Path]:
    return [tarball(packages, NAME), tarball(packages, this_platform().npm_name)]


def by_pip(machine: Machine, packages: Path) -> str:
    environment = machine.home / "venv"
    machine.run(sys.executable, "-m", "venv", environment)
    machine.add_to_path(environment / ("Scripts" if IS_WINDOWS else "bin"))
    machine.run("pip", "install", wheel(packages))

    machine.set_up()
    return machine.work_and_leave()


def by_pipx(machine: Machine, packages: Path) -> str:
    machine.run("pipx", "install", wheel(packages))
    machine.add_to_path(machine.home / ".local/bin")

    machine.set_up()
    return machine.work_and_leave()


def by_uv(machine: Machine, packages: Path) -> str:
    machine.environment["UV_PYTHON"] = sys.executable
    expect(VERSION, machine.run("uvx", "--from", wheel(packages), "harness", "--version"))
    machine.run("uv", "tool", "install", wheel(packages))
    machine.add_to_path(machine.home / ".local/bin")

    machine.set_up()
    return machine.work_and_leave()


def install_globally(machine: Machine, *arguments: str | Path) -> None:
    prefix = machine.home / "npm"
    machine.run("npm", "install", "--global", "--prefix", prefix, *arguments)
    machine.add_to_path(prefix if IS_WINDOWS else prefix / "bin")


def check_without_node(machine: Machine, scripts: str) -> None:
    # There npm's own wrapper starts Node, unless the install script has run.
    if IS_WINDOWS and scripts == WITHOUT_SCRIPTS:
        return

    machine.environment["NODE_OPTIONS"] = "--node-must-not-start"
    machine.check_guard()
    del machine.environment["NODE_OPTIONS"]


def by_npm(scripts: str, machine: Machine, packages: Path) -> str:
    install_globally(machine, scripts, *both_tarballs(packages))
    machine.set_up()
    check_without_node(machine, scripts)

    # As after an upgrade, the package is new and the hooks are old.
    machine.run("npm", "uninstall", "--global", "--prefix", machine.home / "npm", NAME)
    install_globally(machine, scripts, *both_tarballs(packages))
    if scripts == WITHOUT_SCRIPTS:
        machine.check_guard()
    check_without_node(machine, scripts)

    return machine.work_and_leave()


def as_dependency(scripts: str, machine: Machine, packages: Path) -> str:
    (machine.project / "package.json").write_text("{}\n")
    (machine.project / ".gitignore").write_text("node_modules\n")
    machine.run("npm", "install", "--save-dev", scripts, *both_tarballs(packages))
    machine.set_up(NPX)
    check_without_node(machine, scripts)

    # As on a teammate's machine.
    shutil.rmtree(machine.project / "node_modules")
    machine.run("npm", "install", scripts)
    if scripts == WITHOUT_SCRIPTS:
        machine.check_guard()
    check_without_node(machine, scripts)

    return machine.work_and_leave(NPX)


def without_binary(machine: Machine, packages: Path) -> str:
    install_globally(machine, "--omit=optional", tarball(packages, NAME))

    said = machine.run("harness", "init", status=127)
    expect(f"{this_platform().npm_name}@{VERSION}", said)
    return "the missing package is named"


def by_pre_commit(machine: Machine, packages: Path) -> str:
    """The hooks are those of the last commit of this checkout."""
    revision = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    hooks = [{"id": "harness-sync"}, {"id": "harness-lint"}]
    config = {"repos": [{"repo": str(ROOT), "rev": revision, "hooks": hooks}]}
    (machine.project / ".pre-commit-config.yaml").write_text(json.dumps(config))

    machine.environment["PIP_FIND_LINKS"] = packages.as_uri()
    machine.run("uvx", "--python", sys.executable, "--from", wheel(packages), "harness", "init", "--track")
    machine.run("pre-commit", "install")

    # The first try mends the stale index, and stages nothing.
    machine.stage_a_skill()
    expect("Failed", machine.run("git", "commit", "--message", "Add a skill", status=1))
    machine.run("git", "add", "--all")
    machine.commit_an_index()
    return "a stale index stops one commit"


ROUTES: dict[str, Callable[[Machine, Path], str]] = {
    "pip": by_pip,
    "pipx": by_pipx,
    "uv": by_uv,
    "npm": partial(by_npm, WITH_SCRIPTS),
    "npm-no-scripts": partial(by_npm, WITHOUT_SCRIPTS),
    "npm-dependency": partial(as_dependency, WITH_SCRIPTS),
    "npm-dependency-no-scripts": partial(as_dependency, WITHOUT_SCRIPTS),
    "npm-no-binary": without_binary,
    "pre-commit": by_pre_commit,
}


def passes(route: str, packages: Path) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        try:
            report = ROUTES[route](Machine(Path(folder).resolve()), packages)
        except Failure as failure:
            print(f"FAIL  {route}: {failure}", flush=True)
            return False

    print(f"ok    {route}: {report}", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("routes", nargs="*", metavar="ROUTE", help=f"default: all of {', '.join(ROUTES)}")
    parser.add_argument("--packages", type=Path, default=PACKAGES, help="default: target/packages")
    arguments = parser.parse_args()

    if unknown := set(arguments.routes) - set(ROUTES):
        parser.error(f"no such route: {', '.join(sorted(unknown))}")

    results = [passes(route, arguments.packages.resolve()) for route in arguments.routes or ROUTES]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
