package dev.atlatl.spark.source;

import dev.atlatl.lance.RowAddress;
import dev.atlatl.lance.TableVersion;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;

/** The hidden columns that say where a row is. The id column's metadata says in which version. */
public final class RowColumns {
  static final String FRAGMENT = "_fragid";
  static final List<String> NAMES =
      List.of(RowAddress.ID_COLUMN, RowAddress.ADDRESS_COLUMN, FRAGMENT);

  private static final String ORIGIN_KEY = "atlatl.rowIdsOf";

  private RowColumns() {}

  public static boolean isHidden(String column) {
    return NAMES.contains(column);
  }

  /** The text with which a version's id column is tagged. */
  public static String origin(TableVersion version) {
    return version + " of " + version.committed();
  }

  public static Optional<String> origin(Metadata column) {
    return column.contains(ORIGIN_KEY)
        ? Optional.of(column.getString(ORIGIN_KEY))
        : Optional.empty();
  }

  static MetadataColumn[] of(TableVersion version) {
    String tag = new MetadataBuilder().putString(ORIGIN_KEY, origin(version)).build().json();
    return new MetadataColumn[] {
      new Hidden(RowAddress.ID_COLUMN, DataTypes.LongType, tag),
      new Hidden(RowAddress.ADDRESS_COLUMN, DataTypes.LongType, "{}"),
      new Hidden(FRAGMENT, DataTypes.IntegerType, "{}")
    };
  }

  private record Hidden(String name, DataType dataType, String metadataInJSON)
      implements MetadataColumn {
    @Override
    public boolean isNullable() {
      return false;
    }
  }
}
