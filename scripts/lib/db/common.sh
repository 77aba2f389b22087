# Folders, messages and the build-once cache.

cache=${HEADROOM_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/headroom}
servers=${TMPDIR:-/tmp}/headroom-db-$EUID

say() { echo "scripts/db: $*" >&2; }

die() {
  say "$@"
  exit 1
}

cannot_fetch() {
  die "$1
To use a server of your own, give its JDBC URL, with a user who may create databases:
  export HEADROOM_TEST_URL='jdbc:mysql://127.0.0.1:3306/headroom?user=root&password=secret'
Tests that need a second kind read HEADROOM_TEST_MARIADB_URL or HEADROOM_TEST_POSTGRES_URL.
Where Docker runs, the tests start their servers in it."
}

is_debian() { grep -qsx 'ID="\?debian"\?' /etc/os-release; }

# The machine lacks what a program would be fetched with. Status 69 lets a test that needs it be
# skipped, which on Debian none may be.
no_source() {
  ! is_debian || cannot_fetch "$1"
  say "$1"
  exit 69
}

prepare_folders() {
  [[ $OSTYPE == linux* ]] || no_source "servers can be fetched on Linux only."
  mkdir -p "$cache"
  cache=$(realpath "$cache")
  # Others may pass through, because some servers run as nobody when we are root.
  mkdir -p -m 711 "$servers"
  [[ -O $servers && ! -L $servers ]] || die "$servers belongs to someone else; set TMPDIR."
}

# once FOLDER COMMAND...: fills FOLDER by `COMMAND... FOLDER`, unless that was done before.
# Callers that arrive meanwhile wait, and an interrupted attempt is started afresh.
once() {
  local folder=$1
  [[ ! -e $folder.done || ! -d $folder ]] || return 0
  mkdir -p "${folder%/*}"
  (
    flock 8
    [[ ! -e $folder.done || ! -d $folder ]] || exit 0
    rm -rf "$folder" "$folder.done"
    mkdir "$folder"
    "${@:2}" "$folder"
    touch "$folder.done"
  ) 8>"$folder.lock" >&2
}

# fingerprint FUNCTION: part of the name of a folder that FUNCTION fills. A changed function then
# fills a new folder, and servers that still run from the old one are left alone.
fingerprint() { declare -f "$1" | cksum | cut -d' ' -f1; }

# Runs a command and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    tail -n 30 <<<"$output" >&2
    return 1
  }
}

random_hex() { od -An -N"$1" -tx1 /dev/urandom | tr -d ' \n'; }
