"""Each plugin is installed from a local path by the client itself, and then acts once."""
