#!/usr/bin/env bash
# Verifies the golden replays on another processor and another operating system.
#   tests/platforms.sh aarch64   a release build for Arm Linux, under qemu
#   tests/platforms.sh windows   an unoptimised build for Windows, under Wine
# With no argument it does both. Needs Debian 12 on x86-64, Rust and micromamba.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cache=${XDG_CACHE_HOME:-$HOME/.cache}/riposte/platforms
export CARGO_TARGET_DIR=$cache/target CARGO_INCREMENTAL=0
replays=(tests/golden/*.replay.json tests/golden/*/*.replay.json)

install_missing() {
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query --show --showformat='${Status}\n' "$package" 2>/dev/null | grep 'ok installed' >/dev/null ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# The standard library is built from source, so this works with or without rustup.
version=$(rustc --version | cut -d' ' -f2)
library=$cache/rust-src-$version/lib/rustlib/src/rust/library
[ -d "$library" ] || micromamba create --quiet --yes --no-deps \
  --prefix "$cache/rust-src-$version" --channel conda-forge "rust-src=$version"
# The second is cargo's only way to find that source outside the toolchain.
export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$library

build() {
  cargo build --locked -Zbuild-std=std,panic_unwind --package riposte-game --example verify_replays "$@"
}

verify_aarch64() {
  local target=aarch64-unknown-linux-gnu package options=()
  install_missing g++-aarch64-linux-gnu qemu-user
  # These take minutes to optimise, and no tick runs them.
  for package in naga image image-webp moxcms pxfm basisu draco-core; do
    options+=(--config "profile.release.package.$package.opt-level=0")
  done
  CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
    build --target $target --release "${options[@]}"
  qemu-aarch64 -L /usr/aarch64-linux-gnu \
    "$CARGO_TARGET_DIR/$target/release/examples/verify_replays" "${replays[@]}"
}

verify_windows() {
  local target=x86_64-pc-windows-gnu support=$cache/windows object runtime
  install_missing g++-mingw-w64-x86-64-posix wine wine64
  mkdir -p "$support"
  # Rust links these two into every MinGW program, and -Zbuild-std does not make them.
  for object in rsbegin rsend; do
    rustc --target $target --emit obj -C panic=abort -o "$support/$object.o" "$library/rtstartup/$object.rs"
  done
  # Rust seeds its hash maps from this library, which Wine 8 lacks.
  x86_64-w64-mingw32-gcc -shared -x c -o "$support/bcryptprimitives.dll" - <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) {
  return RtlGenRandom(bytes, count);
}
C
  build --target $target --config profile.dev.opt-level=0 --config profile.dev.debug=false \
    --config "target.$target.rustflags=['-L', '$support']"
  runtime=$(dirname "$(x86_64-w64-mingw32-g++ -print-file-name=libstdc++-6.dll)")
  WINEPREFIX=$cache/wine WINEDEBUG=-all WINEPATH="$support;$runtime;/usr/x86_64-w64-mingw32/lib" \
    wine "$CARGO_TARGET_DIR/$target/debug/examples/verify_replays.exe" "${replays[@]}"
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
