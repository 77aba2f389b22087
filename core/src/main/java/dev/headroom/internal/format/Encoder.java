package dev.headroom.internal.format;

import dev.headroom.spi.Key;
import java.math.BigDecimal;
import java.util.Arrays;

/** Writes the few primitives of the stored format. {@link Decoder} reads them. */
final class Encoder {
  /** Marks an amount whose digits do not fit a long. */
  static final int BIG = 0x80;

  private static final int LONG_DIGITS = 18;

  private byte[] bytes = new byte[96];
  private int size;

  void octet(int value) {
    room(1);
    bytes[size++] = (byte) value;
  }

  /** Seven bits to a byte, low bits first, with the sign in the lowest. */
  void number(long value) {
    long rest = (value << 1) ^ (value >> 63);
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      octet((int) rest | 0x80);
    }
    octet((int) rest);
  }

  /** "Never" is written as 0, so that it takes one byte. */
  void time(long micros) {
    number(micros == Long.MAX_VALUE ? 0 : micros < 0 ? micros : micros + 1);
  }

  void amount(BigDecimal amount) {
    if (amount.precision() <= LONG_DIGITS) {
      octet(amount.scale());
      number(amount.scale() == 0 ? amount.longValue() : amount.unscaledValue().longValue());
    } else {
      octet(BIG | amount.scale());
      chunk(amount.unscaledValue().toByteArray());
    }
  }

  void key(Key key) {
    chunk(key.bytes());
  }

  private void chunk(byte[] chunk) {
    number(chunk.length);
    room(chunk.length);
    System.arraycopy(chunk, 0, bytes, size, chunk.length);
    size += chunk.length;
  }

  private void room(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size + more, 2 * bytes.length));
    }
  }

  byte[] toBytes() {
    return Arrays.copyOf(bytes, size);
  }
}
