for harness_project in PROJECTS; do
  [ -d "$harness_project" ] || echo "note: $harness_project is gone; if it moved, run \`harness connect git\` there" >&2
  [ -f .git ] && [ -d "$harness_project" ] && [ -f "$(git rev-parse --git-common-dir)/../$harness_project/Agent/BOOT.md" ] ||
  [ -f "$harness_project/Agent/BOOT.md" ] || [ -f "$harness_project/Agent/harness.toml" ] || continue
  if command -v harness >/dev/null 2>&1; then
    harness -C "./$harness_project" sync --staged --quiet || exit $?
  elif [ -d "$harness_project/node_modules/md-harness" ] && [ -z "$(git ls-files ":(icase)$harness_project/node_modules")" ]; then
    # Only what npm has installed is run, never what a branch has brought.
    "$harness_project/node_modules/.bin/harness" -C "./$harness_project" sync --staged --quiet || exit $?
  else
    echo "note: harness is not on PATH, so the indexes in Agent/ were not synced" >&2
  fi
done
