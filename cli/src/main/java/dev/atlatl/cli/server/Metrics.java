package dev.atlatl.cli.server;

import dev.atlatl.IndexReader;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** What {@code /metrics} shows. */
final class Metrics {
  static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Timer searches =
      Timer.builder("atlatl.search")
          .description("Time to parse and answer a search request")
          .serviceLevelObjectives(
              Stream.iterate(Duration.ofNanos(25_000), bound -> bound.multipliedBy(4))
                  .limit(10)
                  .toArray(Duration[]::new))
          .register(registry);
  private final Counter queries = counter("atlatl.queries", "Vectors searched for");
  final Counter swaps = counter("atlatl.snapshot.swaps", "Moves to another snapshot");
  final Counter refreshFailures = counter("atlatl.refresh.failures", "Failed looks at the index");

  Metrics(IndexReader reader) {
    Gauge.builder("atlatl.snapshot.rows", () -> reader.manifest().rows())
        .description("Rows of the snapshot that answers")
        .register(registry);
    Gauge.builder(
            "atlatl.snapshot.timestamp.seconds",
            () -> reader.manifest().createdAt().getEpochSecond())
        .description("When the snapshot that answers was built")
        .register(registry);
    new JvmMemoryMetrics().bindTo(registry);
    new FileDescriptorMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
  }

  void searched(int vectors, long nanos) {
    searches.record(nanos, TimeUnit.NANOSECONDS);
    queries.increment(vectors);
  }

  void refused(int status) {
    registry.counter("atlatl.errors", "status", String.valueOf(status)).increment();
  }

  String scrape() {
    return registry.scrape();
  }

  private Counter counter(String name, String description) {
    return Counter.builder(name).description(description).register(registry);
  }
}
