package dev.atlatl.cli.query;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.atlatl.InvalidQueryException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Reads JSON arrays of numbers from bytes. It is written by hand because a general parser takes
 * longer over one vector than the search does.
 */
final class VectorScanner {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ZEROS = 0x3030303030303030L;
  private static final int MAX_NUMBER_BYTES = 100;
  private static final int MAX_EXPONENT = 80;

  /** Ten to the power of the position less {@link #MAX_EXPONENT}. */
  private static final double[] POWERS = new double[2 * MAX_EXPONENT + 1];

  static {
    Arrays.setAll(POWERS, n -> Double.parseDouble("1e" + (n - MAX_EXPONENT)));
  }

  private final byte[] bytes;
  private final int end;
  private final int expectedDim;
  private int at;
  private double digits;

  VectorScanner(byte[] bytes, int from, int end, int expectedDim) {
    this.bytes = bytes;
    this.at = from;
    this.end = end;
    this.expectedDim = expectedDim;
  }

  /** The place after what has been read. */
  int position() {
    return at;
  }

  List<float[]> vectors(int limit) {
    List<float[]> vectors = new ArrayList<>();
    require(take('['), "\"vectors\" must be an array of vectors.");
    if (take(']')) {
      return vectors;
    }
    do {
      if (vectors.size() == limit) {
        throw new InvalidQueryException("A batch may have " + limit + " vectors. Split it.");
      }
      vectors.add(vector());
    } while (take(','));
    require(take(']'), "\"vectors\" lacks a comma or its closing bracket.");
    return vectors;
  }

  float[] vector() {
    require(take('['), "A vector must be an array of numbers, such as [0.1, 0.2].");
    if (take(']')) {
      return new float[0];
    }
    float[] vector = new float[expectedDim];
    int size = 0;
    do {
      if (size == vector.length) {
        vector = Arrays.copyOf(vector, 2 * size + 1);
      }
      vector[size] = number(size);
      size++;
    } while (take(','));
    if (!take(']')) {
      throw new InvalidQueryException(
          "The vector lacks a comma or its closing bracket after position " + (size - 1) + ".");
    }
    return size == vector.length ? vector : Arrays.copyOf(vector, size);
  }

  private float number(int position) {
    skipSpace();
    int start = at;
    int negative = peek() == '-' ? 1 : 0;
    at += negative;
    digits = 0;
    int count = 1;
    if (at + 1 < end && bytes[at + 1] == '.' && bytes[at] == '0') {
      at++;
    } else {
      count = readDigits();
    }
    int exponent = 0;
    if (peek() == '.') {
      at++;
      exponent = -readDigits();
    }
    double whole = digits;
    if ((peek() | 0x20) == 'e') {
      exponent += readExponent();
    }
    if (count == 0 || Math.abs(exponent) > MAX_EXPONENT || at - start > MAX_NUMBER_BYTES) {
      return slowNumber(start, position);
    }
    // A double holds 29 more bits than a float needs, so its own rounding does not show.
    float magnitude = (float) (whole * POWERS[MAX_EXPONENT + exponent]);
    return Float.intBitsToFloat(Float.floatToRawIntBits(magnitude) | negative << 31);
  }

  /** One that is out of range if it has no digits or too many. */
  private int readExponent() {
    at++;
    int sign = peek() == '-' ? -1 : 1;
    at += sign < 0 || peek() == '+' ? 1 : 0;
    digits = 0;
    int count = readDigits();
    return count == 0 || count > 3 ? Integer.MAX_VALUE / 2 : sign * (int) digits;
  }

  /** Appends digits, up to eight at a time (Lemire, "Number Parsing at a Gigabyte per Second"). */
  private int readDigits() {
    int start = at;
    int next = at;
    double value = digits;
    int count = Long.BYTES;
    for (; count == Long.BYTES && next + Long.BYTES <= end; next += count) {
      long word = (long) WORD.get(bytes, next) ^ ZEROS;
      long others = (word | (word + 0x7676767676767676L)) & 0x8080808080808080L;
      count = Long.numberOfTrailingZeros(others) >>> 3;
      word = word << (32 - 4 * count) << (32 - 4 * count); // Java shifts by 64 as by 0
      word = (word * 10 + (word >>> 8)) & 0x00FF00FF00FF00FFL;
      word = (word * 100 + (word >>> 16)) & 0x0000FFFF0000FFFFL;
      value = value * POWERS[MAX_EXPONENT + count] + (int) (word * 10_000 + (word >>> 32));
    }
    for (; count == Long.BYTES && next < end && bytes[next] >= '0' && bytes[next] <= '9'; next++) {
      value = 10 * value + (bytes[next] - '0');
    }
    at = next;
    digits = value;
    return next - start;
  }

  private float slowNumber(int start, int position) {
    at = start;
    while (at - start < MAX_NUMBER_BYTES && "0123456789+-.eE".indexOf(peek()) >= 0) {
      at++;
    }
    try {
      return Float.parseFloat(new String(bytes, start, at - start, ISO_8859_1));
    } catch (NumberFormatException e) {
      String found = new String(bytes, start, Math.min(20, end - start), ISO_8859_1);
      throw new InvalidQueryException(
          "The vector has '%s' at position %d. Give a finite number."
              .formatted(found.replaceFirst("(?s)[,\\]].*", ""), position));
    }
  }

  private boolean take(char wanted) {
    skipSpace();
    boolean found = peek() == wanted;
    at += found ? 1 : 0;
    return found;
  }

  private void skipSpace() {
    int next = peek();
    while (next <= ' ' && (next == ' ' || next == '\n' || next == '\r' || next == '\t')) {
      at++;
      next = peek();
    }
  }

  private int peek() {
    return at < end ? bytes[at] : 0;
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new InvalidQueryException(problem);
    }
  }
}
