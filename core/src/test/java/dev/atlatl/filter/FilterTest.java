package dev.atlatl.filter;

import static dev.atlatl.filter.Pages.SCHEMA;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.InvalidQueryException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilterTest {
  private static final long ID = (1L << 53) + 1;
  private static final List<Object> NULLS = Pages.row(Map.of());
  private static final List<Object> ROW =
      Pages.row(
          Map.ofEntries(
              entry("lang", "en"),
              entry("year", 2024),
              entry("score", 0.1f),
              entry("price", new BigDecimal("19.90")),
              entry("day", LocalDate.of(2024, 5, 31)),
              entry("seen", Instant.parse("2024-05-31T12:00:00Z")),
              entry("live", true),
              entry("hash", new byte[] {1, -1}),
              entry("tags", List.of("a", "type `x`")),
              entry("meta", Map.of("depth", (short) 3)),
              entry("counts", Map.of("a", 1)),
              entry("type", "news"),
              entry("namespace", "main"),
              entry("größe in m.", 1.5),
              entry("tenant", 7L)));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id == 9007199254740993 && page != 9007199254740992",
        "year == 2024.0 && year < 2024.5 && 2023 < year && year in [1.5, 2024u]",
        "score == 0.1 && score < 1 && score * 10 == 1",
        "price == 19.9 && price > 19 && price * 2 > 39",
        "day == '2024-05-31' && day < timestamp('2024-06-01') && day.getFullYear() == year",
        "seen == '2024-05-31 14:00:00+02:00' && seen > day",
        "seen > timestamp('2024-06-01T00:00:00Z') - duration('13h')",
        "live && hash > b'\\x01\\x7f'",
        "'a' in tags && !('b' in tags) && tags.exists(t, t.endsWith('`')) && size(tags) == 2",
        "'type `x`' in tags",
        "meta.depth == 3 && meta.depth + 0.5 == 3.5 && counts['a'] == 1 && has(counts.a)",
        "type == 'news' && type.contains('ew') && namespace.upperAscii() == 'MAIN'",
        "`größe in m.` == 1.5 && `größe in m.` * 2 == 3 && `lang` == 'en'",
        "lang.startsWith('e') && lang.matches('^e.$') && tenant == 7",
        "tags.exists_one(t, t == 'a') && size(tags.filter(t, t != 'a')) == 1",
        "true"
      })
  void holdsAndItsNegationDoesNot(String cel) {
    assertThat(Filter.compile(cel, SCHEMA).test(ID, ROW)).isTrue();
    assertThat(Filter.compile("!(" + cel + ")", SCHEMA).test(ID, ROW)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          lang == null && tags == null && meta == null; true
          lang != 'en'; true
          !(lang in ['en']); true
          lang in ['en', null]; true
          year < 5; false
          !(year < 5); false
          year < 5 || lang == null; true
          !live; false
          !lang.contains('e'); false
          !('a' in tags); false
          meta.depth != 1; false
          """)
  void nullEqualsOnlyNullAndHasNoOrder(String cel, boolean matches) {
    assertThat(Filter.compile(cel, SCHEMA).test(1L, NULLS)).isEqualTo(matches);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          lang = 'en'; Write CEL
          lang == 'en' AND year > 1; Write CEL
          ""; Write CEL
          lang == ‘en’; unexpected character (LEFT SINGLE QUOTATION MARK)
          `year` >\u00a01; unexpected character (NO-BREAK SPACE)
          lang == en; no column 'en'. The columns are [lang, year,
          `a b` == 1; no column 'a b'
          year == '2024'; type integer cannot be compared with the text '2024'
          size(lang) == 'x'; compares int with string
          lang + 'x' in [1]; compares string with int
          3 in tags; type string cannot be compared with 3
          meta.deep + 1 == 1; no field 'deep'
          day > '31/05/2024'; not a time
          day == '2024-02-30'; not a time
          year < null; only by == and !=
          year; not true or false
          year.contains('1'); contains
          lang.matches('('); Regex
          lang.matches('(a{30}){30}'); too large
          year == 1 / 0; zero
          seen - duration('1 day') > seen; duration
          """)
  void namesWhatIsWrong(String cel, String message) {
    assertThatThrownBy(() -> Filter.compile(cel, SCHEMA))
        .isInstanceOf(InvalidQueryException.class)
        .hasMessageContaining(message);
  }

  @Test
  void refusesWhatIsOverALimit() {
    Map.of(
            "lang == '" + "x".repeat(70_000) + "'",
            "the limit is 65536",
            "(".repeat(9000) + "live" + ")".repeat(9000),
            "128 deep",
            "year" + " * 1".repeat(9000) + " > 0",
            "deep",
            "meta" + ".a".repeat(9000) + " > 0",
            "deep",
            "live" + " || live".repeat(300),
            "256 comparisons",
            "tags.all(a, tags.all(b, tags.all(c, tags.all(d, a == d))))",
            "steps a row")
        .forEach(this::namesWhatIsWrong);
    List<Object> wide = Pages.row(Map.of("tags", Collections.nCopies(200, "a")));
    Filter quadratic = Filter.compile("tags.all(a, tags.all(b, a == b))", SCHEMA);
    assertThatThrownBy(() -> quadratic.test(1L, wide)).hasMessageContaining("over 10000");
  }

  @Test
  void takesLongListsAndStrings() {
    String ids = IntStream.range(0, 9000).mapToObj(i -> "" + i).collect(Collectors.joining(","));
    assertThat(Filter.compile("id in [" + ids + "]", SCHEMA).test(8999L, ROW)).isTrue();
    assertThat(Filter.compile("type != '" + "x".repeat(60_000) + "'", SCHEMA).test(1L, ROW))
        .isTrue();
  }

  @Test
  void convertsAContextToItsColumnsTypes() {
    Filter context = Filter.context(SCHEMA, Map.of("lang", "en", "tenant", "7"));
    assertThat(context.test(1L, ROW)).isTrue();
    assertThat(context.test(1L, NULLS)).isFalse();
    Filter same = Filter.context(SCHEMA, Map.of("lang", "en", "tenant", 7.0));
    Filter recent = Filter.compile("year > 2000", SCHEMA);
    assertThat(context.and(recent)).isEqualTo(same.and(recent)).isNotEqualTo(same);
    assertThat(context.and(recent)).hasSameHashCodeAs(same.and(recent));
    assertThatThrownBy(() -> Filter.context(SCHEMA, Map.of("lang", "en", "tenant", 7.5)))
        .hasMessageContaining("'tenant' holds values of type long");
  }

  @Test
  void aContextGivesExactlyItsColumns() {
    for (Map<String, ?> values :
        List.of(
            Map.<String, Object>of(),
            Map.of("lang", "en"),
            Map.of("lang", "en", "tenant", 7, "year", 1))) {
      assertThatThrownBy(() -> Filter.context(SCHEMA, values))
          .isInstanceOf(InvalidQueryException.class)
          .hasMessageContaining("[lang, tenant]");
    }
  }
}
