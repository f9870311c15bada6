package dev.atlatl.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SizesTest {
  @ParameterizedTest
  @CsvSource({
    "0, 0",
    "7b, 7",
    "' 2k ', 2048",
    "1.5 KiB, 1536",
    "3MB, 3145728",
    "1p, 1125899906842624"
  })
  void unitsArePowersOf1024(String text, long bytes) {
    assertThat(Sizes.parse("limit", text)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "g", "-1", "1,5g", "2x"})
  void anythingElseIsNamed(String text) {
    assertThatThrownBy(() -> Sizes.parse("limit", text))
        .hasMessageStartingWith("limit is '" + text + "'");
  }
}
