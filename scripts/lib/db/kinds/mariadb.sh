source "$lib/mysql-family.sh"

fetch() {
  local suite=bookworm
  [[ $kind != mariadb-11.8 ]] || suite=sid
  debian_unpack "$1" "$suite" mariadb-server
  debian_wrap "$1" usr/sbin/mariadbd usr/bin/{my_print_defaults,rsync,lsof}
  # Galera's state transfer looks for these on the PATH, where unwrapped programs must not be.
  mkdir "$1/usr/galera-tools"
  ln -rs "$1"/usr/bin/{my_print_defaults,rsync,lsof,wsrep_sst_*} "$1/usr/galera-tools"
}

initialise() {
  # The bootstrap server loads no accounts until it is told to.
  { echo 'FLUSH PRIVILEGES;' && account_sql; } >"$1.sql"
  quietly "${as_server_user[@]}" "$programs/usr/bin/mariadb-install-db" --no-defaults \
    --basedir="$programs/usr" --datadir="$1" --extra-file="$1.sql" \
    --force --skip-name-resolve --skip-test-db
}

mariadb_command() {
  command=("$programs/usr/sbin/mariadbd" --no-defaults --basedir="$programs/usr")
  add_family_options
  command+=(
    # The server may run as root, so SQL must not reach the machine's other files.
    --secure-file-priv="$dir/data"
    # As MySQL has by default. Replicas need the log, and it is durable only if it is synced.
    --log-bin=binlog --sync-binlog=1
  )
}

server_command() { mariadb_command; }

server_url() { echo "jdbc:mariadb://127.0.0.1:$port/headroom?user=headroom&password=$password"; }
