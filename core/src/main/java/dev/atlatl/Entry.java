package dev.atlatl;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One row of an index, as it was written.
 *
 * @param id a {@code Long} or a {@code String}
 */
@SuppressWarnings("ArrayRecordComponent")
public record Entry(Object id, float[] vector, Map<String, @Nullable Object> payload) {}
