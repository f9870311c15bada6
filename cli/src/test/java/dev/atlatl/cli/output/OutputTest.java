package dev.atlatl.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class OutputTest {
  private final StringWriter text = new StringWriter();

  @Test
  void valuesKeepTheirTypesInJson() {
    List<Object> values =
        Arrays.asList(
            (1L << 53) + 1,
            0.1f,
            Double.NaN,
            new BigDecimal("0.00000010"),
            new byte[] {1, 2},
            Instant.EPOCH,
            LocalDateTime.of(2024, 5, 31, 12, 0),
            Map.of(1, List.of(true)),
            new Bytes(1500),
            null);
    assertThat(Json.text(values).replace('"', '\''))
        .isEqualTo(
            "[9007199254740993,0.1,'NaN',0.00000010,'AQI=','1970-01-01T00:00:00Z',"
                + "'2024-05-31T12:00:00',{'1':[true]},1500,null]");
  }

  @Test
  @Timeout(30)
  void aTerminalGetsABarAndThenALine() throws InterruptedException {
    try (Progress progress = new Progress(new PrintWriter(text), true)) {
      progress.update("Writing", 1, 4);
      while (!text.toString().contains("25%")) {
        Thread.sleep(10);
      }
      progress.finish();
    }
    assertThat(text.toString()).matches("(?s).*\\[KWriting +[\\d.]+ s\n");
  }

  @Test
  void aTableAlignsNumbersAndKeepsControlCodesOut() {
    new Output(new PrintWriter(text), Format.TABLE)
        .object(
            Json.object(
                "metric",
                "l2",
                "shards",
                List.of(
                    Json.object("bytes", new Bytes(1500), "note", "a\nb\033"),
                    Json.object("bytes", new Bytes(7), "note", null))));
    assertThat(text)
        .hasToString(
            """
            metric  l2
            shards  2

             bytes  note
            ------  ----
            1.5 kB  a b
               7 B  null
            """);
  }
}
