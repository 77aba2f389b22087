package dev.headroom.bench.network;

import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.util.concurrent.locks.LockSupport;

/** Pauses before the first write after a read, so that a long request is still one round trip. */
final class FarSocket extends Socket {
  private volatile boolean answered = true;

  @Override
  public InputStream getInputStream() throws IOException {
    return new FilterInputStream(super.getInputStream()) {
      @Override
      public int read() throws IOException {
        answered = true;
        return in.read();
      }

      @Override
      public int read(byte[] bytes, int from, int length) throws IOException {
        answered = true;
        return in.read(bytes, from, length);
      }
    };
  }

  @Override
  public OutputStream getOutputStream() throws IOException {
    return new FilterOutputStream(super.getOutputStream()) {
      @Override
      public void write(int value) throws IOException {
        travel();
        out.write(value);
      }

      @Override
      public void write(byte[] bytes, int from, int length) throws IOException {
        travel();
        out.write(bytes, from, length);
      }
    };
  }

  private void travel() {
    if (answered) {
      answered = false;
      long arrival = System.nanoTime() + Network.FAR_NANOS;
      while (arrival - System.nanoTime() > 0) {
        LockSupport.parkNanos(arrival - System.nanoTime());
      }
    }
  }
}
