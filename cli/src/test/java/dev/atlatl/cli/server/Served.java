package dev.atlatl.cli.server;

import com.fasterxml.jackson.databind.JsonNode;
import dev.atlatl.IndexReader;
import dev.atlatl.cli.Cli;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A server on a free loopback port, and a client of it. */
final class Served implements AutoCloseable {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final List<String> log = new CopyOnWriteArrayList<>();
  final IndexReader reader;
  final SearchServer server;

  record Reply(int status, String body) {
    JsonNode json() {
      return Cli.parse(body);
    }
  }

  Served(Object index, Access access, boolean allContexts) {
    reader = IndexReader.open(index.toString());
    SearchServer.Settings settings =
        new SearchServer.Settings("127.0.0.1", 0, access, allContexts, Duration.ofMillis(10));
    server = new SearchServer(reader, settings, log::add);
  }

  HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + path));
  }

  Reply get(String path) {
    return send(request(path));
  }

  /** Backticks stand for double quotes. */
  Reply search(String body) {
    return send(
        request("/search").POST(HttpRequest.BodyPublishers.ofString(body.replace('`', '"'))));
  }

  Reply send(HttpRequest.Builder request) {
    try {
      HttpResponse<String> response =
          CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
      return new Reply(response.statusCode(), response.body());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  @Override
  public void close() {
    server.close();
    reader.close();
  }
}
