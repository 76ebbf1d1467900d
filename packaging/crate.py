"""What the packaging scripts know of the crate, and of the platforms that it is released for."""

import platform
import re
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ROOT / "target" / "packages"


def field(key: str) -> str:
    """A string under `[package]` in Cargo.toml. pre-commit may run us on a Python that has no tomllib."""
    manifest = (ROOT / "Cargo.toml").read_text(encoding="utf-8")
    return re.findall(rf'^{key} = "(.*)"$', manifest, re.MULTILINE)[0]


NAME = field("name")
VERSION = field("version")
# The name as the file of a wheel spells it.
WHEEL_NAME = NAME.replace("-", "_")


class Platform(NamedTuple):
    """`os` and `cpu` are in Node's words, and `wheel_tag` is a glob."""

    target: str
    os: str
    cpu: str
    wheel_tag: str

    @property
    def binary(self) -> str:
        return "harness.exe" if self.os == "win32" else "harness"

    @property
    def npm_name(self) -> str:
        return f"{NAME}-{self.os}-{self.cpu}"

    def wheel_in(self, folder: Path) -> "Path | None":
        return next(folder.glob(f"{WHEEL_NAME}-{VERSION}-py3-none-{self.wheel_tag}.whl"), None)


PLATFORMS = [
    Platform("x86_64-unknown-linux-musl", "linux", "x64", "*linux*_x86_64"),
    Platform("aarch64-unknown-linux-musl", "linux", "arm64", "*linux*_aarch64"),
    Platform("x86_64-apple-darwin", "darwin", "x64", "macosx*_x86_64"),
    Platform("aarch64-apple-darwin", "darwin", "arm64", "macosx*_arm64"),
    Platform("x86_64-pc-windows-msvc", "win32", "x64", "win_amd64"),
]
CPUS = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64", "arm64": "arm64"}


def this_platform() -> Platform:
    cpu = CPUS.get(platform.machine().lower())
    for known in PLATFORMS:
        if known.os == sys.platform and known.cpu == cpu:
            return known

    sys.exit(f"there is no package for {sys.platform} on {platform.machine()}; use `cargo install --path .`")
