refuses_root=true
# An immediate shutdown, which unlike SIGKILL frees the shared memory.
stop_signal=QUIT
ready_message='database system is ready to accept .*connections'

require_source() { require_debian_or_conda "$kind"; }

if has_debian; then
  postgres_bin=usr/lib/postgresql/15/bin
  fetch() {
    debian_unpack "$1" bookworm postgresql-15
    debian_wrap "$1" "$postgres_bin"/{postgres,initdb}
  }
  # ICU sorts text as an ordinary server's en_US does, and needs no locale on the machine.
  collation=(--locale-provider=icu --icu-locale=en-US)
else
  program_set=postgres-conda
  postgres_bin=env/bin
  fetch() { conda_install "$1/env" postgresql=15; }
  collation=()
fi

initialise() {
  install -m 644 /dev/stdin "$1.password" <<<"$password"
  # By default, other users of the machine need no password, and the locale is the caller's.
  quietly "${as_server_user[@]}" "$programs/$postgres_bin/initdb" --pgdata="$1" --no-sync \
    --username=headroom --pwfile="$1.password" --auth=scram-sha-256 \
    --encoding=UTF8 --locale=C "${collation[@]}"
  quietly "${as_server_user[@]}" "$programs/$postgres_bin/postgres" --single -D "$1" \
    -c exit_on_error=on postgres <<<'CREATE DATABASE headroom'
}

# All servers begin as copies of one folder, so a standby of a new server needs no base backup.
configure() {
  [[ ${server_options[*]} != *--primary_conninfo=* ]] || touch "$dir/data/standby.signal"
}

server_command() {
  # A killed server's id may still be taken, by its zombie.
  rm -f "$dir/data/postmaster.pid"
  command=(
    "$programs/$postgres_bin/postgres" -D "$dir/data" -h 127.0.0.1 -p "$port"
    # The default is a system folder, which exists only where the package is installed.
    --unix_socket_directories=
    # The benchmarks' millions of rows must fit in memory, as on a server that was sized for them.
    --shared_buffers=1GB
    # Tests that run side by side share a server, and each has its own pools.
    --max_connections=500
  )
}

server_url() { echo "jdbc:postgresql://127.0.0.1:$port/headroom?user=headroom&password=$password"; }
