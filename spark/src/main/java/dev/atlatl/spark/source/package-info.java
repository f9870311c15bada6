/** The Spark data source for Lance tables: {@code format("lance")} or {@code "atlatl-lance"}. */
package dev.atlatl.spark.source;
