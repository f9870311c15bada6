package dev.atlatl.cli.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.InvalidQueryException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VectorScannerTest {
  private static float[] scan(String json) {
    byte[] bytes = json.getBytes(UTF_8);
    return new VectorScanner(bytes, 0, bytes.length, 3).vector();
  }

  @Test
  void givesTheFloatsThatJavaParses() {
    Random random = new Random(1);
    List<String> numbers =
        new ArrayList<>(
            List.of(
                "0",
                "-0.0",
                "0.0",
                "1e400",
                "1E+2",
                "2e-0003",
                "1e-99999999999",
                "0e39",
                "16777217",
                "255"));
    for (int i = 0; i < 30_000; i++) {
      float value = (float) (random.nextGaussian() * Math.pow(10, random.nextInt(30) - 18));
      numbers.add(Float.toString(value));
      numbers.add(Double.toString(value));
      numbers.add(BigDecimal.valueOf((double) value).toPlainString());
      numbers.add(String.format(Locale.ROOT, "%." + (1 + random.nextInt(30)) + "f", value));
    }
    float[] expected = new float[numbers.size()];
    for (int i = 0; i < expected.length; i++) {
      expected[i] = Float.parseFloat(numbers.get(i));
    }
    assertThat(scan("[ " + String.join(",\n", numbers) + "]")).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"NaN]", "null]", "\"1\"]", "]", "-]", "1e]", "1e-]", "[1]]", "é1234567890]", ""})
  void namesThePositionOfWhatIsNoNumber(String rest) {
    assertThatThrownBy(() -> scan("[0.5, " + rest))
        .isInstanceOf(InvalidQueryException.class)
        .hasMessageContaining("position 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[1 2]", "[1.2.3]", "[1", "[0x10]", "1", "[12345678:]"})
  void refusesWhatIsNoArray(String json) {
    assertThatThrownBy(() -> scan(json)).isInstanceOf(InvalidQueryException.class);
  }
}
