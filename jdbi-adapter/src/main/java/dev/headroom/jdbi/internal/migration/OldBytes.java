package dev.headroom.jdbi.internal.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headroom.internal.Micros;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The values that a format 1 body is made of. Damage shows as a RuntimeException. */
final class OldBytes {
  private static final int BIG = 0x80;
  private final ByteBuffer bytes;

  OldBytes(byte[] body) {
    bytes = ByteBuffer.wrap(body);
    if (octet() != 1) {
      throw new IllegalStateException("The body is not in format 1");
    }
  }

  int octet() {
    return Byte.toUnsignedInt(bytes.get());
  }

  long number() {
    long value = 0;
    int octet;
    int shift = 0;
    do {
      octet = octet();
      value |= (long) (octet & 0x7F) << shift;
      shift += 7;
    } while (octet >= 0x80);
    return (value >>> 1) ^ -(value & 1);
  }

  long time() {
    long stored = number();
    return stored == 0 ? Micros.NEVER : stored < 0 ? stored : stored - 1;
  }

  BigDecimal amount() {
    int tag = octet();
    return tag < BIG
        ? BigDecimal.valueOf(number(), tag)
        : new BigDecimal(new BigInteger(chunk()), tag - BIG);
  }

  String text() {
    return new String(chunk(), UTF_8);
  }

  byte[] chunk() {
    byte[] chunk = new byte[size()];
    bytes.get(chunk);
    return chunk;
  }

  <T> List<T> list(Supplier<T> element) {
    List<T> list = new ArrayList<>();
    for (int left = size(); left > 0; left--) {
      list.add(element.get());
    }
    return list;
  }

  /** A damaged size must not exhaust the heap. */
  private int size() {
    long size = number();
    if (size < 0 || size > bytes.remaining()) {
      throw new IllegalStateException("A size exceeds the body");
    }
    return (int) size;
  }
}
