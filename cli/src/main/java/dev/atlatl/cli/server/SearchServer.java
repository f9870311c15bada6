package dev.atlatl.cli.server;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.atlatl.AtlatlException;
import dev.atlatl.IndexReader;
import dev.atlatl.InvalidQueryException;
import dev.atlatl.cli.output.Json;
import dev.atlatl.cli.output.Results;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HttpResponseException;
import io.javalin.util.JavalinException;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.slf4j.LoggerFactory;

/** Serves one index over HTTP. The reader stays the caller's to close. */
public final class SearchServer implements AutoCloseable {
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(20);
  private static final int THREADS = Math.max(32, 4 * Runtime.getRuntime().availableProcessors());

  /** A vector of 1,536 numbers arrives in one read. */
  private static final int INPUT_BUFFER_BYTES = 64 << 10;

  /**
   * How to serve.
   *
   * @param port 0 for any free one
   * @param refresh the pause between looks for a new snapshot
   */
  public record Settings(
      String host, int port, Access access, boolean allowsAllContexts, Duration refresh) {}

  private final IndexReader reader;
  private final Settings settings;
  private final Metrics metrics;
  private final Follower follower;
  private final Javalin app;

  /** Loads the shards, then listens. */
  public SearchServer(IndexReader reader, Settings settings, Consumer<String> log) {
    this.reader = reader;
    this.settings = settings;
    reader.preload();
    metrics = new Metrics(reader);
    follower = new Follower(reader, metrics, log);
    app = Javalin.create(this::configure);
    try {
      app.start(settings.host, settings.port);
    } catch (JavalinException e) {
      throw new AtlatlException(
          "Cannot listen on %s port %d: it is in use, or not open to this user and machine. Give another --port or --host."
              .formatted(settings.host, settings.port),
          e);
    }
    follower.start(settings.refresh);
  }

  public int port() {
    return app.port();
  }

  /** Takes no new requests, and lets the running ones finish. */
  @Override
  public void close() {
    follower.close();
    app.stop();
  }

  private void configure(JavalinConfig config) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.http.prefer405over404 = true;
    config.http.defaultContentType = "application/json";
    config.http.compressionStrategy = CompressionStrategy.NONE;
    config.jetty.threadPool = new QueuedThreadPool(THREADS);
    config.jetty.modifyHttpConfiguration(http -> http.setInputBufferSize(INPUT_BUFFER_BYTES));
    config.jetty.modifyServer(
        server -> {
          server.setStopTimeout(STOP_TIMEOUT.toMillis());
          server.insertHandler(new GracefulHandler());
        });
    addRoutes(config.routes);
    addErrors(config.routes);
  }

  private void addRoutes(RoutesConfig routes) {
    SearchEndpoint search = new SearchEndpoint(reader, settings.allowsAllContexts, metrics);
    routes.post("/search", guarded(request -> send(request, search.answer(request))));
    routes.get(
        "/health",
        request -> send(request, Json.object("status", "ok", "stale", follower.isStale())));
    routes.get("/info", guarded(request -> send(request, Results.info(reader))));
    routes.get(
        "/metrics",
        guarded(request -> request.contentType(Metrics.CONTENT_TYPE).result(metrics.scrape())));
    routes.get(
        "/openapi.json",
        request ->
            request.result(
                Objects.requireNonNull(SearchServer.class.getResourceAsStream("openapi.json"))));
  }

  private void addErrors(RoutesConfig routes) {
    routes.exception(
        HttpResponseException.class, (e, request) -> refuse(request, e.getStatus(), e));
    routes.exception(InvalidQueryException.class, (e, request) -> refuse(request, 400, e));
    routes.exception(AtlatlException.class, (e, request) -> refuse(request, 503, e));
    routes.exception(
        RuntimeException.class,
        (e, request) -> {
          LoggerFactory.getLogger(SearchServer.class).error("A request failed", e);
          refuse(request, 500, new AtlatlException("The server failed. Its log has the cause."));
        });
  }

  private Handler guarded(Handler handler) {
    return request -> {
      settings.access.check(request);
      handler.handle(request);
    };
  }

  private void refuse(Context request, int status, Exception cause) {
    metrics.refused(status);
    request.status(status).result(Json.text(Json.object("error", cause.getMessage())) + "\n");
  }

  private static void send(Context request, Object answer) throws IOException {
    try (JsonGenerator json = Json.FACTORY.createGenerator(request.res().getOutputStream())) {
      Json.write(json, answer);
      json.writeRaw('\n');
    }
  }
}
