package dev.atlatl.cli.query;

import dev.atlatl.Hit;
import dev.atlatl.IndexReader;
import dev.atlatl.InvalidQueryException;
import dev.atlatl.Query;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/** The hits of each of many queries, searched a batch at a time as they are asked for. */
public final class Answers implements Iterator<List<Hit>> {
  private static final int BATCH_HITS = 10_000;

  private final IndexReader reader;
  private final Iterator<Query> queries;
  private Iterator<List<Hit>> batch = Collections.emptyIterator();
  private long given;

  public Answers(IndexReader reader, Iterator<Query> queries) {
    this.reader = reader;
    this.queries = queries;
  }

  /** The number of the last query whose hits were given, from 1. */
  public long number() {
    return given;
  }

  @Override
  public boolean hasNext() {
    return batch.hasNext() || queries.hasNext();
  }

  @Override
  public List<Hit> next() {
    if (!batch.hasNext()) {
      List<Query> next = new ArrayList<>();
      for (long hits = 0; hits < BATCH_HITS && queries.hasNext(); ) {
        Query query = queries.next();
        next.add(query);
        hits += query.getK();
      }
      batch = search(next).iterator();
    }
    given++;
    return batch.next();
  }

  private List<List<Hit>> search(List<Query> next) {
    try {
      return reader.search(next);
    } catch (InvalidQueryException unnumbered) {
      for (int i = 0; i < next.size(); i++) {
        try {
          reader.search(next.get(i));
        } catch (InvalidQueryException e) {
          throw new InvalidQueryException("Query " + (given + i + 1) + ": " + e.getMessage());
        }
      }
      throw unnumbered;
    }
  }
}
