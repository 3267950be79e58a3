# shellcheck shell=bash
# Builds for other systems. Other scripts source this. Needs Debian 12 on x86-64, Rust and micromamba.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/riposte/platforms
windows=x86_64-pc-windows-gnu

install_missing() {
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query --show --showformat='${Status}\n' "$package" 2>/dev/null | grep 'ok installed' >/dev/null ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# The standard library is built from source, so this works with or without rustup.
version=$(rustc --version | cut -d' ' -f2)
library=$cache/rust-src-$version/lib/rustlib/src/rust/library
[ -d "$library" ] || micromamba create --quiet --yes --no-deps \
  --prefix "$cache/rust-src-$version" --channel conda-forge "rust-src=$version" >&2

cross_build() {
  # The last is cargo's only way to find that source outside the toolchain.
  CARGO_TARGET_DIR=$cache/target CARGO_INCREMENTAL=0 RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$library \
    cargo build --locked -Zbuild-std=std,panic_unwind "$@"
}

build_for_windows() {
  local object objects=$cache/windows
  install_missing g++-mingw-w64-x86-64-win32
  mkdir -p "$objects"
  # Rust links these two into every MinGW program, and -Zbuild-std does not make them.
  for object in rsbegin rsend; do
    RUSTC_BOOTSTRAP=1 rustc --target $windows --emit obj -C panic=abort \
      -o "$objects/$object.o" "$library/rtstartup/$object.rs"
  done
  # With Windows's own threads and a static C++ library, a program needs no DLL of MinGW's.
  # The linker looks in this folder first.
  ln -sf "$(x86_64-w64-mingw32-g++-win32 -print-file-name=libstdc++.a)" "$objects"
  CC_x86_64_pc_windows_gnu=x86_64-w64-mingw32-gcc-win32 CXX_x86_64_pc_windows_gnu=x86_64-w64-mingw32-g++-win32 \
    CARGO_TARGET_X86_64_PC_WINDOWS_GNU_LINKER=x86_64-w64-mingw32-gcc-win32 \
    cross_build --target $windows --config "target.$windows.rustflags=['-L', '$objects']" "$@"
}
