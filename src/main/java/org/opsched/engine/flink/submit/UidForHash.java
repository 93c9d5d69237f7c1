package org.opsched.engine.flink.submit;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/**
 * Finds a uid from which Flink derives a given operator id.
 *
 * <p>An operator's state is saved under its generated id. Without a uid that id depends on the
 * chains; with one it is the uid's MurmurHash3 (x64, 128 bits, seed 0; Appleby, 2011), and nothing
 * else can set it. Every step of that hash can be undone. So a uid is made by choosing all of its
 * 16-byte blocks but the last and solving for that, until it is ASCII too, which takes some 75,000
 * tries of a few multiplications each.
 */
final class UidForHash {
  static final String PREFIX = "opsched-";

  private static final int BLOCK = 16;
  private static final long C1 = 0x87c37b91114253d5L;
  private static final long C2 = 0x4cf5ad432745937fL;
  private static final long ADD1 = 0x52dce729;
  private static final long ADD2 = 0x38495ab5;
  private static final long C1_INVERSE = inverse(C1);
  private static final long C2_INVERSE = inverse(C2);
  private static final long FIVE_INVERSE = inverse(5);
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final long LOW_BITS = 0x0101010101010101L;

  private UidForHash() {}

  /** The uid starts with {@link #PREFIX} and then the label, which must be ASCII. */
  static String find(byte[] hash, String label) {
    String chosen = PREFIX + label + "-".repeat(Math.floorMod(-label.length(), BLOCK));
    int length = chosen.length() + Long.BYTES + BLOCK;
    byte[] text = new byte[length];
    ByteBuffer uid = littleEndian(text).put(chosen.getBytes(StandardCharsets.US_ASCII));

    // Undo the finalisation, and then the last additions of the last block.
    ByteBuffer wanted = littleEndian(hash);
    long second = wanted.getLong(8) - wanted.getLong(0);
    long first = unmix(wanted.getLong(0) - second);
    second = unmix(second) - first;
    first = (first - second) ^ length;
    second ^= length;
    long mixedSecond = Long.rotateRight((second - ADD2) * FIVE_INVERSE - first, 31);
    long sumFirst = (first - ADD1) * FIVE_INVERSE;

    long stateFirst = mixFirst(0, 0, uid.getLong(0));
    long earlierSecond = 0;
    for (int at = Long.BYTES; at < chosen.length(); at += BLOCK) {
      earlierSecond = mixSecond(stateFirst, earlierSecond, uid.getLong(at));
      stateFirst = mixFirst(stateFirst, earlierSecond, uid.getLong(at + Long.BYTES));
    }
    for (int attempt = 0; ; attempt++) {
      long letters = letters(attempt);
      long stateSecond = mixSecond(stateFirst, earlierSecond, letters);
      long third =
          Long.rotateRight(
                  (Long.rotateRight(sumFirst - stateSecond, 27) ^ stateFirst) * C2_INVERSE, 31)
              * C1_INVERSE;
      long fourth = Long.rotateRight((mixedSecond ^ stateSecond) * C1_INVERSE, 33) * C2_INVERSE;
      if (isAscii(third) && isAscii(fourth)) {
        uid.putLong(letters).putLong(third).putLong(fourth);
        return new String(text, StandardCharsets.US_ASCII);
      }
    }
  }

  private static long mixFirst(long first, long second, long bytes) {
    return (Long.rotateLeft(first ^ Long.rotateLeft(bytes * C1, 31) * C2, 27) + second) * 5 + ADD1;
  }

  private static long mixSecond(long first, long second, long bytes) {
    return (Long.rotateLeft(second ^ Long.rotateLeft(bytes * C2, 33) * C1, 31) + first) * 5 + ADD2;
  }

  /** Spells a number in eight letters from a to p. */
  private static long letters(int number) {
    long letters = 0;
    for (int place = 0; place < Long.BYTES; place++) {
      letters = letters << 8 | ('a' + ((number >>> (4 * place)) & 15));
    }
    return letters;
  }

  /** Returns whether every byte is from 1 to 127. */
  private static boolean isAscii(long bytes) {
    return ((bytes | bytes - LOW_BITS) & HIGH_BITS) == 0;
  }

  private static long unmix(long mixed) {
    long value = (mixed ^ mixed >>> 33) * inverse(0xc4ceb9fe1a85ec53L);
    value = (value ^ value >>> 33) * inverse(0xff51afd7ed558ccdL);
    return value ^ value >>> 33;
  }

  private static long inverse(long odd) {
    return BigInteger.valueOf(odd).modInverse(BigInteger.ONE.shiftLeft(Long.SIZE)).longValue();
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
