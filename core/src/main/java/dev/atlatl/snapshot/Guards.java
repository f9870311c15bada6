package dev.atlatl.snapshot;

import dev.atlatl.PublishRefusedException;
import dev.atlatl.schema.IndexSchema;
import java.util.ArrayList;
import java.util.List;

/** Stops a snapshot that would break the readers of the current one, or looks like an accident. */
record Guards(String location, Manifest current) {

  void check(Manifest next) {
    checkSchema(next.schema());
    checkRows(next.rows());
  }

  void checkSchema(IndexSchema next) {
    IndexSchema now = current.schema();
    List<String> changes = new ArrayList<>();
    if (now.dim() != next.dim()) {
      changes.add("the dimension from " + now.dim() + " to " + next.dim());
    }
    if (now.metric() != next.metric()) {
      changes.add("the metric from " + now.metric() + " to " + next.metric());
    }
    // Readers get integers of every width as Long.
    if (now.hasStringIds() != next.hasStringIds()) {
      changes.add("the id type from " + now.id().type() + " to " + next.id().type());
    }
    if (!changes.isEmpty()) {
      throw refusal("changes " + String.join(" and ", changes));
    }
  }

  void checkRows(long rows) {
    if (rows * 2 < current.rows()) {
      throw refusal("has " + rows + " rows, under half of the current " + current.rows());
    }
  }

  private PublishRefusedException refusal(String problem) {
    return new PublishRefusedException(
        "Refused to replace snapshot %s of %s: the new one %s. If that is meant, pass --force."
            .formatted(current.snapshot(), location, problem));
  }
}
