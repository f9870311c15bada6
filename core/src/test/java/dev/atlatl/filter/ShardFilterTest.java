package dev.atlatl.filter;

import static dev.atlatl.filter.Pages.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.AtlatlException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShardFilterTest {
  private final Random random = new Random(1);
  private final AtomicInteger reads = new AtomicInteger();

  @Test
  void agreesWithTheInterpreter() {
    for (int size : new int[] {0, 1, 64, 1100}) {
      List<List<Object>> rows = IntStream.range(0, size).mapToObj(row -> randomRow()).toList();
      ShardFilter shard = shardOf(rows);
      for (int i = 0; i < (size > 1000 ? 60 : 150); i++) {
        String cel = randomFilter(3);
        Filter filter = Filter.compile(cel, SCHEMA);
        Filter interpreted = Filter.compile("(" + cel + ") ? true : false", SCHEMA);
        assertThat(interpreted.condition).isInstanceOf(Condition.Interpreted.class);
        int[] expected = matches(interpreted, rows);

        RowSet found = shard.matching(filter);
        assertThat(found.rows()).as(cel).isEqualTo(expected);
        assertThat(BitSet.valueOf(found.words()).stream().toArray()).isEqualTo(expected);
        assertThat(found.count()).isEqualTo(expected.length);
        assertThat(matches(filter, rows)).as(cel).isEqualTo(expected);
      }
    }
  }

  @Test
  void readsAColumnOnceAndInterpretsOnlyTheRowsThatRemain() {
    ShardFilter shard =
        shardOf(
            IntStream.range(0, 10_000)
                .mapToObj(i -> Pages.row(Map.of("year", i / 10, "lang", "l" + i % 2)))
                .toList());
    assertThat(shard.matching(Filter.compile("year == 1", SCHEMA)).count()).isEqualTo(10);
    assertThat(reads.getAndSet(0)).isEqualTo(10_000);

    Filter filter = Filter.compile("lang.endsWith('1') && (year == 2 || year == 900)", SCHEMA);
    RowSet found = shard.matching(filter);
    assertThat(found.rows()).containsExactly(21, 23, 25, 27, 29, 9001, 9003, 9005, 9007, 9009);
    assertThat(reads).hasValue(20);
    assertThat(shard.matching(filter)).isSameAs(found);
  }

  @Test
  void scansAHeavyColumnInsteadOfKeepingIt() {
    ShardFilter shard =
        shardOf(
            IntStream.range(0, 100)
                .mapToObj(i -> Pages.row(Map.of("lang", i + "x".repeat(5000))))
                .toList());
    assertThat(shard.matching(Filter.compile("lang.startsWith('1x')", SCHEMA)).rows())
        .containsExactly(1);
    reads.set(0);
    assertThat(shard.matching(Filter.compile("lang.startsWith('2x')", SCHEMA)).rows())
        .containsExactly(2);
    assertThat(reads).hasValue(100);
  }

  @Test
  void aColumnThatCannotBeReadIsAnError() {
    ShardFilter shard =
        new ShardFilter(
            SCHEMA,
            5,
            position ->
                row -> {
                  throw new AtlatlException("damaged");
                });
    for (String cel : List.of("lang == 'a'", "lang.contains('a')")) {
      assertThatThrownBy(() -> shard.matching(Filter.compile(cel, SCHEMA))).hasMessage("damaged");
    }
  }

  private static int[] matches(Filter filter, List<List<Object>> rows) {
    return IntStream.range(0, rows.size())
        .filter(row -> filter.test((long) row, rows.get(row)))
        .toArray();
  }

  private ShardFilter shardOf(List<List<Object>> rows) {
    return new ShardFilter(
        SCHEMA,
        rows.size(),
        position ->
            row -> {
              reads.incrementAndGet();
              return position == ColumnReader.ID
                  ? (Object) (long) row
                  : rows.get(row).get(position);
            });
  }

  private List<Object> randomRow() {
    Map<String, Object> row = new HashMap<>();
    row.put("lang", pick("", "e", "en", "en-GB", "f", "\uffff", "é", null));
    row.put("year", pick(-1, 0, 1, 2, 3, null));
    row.put("score", pick(0.1f, -0f, 0f, 1f, Float.NaN, Float.POSITIVE_INFINITY, null));
    row.put("price", pick(new BigDecimal("0.10"), new BigDecimal("2.00"), null));
    row.put("day", pick(LocalDate.of(2024, 1, 1), LocalDate.of(2024, 1, 2), null));
    row.put("live", pick(true, false, null));
    row.put("tags", pick(List.of(), List.of("e", "e"), Arrays.asList("en", null, "e"), null));
    row.put(
        "meta", pick(Map.of("depth", (short) 1), Collections.singletonMap("depth", null), null));
    return Pages.row(row);
  }

  private String randomFilter(int depth) {
    return switch (depth == 0 ? 0 : random.nextInt(5)) {
      case 0 -> randomComparison();
      case 1 -> "!(" + randomFilter(depth - 1) + ")";
      default ->
          "(" + randomFilter(depth - 1) + pick(" && ", " || ") + randomFilter(depth - 1) + ")";
    };
  }

  private String randomComparison() {
    String operator = pick(" == ", " != ", " < ", " <= ", " > ", " >= ");
    String numeric = pick("id", "year", "score", "price", "meta.depth");
    String number = pick("-1", "0", "0.1", "1", "1.5", "2", "2.0", "700");
    String text = pick("''", "'e'", "'en'", "'eo'", "'\\uffff'");
    return pick(
        numeric + operator + number,
        number + operator + numeric,
        "id == " + random.nextInt(70),
        numeric + " in [" + number + ", 1, " + pick("3", "null") + "]",
        pick(numeric, "lang", "tags", "meta") + pick(" == null", " != null"),
        "lang" + operator + text,
        "lang.startsWith(" + text + ")",
        "lang.contains(" + text + ")",
        text + " in tags",
        "day" + operator + "timestamp('2024-01-02T00:00:00Z')",
        "live");
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
