# Processes and ports. A process is known by its id and start time, since ids are reused.

# Sets `identity` to "PID START_TIME", or fails if that process has ended.
identify() {
  local stat fields
  { read -r stat <"/proc/$1/stat"; } 2>/dev/null || return 1
  read -ra fields <<<"${stat##*) }"
  # A leader that has exited shows as a zombie while its threads still hold the files and the port.
  [[ ${fields[0]} != Z || ${fields[17]} -gt 1 ]] || return 1
  identity="$1 ${fields[19]}"
}

# is_alive FILE: whether the process whose identity is in FILE still runs.
is_alive() {
  local recorded identity
  { read -r recorded <"$1"; } 2>/dev/null || return 1
  identify "${recorded% *}" && [[ $identity == "$recorded" ]]
}

# Sends SIGKILL to a process and its descendants, and returns once they have ended.
kill_tree() {
  local tree=("$1") next pid identity
  for ((next = 0; next < ${#tree[@]}; next++)); do
    # Frozen first, so that it starts no child that we would miss.
    kill -STOP "${tree[next]}" 2>/dev/null || continue
    for pid in $(grep -ls "^PPid:[[:space:]]${tree[next]}\$" /proc/[0-9]*/status | cut -d/ -f3); do
      tree+=("$pid")
    done
  done
  kill -KILL "${tree[@]}" 2>/dev/null || true
  for pid in "${tree[@]}"; do
    while identify "$pid"; do sleep 0.02; done
  done
}

# reserve_port FILE: writes a free port to FILE, whose name ends in "port", in a server's folder.
# It lies below the ports of outgoing connections, so it is still free when a killed server returns.
reserve_port() (
  flock 8
  local attempt port
  for attempt in {1..200}; do
    port=$((20000 + RANDOM % 12000))
    if ! grep -qsx "$port" "$servers"/*/*port /dev/null &&
      ! grep -qs ":$(printf %04X "$port") " /proc/net/tcp /proc/net/tcp6; then
      echo "$port" >"$1"
      return
    fi
  done
  die "found no free port in $attempt attempts."
) 8<"$servers"
