package dev.atlatl.spark.advisor.cost;

/**
 * A column's part of an exchange. It is always an estimate, since Spark counts only whole rows.
 *
 * @param share of the exchange's bytes, from 0 to 1
 * @param valueBytes the size of an average value, before compression
 * @param pooled true if only the sum over all pooled columns is known, and was split evenly
 */
public record ColumnShare(String name, double share, double valueBytes, boolean pooled) {}
