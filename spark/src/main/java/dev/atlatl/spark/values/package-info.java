/** Spark's types and internal values, to and from those of an index. */
package dev.atlatl.spark.values;
