/**
 * The shuffle advisor: which columns fill each shuffle of a Spark SQL job, and what to change.
 * Start at {@code Advisor}. Its three ways in ({@code sample}, {@code events}) all give a {@code
 * plan}, which goes through {@code cost} and {@code rules} to a {@code report}.
 */
package dev.atlatl.spark.advisor;
