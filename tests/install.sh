#!/usr/bin/env bash
# Installs Riposte from a release archive, and from git, and uses each far from the checkout.
# The git install takes what is committed. It needs Xvfb and xdotool, and builds twice in release.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -rf "$scratch"' EXIT
Xvfb -displayfd 3 -screen 0 1600x900x24 3>"$scratch/display" 2>/dev/null &

try_out() {
  local riposte=$1/riposte
  DISPLAY=:$(cat "$scratch/display") XDG_DATA_HOME=$scratch/data
  export DISPLAY XDG_DATA_HOME
  cd "$(mktemp -d -p "$scratch")"

  "$riposte" new project --template demo
  "$riposte" test project | tail -n 1
  "$riposte" run project --ticks 5 --screenshot title.png
  test -s title.png

  "$riposte" project &
  local editor=$!
  timeout 120 xdotool search --sync --onlyvisible --name 'Riposte demo' >/dev/null
  sleep 5
  kill "$editor"
  wait "$editor" || true

  local play=(--headless --ticks 120 --json) expected
  expected=$("$riposte" run project "${play[@]}")
  "$riposte" pack project -o export
  rm -r project
  test "$(export/riposte-demo "${play[@]}")" = "$expected"
  test "$(du -sm export | cut -f 1)" -le 76 # MiB, which is under 80 MB
  du -sb export export.zip
  "$riposte" bench start export/riposte-demo
  echo "$riposte works"
}

tar -xzf "$("$root/release")" -C "$scratch"
try_out "$scratch"/riposte-*

# The dependencies that the archive has built are used again.
cargo install --quiet --locked --git "file://$root" --root "$scratch/installed" \
  --target-dir "${CARGO_TARGET_DIR:-$root/target}" riposte riposte-player
try_out "$scratch/installed/bin"
