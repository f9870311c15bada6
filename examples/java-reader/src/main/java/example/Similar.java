package example;

import dev.atlatl.Hit;
import dev.atlatl.IndexReader;
import dev.atlatl.Query;

/** Prints the rows that are most like one row, without Spark. Arguments: INDEX ID [FILTER] */
public final class Similar {
  private Similar() {}

  public static void main(String[] arguments) {
    // A reader is thread-safe. A service opens it once, and calls refresh() for new snapshots.
    try (IndexReader index = IndexReader.open(arguments[0])) {
      System.out.println("Snapshot " + index.manifest().snapshot());

      // With a vector of your own: Query.nearest(vector).
      Query query = Query.like(arguments[1]).k(5);
      if (arguments.length > 2) {
        query = query.filter(arguments[2]);
      }
      for (Hit hit : index.search(query)) {
        System.out.printf("%s  %.4f  %s%n", hit.id(), hit.distance(), hit.payload());
      }
    }
  }
}
