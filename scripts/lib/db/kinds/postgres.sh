refuses_root=true
# An immediate shutdown, which unlike SIGKILL frees the shared memory.
stop_signal=QUIT
ready_message='database system is ready to accept connections'

require_source() { require_debian_or_conda "$kind"; }

if has_debian; then
  postgres_bin=usr/lib/postgresql/15/bin
  fetch() {
    debian_unpack "$1" bookworm postgresql-15
    debian_wrap "$1" "$postgres_bin"/{postgres,initdb}
    # The query compiler is half of the download, and the server runs well without it.
    rm -rf "$1"/usr/lib/*/lib{LLVM,z3}* "$1"/usr/lib/postgresql/15/lib/{bitcode,llvmjit*}
  }
else
  program_set=postgres-conda
  postgres_bin=env/bin
  fetch() { conda_install "$1/env" postgresql=15; }
fi

initialise() {
  install -m 644 /dev/stdin "$1.password" <<<"$password"
  quietly "${as_server_user[@]}" "$programs/$postgres_bin/initdb" --pgdata="$1" --no-sync \
    --username=headroom --pwfile="$1.password" --auth=scram-sha-256 --encoding=UTF8 --locale=C
  quietly "${as_server_user[@]}" "$programs/$postgres_bin/postgres" --single -D "$1" \
    -c exit_on_error=on postgres <<<'CREATE DATABASE headroom'
}

server_command() {
  # A killed server's id may still be taken, by its zombie.
  rm -f "$dir/data/postmaster.pid"
  command=(
    "$programs/$postgres_bin/postgres" -D "$dir/data" -h 127.0.0.1 -p "$port"
    --unix_socket_directories= --shared_buffers=1GB --max_connections=500 --jit=off
  )
}

server_url() { echo "jdbc:postgresql://127.0.0.1:$port/headroom?user=headroom&password=$password"; }
