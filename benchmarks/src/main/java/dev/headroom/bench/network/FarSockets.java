package dev.headroom.bench.network;

import java.net.InetAddress;
import java.net.Socket;
import javax.net.SocketFactory;

/** The far network for PostgreSQL's and MariaDB's drivers, which connect the socket themselves. */
public final class FarSockets extends SocketFactory {
  @Override
  public Socket createSocket() {
    return new FarSocket();
  }

  @Override
  public Socket createSocket(String host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
    throw new UnsupportedOperationException();
  }
}
