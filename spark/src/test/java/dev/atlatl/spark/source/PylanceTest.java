package dev.atlatl.spark.source;

import static dev.atlatl.spark.source.Tables.json;
import static dev.atlatl.spark.source.Tables.load;
import static dev.atlatl.spark.source.Tables.pylance;
import static dev.atlatl.spark.source.Tables.writer;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.spark.TestSpark;
import dev.atlatl.spark.fetch.LanceTable;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark reads what pylance wrote, and pylance what Spark wrote. */
class PylanceTest {
  @TempDir static Path folder;
  private final SparkSession spark = TestSpark.session();

  @BeforeAll
  static void write() {
    pylance(
        folder,
        """
        from decimal import Decimal
        def table(name, columns, **options):
            arrays = {key: pa.array([value, None], kind) for key, (value, kind) in columns.items()}
            return lance.write_dataset(pa.table({'id': [0, 1], **arrays}), f'{folder}/{name}', **options)
        table('types', {
            'u8': (255, pa.uint8()), 'u16': (65535, pa.uint16()), 'u32': (2**32 - 1, pa.uint32()),
            'u64': (2**64 - 1, pa.uint64()), 'half': (np.float16(1.5), pa.float16()),
            'large': ('é', pa.large_string()), 'fixed': (b'ab', pa.binary(2)),
            'day': (-86400000, pa.date64()), 'nanos': (-1000, pa.timestamp('ns', 'Asia/Tokyo')),
            'seconds': (61, pa.timestamp('s')), 'time': (1500, pa.time32('ms')),
            'wait': (2, pa.duration('s')), 'items': ([1, None], pa.large_list(pa.int16())),
            'vector': (np.array([1, -2], np.float16), pa.list_(pa.float16(), 2)),
            'nothing': (None, pa.null())})
        table('coded', {
            'lang': ('en', pa.dictionary(pa.int8(), pa.string())),
            'langs': (['de', 'en'], pa.list_(pa.dictionary(pa.int32(), pa.string()))),
            'wide': (Decimal('1.50'), pa.decimal256(50, 2)), 'doc': ('{"a":1}', pa.json_())})
        docs = pa.table({'id': range(40), 'doc': pa.array([f'[{i}]' for i in range(40)], pa.json_())})
        lance.write_dataset(docs, f'{folder}/docs', enable_stable_row_ids=True, max_rows_per_file=30).delete('id = 4')
        nested = pa.StructArray.from_arrays([docs['doc'].chunk(0)], ['doc'])
        lance.write_dataset(pa.table({'id': range(40), 'text': ['t'] * 40, 'nested': nested}),
                            f'{folder}/nested', enable_stable_row_ids=True)
        table('zoned', {'at': (0, pa.timestamp('us', 'Asia/Tokyo'))})
        table('legacy', {'text': ('old', pa.string())}, data_storage_version='legacy')
        table('backtick', {'a`b': ('x', pa.string())})
        blobs = [b'abc', None, b'', b'x' * 100000, b'gone', b'z']
        marked = pa.field('blob', pa.large_binary(), metadata={'lance-encoding:blob': 'true'})
        for version in ['2.0', '2.1', '2.2']:
            field = lance.blob_field('blob') if version == '2.2' else marked
            values = lance.blob_array(blobs) if version == '2.2' else blobs
            rows = pa.table({'id': range(6), 'blob': values}, pa.schema([('id', pa.int64()), field]))
            lance.write_dataset(rows, f'{folder}/blobs{version}', data_storage_version=version,
                                enable_stable_row_ids=version == '2.1', max_rows_per_file=5).delete('id = 4')
        """);
  }

  private Dataset<Row> table(String name) {
    spark.conf().set("spark.sql.session.timeZone", "UTC");
    spark.conf().set("spark.atlatl.lateFetch", "always");
    return load(spark, folder.resolve(name).toString());
  }

  private static List<String> text(Dataset<Row> rows) {
    return rows.selectExpr("cast(struct(*) as string)").collectAsList().stream()
        .map(row -> row.getString(0))
        .toList();
  }

  @Test
  void readsAndAppendsArrowTypesThatSparkLacks() {
    List<String> rows = text(table("types"));

    assertThat(rows.get(0))
        .isEqualTo(
            "{0, 255, 65535, 4294967295, 18446744073709551615, 1.5, é, ab, 1969-12-31,"
                + " 1969-12-31 23:59:59.999999, 1970-01-01 00:01:01,"
                + " INTERVAL '0 00:00:01.5' DAY TO SECOND, INTERVAL '0 00:00:02' DAY TO SECOND,"
                + " [1, null], [1.0, -2.0], null}");
    assertThat(rows.get(1)).isEqualTo("{1" + ", null".repeat(15) + "}");
    assertThat(text(table("types").orderBy("id"))).isEqualTo(rows);

    writer(table("types")).mode("append").save(folder + "/types");
    assertThatThrownBy(
            () ->
                writer(table("types").withColumn("u8", lit(256)))
                    .mode("append")
                    .save(folder + "/types"))
        .hasMessageContaining("u8 cannot hold 256");
    pylance(
        folder,
        """
        rows = lance.dataset(f'{folder}/types').to_table()
        assert len(rows) == 4 and rows[:2].equals(rows[2:]), rows
        """);
  }

  @Test
  void readsDictionariesJsonAndOldFiles() {
    List<String> rows =
        List.of("{0, en, [de, en], 1.50, {\"a\":1}}", "{1, null, null, null, null}");

    assertThat(text(table("coded"))).isEqualTo(rows);
    assertThat(text(table("coded").orderBy("id"))).isEqualTo(rows);
    assertThat(text(table("legacy").orderBy("id"))).containsExactly("{0, old}", "{1, null}");
  }

  @Test
  void givesJsonAsTextFromATableWithStableRowIds() {
    List<String> rows =
        IntStream.range(0, 40).filter(id -> id != 4).mapToObj("{%d, [%<d]}"::formatted).toList();
    LanceTable byHand = LanceTable.open(spark, folder + "/docs");

    assertThat(text(table("docs").orderBy("id"))).isEqualTo(rows);
    assertThat(text(byHand.fetch(byHand.read("id"), "doc").select("id", "doc"))).isEqualTo(rows);
    // A scan of a part of a fragment.
    spark.conf().set("spark.sql.files.maxPartitionBytes", 400);
    assertThat(text(table("docs"))).isEqualTo(rows);
  }

  @Test
  void survivesANameThatLanceCannotParse() {
    assertThat(table("backtick").select("id").count()).isEqualTo(2);
    assertThatThrownBy(() -> table("backtick").collectAsList()).hasMessageContaining("backtick");
  }

  @Test
  void survivesNestedJsonThatLanceCannotRead() {
    assertThat(text(table("nested").select("id", "text").orderBy("id")))
        .hasSize(40)
        .startsWith("{0, t}");
    assertThatThrownBy(() -> table("nested").orderBy("id").collectAsList())
        .hasMessageContaining("column nested with JSON nested in it");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.0", "2.1", "2.2"})
  void givesTheBytesOfBlobs(String version) {
    Dataset<Row> blobs = table("blobs" + version);
    String summary = "concat(length(blob), ':', substr(string(blob), 1, 3))";
    List<String> expected = List.of("{3:abc}", "{null}", "{0:}", "{100000:xxx}", "{1:z}");

    assertThat(text(blobs.selectExpr(summary))).isEqualTo(expected);
    assertThat(json(blobs.orderBy("id"))).isEqualTo(json(blobs));

    writer(blobs.coalesce(1)).mode("append").save(folder + "/blobs" + version);
    assertThat(text(table("blobs" + version).selectExpr(summary)).subList(5, 10))
        .isEqualTo(expected);
  }

  @Test
  void pylanceReadsOurTables() {
    Dataset<Row> rows =
        spark
            .range(0, 4, 1, 2)
            .selectExpr(
                "id",
                "if(id = 1, null, array(float(id), 0.5f)) as vector",
                "binary(repeat('b', int(id) + 1)) as blob",
                "named_struct('tags', array('a', null)) as info");
    writer(rows)
        .option("vectorColumns", "vector:2")
        .option("blobColumns", "blob")
        .option("stableRowIds", true)
        .save(folder + "/ours");
    writer(table("ours")).save(folder + "/copy");

    pylance(
        folder,
        """
        assert lance.dataset(f'{folder}/ours').has_stable_row_ids
        for name in ['ours', 'copy']:
            table = lance.dataset(f'{folder}/{name}')
            table.validate()
            assert table.schema.field('vector').type == pa.list_(pa.float32(), 2)
            assert table.to_table(['id', 'vector', 'info']).to_pylist()[1:3] == [
                {'id': 1, 'vector': None, 'info': {'tags': ['a', None]}},
                {'id': 2, 'vector': [2, 0.5], 'info': {'tags': ['a', None]}}]
            assert table.take_blobs('blob', indices=[3])[0].read() == b'bbbb'
        """);
  }

  @Test
  void aFilterMeansTheSameInstantInAnyZone() {
    assertThat(table("zoned").where("at = timestamp'1970-01-01 00:00:00Z'").count()).isEqualTo(1);
  }
}
