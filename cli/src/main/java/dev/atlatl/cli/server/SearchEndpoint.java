package dev.atlatl.cli.server;

import dev.atlatl.IndexReader;
import dev.atlatl.InvalidQueryException;
import dev.atlatl.Query;
import dev.atlatl.cli.output.Results;
import dev.atlatl.cli.query.QueryJson;
import io.javalin.http.ContentTooLargeResponse;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** {@code POST /search}, and its limits. */
final class SearchEndpoint {
  static final int MAX_BODY_BYTES = 16 << 20;
  static final int MAX_K = 10_000;
  static final int MAX_BATCH = 1000;
  static final int MAX_HITS = 100_000;

  /** Above this, memory is taken only as the bytes arrive. */
  private static final int TRUSTED_LENGTH = 128 << 10;

  private final IndexReader reader;
  private final boolean allowsAllContexts;
  private final Metrics metrics;

  SearchEndpoint(IndexReader reader, boolean allowsAllContexts, Metrics metrics) {
    this.reader = reader;
    this.allowsAllContexts = allowsAllContexts;
    this.metrics = metrics;
  }

  Object answer(Context request) throws IOException {
    byte[] body = body(request);
    long started = System.nanoTime();
    QueryJson.Search search = QueryJson.request(body, reader.manifest().schema(), MAX_BATCH);
    List<Query> queries = search.queries();
    if (!queries.isEmpty()) {
      checkLimits(queries.get(0), queries.size());
    }
    Object answer;
    if (search.isBatch()) {
      answer = reader.search(queries).stream().map(Results::hits).toList();
    } else {
      answer = Results.hits(reader.search(queries.get(0)));
    }
    metrics.searched(queries.size(), System.nanoTime() - started);
    return answer;
  }

  private void checkLimits(Query query, int batch) {
    if (query.isAllContexts() && !allowsAllContexts) {
      throw new ForbiddenResponse(
          "This server searches one context at a time. Give \"context\", or start it with --all-contexts.");
    }
    if (query.getK() > MAX_K) {
      throw new InvalidQueryException("k is " + query.getK() + ", and the limit is " + MAX_K + ".");
    }
    if (query.getK() * batch > MAX_HITS) {
      throw new InvalidQueryException(
          "A batch may ask for " + MAX_HITS + " hits in all. Split it, or lower k.");
    }
  }

  private static byte[] body(Context request) throws IOException {
    long length = request.req().getContentLengthLong();
    if (length > MAX_BODY_BYTES) {
      throw tooLarge();
    }
    InputStream in = request.req().getInputStream();
    if (length >= 0 && length <= TRUSTED_LENGTH) {
      byte[] body = new byte[(int) length];
      in.readNBytes(body, 0, body.length);
      return body;
    }
    byte[] body = in.readNBytes(MAX_BODY_BYTES + 1);
    if (body.length > MAX_BODY_BYTES) {
      throw tooLarge();
    }
    return body;
  }

  private static ContentTooLargeResponse tooLarge() {
    return new ContentTooLargeResponse(
        "A request may have " + (MAX_BODY_BYTES >> 20) + " MiB. Split the batch.");
  }
}
