package dev.atlatl.vector;

import static dev.atlatl.vector.Kernels.LANES;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * Distances of sign codes without a popcount: each four signs look up their share in a table (André
 * et al., VLDB 2015). One vector holds the tables for the four bytes of a word, so a word takes two
 * shuffles.
 */
final class SimdLookups {
  private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_512;
  private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_512;

  /** Past this, the sums overflow 16 bits. */
  static final int MAX_WORDS = 512;

  /** For each lane of a table vector: where its byte lies in a word, and its four entries. */
  private static final int[] BYTE_SHIFTS = IntStream.range(0, LANES).map(i -> i / 4 * 8).toArray();

  private static final int[] ENTRIES =
      IntStream.range(0, LANES).map(i -> 0x03020100 + i % 4 * 0x04040404).toArray();

  private SimdLookups() {}

  /** Java does not tell whether 64 bytes shuffle in hardware, and its stand-in is far too slow. */
  static boolean isInHardware() {
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
      return lines
          .filter(line -> line.startsWith("flags"))
          .limit(1)
          .anyMatch(flags -> flags.contains(" avx512vbmi "));
    } catch (IOException e) {
      return false;
    }
  }

  /** From the query's planes: for each word, the tables of its low nibbles and of its high ones. */
  static void fillTables(QueryCode query) {
    for (int table = 0; table < 2 * query.words; table++) {
      fillTable(query, table);
    }
  }

  private static void fillTable(QueryCode query, int table) {
    IntVector shifts = IntVector.fromArray(INTS, BYTE_SHIFTS, 0).add(table % 2 * 4);
    IntVector distances = IntVector.zero(INTS);
    for (int plane = QueryCode.PLANES - 1; plane >= 0; plane--) {
      IntVector bits =
          IntVector.broadcast(INTS, query.planes[plane * query.stride + table / 2])
              .lanewise(LSHR, shifts)
              .and(15)
              .mul(0x01010101)
              .lanewise(XOR, IntVector.fromArray(INTS, ENTRIES, 0));
      IntVector pairs = bits.sub(bits.lanewise(LSHR, 1).and(0x05050505));
      distances =
          distances
              .add(distances)
              .add(pairs.and(0x03030303))
              .add(pairs.lanewise(LSHR, 2).and(0x03030303));
    }
    distances.reinterpretAsBytes().intoArray(query.tables, table * BYTES.length());
  }

  static void byLookup(int[] codes, int at, QueryCode query) {
    byte[] tables = query.tables;
    IntVector all = IntVector.zero(INTS);
    IntVector odd = all;
    for (int word = 0, words = query.words; word < words; word++) {
      IntVector code = IntVector.fromArray(INTS, codes, at + word * LANES);
      ByteVector low = code.and(0x0F0F0F0F).or(0x30201000).reinterpretAsBytes();
      ByteVector high = code.lanewise(LSHR, 4).and(0x0F0F0F0F).or(0x30201000).reinterpretAsBytes();
      IntVector shares =
          low.selectFrom(ByteVector.fromArray(BYTES, tables, word * 128))
              .add(high.selectFrom(ByteVector.fromArray(BYTES, tables, word * 128 + 64)))
              .reinterpretAsInts();
      // The bytes carry into each other. Without the odd ones, the even ones remain.
      all = all.add(shares);
      odd = odd.add(shares.lanewise(LSHR, 8).and(0x00FF00FF));
    }
    IntVector even = all.sub(odd.lanewise(LSHL, 8));
    even.and(0xFFFF)
        .add(even.lanewise(LSHR, 16))
        .add(odd.and(0xFFFF))
        .add(odd.lanewise(LSHR, 16))
        .intoArray(query.distances, 0);
  }
}
