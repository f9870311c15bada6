package dev.atlatl.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.atlatl.Sharding;
import dev.atlatl.cli.server.Served.Reply;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.ColumnType;
import dev.atlatl.shard.Row;
import dev.atlatl.testing.TestIndex;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SearchServerTest {
  private static final Column TENANT = new Column("tenant", ColumnType.of(ColumnType.Kind.LONG));
  private static final List<Row> ROWS =
      LongStream.range(0, 20)
          .mapToObj(id -> new Row(id, new float[] {(float) id, 0}, List.of(id % 2)))
          .toList();

  @TempDir static Path folder;
  private static Path pages;
  private static Served served;

  @BeforeAll
  static void serve() {
    pages = folder.resolve("pages");
    TestIndex.of(ROWS).payload(TENANT).publish(pages);
    served = new Served(pages, Access.localNames("127.0.0.1"), false);
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  private static String ids(Reply reply) {
    assertThat(reply.status()).as(reply.body()).isEqualTo(200);
    return reply.json().findValues("id").toString();
  }

  @Test
  void answersAsTheSearchCommandPrints() {
    assertThat(served.search("{`vector`: [3, 0], `k`: 1}").body().replace('"', '`'))
        .isEqualTo("{`hits`:[{`id`:3,`distance`:0.0,`payload`:{`tenant`:1}}]}\n");
    JsonNode batch = served.search("{`k`: 1, `vectors`: [[3, 0], [7, 0]], `payload`: []}").json();
    assertThat(batch.findValues("id")).hasToString("[3, 7]");
    assertThat(batch.get(1).at("/hits/0/payload")).isEmpty();
    assertThat(served.search("{`vectors`: []}").body()).isEqualTo("[]\n");
  }

  @Test
  void takesEverySetting() {
    assertThat(ids(served.search("{`vector`:[3,0],`filter`:`tenant == 0`,`k`:3,`recall`:0.99}")))
        .isEqualTo("[2, 4, 0]");
    assertThat(ids(served.search("{`max_distance`:1,`like`:5,`exact`:true,`filter`:null}")))
        .isEqualTo("[5, 4, 6]");
    assertThat(served.search("{`like`:5,`k`:20,`shards`:[1],`probes`:1}").json().get("hits"))
        .hasSize((int) served.reader.manifest().shards().get(1).rows());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''| Give a JSON object
          {| not valid JSON
          {`vector`: [1, 2]| not valid JSON
          {`vector`: [1, 2]} {}| more after
          {}| exactly one of
          {`vector`: [1, 2], `vectors`: [[1, 2]]}| exactly one of
          {`vector`: [1, 2], `k`: 1, `k`: 2}| given twice
          {`vector`: [1, 2], `filtr`: ``}| Unknown field
          {`vector`: `1, 2`}| array of numbers
          {`vector`: [1, 2, 3]}| 3
          {`vector`: [1, 1e99]}| position 1
          {`vector`: [1, 2], `k`: 0}| at least 1
          {`vector`: [1, 2], `k`: 1.5}| whole number
          {`vector`: [1, 2], `k`: 10001}| limit is 10000
          {`vector`: [1, 2], `filter`: `lang == 1`}| no column
          {`vector`: [1, 2], `context`: {`a`: [1]}}| one plain value
          {`vector`: [1, 2], `payload`: [`nope`]}| nope
          """)
  void refusesABadRequest(String body, String message) {
    Reply reply = served.search(body);
    assertThat(reply.status()).isEqualTo(400);
    assertThat(reply.json().get("error").asText()).contains(message);
  }

  @Test
  void keepsItsLimits() throws IOException {
    assertThat(served.search("{`vectors`: [" + "[1,2],".repeat(1000) + "[1,2]]}").body())
        .contains("1000 vectors");
    assertThat(served.search("{`k`: 10000, `vectors`: [" + "[1,2],".repeat(10) + "[1,2]]}").body())
        .contains("100000 hits");
    try (Socket client = startRequest(served, "localhost", 1L << 32)) {
      assertThat(statusLine(client)).contains("413");
    }
    byte[] big = new byte[SearchEndpoint.MAX_BODY_BYTES + 1];
    Reply chunked =
        served.send(
            served
                .request("/search")
                .POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(big))));
    assertThat(chunked.status()).isEqualTo(413);
  }

  @Test
  void describesItself() {
    ids(served.search("{`like`: 1}"));
    assertThat(served.get("/health").json().get("status").asText()).isEqualTo("ok");
    assertThat(served.get("/info").json().get("rows").asInt()).isEqualTo(20);
    assertThat(served.get("/nothing").json().has("error")).isTrue();
    assertThat(served.get("/search").status()).isEqualTo(405);
    assertThat(served.get("/metrics").body())
        .contains("atlatl_search_seconds_bucket", "atlatl_snapshot_rows 20", "status=\"405\"");

    JsonNode fields =
        served.get("/openapi.json").json().at("/components/schemas/Search/properties");
    assertThat(fields.at("/k/maximum").asInt()).isEqualTo(SearchEndpoint.MAX_K);
    assertThat(fields.at("/vectors/maxItems").asInt()).isEqualTo(SearchEndpoint.MAX_BATCH);
    fields
        .fieldNames()
        .forEachRemaining(
            name ->
                assertThat(served.search("{`" + name + "`: {}}").body()).doesNotContain("Unknown"));
  }

  @Test
  void keepsContextsApartUnlessStartedOtherwise() {
    Path tenants = folder.resolve("tenants");
    TestIndex.of(ROWS).context(TENANT).sharding(Sharding.cel("tenant * 0", 1)).publish(tenants);
    String across = "{`vector`: [3, 0], `k`: 2, `all_contexts`: true}";
    try (Served closed = new Served(tenants, Access.ANYONE, false);
        Served open = new Served(tenants, Access.ANYONE, true)) {
      assertThat(ids(closed.search("{`vector`: [3, 0], `k`: 2, `context`: {`tenant`: 0}}")))
          .isEqualTo("[2, 4]");
      assertThat(closed.search("{`like`: 3, `context`: {`tenant`: 0}}").status()).isEqualTo(400);
      assertThat(closed.search(across).status()).isEqualTo(403);
      assertThat(open.search("{`vector`: [3, 0]}").body()).contains("error", "tenant");
      assertThat(ids(open.search(across))).isEqualTo("[3, 2]");
    }
  }

  @Test
  void asksForItsToken() {
    try (Served locked = new Served(pages, Access.bearer("secret"), false)) {
      assertThat(locked.search("{`like`: 1}").status()).isEqualTo(401);
      assertThat(locked.get("/metrics").status()).isEqualTo(401);
      assertThat(locked.get("/health").status()).isEqualTo(200);
      assertThat(
              locked.send(locked.request("/info").header("Authorization", "Bearer secre")).status())
          .isEqualTo(401);
      assertThat(
              locked
                  .send(locked.request("/info").header("Authorization", "bearer secret"))
                  .status())
          .isEqualTo(200);
    }
  }

  @Test
  void withoutATokenAnswersOnlyToLocalNames() throws IOException {
    try (Socket client = startRequest(served, "pages.example", 0)) {
      assertThat(statusLine(client)).contains("403");
    }
  }

  @Test
  void saysThatThePortIsTaken() {
    SearchServer.Settings same =
        new SearchServer.Settings(
            "127.0.0.1", served.server.port(), Access.ANYONE, false, Duration.ofSeconds(1));
    assertThatThrownBy(() -> new SearchServer(served.reader, same, line -> {}))
        .hasMessageContaining("--port");
  }

  @Test
  void finishesARunningRequestWhenItStops() throws Exception {
    Served stopping = new Served(pages, Access.ANYONE, false);
    byte[] body = "{\"like\": 1}".getBytes(UTF_8);
    try (Socket client = startRequest(stopping, "localhost\r\nExpect: 100-continue", body.length)) {
      assertThat(statusLine(client)).contains("100");
      CompletableFuture<Void> stopped = CompletableFuture.runAsync(stopping::close);
      Thread.sleep(200);
      client.getOutputStream().write(body);
      assertThat(new String(client.getInputStream().readAllBytes(), UTF_8))
          .contains("200 OK", "hits");
      stopped.join();
    }
  }

  private static Socket startRequest(Served to, String host, long length) throws IOException {
    Socket client = new Socket(InetAddress.getLoopbackAddress(), to.server.port());
    client.setSoTimeout(20_000);
    String head = "POST /search HTTP/1.1\r\nHost: " + host + "\r\nContent-Length: " + length;
    client.getOutputStream().write((head + "\r\n\r\n").getBytes(UTF_8));
    return client;
  }

  private static String statusLine(Socket client) throws IOException {
    return new String(client.getInputStream().readNBytes("HTTP/1.1 200".length()), UTF_8);
  }
}
