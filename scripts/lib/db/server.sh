# The life of one server. Its folder, $dir, holds all that is needed to start it again.
#
# A file in kinds/ describes each kind of server. It defines:
#   fetch ROOT          puts the programs into ROOT, which is $programs afterwards
#   initialise DATA     makes a data folder with the database and user `headroom` and $password
#   server_command      sets the array `command`, from $dir and $port
#   server_url          prints the URL, from $port and $password
#   ready_message       what the server logs once it takes connections
# and may override the defaults in load_kind.
#
# A server runs with its maker's defaults, as most users' servers do. Each exception has its reason
# beside it. --no-defaults only keeps the machine's own option files out.

start_timeout_seconds=300

load_kind() {
  kind=$1
  program_set=$kind
  node_count=1
  refuses_root=false
  stop_signal=KILL
  # Runs once for each server, before any server of the same cluster starts.
  configure() { :; }
  # Ends the script unless `fetch` has a source on this machine.
  require_source() { require_debian "$kind"; }
  case $kind in
    mysql | mysql-8.4 | mysql-8.0 | mariadb | mariadb-11.8 | galera | postgres | redis)
      source "$lib/kinds/${kind%%-*}.sh"
      ;;
    *) die "unknown kind '$kind'; see scripts/db help." ;;
  esac
}

# Fetches the programs and makes the data folder that each new server copies.
prepare_kind() {
  local edition=$program_set-$(fingerprint fetch)
  programs=$cache/programs/$edition
  template=$cache/templates/$edition-$(fingerprint initialise)
  as_server_user=()
  once "$programs" fetch
  if $refuses_root && ((EUID == 0)); then
    as_server_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    # Root's cache is usually closed to other users.
    once "$servers/.$edition" copy_programs
    programs=$servers/.$edition
  fi
  once "$template" make_template
}

copy_programs() {
  cp -a "$programs/." "$1"
  chmod -R a+rX "$1"
}

give_to_server_user() {
  ((${#as_server_user[@]} == 0)) || chown -R 65534:65534 "$1"
}

# Runs in a subshell of `once`.
make_template() {
  say "initialising $program_set (once)"
  chmod 700 "$1"
  password=$(random_hex 12)
  echo "$password" >"$1/password"
  scratch=$(mktemp -d "$servers/.initialising.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  give_to_server_user "$scratch"
  cd "$scratch"
  initialise "$scratch/data"
  cp -r --preserve=mode "$scratch/data" "$1/data"
}

compile_sync_delay() {
  command -v cc >/dev/null || die "--sync-delay needs a C compiler named cc."
  cc -O2 -shared -fPIC -o "$1/sync-delay.so" "$lib/sync-delay.c"
}

# Fills $dir, from $kind, $sync_delay and $server_options.
create_server() {
  local port password shim
  echo "$kind" >"$dir/kind"
  echo "$stop_signal" >"$dir/stop-signal"
  reserve_port "$dir/port"
  port=$(<"$dir/port")
  password=$(<"$template/password")
  (umask 077 && server_url >"$dir/url")
  declare -p server_options >"$dir/options"
  cp -a --reflink=auto "$template/data" "$dir/data"
  give_to_server_user "$dir/data"
  if $sync_delay; then
    shim=$cache/sync-delay/$(cksum <"$lib/sync-delay.c" | cut -d' ' -f1)
    once "$shim" compile_sync_delay
    install -m 755 "$shim/sync-delay.so" "$dir"
  fi
  configure
}

launch_server() {
  local port command server_options identity
  port=$(<"$dir/port")
  source "$dir/options"
  server_command
  [[ ! -e $dir/log ]] || cat "$dir/log" >>"$dir/earlier-log"
  : >"$dir/log"
  rm -f "$dir/process"
  (
    # Recorded before the lock (9) is let go, so that `stop` cannot miss this process.
    identify "$BASHPID"
    echo "$identity" >"$dir/process"
    cd "$dir/data"
    [[ ! -e $dir/sync-delay.so ]] || export LD_PRELOAD=$dir/sync-delay.so
    exec setsid "${as_server_user[@]}" "${command[@]}" "${server_options[@]}" 9<&-
  ) </dev/null >>"$dir/log" 2>&1 &
  disown
  await_ready $!
}

await_ready() {
  local deadline=$((SECONDS + start_timeout_seconds)) identity
  until grep -q "$ready_message" "$dir/log"; do
    if ! identify "$1" || ((SECONDS > deadline)); then
      tail -n 30 "$dir/log" >&2
      end_server KILL
      die "${dir##*/} did not start; the end of its log is above."
    fi
    sleep 0.1
  done
}

# end_server SIGNAL: a server that has not obeyed the signal after five seconds is killed.
end_server() {
  local pid tick
  is_alive "$dir/process" || return 0
  read -r pid _ <"$dir/process"
  if [[ $1 != KILL ]]; then
    kill "-$1" "$pid" 2>/dev/null || true
    for tick in {1..100}; do
      is_alive "$dir/process" || return 0
      sleep 0.05
    done
  fi
  kill_tree "$pid"
}

# Ends the server or cluster in $dir and deletes it. Reads no script, since a watcher may
# outlive a temporary copy of them.
remove_server() {
  local node
  if [[ -e $dir/nodes ]]; then
    for node in $(<"$dir/nodes"); do
      dir=$servers/$node remove_server
    done
  elif [[ -s $dir/stop-signal ]]; then
    end_server "$(<"$dir/stop-signal")"
  fi
  rm -rf "$dir"
}
