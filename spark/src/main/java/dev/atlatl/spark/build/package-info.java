/** Builds an index from a DataFrame: start at {@link dev.atlatl.spark.build.IndexWriter}. */
package dev.atlatl.spark.build;
