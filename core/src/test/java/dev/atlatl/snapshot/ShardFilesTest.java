package dev.atlatl.snapshot;

import static dev.atlatl.snapshot.Builds.SHARD_BYTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.CorruptIndexException;
import dev.atlatl.StorageException;
import dev.atlatl.snapshot.Builds.Text;
import dev.atlatl.storage.Parallel;
import dev.atlatl.storage.StorageOptions;
import dev.atlatl.testing.FaultyStorage;
import dev.atlatl.testing.FaultyStorage.Call;
import dev.atlatl.testing.FaultyStorage.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Phaser;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShardFilesTest {
  private static final int SHARDS = 6;

  @TempDir Path index;
  @TempDir Path cache;
  private final Queue<Text> opened = new ConcurrentLinkedQueue<>();
  private SnapshotStore local;
  private Manifest manifest;
  private FaultyStorage remote;

  @BeforeEach
  void build() {
    local = SnapshotStore.open(index.toString(), StorageOptions.NONE);
    manifest = Builds.publish(local, SHARDS);
    remote = FaultyStorage.remoteOver(index.toString());
  }

  @AfterEach
  void everythingWasFreed() {
    remote.close();
    assertThat(opened).allMatch(text -> text.closed);
    assertThat(cache).isEmptyDirectory();
  }

  @Test
  void aSmallFileIsReadAloneAndChecked() throws IOException {
    try (ShardFiles files = cachedFiles(SHARDS)) {
      assertThat(files.read(3, "head")).asString().isEqualTo("head 3");
      assertThat(remote.calls()).hasSize(1);
      assertThat(files.readEach("head").get(5)).asString().isEqualTo("head 5");

      Path file = index.resolve(manifest.shards().get(3).folder()).resolve("head");
      Files.writeString(file, "head 4");
      assertThatThrownBy(() -> files.readEach("head"))
          .isInstanceOf(CorruptIndexException.class)
          .hasMessageContaining(index.relativize(file).toString());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDamagedShardIsAnErrorUntilItIsRestored(boolean cached) throws IOException {
    Path file = index.resolve(manifest.shards().get(1).folder()).resolve("nested/text");
    byte[] intact = Files.readAllBytes(file);
    byte[] flipped = intact.clone();
    flipped[500] ^= 1;
    try (ShardFiles files = cached ? cachedFiles(SHARDS) : new ShardFiles(local, manifest)) {
      ShardPool<Text> pool = pool(files);
      for (byte[] damaged : Arrays.asList(flipped, Arrays.copyOf(intact, 500), null)) {
        Files.delete(file);
        if (damaged != null) {
          Files.write(file, damaged);
        }
        assertThatThrownBy(() -> pool.preload(new int[] {0, 1, 2}))
            .isInstanceOf(CorruptIndexException.class)
            .hasMessageContaining(index.relativize(file).toString());
      }
      Files.write(file, intact);
      use(pool, 1);
    }
  }

  @Test
  void cachedShardsAnswerDuringAnOutage() {
    try (ShardFiles files = cachedFiles(SHARDS)) {
      ShardPool<Text> pool = pool(files);
      use(pool, 0);
      remote.inject(call -> Fault.FAIL);
      use(pool, 0);
      assertThatThrownBy(() -> pool.acquire(1)).isInstanceOf(StorageException.class);
      remote.heal();
      use(pool, 1);
    }
  }

  @Test
  void aSmallCacheServesAllShardsInTurnAndEvictsTheLeastRecentlyUsed() {
    try (ShardFiles files = cachedFiles(2)) {
      ShardPool<Text> pool = pool(files);
      for (int shard = 0; shard < SHARDS; shard++) {
        use(pool, shard);
        use(pool, 0);
        assertThat(cachedBytes()).isLessThanOrEqualTo(2 * SHARD_BYTES);
      }
      assertThat(opened).hasSize(SHARDS);
    }
  }

  @Test
  void preloadingStopsWhereTheCacheIsFull() {
    try (ShardFiles files = cachedFiles(2)) {
      ShardPool<Text> pool = pool(files);
      pool.preload(new int[] {0, 1});
      pool.preload(new int[] {2, 0, 3, 4, 5});
      use(pool, 2);
      use(pool, 0);
      assertThat(opened).hasSize(3);
    }
  }

  @Test
  void leasesMayOverfillTheCacheOnlyWhileTheyLast() {
    try (ShardFiles files = cachedFiles(0)) {
      ShardPool<Text> pool = pool(files);
      List<Lease<Text>> leases = Stream.of(0, 1, 2).map(pool::acquire).toList();
      leases.forEach(lease -> lease.get().read());
      leases.forEach(Lease::close);
      use(pool, 2);
      assertThat(cachedBytes()).isEqualTo(SHARD_BYTES);
      assertThat(opened).hasSize(3);
    }
  }

  @Test
  void twoSnapshotsShareOneBound() {
    try (ShardFiles first = cachedFiles(2);
        ShardFiles second = cachedFiles(2)) {
      pool(first).preload(new int[] {0, 1});
      pool(second).preload(new int[] {2, 3});
      assertThat(cachedBytes()).isEqualTo(2 * SHARD_BYTES);
    }
  }

  @Test
  void shardsLoadInParallelAndOnce() {
    Phaser together = new Phaser(SHARDS);
    remote.inject(
        call -> {
          if (call.path().endsWith("/text")) {
            together.arriveAndAwaitAdvance();
          }
          return Fault.NONE;
        });
    try (ShardFiles files = cachedFiles(SHARDS)) {
      ShardPool<Text> pool = pool(files);
      Parallel.forEach(List.of(1, 2, 3), thread -> pool.preload(new int[] {0, 1, 2, 3, 4, 5}));
    }
    assertThat(remote.calls()).extracting(Call::path).hasSize(2 * SHARDS).doesNotHaveDuplicates();
  }

  @Test
  void aLeaseOutlivesItsPool() {
    ShardFiles files = cachedFiles(SHARDS);
    ShardPool<Text> pool = pool(files);
    Lease<Text> twiceClosed = pool.acquire(0);
    try (Lease<Text> lease = pool.acquire(0)) {
      twiceClosed.close();
      twiceClosed.close();
      files.close();
      assertThat(lease.get().read()).endsWith("/0");
      assertThatThrownBy(() -> pool.acquire(0)).isInstanceOf(IllegalStateException.class);
    }
  }

  @Test
  void noShardIsClosedUnderItsUsersWhateverTheRace() {
    try (ShardFiles files = cachedFiles(3)) {
      ShardPool<Text> pool = pool(files);
      Parallel.forEach(
          List.of(1, 2, 3, 4, 5, 6),
          seed -> new Random(seed).ints(300, 0, SHARDS).forEach(shard -> use(pool, shard)));
      assertThat(opened).hasSizeGreaterThan(SHARDS);
      assertThat(cachedBytes()).isLessThanOrEqualTo(3 * SHARD_BYTES);
    }
  }

  private ShardFiles cachedFiles(int shards) {
    Map<String, String> options =
        Map.of("cache_dir", cache.toString(), "cache_size", "" + shards * SHARD_BYTES);
    return new ShardFiles(
        SnapshotStore.open(remote.location(), StorageOptions.of(options)), manifest);
  }

  private ShardPool<Text> pool(ShardFiles files) {
    return files.pool(
        (shard, folder) -> {
          Text text = new Text(shard, folder);
          opened.add(text);
          return text;
        });
  }

  private void use(ShardPool<Text> pool, int shard) {
    try (Lease<Text> lease = pool.acquire(shard)) {
      assertThat(lease.get().read()).isEqualTo(manifest.snapshot() + "/" + shard);
    }
  }

  private long cachedBytes() {
    try (Stream<Path> paths = Files.walk(cache)) {
      return paths.filter(Files::isRegularFile).mapToLong(path -> path.toFile().length()).sum();
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
