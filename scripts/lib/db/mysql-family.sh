# What MySQL and MariaDB have in common.

ready_message='ready for connections'

# Both refuse to run as root unless told to.
user_option() { ((EUID != 0 || ${#as_server_user[@]})) || echo --user=root; }

account_sql() {
  cat <<SQL
CREATE DATABASE headroom;
CREATE USER 'headroom'@'127.0.0.1' IDENTIFIED BY '$password';
GRANT ALL ON *.* TO 'headroom'@'127.0.0.1' WITH GRANT OPTION;
SQL
}

add_family_options() {
  command+=(
    # Each server keeps to its own folder and port.
    $(user_option) --datadir="$dir/data" --tmpdir="$dir/data" --pid-file="$dir/data/server.pid"
    --bind-address=127.0.0.1 --port="$port"
    # With no socket file and no host names, the passwordless root@localhost cannot log in.
    --socket= --skip-name-resolve
    # The benchmarks' millions of rows must fit in memory, as on a server that was sized for them.
    --innodb-buffer-pool-size=1G
    # Tests that run side by side share a server, and each has its own pools.
    --max-connections=500
  )
}
