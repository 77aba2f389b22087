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

# With no socket file and no host names, the passwordless root@localhost cannot log in.
add_family_options() {
  command+=(
    $(user_option) --datadir="$dir/data" --tmpdir="$dir/data" --pid-file="$dir/data/server.pid"
    --bind-address=127.0.0.1 --port="$port" --socket= --skip-name-resolve
    --log-bin=binlog --server-id=1 --sync-binlog=1 --innodb-flush-log-at-trx-commit=1
    --innodb-buffer-pool-size=1G --max-connections=500
  )
}
