#!/usr/bin/env python3
"""Pack the npm packages: the one that users name, and one with the binary of each wheel in the folder.

Run build_wheel.py first. Nothing is compiled again, so pip and npm install the same binary.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from crate import NAME, PACKAGES, PLATFORMS, ROOT, VERSION, WHEEL_NAME, Platform, field, this_platform

SOURCES = ROOT / "packaging/npm"
# The binary takes this file's place, and on Windows it runs only under such a name.
LAUNCHER = "bin/harness.exe"


def pack(manifest: dict[str, object], files: dict[str, bytes], out: Path) -> None:
    common = {
        "version": VERSION,
        "license": field("license"),
        "repository": {"type": "git", "url": f"git+{field('repository')}.git"},
        # Yarn can't run a program from inside its zip files.
        "preferUnplugged": True,
    }
    files = {
        "package.json": json.dumps(manifest | common, indent=2).encode() + b"\n",
        "LICENSE": (ROOT / "LICENSE").read_bytes(),
        **files,
    }

    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            path = Path(folder, name)
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content)
            path.chmod(0o755 if name.startswith("bin/") else 0o644)

        npm = shutil.which("npm") or sys.exit("`npm` is not on PATH; install Node.js")
        subprocess.run([npm, "pack", "--loglevel=warn", "--pack-destination", out], cwd=folder, check=True)


def pack_main(out: Path) -> None:
    manifest = {
        "name": NAME,
        "description": field("description"),
        "type": "commonjs",
        "bin": {"harness": LAUNCHER},
        # Not `postinstall`: npm must see the binary when it writes its .cmd file on Windows.
        "scripts": {"preinstall": "node install.js"},
        "engines": {"node": ">=18"},
        "optionalDependencies": {known.npm_name: VERSION for known in PLATFORMS},
    }
    files = {
        LAUNCHER: (SOURCES / "launcher.js").read_bytes(),
        "binary.js": (SOURCES / "binary.js").read_bytes(),
        "install.js": (SOURCES / "install.js").read_bytes(),
        "README.md": (ROOT / "README.md").read_bytes(),
    }
    pack(manifest, files, out)


def pack_binary(platform: Platform, binary: bytes, out: Path) -> None:
    manifest = {
        "name": platform.npm_name,
        "description": f"The binary of {NAME} for {platform.os} on {platform.cpu}. Install {NAME} instead.",
        "os": [platform.os],
        "cpu": [platform.cpu],
    }
    pack(manifest, {f"bin/{platform.binary}": binary}, out)


def binaries_of_wheels(folder: Path) -> dict[Platform, bytes]:
    binaries = {}
    for platform in PLATFORMS:
        if wheel := platform.wheel_in(folder):
            with zipfile.ZipFile(wheel) as archive:
                binaries[platform] = archive.read(f"{WHEEL_NAME}-{VERSION}.data/scripts/{platform.binary}")

    return binaries


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=PACKAGES, help="the folder of the wheels; default: target/packages")
    parser.add_argument("--binary", type=Path, help="pack this binary for this machine, instead of the wheels'")
    arguments = parser.parse_args()
    out = arguments.out.resolve()

    binaries = {this_platform(): arguments.binary.read_bytes()} if arguments.binary else binaries_of_wheels(out)
    if not binaries:
        sys.exit(f"{out} has no wheel of version {VERSION}; run packaging/build_wheel.py first")

    out.mkdir(parents=True, exist_ok=True)
    for platform, binary in binaries.items():
        pack_binary(platform, binary, out)
    pack_main(out)


if __name__ == "__main__":
    main()
