/**
 * What the advisor knows of a job: its queries as trees of steps, with rows and bytes. The trees
 * are read from Spark's own descriptions of its plans, because an event log holds nothing else.
 */
package dev.atlatl.spark.advisor.plan;
