/**
 * Turns Spark's listener events into a workload. A live application and an event log both give the
 * events as JSON, so that one recorder serves both and Spark's versions look alike.
 */
package dev.atlatl.spark.advisor.events;
