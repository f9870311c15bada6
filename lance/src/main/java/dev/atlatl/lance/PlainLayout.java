package dev.atlatl.lance;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The simplest of the page layouts in Lance's {@code encodings_v2_1.proto}. A row is a byte that
 * tells null, if the page has any, and for a value its length and its bytes.
 */
record PlainLayout(boolean nullable, int lengthBytes) {
  private static final int DIRECT_ENCODING = 2;
  private static final int ENCODING_BYTES = 1;
  private static final int ANY_TYPE = 1;
  private static final int ANY_VALUE = 2;
  private static final String PAGE_LAYOUT = "/lance.encodings21.PageLayout";
  private static final int FULL_ZIP = 3;

  private static final int NULL_BITS = 2;
  private static final int LENGTH_BITS = 4;
  private static final int ITEMS = 5;
  private static final int VISIBLE_ITEMS = 6;
  private static final int COMPRESSION = 7;
  private static final int LAYERS = 8;
  private static final long LAYER_WITHOUT_NULLS = 1;
  private static final long LAYER_WITH_NULLS = 3;

  private static final int VARIABLE = 2;
  private static final int VARIABLE_OFFSETS = 1;
  private static final int FLAT = 1;
  private static final int FLAT_BITS = 1;

  /** Null for any other encoding, and for one with a field that is not known here. */
  static @Nullable PlainLayout of(Message encoding) {
    Message any = encoding.message(DIRECT_ENCODING).message(ENCODING_BYTES);
    if (!any.text(ANY_TYPE).equals(PAGE_LAYOUT)) {
      return null;
    }
    Message zip = any.message(ANY_VALUE).message(FULL_ZIP);
    Message variable = zip.message(COMPRESSION).message(VARIABLE);
    Message offsets = variable.message(VARIABLE_OFFSETS).message(FLAT);
    long nullBits = zip.number(NULL_BITS);
    long lengthBits = zip.number(LENGTH_BITS);
    long[] layers = {nullBits == 0 ? LAYER_WITHOUT_NULLS : LAYER_WITH_NULLS};
    boolean plain =
        zip.hasOnly(NULL_BITS, LENGTH_BITS, ITEMS, VISIBLE_ITEMS, COMPRESSION, LAYERS)
            && variable.hasOnly(VARIABLE_OFFSETS)
            && offsets.hasOnly(FLAT_BITS)
            && offsets.number(FLAT_BITS) == lengthBits
            && (lengthBits == Integer.SIZE || lengthBits == Long.SIZE)
            && nullBits <= 1
            && Arrays.equals(zip.numbers(LAYERS), layers);
    return plain ? new PlainLayout(nullBits == 1, (int) lengthBits / Byte.SIZE) : null;
  }

  boolean isNull(long rowBytes) {
    return nullable && rowBytes == 1;
  }

  /** What stands before a value. */
  int headerBytes() {
    return (nullable ? 1 : 0) + lengthBytes;
  }
}
