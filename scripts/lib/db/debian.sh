# Unpacks Debian packages, with all that they depend on, into a folder and makes them runnable there.

debian_keyring=/usr/share/keyrings/debian-archive-keyring.gpg

known_debian_mirror() {
  echo "${HEADROOM_DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian')}"
}

has_debian() {
  command -v apt-get >/dev/null && [[ -r $debian_keyring ]] &&
    { is_debian || [[ $(known_debian_mirror) ]]; }
}

debian_advice="apt-get, the package debian-archive-keyring and, except on Debian, a Debian mirror's URL in HEADROOM_DEBIAN_MIRROR"

require_debian() { has_debian || no_source "fetching $1 needs $debian_advice."; }

debian_mirror() {
  local mirror uri='$(REPO_URI)'
  mirror=$(known_debian_mirror)
  # Before the first `apt-get update`, apt knows its sources but not who publishes them.
  [[ $mirror ]] || mirror=$(
    source /etc/os-release
    [[ $ID != debian ]] || apt-get indextargets --no-release-info --format "$uri" \
      "Release: ${VERSION_CODENAME:-sid}" 'Component: main'
  )
  [[ $mirror ]] || cannot_fetch "apt has no Debian mirror; name one in HEADROOM_DEBIAN_MIRROR."
  echo "${mirror%%$'\n'*}"
}

# debian_unpack ROOT SUITE PACKAGE...
debian_unpack() {
  local root=$1 suite=$2 apt=$1/.apt mirror package
  shift 2
  require_debian "$1"
  mirror=$(debian_mirror)
  say "fetching $* from Debian $suite (once)"

  # The machine's proxy settings still apply; its package state, pins and hooks do not.
  mkdir -p "$apt"/{lists/partial,archives/partial,empty}
  touch "$apt/status"
  echo "deb [signed-by=$debian_keyring] $mirror $suite main" >"$apt/sources.list"
  cat >"$apt/apt.conf" <<CONF
#clear APT::Update;
#clear APT::Default-Release;
#clear APT::Architectures;
#clear DPkg;
Dir::State "$apt";
Dir::State::status "$apt/status";
Dir::Cache "$apt";
Dir::Log "$apt";
Dir::Etc::sourcelist "$apt/sources.list";
Dir::Etc::sourceparts "$apt/empty";
Dir::Etc::preferences "$apt/preferences";
Dir::Etc::preferencesparts "$apt/empty";
Acquire::Retries "3";
CONF
  quietly apt-get -c "$apt/apt.conf" update --error-on=any &&
    quietly apt-get -c "$apt/apt.conf" install --download-only --no-install-recommends -y "$@" ||
    cannot_fetch "could not download $* from Debian $suite."

  for package in "$apt"/archives/*.deb; do
    dpkg-deb -x "$package" "$root"
  done
  rm -rf "$apt" "$root"/usr/share/{doc,man,locale}
}

# debian_wrap ROOT PROGRAM...: replaces each program (a path within ROOT) with a script that runs
# it on ROOT's own C library. The scripts go on working when ROOT is copied elsewhere.
debian_wrap() {
  local root=$1 program up libraries loader
  local loaders=("$root"/{usr/,}lib/*-linux-gnu/ld-linux*)
  libraries=lib/$(basename "${loaders[0]%/*}")
  mkdir -p "$root/loaders"
  for program in "${@:2}"; do
    # A process is named after the file that was run, and Galera knows rsync by its name.
    loader=loaders/${program##*/}
    ln -rs "${loaders[0]}" "$root/$loader"
    up=$(realpath --relative-to="$root/${program%/*}" "$root")
    mv "$root/$program" "$root/$program.elf"
    cat >"$root/$program" <<WRAPPER
#!/bin/sh
root=\$(dirname "\$0")/$up
exec "\$root/$loader" --argv0 "\$0" --library-path "\$root/usr/$libraries:\$root/$libraries" \\
  "\$root/$program.elf" "\$@"
WRAPPER
    chmod 755 "$root/$program"
  done
}
