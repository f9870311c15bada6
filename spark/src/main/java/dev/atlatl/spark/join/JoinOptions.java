package dev.atlatl.spark.join;

import dev.atlatl.Query;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@link NearestJoin} was told, with the defaults. */
final class JoinOptions {
  final String vector;

  /** All but the vector and the context, which come from each row. */
  Query query = Query.nearest(new float[0]);

  @Nullable String self;

  /** The queries' column for each variable. */
  final Map<String, String> context = new LinkedHashMap<>();

  boolean keepUnmatched;
  boolean skipBadRows;
  final Map<String, String> storageOptions = new HashMap<>();

  JoinOptions(String vector) {
    this.vector = vector;
  }
}
