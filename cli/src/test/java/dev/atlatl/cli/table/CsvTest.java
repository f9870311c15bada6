package dev.atlatl.cli.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.cli.output.Json;
import dev.atlatl.spark.TestSpark;
import dev.atlatl.storage.StorageOptions;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
  @TempDir Path folder;
  private final List<String> notes = new ArrayList<>();

  private Dataset<Row> read(String text, Charset charset) throws IOException {
    Path file = Files.writeString(folder.resolve("a [1].csv"), text, charset);
    SparkSession spark = TestSpark.session();
    spark.conf().set("spark.sql.datetime.java8API.enabled", true);
    return new Tables(spark, StorageOptions.NONE, notes::add).read(file.toString(), Set.of("id"));
  }

  private String rows(String text) throws IOException {
    List<Row> rows = read(text, UTF_8).collectAsList();
    return Json.text(rows.stream().map(SparkValues::of).toList()).replace('"', '\'');
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,n,v\n007,1.5,\"[1, 2]\"\nü,,\"[3, 4]\"\n",
        "\uFEFFid,n,v\r\n007,1.5,\"[1, 2]\"\r\nü,NA,\"[3, 4]\"",
        "id,n,v\r007,1.5,\"[1, 2]\"\rü,,\"[3, 4]\"\r",
        "id;n;v\n007;1,5;[1, 2]\nü;;[3, 4]\n",
        "sep=;\nid;n;v\n007;1.5;[1, 2]\nü;;[3, 4]\n",
        "id\tn\tv\n007\t1.5\t[1, 2]\nü\t\t[3, 4]\n",
        "Pages, May 2024,\n,,\nid,n,v\n007,1.5,\"[1, 2]\"\n\n,,\nü,,\"[3, 4]\"\n,,\n",
        "id , n , v,,\n007, 1.5 , \"[1, 2]\",,\nid , n , v,,\nü, , \"[3, 4]\",,\n"
      })
  void readsWhatSpreadsheetsSave(String text) throws IOException {
    assertThat(rows(text))
        .isEqualTo("[{'id':'007','n':1.5,'v':'[1, 2]'},{'id':'ü','n':null,'v':'[3, 4]'}]");
    assertThat(notes).hasSize(text.startsWith("Pages") || text.startsWith("sep") ? 1 : 0);
  }

  @Test
  void givesAColumnATypeOnlyIfNothingIsLost() throws IOException {
    String text =
        """
        id,a,b,c,d,e,f,g,h,i
        1.10,9007199254740993,123456789012345678901,2024-05-31,01/02/2024,TRUE,"1,234",NA,\
        2024-05-31 12:00:00,2024-05-31T12:00:00+02:00
        """;
    assertThat(read(text, UTF_8).schema().catalogString())
        .isEqualTo(
            "struct<id:string,a:bigint,b:string,c:date,d:string,e:boolean,f:string,g:string,"
                + "h:timestamp_ntz,i:timestamp>");
    assertThat(rows(text)).contains("9007199254740993", "'1.10'", "'2024-05-31T10:00:00Z'");
  }

  @Test
  void saysWhyNumbersStayText() throws IOException {
    assertThat(rows("a;b;c\n1.200;1.200;#DIV/0!\n7;0.5;3\n"))
        .isEqualTo("[{'a':'1.200','b':1.2,'c':'#DIV/0!'},{'a':'7','b':0.5,'c':'3'}]");
    assertThat(notes)
        .containsExactly(
            "The column 'a' is read as text, because it holds '1.200'.",
            "The column 'c' is read as text, because it holds '#DIV/0!'.");
  }

  @Test
  void saysWhyIdsWithAPointAndGroupedThousandsStayText() throws IOException {
    assertThat(rows("id;a\n1.0;1.234,75\n2.0;0,99\n")).contains("{'id':'2.0','a':'0,99'}");
    assertThat(notes)
        .satisfiesExactly(
            id -> assertThat(id).contains("1.0 is not the id 1"),
            price -> assertThat(price).contains("holds '1.234,75'"));
  }

  @Test
  void aListOfWordsMayHoldItsOwnHeader() throws IOException {
    assertThat(rows("word\na\nword\n")).isEqualTo("[{'word':'a'},{'word':'word'}]");
  }

  @Test
  void keepsQuotesAndLineBreaksInCells() throws IOException {
    assertThat(read("id,t\n#1,\" a \"\"b\"\"\nc\\\"\n", UTF_8).first().mkString("|"))
        .isEqualTo("#1| a \"b\"\nc\\");
  }

  @Test
  void namesWhatItCannotRead() {
    assertThatThrownBy(() -> read("id,v\n1,[1, 2]\n2,[3, 4]\n", UTF_8))
        .hasMessageContaining("line 2: 3 cells under a header of 2");
    assertThatThrownBy(() -> read("id,t\n1,café\n", ISO_8859_1)).hasMessageContaining("not UTF-8");
    assertThatThrownBy(() -> read("id,ID\n1,2\n", UTF_8)).hasMessageContaining("two columns");
    assertThatThrownBy(() -> read("\n", UTF_8)).hasMessageContaining("is empty");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,t\n1,a\n2,\"b\n3,c\n",
        "id,t\r\n1,a\r\n2, \"b\r\n3,\"c\r\n4,d\r\n",
        "id\tt\n1\ta\n2\t\"b\n3\tsay \"c\" now\n4\td\n",
        "id,t\n1,a\n2,\"cut o"
      })
  void aStrayQuoteSwallowsNoRows(String text) {
    assertThatThrownBy(() -> read(text, UTF_8))
        .hasMessageContaining("line 3: a cell opens with a quote");
  }

  @Test
  void quotesThatCloseOnTheirLineAreText() throws IOException {
    String text = "t\tid\n\"a\" b\t1\n5\" disk\t2\n\"c\" \"d\t3\n\"e\nf\" \t4\n";
    assertThat(read(text, UTF_8).collectAsList())
        .extracting(row -> row.get(1))
        .containsExactly(1L, 2L, 3L, 4L);
  }
}
