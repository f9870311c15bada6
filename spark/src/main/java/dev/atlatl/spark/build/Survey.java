package dev.atlatl.spark.build;

import dev.atlatl.spark.build.RowReader.Keyed;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What one pass over the input found, in one partition or in all. */
final class Survey implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int EXAMPLES = 5;

  /**
   * @param lot a random number that is the row's own; any first part of a sorted sample is uniform
   */
  record Drawn(long lot, Keyed row) implements Serializable {}

  long validRows;
  long idHashSum;
  long badRows;
  final List<String> badExamples = new ArrayList<>();
  final List<String> misroutedExamples = new ArrayList<>();
  final Map<Integer, Long> rowsByLength = new TreeMap<>();
  final List<Drawn> sample = new ArrayList<>();

  /** Hashes of context and id that two rows have. */
  final List<Long> repeatedHashes = new ArrayList<>();

  static boolean hasRoom(List<String> examples) {
    return examples.size() < EXAMPLES;
  }

  void add(Survey other) {
    validRows += other.validRows;
    idHashSum += other.idHashSum;
    badRows += other.badRows;
    other.badExamples.stream().limit(EXAMPLES - badExamples.size()).forEach(badExamples::add);
    misroutedExamples.addAll(other.misroutedExamples);
    other.rowsByLength.forEach((length, rows) -> rowsByLength.merge(length, rows, Long::sum));
    sample.addAll(other.sample);
  }

  /** 0 if no row is valid. */
  int commonestLength() {
    return rowsByLength.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .orElse(0);
  }
}
