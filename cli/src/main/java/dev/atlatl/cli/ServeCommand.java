package dev.atlatl.cli;

import dev.atlatl.IndexReader;
import dev.atlatl.cli.output.Json;
import dev.atlatl.cli.server.Access;
import dev.atlatl.cli.server.SearchServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Answer searches over HTTP, and follow each newly published snapshot.",
    footer = {
      "  atlatl serve pages",
      "  curl localhost:8080/search -d '{\"vector\": [0.1, 0.2, 0.3], \"k\": 5}'",
      "  atlatl serve s3://bucket/pages --host 0.0.0.0 --token-file token.txt"
    })
final class ServeCommand extends BaseCommand {
  private static final String TOKEN_VARIABLE = "ATLATL_TOKEN";
  private static final Duration REFRESH = Duration.ofSeconds(1);

  @Mixin IndexOptions index = new IndexOptions();

  @Option(
      names = "--host",
      order = 1,
      paramLabel = "ADDRESS",
      description = "Default: 127.0.0.1. Any but a loopback address needs a token or --no-auth.")
  String host = "127.0.0.1";

  @Option(
      names = "--port",
      order = 2,
      paramLabel = "N",
      description = "Default: 8080. 0 takes a free one.")
  int port = 8080;

  @Option(
      names = "--token-file",
      order = 3,
      paramLabel = "FILE",
      description = "Holds the bearer token that callers must send. Or set " + TOKEN_VARIABLE + ".")
  @Nullable Path tokenFile;

  @Option(names = "--no-auth", order = 4, description = "Let anyone who reaches the port search.")
  boolean noAuth;

  @Option(
      names = "--all-contexts",
      order = 5,
      description = "Let requests ask for all contexts of a CEL index.")
  boolean allContexts;

  @Override
  void run() throws IOException, InterruptedException {
    if (port < 0 || port > 65_535) {
      throw wrongCall("--port is " + port + ". Give a number from 0 to 65535.");
    }
    SearchServer.Settings settings =
        new SearchServer.Settings(host, port, access(), allContexts, REFRESH);
    CountDownLatch stopping = new CountDownLatch(1);
    CountDownLatch stopped = new CountDownLatch(1);
    try (IndexReader reader = index.open(storage());
        SearchServer server = new SearchServer(reader, settings, err()::println)) {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> handOver(stopping, stopped)));
      String url = "http://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + server.port();
      output().object(Json.object("url", url, "snapshot", reader.manifest().snapshot()));
      output().flush();
      stopping.await();
    } finally {
      stopped.countDown();
    }
  }

  /** On a signal, holds the JVM until the server has stopped. */
  private static void handOver(CountDownLatch stopping, CountDownLatch stopped) {
    stopping.countDown();
    try {
      stopped.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Access access() throws IOException {
    String token = tokenFile == null ? System.getenv(TOKEN_VARIABLE) : Files.readString(tokenFile);
    if (token != null) {
      if (noAuth) {
        throw wrongCall("Give a token or --no-auth, not both.");
      } else if (!token.strip().matches("\\p{Graph}+")) {
        throw wrongCall(
            "The token must be one word of ASCII, such as from `openssl rand -hex 32`.");
      }
      return Access.bearer(token.strip());
    }
    if (noAuth) {
      return Access.ANYONE;
    }
    if (!isLoopback()) {
      throw wrongCall(
          "Other machines can reach %s. Give --token-file, set %s, or pass --no-auth."
              .formatted(host, TOKEN_VARIABLE));
    }
    return Access.localNames(host);
  }

  private boolean isLoopback() {
    try {
      return !host.isEmpty() && InetAddress.getByName(host).isLoopbackAddress();
    } catch (UnknownHostException e) {
      throw wrongCall("Cannot find the --host " + host + ".");
    }
  }
}
