package dev.atlatl.lance;

import dev.atlatl.AtlatlException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.lance.CommitBuilder;
import org.lance.FragmentMetadata;
import org.lance.Transaction;
import org.lance.WriteParams;
import org.lance.operation.Append;
import org.lance.operation.Operation;
import org.lance.operation.Overwrite;

/** One change to a table. Any number of writers make fragments, and one commit shows them all. */
public final class TableWrite implements Serializable {
  /** The field metadata that keeps Lance from compressing a column. */
  public static final Map<String, String> UNCOMPRESSED =
      Map.of("lance-encoding:compression", "none");

  private static final long serialVersionUID = 1;
  private static final int COMMIT_RETRIES = 20;
  private static final String FORMAT = "2.1";
  private static final String FORMAT_WITH_MAPS = "2.2";

  private final TableLocation location;
  private final @Nullable TableVersion base;
  private final boolean append;
  private final byte[] schema;
  private final boolean stableRowIds;
  private final String fileFormat;

  private TableWrite(
      TableLocation location,
      @Nullable TableVersion base,
      boolean append,
      Schema schema,
      boolean stableRowIds) {
    this.location = location;
    this.base = base;
    this.append = append;
    this.schema = schema.serializeAsMessage();
    this.stableRowIds = stableRowIds;
    this.fileFormat =
        append && base != null
            ? base.open().dataset().getLanceFileFormatVersion()
            : holdsMap(schema.getFields()) ? FORMAT_WITH_MAPS : FORMAT;
  }

  private static boolean holdsMap(List<Field> fields) {
    return fields.stream()
        .anyMatch(f -> f.getType() instanceof ArrowType.Map || holdsMap(f.getChildren()));
  }

  public static TableWrite create(TableLocation location, Schema schema, boolean stableRowIds) {
    return new TableWrite(location, null, false, schema, stableRowIds);
  }

  public static TableWrite append(TableVersion base) {
    OpenTable table = base.open();
    return new TableWrite(base.location(), base, true, table.schema(), table.hasStableRowIds());
  }

  /** Replaces the rows and the schema. Older versions stay readable. */
  public static TableWrite overwrite(TableVersion base, Schema schema) {
    return new TableWrite(base.location(), base, false, schema, base.open().hasStableRowIds());
  }

  public TableLocation location() {
    return location;
  }

  public Schema schema() {
    return Schema.deserializeMessage(ByteBuffer.wrap(schema));
  }

  /** Starts one writer, which begins a new fragment after the given number of rows. */
  public FragmentWriter newWriter(int rowsPerFragment) {
    WriteParams.Builder params =
        new WriteParams.Builder()
            .withMode(append ? WriteParams.WriteMode.APPEND : WriteParams.WriteMode.OVERWRITE)
            .withMaxRowsPerFile(rowsPerFragment)
            .withStorageOptions(location.lanceOptions())
            .withDataStorageVersion(fileFormat);
    return new FragmentWriter(location, schema(), params.build());
  }

  public void commit(List<FragmentMetadata> fragments) {
    if (append && fragments.isEmpty()) {
      return;
    }
    Operation operation =
        append
            ? Append.builder().fragments(fragments).build()
            : Overwrite.builder().fragments(fragments).schema(schema()).build();
    if (base == null && location.findLatest().isPresent()) {
      throw new AtlatlException(
          "Another writer created the Lance table %s meanwhile. Write again with the mode append or overwrite."
              .formatted(location));
    }
    CommitBuilder commit =
        new CommitBuilder(location.uri(), Memory.ALLOCATOR)
            .writeParams(location.lanceOptions())
            .useStableRowIds(stableRowIds)
            .maxRetries(base == null ? 0 : COMMIT_RETRIES);
    if (!append) {
      commit.storageFormat("v" + fileFormat.replace('.', '_'));
    }
    try (Transaction transaction = new Transaction(base == null ? 0 : base.number(), operation)) {
      commit.execute(transaction).close();
    } catch (Exception e) { // Lance throws IOException without declaring it.
      throw new AtlatlException(
          "Cannot commit to the Lance table %s: %s".formatted(location, e.getMessage()), e);
    }
  }
}
