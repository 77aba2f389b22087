source "$lib/mysql-family.sh"

require_source() { require_debian_or_conda "$kind"; }

if [[ $kind == mysql ]] && has_debian; then
  fetch() {
    debian_unpack "$1" sid mysql-server-core
    debian_wrap "$1" usr/sbin/mysqld
  }
  mysqld_command() {
    command=("$programs/usr/sbin/mysqld" --no-defaults --basedir="$programs/usr")
  }
else
  [[ $kind != mysql ]] || program_set=mysql-9
  fetch() { conda_install "$1/env" "mysql-server=${program_set#mysql-}"; }
  mysqld_command() {
    command=("${conda_launcher[@]}" "$programs/env/bin/mysqld" --no-defaults --basedir="$programs/env")
    # qemu-user has no asynchronous I/O.
    ! is_emulated || command+=(--innodb-use-native-aio=OFF)
  }
  configure() {
    ! is_emulated || ! $sync_delay || die "$kind is emulated on this processor, so it has no --sync-delay."
  }
fi

initialise() {
  local command
  account_sql >"$1.sql"
  mysqld_command
  quietly "${command[@]}" $(user_option) --initialize-insecure --datadir="$1" \
    --init-file="$1.sql" --secure-file-priv=NULL
  # Each copy then picks a server UUID of its own.
  rm "$1/auto.cnf"
}

server_command() {
  mysqld_command
  add_family_options
  command+=(
    # The X protocol has one fixed port and socket, which two servers cannot share.
    --mysqlx=OFF
    # The default is a system folder, which exists only where the package is installed.
    --secure-file-priv=NULL
  )
}

server_url() {
  echo "jdbc:mysql://127.0.0.1:$port/headroom?user=headroom&password=$password&sslMode=DISABLED&allowPublicKeyRetrieval=true"
}
