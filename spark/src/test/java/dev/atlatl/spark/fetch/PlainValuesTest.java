package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.source.Tables.load;
import static dev.atlatl.spark.source.Tables.pages;
import static dev.atlatl.spark.source.Tables.writer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.lance.Memory;
import dev.atlatl.spark.TestSpark;
import dev.atlatl.spark.source.LanceSource;
import dev.atlatl.spark.source.Tables;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A fetch reads uncompressed values from the files itself, and must give what Lance's scan does.
 */
class PlainValuesTest {
  private final SparkSession spark = TestSpark.session();
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"2.0, False", "2.1, False", "2.1, True", "2.2, False"})
  void givesWhatLanceGives(String format, String stable) {
    Tables.pylance(
        folder,
        """
        random = np.random.default_rng(1)
        none = {'lance-encoding:compression': 'none'}
        schema = pa.schema([
            ('id', pa.int64()), pa.field('text', pa.string(), metadata=none),
            pa.field('full', pa.large_binary(), False, none), ('image', pa.binary()),
            pa.field('mixed', pa.large_string(), metadata=none), ('packed', pa.string()),
            pa.field('zstd', pa.binary(), metadata={'lance-encoding:compression': 'zstd'}),
            pa.field('doc', pa.json_(), metadata=none), ('tags', pa.list_(pa.binary())),
            ('vector', pa.list_(pa.float32(), 100))])
        def some(bits): return random.bytes(int(2 ** random.uniform(0, bits)))
        def row(id):
            value = [None, b'', some(9), some(12), some(16)][id %% 5]
            return {
                'id': id, 'text': None if value is None else value.hex(), 'full': some(14 if id %% 50 else 18),
                'image': some(14) if id %% 7 else None, 'packed': some(12).hex(),
                'mixed': [some(12).hex(), 'short', None][id // 700], 'zstd': some(12),
                'doc': '{"a":"' + some(12).hex() + '"}', 'tags': [some(12)], 'vector': [id] * 100}
        rows = [row(id) for id in range(1403)]
        plain = pa.schema([f.with_type(pa.string()) if f.name == 'doc' else f for f in schema])
        table = lance.write_dataset(
            pa.Table.from_pylist(rows, plain).cast(schema).to_batches(100), folder, schema,
            max_rows_per_file=700, data_storage_version='%s', enable_stable_row_ids=%s)
        table.delete('id < 700 and id %% 11 = 0')
        table.add_columns({'added': "cast(concat(cast(id as string), repeat('x', 300)) as binary)"})
        table.alter_columns({'path': 'text', 'name': 'html'})
        """
            .formatted(format, stable));
    Dataset<Row> table = load(spark, folder.toString());
    String[] heavy = table.drop("id").columns();

    assertThat(Arrays.stream(heavy).filter(LanceSource.versionOf(table).get().open()::isPlain))
        .isEqualTo(
            format.equals("2.0") ? List.of() : List.of("html", "full", "image", "mixed", "added"));
    check("id % 3 = 0", heavy);
    check("true", "html", "full", "mixed");
    check("id % 41 = 3", "html", "image");
  }

  private void check(String wanted, String... columns) {
    LanceTable table = LanceTable.open(spark, folder.toString()).batchRows(150);
    Dataset<Row> rows = load(spark, folder.toString()).where(wanted).select("id", columns);
    long before = Memory.ALLOCATOR.getAllocatedMemory();
    spark.conf().set(Mode.KEY, "off");
    List<Integer> expected = hashes(rows);
    spark.conf().set(Mode.KEY, "always");
    Dataset<Row> late = rows.repartition(1).sortWithinPartitions("id");
    Dataset<Row> byHand = table.fetch(table.read("id").where(wanted), columns);

    assertThat(Plans.fetched(late)).containsExactly(columns);
    assertThat(hashes(late)).isEqualTo(expected);
    assertThat(hashes(byHand.select("id", columns))).isEqualTo(expected);
    assertThat(Memory.ALLOCATOR.getAllocatedMemory()).isLessThanOrEqualTo(before);
  }

  /** Through an RDD, so that the plan stays as it is. JSON tells null from empty. */
  private static List<Integer> hashes(Dataset<Row> rows) {
    return rows.javaRDD().map(row -> row.json().hashCode()).collect();
  }

  @Test
  void refusesTheIdOfADeletedRowWhoseValueIsStillStored() {
    writer(pages(spark, 0, 100, 1000)).save(folder.toString());
    Tables.change(folder.toString(), table -> table.delete("id = 5"));
    LanceTable table = LanceTable.open(spark, folder.toString()).trustIds();

    assertThatThrownBy(() -> table.fetch(spark.range(10).toDF("_rowid"), "html").collectAsList())
        .hasMessageContaining("row id 5 names no row");
  }

  @ParameterizedTest
  @ValueSource(strings = {"deleted", "cut off", "damaged"})
  void namesAFileThatBrokeAfterAFirstFetch(String fault) throws IOException {
    writer(pages(spark, 0, 100, 1000)).save(folder.toString());
    LanceTable table = LanceTable.open(spark, folder.toString()).trustIds();
    Dataset<Row> ids = spark.range(100).toDF("_rowid");
    assertThat(table.fetch(ids, "html").collectAsList()).hasSize(100);
    Path file;
    try (Stream<Path> files = Files.list(folder.resolve("data"))) {
      file = files.findFirst().orElseThrow();
    }
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      switch (fault) {
        case "deleted" -> Files.delete(file);
        case "cut off" -> channel.truncate(50_000);
        default -> channel.write(ByteBuffer.allocate((int) channel.size()));
      }
    }

    assertThatThrownBy(() -> table.fetch(ids, "html").collectAsList())
        .hasMessageContaining("Cannot read the Lance table")
        .hasMessageContaining(file.getFileName().toString());
  }
}
