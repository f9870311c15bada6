/**
 * Gives each row of a DataFrame its nearest rows from an index. The search is an expression in
 * Spark's own plan, so Spark prunes and filters the queries' columns around it.
 */
package dev.atlatl.spark.join;
