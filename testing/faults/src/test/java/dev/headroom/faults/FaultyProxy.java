package dev.headroom.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/** A loopback TCP proxy in front of MySQL, which breaks one connection at a chosen moment. */
public final class FaultyProxy implements AutoCloseable {
  /** What happens to the connection. */
  public enum Fault {
    /** The server commits, and the client is cut off before the answer. */
    CUT_AFTER_COMMIT,
    /** The client is cut off, and its COMMIT never arrives. */
    CUT_BEFORE_COMMIT,
    /** The client is cut off, and its COMMIT arrives later, while it is trying again. */
    LATE_COMMIT,
    /** The server commits, and neither end hears from the other again. */
    SILENT_AFTER_COMMIT,
    /** The COMMIT vanishes and neither end hears of it, so the server keeps all the locks. */
    SILENT_BEFORE_COMMIT,
    /** Half of the next statement arrives, whatever it is, and then nothing in either direction. */
    SILENT_MID_STATEMENT
  }

  private static final String COMMIT = "commit";
  private static final Duration LATE = Duration.ofMillis(300);

  private final URI target;
  private final ServerSocket listener;
  private final Set<Link> links = ConcurrentHashMap.newKeySet();
  private final AtomicReference<Fault> armed = new AtomicReference<>();
  private volatile Duration delay = Duration.ZERO;
  private volatile boolean refusing;
  private volatile boolean refuseAfterFault;

  public FaultyProxy(String jdbcUrl) {
    target = URI.create(jdbcUrl.substring("jdbc:".length()));
    try {
      listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    inBackground(this::accept);
  }

  /** Returns the JDBC URL through the proxy, without TLS, which would hide the COMMIT. */
  public String url() {
    return "jdbc:%s://127.0.0.1:%d%s?%s&sslMode=%s&allowPublicKeyRetrieval=true"
        .formatted(
            target.getScheme(),
            listener.getLocalPort(),
            target.getRawPath(),
            target.getRawQuery(),
            target.getScheme().equals("mysql") ? "DISABLED" : "disable");
  }

  /** Makes the fault hit the next connection that it can. */
  public void arm(Fault fault) {
    armed.set(fault);
  }

  /** As {@link #arm}, and from then on the server is out of reach until {@link #heal}. */
  public void armOutage(Fault fault) {
    refuseAfterFault = true;
    arm(fault);
  }

  public boolean hasFired() {
    return armed.get() == null;
  }

  /** Cuts every connection, and each new one until {@link #heal}. */
  public void refuse() {
    refusing = true;
    links.forEach(link -> closeQuietly(link.client));
  }

  /** Silences every open connection, idle ones too, as a firewall that lost its state does. */
  public void silenceAll() {
    links.forEach(link -> link.fault = Fault.SILENT_MID_STATEMENT);
  }

  /** Holds back each statement for that long. */
  public void slowDown(Duration perStatement) {
    delay = perStatement;
  }

  public void heal() {
    refuseAfterFault = false;
    refusing = false;
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        Link link = new Link(listener.accept());
        inBackground(link::run);
      } catch (IOException e) {
        closeQuietly(listener);
      }
    }
  }

  @Override
  public void close() {
    closeQuietly(listener);
    links.forEach(Link::close);
  }

  private final class Link {
    private final Socket client;
    private volatile Socket server;
    private volatile Fault fault;
    private final CompletableFuture<Boolean> serverLeft = new CompletableFuture<>();

    Link(Socket client) {
      this.client = client;
    }

    void run() {
      links.add(this);
      try {
        if (!refusing) {
          server = new Socket(target.getHost(), target.getPort() < 0 ? 3306 : target.getPort());
          server.setTcpNoDelay(true);
          client.setTcpNoDelay(true);
          inBackground(this::relayAnswers);
          relayStatements();
        }
      } catch (IOException e) {
        // One end has gone, which the other learns below.
      }
      closeQuietly(client);
      if (!isSilent()) {
        close();
      }
    }

    private void relayStatements() throws IOException {
      byte[] buffer = new byte[1 << 16];
      for (int n; (n = client.getInputStream().read(buffer)) > 0; ) {
        if (isSilent()) {
          continue;
        }
        Waits.pause(delay);
        Fault due = armed.get();
        boolean hits = due == Fault.SILENT_MID_STATEMENT || (due != null && isCommit(buffer, n));
        if (!hits || !armed.compareAndSet(due, null)) {
          server.getOutputStream().write(buffer, 0, n);
          continue;
        }
        fault = due;
        if (refuseAfterFault) {
          refuse();
        }
        strike(buffer, n);
        if (!isSilent()) {
          // A server that cannot send one statement's result would not go on to the next.
          server.shutdownOutput();
          serverLeft.completeOnTimeout(false, 1, TimeUnit.SECONDS).join();
          return;
        }
      }
    }

    private void strike(byte[] statement, int length) throws IOException {
      if (fault == Fault.LATE_COMMIT) {
        client.close();
        Waits.pause(LATE);
      }
      int delivered =
          switch (fault) {
            case CUT_AFTER_COMMIT, LATE_COMMIT, SILENT_AFTER_COMMIT -> length;
            case SILENT_MID_STATEMENT -> length / 2;
            case CUT_BEFORE_COMMIT, SILENT_BEFORE_COMMIT -> 0;
          };
      server.getOutputStream().write(statement, 0, delivered);
    }

    private void relayAnswers() {
      byte[] buffer = new byte[1 << 16];
      try {
        for (int n; (n = server.getInputStream().read(buffer)) > 0; ) {
          if (fault == null) {
            client.getOutputStream().write(buffer, 0, n);
          }
        }
      } catch (IOException e) {
        // One end has gone, which the other learns below.
      }
      serverLeft.complete(true);
      if (!isSilent()) {
        close();
      }
    }

    /** A silent link passes nothing on, not even that one end has closed. */
    private boolean isSilent() {
      return fault == Fault.SILENT_AFTER_COMMIT
          || fault == Fault.SILENT_BEFORE_COMMIT
          || fault == Fault.SILENT_MID_STATEMENT;
    }

    void close() {
      links.remove(this);
      closeQuietly(client);
      if (server != null) {
        closeQuietly(server);
      }
    }
  }

  /** A COMMIT is a packet of its own, or the last of several statements in one. */
  private static boolean isCommit(byte[] packet, int length) {
    int start = length - COMMIT.length();
    return start > 0
        && new String(packet, start, COMMIT.length(), ISO_8859_1).equalsIgnoreCase(COMMIT);
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "proxy");
    thread.setDaemon(true);
    thread.start();
  }

  private static void closeQuietly(Closeable socket) {
    try {
      socket.close();
    } catch (IOException e) {
      // It is no use to anyone either way.
    }
  }
}
