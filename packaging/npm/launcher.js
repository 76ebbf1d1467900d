#!/usr/bin/env node
// Runs the binary, until the binary has taken this file's place.
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");

const { findBinary, replaceLauncher } = require("../binary.js");

// A shell's status for a missing program. To some clients, 2 would deny a call.
const NOT_FOUND = 127;

// A link runs whatever is here. A wrapper script, which pnpm makes, and npm on
// Windows, would hand the binary to Node.
function isStartedByLink() {
  const entry = fs.lstatSync(process.argv[1], { throwIfNoEntry: false });
  return entry?.isSymbolicLink();
}

function run() {
  const binary = findBinary();
  if (isStartedByLink()) replaceLauncher(binary);

  const result = spawnSync(binary, process.argv.slice(2), { stdio: "inherit" });
  if (result.error) throw result.error;
  if (result.signal) process.kill(process.pid, result.signal);

  return result.status ?? 1;
}

try {
  process.exitCode = run();
} catch (error) {
  console.error(`error: ${error.message}`);
  process.exitCode = NOT_FOUND;
}
