package dev.atlatl.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.management.UnixOperatingSystemMXBean;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.ColumnType;
import dev.atlatl.shard.Row;
import dev.atlatl.testing.FaultyStorage;
import dev.atlatl.testing.TestIndex;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Twenty publishes and an outage of a remote store, while clients search without a pause. */
@Timeout(180)
class ServerUnderLoadTest {
  private static final int ROWS = 8000;
  private static final int CLIENTS = 3;

  /** Its filter gives each snapshot about 1 MB of dictionaries, so that a leak would show. */
  private static final String BATCH =
      "{`filter`: `text >= 'a' && id >= 0`, `k`: 3, `vectors`: ["
          + "[1,0],[7999,0],".repeat(10)
          + "[4000,0]]}";

  @TempDir Path index;
  private final Set<Integer> versionsSeen = ConcurrentHashMap.newKeySet();
  private final AtomicLong answers = new AtomicLong();
  private final AtomicBoolean running = new AtomicBoolean(true);
  private List<? extends Future<?>> clients = List.of();

  private record Usage(long heap, long mapped, long files) {
    static Usage now() throws InterruptedException {
      System.gc();
      Thread.sleep(200); // for the cleaner, which unmaps what the collector found
      System.gc();
      return new Usage(
          ManagementFactory.getMemoryPoolMXBeans().stream()
              .filter(pool -> pool.getCollectionUsage() != null)
              .mapToLong(pool -> pool.getCollectionUsage().getUsed())
              .sum(),
          ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
              .filter(pool -> pool.getName().equals("mapped"))
              .mapToLong(BufferPoolMXBean::getCount)
              .sum(),
          ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
              .getOpenFileDescriptorCount());
    }
  }

  @Test
  void everyAnswerComesFromOneSnapshotAndNothingGrows() throws Exception {
    publish(0);
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    try (FaultyStorage store = FaultyStorage.remoteOver(index.toString());
        Served served = new Served(store.location(), Access.ANYONE, false)) {
      clients =
          IntStream.range(0, CLIENTS).mapToObj(i -> threads.submit(() -> search(served))).toList();
      Usage early = null;
      for (int version = 1; version <= 20; version++) {
        if (version == 10) {
          publishDuringAnOutage(version, store, served);
        } else {
          publish(version);
        }
        int expected = version;
        await(() -> versionsSeen.contains(expected));
        early = version == 4 ? Usage.now() : early;
      }
      Usage late = Usage.now();
      running.set(false);
      for (Future<?> client : clients) {
        client.get();
      }
      assertThat(late.heap - early.heap).isLessThan(8 << 20);
      assertThat(late.mapped - early.mapped).isLessThan(8);
      assertThat(late.files - early.files).isLessThan(8);
      assertThat(served.get("/metrics").body()).contains("atlatl_snapshot_swaps_total 20");
      assertThat(served.get("/health").json().get("stale").asBoolean()).isFalse();
    } finally {
      running.set(false);
      threads.shutdown();
    }
  }

  private void publishDuringAnOutage(int version, FaultyStorage store, Served served)
      throws Exception {
    store.inject(call -> FaultyStorage.Fault.FAIL);
    await(() -> served.get("/health").json().get("stale").asBoolean());
    publish(version);
    keepsAnsweringWithout(version);
    store.inject(
        call ->
            call.method().equals("download") ? FaultyStorage.Fault.FAIL : FaultyStorage.Fault.NONE);
    await(() -> store.calls().stream().anyMatch(call -> call.method().equals("download")));
    keepsAnsweringWithout(version);
    assertThat(served.log).filteredOn(line -> line.startsWith("Staying on")).hasSize(1);
    store.heal();
  }

  private void keepsAnsweringWithout(int version) throws Exception {
    long enough = answers.get() + 100;
    await(() -> answers.get() > enough);
    assertThat(versionsSeen).doesNotContain(version);
  }

  private void search(Served served) {
    int latest = 0;
    while (running.get()) {
      Served.Reply reply = served.search(BATCH);
      assertThat(reply.status()).as(reply.body()).isEqualTo(200);
      List<JsonNode> versions = reply.json().findValues("version");
      assertThat(versions).hasSize(21 * 3).containsOnly(versions.get(0));
      assertThat(versions.get(0).asInt()).isGreaterThanOrEqualTo(latest);
      latest = versions.get(0).asInt();
      versionsSeen.add(latest);
      answers.incrementAndGet();
    }
  }

  private void publish(int version) {
    TestIndex.of(
            LongStream.range(0, ROWS)
                .mapToObj(
                    id ->
                        new Row(
                            id, new float[] {(float) id, 0}, List.of(version, "a".repeat(80) + id)))
                .toList())
        .payload(
            new Column("version", ColumnType.of(ColumnType.Kind.INTEGER)),
            new Column("text", ColumnType.of(ColumnType.Kind.STRING)))
        .queries(20)
        .publish(index);
  }

  private void await(BooleanSupplier condition) throws Exception {
    while (!condition.getAsBoolean()) {
      for (Future<?> client : clients) {
        if (client.isDone()) {
          client.get();
        }
      }
      Thread.sleep(5);
    }
  }
}
