package dev.headroom.internal.format;

import dev.headroom.spi.Key;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Reads what {@link Encoder} wrote. */
final class Decoder {
  private final ByteBuffer bytes;

  Decoder(byte[] body) {
    bytes = ByteBuffer.wrap(body);
    int format = octet();
    if (format != Codes.FORMAT) {
      throw new IllegalStateException(
          "A stored row has format " + format + ", which this version of Headroom cannot read");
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
    return stored == 0 ? Long.MAX_VALUE : stored < 0 ? stored : stored - 1;
  }

  BigDecimal amount() {
    int tag = octet();
    return tag < Encoder.BIG
        ? BigDecimal.valueOf(number(), tag)
        : new BigDecimal(new BigInteger(chunk()), tag - Encoder.BIG);
  }

  Key key() {
    return Key.of(chunk());
  }

  <T> List<T> list(Supplier<T> element) {
    int size = size();
    List<T> list = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      list.add(element.get());
    }
    return list;
  }

  private byte[] chunk() {
    byte[] chunk = new byte[size()];
    bytes.get(chunk);
    return chunk;
  }

  /** A damaged row must fail its own request, and not exhaust the heap. */
  private int size() {
    long size = number();
    if (size < 0 || size > bytes.remaining()) {
      throw new IllegalStateException("A stored row is damaged");
    }
    return (int) size;
  }
}
