package dev.headroom.bench.servers;

/** What the server's commits wait for. */
enum Disk {
  PLAIN,
  /** 0.8 ms are added to each fsync and fdatasync. */
  DELAYED
}
