#!/usr/bin/env bash
# Checks other processors and operating systems.
#   tests/platforms.sh aarch64   verifies the golden replays on Arm Linux, under qemu
#   tests/platforms.sh windows   does so under Wine, and plays the demo's story in its export
# With no argument it does both. Needs Debian 12 on x86-64, Rust and micromamba.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=runtime/cross.sh
source runtime/cross.sh

replays=(tests/golden/*.replay.json tests/golden/*/*.replay.json)

verify_aarch64() {
  local target=aarch64-unknown-linux-gnu package options=()
  install_missing g++-aarch64-linux-gnu qemu-user
  # These take minutes to optimise, and no tick runs them.
  for package in naga image image-webp moxcms pxfm basisu draco-core; do
    options+=(--config "profile.release.package.$package.opt-level=0")
  done
  CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
    cross_build --package riposte-game --example verify_replays --target $target --release "${options[@]}"
  qemu-aarch64 -L /usr/aarch64-linux-gnu \
    "$cache/target/$target/release/examples/verify_replays" "${replays[@]}"
}

verify_windows() {
  local out=$cache/export support=$cache/wine-support replay game
  install_missing wine wine64 xvfb xauth
  game=$(./run pack-windows . -o "$out" --json | python3 -c 'import json, sys; print(json.load(sys.stdin)["executable"])')
  x86_64-w64-mingw32-objdump -p "$game" >"$cache/headers.txt"
  grep -q 'Windows GUI' "$cache/headers.txt"
  grep -q 'Resource Directory \[.rsrc\]' "$cache/headers.txt"
  if grep 'DLL Name: lib' "$cache/headers.txt"; then
    exit 1
  fi
  # Rust seeds its hash maps from this library, which Windows has and Wine 8 lacks.
  mkdir -p "$support"
  x86_64-w64-mingw32-gcc-win32 -shared -x c -o "$support/bcryptprimitives.dll" - <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) {
  return RtlGenRandom(bytes, count);
}
C
  export WINEPREFIX=$cache/wine WINEDEBUG=-all WINEPATH=$support
  for replay in "${replays[@]}"; do
    wine "$game" "$([[ $replay == */workshop/* ]] && dirname "$replay" || echo .)" --headless --replay "$replay"
  done
  cargo build --locked --workspace --examples
  "${CARGO_TARGET_DIR:-target}/debug/examples/record_story" "$cache/story.replay.json"
  xvfb-run --auto-servernum wine "$game" --size 320x180 --replay "$cache/story.replay.json"
}

[ $# -gt 0 ] || set -- aarch64 windows
for platform in "$@"; do
  echo "== $platform"
  case $platform in
    aarch64) verify_aarch64 ;;
    windows) verify_windows ;;
    *)
      echo "usage: tests/platforms.sh [aarch64] [windows]" >&2
      exit 2
      ;;
  esac
done
