/**
 * Late fetch: a plan carries a row's 8-byte address in place of its heavy Lance columns, and reads
 * them after the shuffles. {@link dev.atlatl.spark.fetch.LateFetchRule} does that to any query, and
 * {@link dev.atlatl.spark.fetch.LanceTable} by hand.
 */
package dev.atlatl.spark.fetch;
