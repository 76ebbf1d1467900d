// Finds this platform's binary, and puts it in the place of the launcher.
const fs = require("node:fs");
const path = require("node:path");

const manifest = require("./package.json");

const LAUNCHER = path.join(__dirname, manifest.bin.harness);

// It throws an error that tells the user what to do.
function findBinary() {
  const { name, version, optionalDependencies } = manifest;
  const platform = `${process.platform}-${process.arch}`;
  const wanted = `${name}-${platform}`;

  if (!optionalDependencies[wanted]) {
    throw new Error(
      `${name} has no binary for ${platform}; build one with ` +
        `\`cargo install\`, as ${path.join(__dirname, "README.md")} says`,
    );
  }

  const folder = folderOf(wanted, version);
  if (!folder) {
    throw new Error(
      `the package ${wanted}@${version}, which holds the binary, is not ` +
        `installed; install ${name} again without \`--omit=optional\`, ` +
        `or install both packages with one command`,
    );
  }

  const file = process.platform === "win32" ? "harness.exe" : "harness";
  return path.join(folder, "bin", file);
}

function folderOf(name, version) {
  try {
    const file = require.resolve(`${name}/package.json`);
    return require(file).version === version ? path.dirname(file) : undefined;
  } catch {
    return undefined;
  }
}

// Node takes many times longer to start than a hook takes to run.
function replaceLauncher(binary) {
  const draft = `${LAUNCHER}.${process.pid}`;

  try {
    fs.copyFileSync(binary, draft, fs.constants.COPYFILE_FICLONE);
    fs.renameSync(draft, LAUNCHER);
  } catch {
    // The folder may be someone else's. The launcher works too, only slower.
    fs.rm(draft, () => {});
  }
}

module.exports = { findBinary, replaceLauncher };
