package dev.atlatl.spark.join;

import dev.atlatl.Hit;
import dev.atlatl.Query;
import dev.atlatl.search.OpenSnapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Gives a query's matches: from the whole index or, if a group and shards follow, from those. */
final class Search extends IndexFunction {
  private static final long serialVersionUID = 1;

  private final Matches matches;

  Search(
      PinnedIndex index,
      Duration keepOpen,
      QueryReader reader,
      List<DataType> inputs,
      Matches matches) {
    super("nearest", index, keepOpen, reader, inputs, matches.type());
    this.matches = matches;
  }

  @Override
  public ArrayData produceResult(InternalRow row) {
    boolean routed = row.numFields() > reader.width();
    int[] shards = routed ? row.getArray(reader.width() + 1).toIntArray() : null;
    Query whole = shards != null && shards.length == 0 ? null : read(row);
    if (whole == null) {
      return NO_ROWS;
    }
    Query query = shards == null ? whole : whole.shards(shards);
    Object self = reader.self(row);
    return matches.toSpark(
        withIndex(
            routed ? row.getInt(reader.width()) : OpenIndexes.WHOLE,
            index -> search(index, query, self)));
  }

  private static List<Hit> search(OpenSnapshot index, Query query, @Nullable Object self) {
    if (self == null) {
      return index.search(query);
    }
    int k = query.getK();
    // Across contexts, an id may stand more than once.
    for (long spare = 1; ; spare *= 2) {
      List<Hit> hits = index.search(query.k((int) Math.min(Integer.MAX_VALUE, k + spare)));
      List<Hit> others = new ArrayList<>(hits);
      others.removeIf(hit -> hit.id().equals(self));
      if (others.size() >= k || hits.size() < k + spare) {
        return others.subList(0, Math.min(k, others.size()));
      }
    }
  }
}
