package dev.headroom.bench.network;

import com.mysql.cj.conf.PropertySet;
import com.mysql.cj.protocol.StandardSocketFactory;
import java.net.Socket;

/** The far network for Connector/J, which has a factory type of its own. */
public final class FarMySqlSockets extends StandardSocketFactory {
  @Override
  protected Socket createSocket(PropertySet properties) {
    return new FarSocket();
  }
}
