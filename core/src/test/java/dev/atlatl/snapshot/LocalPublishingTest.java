package dev.atlatl.snapshot;

import static dev.atlatl.snapshot.Builds.SCHEMA;
import static dev.atlatl.snapshot.Builds.cleanupAfter;
import static dev.atlatl.snapshot.Builds.filesOf;
import static dev.atlatl.snapshot.Builds.publish;
import static dev.atlatl.snapshot.Builds.readCurrent;
import static dev.atlatl.snapshot.Builds.stored;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.atlatl.storage.StorageOptions;
import dev.atlatl.testing.Jvm;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class LocalPublishingTest extends PublishingContract {
  @TempDir Path temp;

  @Override
  String newLocation() {
    return temp.toString();
  }

  @Override
  StorageOptions options() {
    return StorageOptions.NONE;
  }

  @Test
  void cleanupRemovesAKilledProcessesRemains() throws Exception {
    String old = publish(store);
    Process build = Jvm.start(List.of(), StalledBuild.class, store.location());
    assertThat(build.inputReader(UTF_8).readLine()).isEqualTo("stalled");
    assertThat(admin.cleanup().running()).hasSize(1);
    build.destroyForcibly().waitFor();

    assertThat(readCurrent(store)).isEqualTo(old);
    Duration wait = OS.LINUX.isCurrentOs() ? Duration.ZERO : RunLease.TERM;
    assertThat(cleanupAfter(wait, store, Retention.DEFAULT).removed()).hasSize(1);
    assertThat(stored(store)).isEqualTo(filesOf(store, old));
  }

  @Test
  void aProcessElsewhereIsNeverTakenForGone() {
    assertThat(new LocalProcess("another machine", Integer.MAX_VALUE).isGone()).isFalse();
    assertThat(new LocalProcess(null, Integer.MAX_VALUE).isGone()).isFalse();
  }

  @Test
  void aLocalReaderLoadsNoAwsClass() throws Exception {
    publish(store);
    Process reader = Jvm.start(List.of("-verbose:class"), Reader.class, store.location());
    List<String> loaded = reader.inputReader(UTF_8).lines().toList();
    assertThat(reader.waitFor()).isZero();
    assertThat(loaded).anyMatch(line -> line.contains("ShardPool"));
    assertThat(loaded).filteredOn(line -> line.contains("software.amazon")).isEmpty();
  }

  static final class StalledBuild {
    public static void main(String[] arguments) throws IOException {
      BuildRun run = BuildRun.begin(SnapshotStore.open(arguments[0], StorageOptions.NONE), false);
      Builds.write(run, SCHEMA, 2);
      run.output().begin(2, 0);
      System.out.println("stalled");
      System.in.readAllBytes();
    }
  }

  static final class Reader {
    public static void main(String[] arguments) {
      readCurrent(SnapshotStore.open(arguments[0], StorageOptions.NONE));
    }
  }
}
