# Installs programs from conda-forge.

has_conda() { command -v micromamba >/dev/null; }

require_debian_or_conda() {
  has_debian || has_conda || no_source "fetching $1 needs micromamba on the PATH, or $debian_advice."
}

# The words to put before a program that conda_install installed. Beside Debian, conda-forge serves
# only old versions, which it may lack for this processor: those run as x86-64 under qemu-user.
conda_launcher=()
[[ $HOSTTYPE == x86_64 ]] || ! has_debian || conda_launcher=(
  "$cache/programs/qemu/usr/bin/qemu-x86_64-static" -L "$cache/programs/qemu/usr/x86_64-linux-gnu"
)

is_emulated() { ((${#conda_launcher[@]})); }

# conda_install PREFIX SPEC
conda_install() {
  local platform=()
  has_conda || no_source "fetching $2 needs micromamba on the PATH."
  if is_emulated; then
    platform=(--platform linux-64)
    local -x CONDA_OVERRIDE_GLIBC=2.36
  fi
  say "fetching $2 from conda-forge (once)"
  quietly micromamba create --yes --root-prefix "$cache/micromamba" \
    --prefix "$1" "${platform[@]}" --override-channels --channel conda-forge "$2" ||
    cannot_fetch "could not install $2 from conda-forge."
  ! is_emulated || once "$cache/programs/qemu" fetch_qemu
}

fetch_qemu() { debian_unpack "$1" bookworm qemu-user-static libc6-amd64-cross; }
