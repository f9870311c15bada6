package dev.atlatl.cli;

import java.util.List;
import java.util.SplittableRandom;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Made-up pages. An embedding is the sum of vectors for its title's words, so hits make sense. */
final class DemoPages {
  static final int ROWS = 50_000;
  static final int DIM = 128;

  /** A title takes one from each list; the later lists weigh more. */
  private static final List<List<String>> WORDS =
      List.of(
          words("A guide to,Notes on,The cost of,A history of,Ten tips for,The future of"),
          words("growing,painting,selling,finding,studying,mapping,protecting,drawing"),
          words("wild,rare,small,giant,alpine,coastal,urban,northern,tropical,ancient"),
          words(
              "roses,oaks,ferns,orchids,mosses,apples,vines,pines,lilies,cacti,"
                  + "mushrooms,herbs,palms,berries,reeds,tulips,maples,olives,figs,willows"));

  private static final List<String> LANGUAGES = words("en,en,en,de,fr,es");

  private DemoPages() {}

  static Dataset<Row> of(SparkSession spark) {
    StructType schema =
        StructType.fromDDL("id long, title string, lang string, year int, embedding array<float>");
    return spark.range(ROWS).map((MapFunction<Long, Row>) DemoPages::page, Encoders.row(schema));
  }

  /** Also for ids past the last row, which make queries that are in no index. */
  static float[] embedding(long id) {
    return page(id).getAs(4);
  }

  private static Row page(long id) {
    SplittableRandom random = new SplittableRandom(id);
    float[] embedding = new float[DIM];
    addNoise(embedding, random, 0.7);
    StringBuilder title = new StringBuilder();
    for (int place = 0; place < WORDS.size(); place++) {
      String word = WORDS.get(place).get(random.nextInt(WORDS.get(place).size()));
      addNoise(embedding, new SplittableRandom(word.hashCode()), 0.5 + 0.3 * place);
      title.append(word).append(' ');
    }
    String language = LANGUAGES.get(random.nextInt(LANGUAGES.size()));
    return RowFactory.create(
        id, title.toString().strip(), language, 2010 + random.nextInt(16), embedding);
  }

  private static void addNoise(float[] vector, SplittableRandom random, double weight) {
    for (int i = 0; i < vector.length; i++) {
      vector[i] += (float) (weight * random.nextGaussian());
    }
  }

  private static List<String> words(String commaSeparated) {
    return List.of(commaSeparated.split(",", -1));
  }
}
