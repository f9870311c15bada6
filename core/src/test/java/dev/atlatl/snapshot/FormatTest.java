package dev.atlatl.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.AtlatlException;
import dev.atlatl.storage.StorageOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FormatTest {
  @Test
  void anyFlippedBitOrCutIsAnErrorThatNamesTheFile(@TempDir Path temp) throws IOException {
    SnapshotStore store = SnapshotStore.open(temp.toString(), StorageOptions.NONE);
    String snapshot = Builds.publish(store, 1).snapshot();

    for (Path file : List.of(temp.resolve("_CURRENT"), temp.resolve(Layout.manifest(snapshot)))) {
      byte[] intact = Files.readAllBytes(file);
      for (int i = 0; i < intact.length; i++) {
        byte[] flipped = intact.clone();
        flipped[i] ^= (byte) (1 << (i % 8));
        for (byte[] damaged : List.of(flipped, Arrays.copyOf(intact, i))) {
          Files.write(file, damaged);
          assertThatThrownBy(store::current)
              .isInstanceOf(AtlatlException.class)
              .hasMessageContaining(file.toString());
        }
      }
      Files.write(file, intact);
    }
  }

  @Test
  void thePointerStaysSmallAndForgetsNoRetiredRun() {
    List<String> runs =
        IntStream.range(0, 2000).mapToObj(i -> Layout.newRun(Instant.ofEpochSecond(i))).toList();
    Current current = Current.EMPTY.pointingTo(runs.get(0), null, Instant.EPOCH);
    for (int i = 1; i < 1999; i++) {
      current = current.retiring(List.of(runs.get(i))).signed("0123456789abcdef");
    }

    assertThat(Current.JSON.encode(current).length).isLessThan(20_000);
    assertThat(runs.stream().filter(current::isRetired)).isEqualTo(runs.subList(1, 1999));
  }
}
