ready_message='Ready to accept connections'

fetch() {
  debian_unpack "$1" bookworm redis-server
  # One program serves under several names, and redis-server is a link to it.
  debian_wrap "$1" usr/bin/redis-check-rdb
}

initialise() { mkdir -m 700 "$1"; }

server_command() {
  command=(
    "$programs/usr/bin/redis-server" --bind 127.0.0.1 --port "$port" --dir "$dir/data"
    # The benchmarks compare it with databases that sync each commit, and take no snapshots.
    --appendonly yes --appendfsync always --save ''
  )
}

server_url() { echo "redis://127.0.0.1:$port"; }
