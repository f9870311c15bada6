package dev.atlatl.bench.pages;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The made-up HTML of a page, from its id. */
final class Text {
  private static final List<String> WORDS =
      IntStream.range(1, 50_000)
          .mapToObj(rank -> letters(rank, 2 + (int) Math.log(rank), 'a', 26) + " ")
          .toList();

  private Text() {}

  /** Random letters, which barely compress. */
  static String random(long seed, int length) {
    return letters(seed, length, '!', 94);
  }

  /** Words whose frequencies follow Zipf's law. */
  static String words(long seed, int length) {
    SplittableRandom random = new SplittableRandom(seed);
    StringBuilder text = new StringBuilder();
    while (text.length() < length) {
      text.append(WORDS.get((int) Math.pow(WORDS.size(), random.nextDouble()) - 1));
    }
    return text.substring(0, length);
  }

  private static String letters(long seed, int length, char first, int kinds) {
    byte[] letters = new byte[length];
    new SplittableRandom(seed).nextBytes(letters);
    for (int i = 0; i < length; i++) {
      letters[i] = (byte) (first + Byte.toUnsignedInt(letters[i]) * kinds / 256);
    }
    return new String(letters, ISO_8859_1);
  }
}
