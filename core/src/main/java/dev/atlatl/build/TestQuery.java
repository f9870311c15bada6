package dev.atlatl.build;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of the index that recall is measured with. It is not its own neighbour.
 *
 * @param context its values of the index's context
 * @param perContext whether it was drawn to stand for its context, however small, and not uniformly
 */
@SuppressWarnings("ArrayRecordComponent")
public record TestQuery(
    Object id, float[] vector, List<@Nullable Object> context, boolean perContext)
    implements Serializable {}
