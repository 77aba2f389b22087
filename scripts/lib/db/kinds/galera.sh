source "$lib/kinds/mariadb.sh"

program_set=mariadb
node_count=3
# Started by root, the rsync daemon of a state transfer would write as nobody.
refuses_root=true
ready_message='Synchronized with group, ready for connections'

configure() {
  local purpose
  for purpose in group ist sst; do
    reserve_port "$dir/$purpose-port"
  done
}

server_command() {
  local cluster=${dir%-*} node peers=() providers=("$programs"/usr/lib/{galera/,}libgalera_smm.s[o])
  for node in $(<"$cluster/nodes"); do
    [[ ! -e $servers/$node ]] || peers+=("127.0.0.1:$(<"$servers/$node/group-port")")
  done
  mariadb_command
  command=(
    env PATH="$programs/usr/galera-tools:$PATH" "${command[@]}"
    # Galera requires the first two. With the third, each node's binary log is whole.
    --binlog-format=ROW --innodb-autoinc-lock-mode=2 --log-slave-updates
    # The rest makes a cluster of the nodes, on loopback.
    --wsrep-on=ON --wsrep-provider="${providers[0]}"
    --wsrep-cluster-name="$(cksum <<<"$cluster" | cut -d' ' -f1)"
    --wsrep-cluster-address="gcomm://$(IFS=, && echo "${peers[*]}")"
    --wsrep-node-name="${dir##*/}" --wsrep-node-address="127.0.0.1:$(<"$dir/group-port")"
    --wsrep-sst-method=rsync --wsrep-sst-receive-address="127.0.0.1:$(<"$dir/sst-port")"
    --wsrep-provider-options="gmcast.listen_addr=tcp://127.0.0.1:$(<"$dir/group-port");ist.recv_addr=127.0.0.1:$(<"$dir/ist-port")"
  )
  # Only the very first node founds the cluster; when it is restarted, it joins like the others.
  if [[ ! -e $cluster/founded ]]; then
    touch "$cluster/founded"
    command+=(--wsrep-new-cluster)
  fi
}
