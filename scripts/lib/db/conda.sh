# Installs x86-64 programs from conda-forge. Other processors run them under qemu-user.

is_x86() { [[ $HOSTTYPE == x86_64 ]]; }

# conda_install PREFIX SPEC
conda_install() {
  command -v micromamba >/dev/null || cannot_fetch "fetching $2 needs micromamba on the PATH."
  say "fetching $2 from conda-forge (once)"
  CONDA_OVERRIDE_GLIBC=2.36 quietly micromamba create --yes --root-prefix "$cache/micromamba" \
    --prefix "$1" --platform linux-64 --override-channels --channel conda-forge "$2" ||
    cannot_fetch "could not install $2 from conda-forge."
  is_x86 || once "$cache/programs/qemu" fetch_qemu
}

fetch_qemu() { debian_unpack "$1" bookworm qemu-user-static libc6-amd64-cross; }

# The words to put before a program that conda_install installed.
conda_launcher=()
is_x86 || conda_launcher=(
  "$cache/programs/qemu/usr/bin/qemu-x86_64-static" -L "$cache/programs/qemu/usr/x86_64-linux-gnu"
)
