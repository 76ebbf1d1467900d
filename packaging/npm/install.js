// The install script. The package also works where it is not run.
const { findBinary, replaceLauncher } = require("./binary.js");

// Other package managers may have decided already to start the file with Node.
const isNpm = process.env.npm_config_user_agent?.startsWith("npm/");

try {
  if (isNpm) replaceLauncher(findBinary());
} catch (error) {
  // A missing tool must not stop the install of a whole project.
  console.error(`warning: ${error.message}`);
}
