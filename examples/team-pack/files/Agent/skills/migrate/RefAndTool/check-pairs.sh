#!/bin/sh
# Fails if a migration in the given folder has no reverse.
for up in "${1:-migrations}"/*.up.sql; do
  [ ! -e "$up" ] || [ -e "${up%.up.sql}.down.sql" ] || { echo "$up has no reverse"; exit 1; }
done
