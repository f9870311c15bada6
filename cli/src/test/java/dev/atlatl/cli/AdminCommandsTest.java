package dev.atlatl.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.atlatl.shard.Samples;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.testing.Minio;
import dev.atlatl.testing.TestIndex;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdminCommandsTest {
  @TempDir Path temp;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void rollsBackAndForwardAndCleansUp(boolean onS3) {
    String location = onS3 ? Minio.shared().newLocation() : temp.toString();
    Map<String, String> options = onS3 ? Minio.shared().optionMap() : Map.of();
    List<String> json =
        Stream.concat(
                options.entrySet().stream().map(option -> "--storage-option=" + option),
                Stream.of("--format=json"))
            .toList();
    String first = index().storageOptions(options).publish(location).snapshot();
    String second = index().storageOptions(options).publish(location).snapshot();

    assertThat(Cli.ok("rollback", location, json).json().get("snapshot").asText()).isEqualTo(first);
    JsonNode history = Cli.ok("history", location, json).json();
    assertThat(history.findValuesAsText("snapshot")).containsExactly(first, second);
    assertThat(history.findValuesAsText("state")).containsExactly("current", "replaced");
    Cli.ok("publish", location, second, json);

    assertThat(Cli.ok("cleanup", location, json).json().get("removed")).isEmpty();
    for (List<String> mode : List.of(List.of("--dry-run"), List.<String>of())) {
      JsonNode report = Cli.ok("cleanup", location, "--older-than", "0s", mode, json).json();
      assertThat(report.findValuesAsText("snapshot")).containsExactly(first);
    }
    assertThat(Cli.ok("history", location, json).json()).hasSize(1);
    assertThat(Cli.ok("verify", location, json).json().get("ok").asBoolean()).isTrue();
    assertThat(Cli.run("rollback", location, json).exit()).isEqualTo(1);
  }

  @Test
  void verifyFailsAndNamesTheFile() throws IOException {
    Manifest manifest = index().publish(temp);
    Path file = temp.resolve(manifest.files().get(1).path());
    Files.write(file, new byte[3]);

    Cli result = Cli.run("verify", temp);
    assertThat(result.exit()).isEqualTo(1);
    assertThat(result.err()).contains(file.toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"--older-than=7", "--older-than=-1d", "--older-than=soon", "--keep-last=-1"})
  void aWrongLimitDeletesNothing(String limit) {
    index().publish(temp);
    index().publish(temp);
    assertThat(Cli.run("cleanup", temp, limit).exit()).isEqualTo(2);
    assertThat(Cli.ok("history", temp).out()).contains("current", "replaced");
  }

  private static TestIndex index() {
    return TestIndex.of(Samples.rows(20, 4)).payload(Samples.N);
  }
}
