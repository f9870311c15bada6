package dev.atlatl.lance;

import static java.util.stream.Collectors.toMap;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.atlatl.AtlatlException;
import java.lang.ref.Cleaner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.DictionaryUtility;
import org.lance.Dataset;
import org.lance.Fragment;
import org.lance.FragmentMetadata;
import org.lance.ipc.LanceScanner;
import org.lance.ipc.ScanOptions;

/** An open version of a table, shared by all threads. It closes when nothing uses it. */
public final class OpenTable {
  private static final Cleaner CLEANER = Cleaner.create();

  // Entries expire so that a long-lived JVM picks up renewed credentials.
  private static final LoadingCache<TableVersion, OpenTable> OPEN =
      Caffeine.newBuilder()
          .maximumSize(64)
          .expireAfterWrite(Duration.ofMinutes(30))
          .build(OpenTable::new);

  private final TableVersion version;
  private final Dataset dataset;
  private final Schema schema;
  private final List<FragmentMetadata> fragments;
  private final Map<Integer, FragmentMetadata> fragmentsById;
  private final boolean stableRowIds;
  private final boolean legacyFiles;
  private final RowPositions positions;
  private final TableStatistics statistics;
  private final LargeValues largeValues;
  private final PlainColumns plainColumns;

  private OpenTable(TableVersion version) {
    this.version = version;
    this.dataset = openExactly(version);
    CLEANER.register(this, dataset::close);
    this.schema = readSchema();
    this.fragments = dataset.getFragments().stream().map(Fragment::metadata).toList();
    this.fragmentsById = fragments.stream().collect(toMap(FragmentMetadata::getId, f -> f));
    this.stableRowIds = dataset.hasStableRowIds();
    this.legacyFiles = dataset.getLanceFileFormatVersion().startsWith("0.");
    this.positions = new RowPositions(this);
    this.statistics = new TableStatistics(this);
    this.largeValues = new LargeValues(this);
    this.plainColumns = new PlainColumns(this);
  }

  static OpenTable of(TableVersion version) {
    return OPEN.get(version);
  }

  private static Dataset openExactly(TableVersion version) {
    TableLocation location = version.location();
    Dataset dataset =
        location
            .find(version.number())
            .orElseThrow(() -> location.missingVersion(version.number()));
    if (!TableVersion.of(location, dataset).equals(version)) {
      dataset.close();
      throw new AtlatlException(
          "The Lance table %s was deleted and written again after it was loaded. Load it again."
              .formatted(location));
    }
    return dataset;
  }

  /**
   * Lance's Java schema takes a dictionary for its codes. A scan, before it reads, knows better.
   */
  private Schema readSchema() {
    List<Field> fields = new ArrayList<>(dataset.getSchema().getFields());
    List<String> names = fields.stream().filter(OpenTable::isReadable).map(Field::getName).toList();
    ScanOptions options = new ScanOptions.Builder().columns(names).withRowAddress(true).build();
    try (LanceScanner scanner = dataset.newScan(options);
        ArrowReader reader = scanner.scanBatches()) {
      for (Field scanned : reader.getVectorSchemaRoot().getSchema().getFields()) {
        if (hasDictionary(scanned)) {
          Field full = DictionaryUtility.toMessageFormat(scanned, reader, new HashSet<>());
          fields.replaceAll(field -> field.getName().equals(full.getName()) ? full : field);
        }
      }
      return new Schema(fields);
    } catch (Exception e) {
      throw readFailure(e);
    }
  }

  private static boolean hasDictionary(Field field) {
    return field.getDictionary() != null
        || field.getChildren().stream().anyMatch(OpenTable::hasDictionary);
  }

  public TableVersion version() {
    return version;
  }

  public Schema schema() {
    return schema;
  }

  public List<FragmentMetadata> fragments() {
    return fragments;
  }

  /** With stable row ids, an id is no address and says nothing about where its row is. */
  public boolean hasStableRowIds() {
    return stableRowIds;
  }

  /**
   * Whether a scan can go straight to an offset or address. Otherwise Lance reads the rows before
   * an offset to drop them, and returns a cut batch, whose booleans Arrow's Java library reads
   * wrongly.
   */
  boolean scansByAddress() {
    return !stableRowIds && !legacyFiles;
  }

  RowPositions positions() {
    return positions;
  }

  LargeValues largeValues() {
    return largeValues;
  }

  PlainColumns plainColumns() {
    return plainColumns;
  }

  /** Whether a fetch by address is likely to read a column straight from the files. */
  public boolean isPlain(String column) {
    return plainColumns.isPlain(column);
  }

  public TableStatistics statistics() {
    return statistics;
  }

  static boolean isReadable(Field column) {
    return obstacleIn(column).isEmpty();
  }

  /** Some of Lance's calls abort the JVM on such a column. */
  private static Optional<String> obstacleIn(Field column) {
    if (column.getName().chars().anyMatch(c -> c == '`' || Character.isSurrogate((char) c))) {
      return Optional.of("by name, since it has a backtick or an emoji. Rename it");
    }
    return Extensions.nestsJson(column)
        ? Optional.of("with JSON nested in it. Write that JSON as a string")
        : Optional.empty();
  }

  Field field(String column) {
    Field field = schema.findField(column);
    Optional<String> obstacle = obstacleIn(field);
    if (obstacle.isPresent()) {
      throw new AtlatlException(
          "Lance cannot read the column %s %s or leave it out.".formatted(column, obstacle.get()));
    }
    return field;
  }

  /** Whether a row is stored at an address, even if it is deleted. */
  boolean stores(long address) {
    FragmentMetadata fragment = fragmentsById.get(RowAddress.fragment(address));
    return fragment != null && RowAddress.offset(address) < fragment.getPhysicalRows();
  }

  FragmentMetadata fragment(int id) {
    return Objects.requireNonNull(fragmentsById.get(id));
  }

  Dataset dataset() {
    return dataset;
  }

  /** Explains a failed read. A cleanup shows only as a missing file, so this looks for one. */
  AtlatlException readFailure(Exception cause) {
    if (cause instanceof AtlatlException explained) {
      return explained;
    }
    try {
      openExactly(version).close();
    } catch (AtlatlException gone) {
      return new AtlatlException(String.valueOf(gone.getMessage()), cause);
    }
    return new AtlatlException(
        "Cannot read the Lance table %s: %s".formatted(version, cause.getMessage()), cause);
  }
}
