/** What each exchange moves, and which columns fill it. */
package dev.atlatl.spark.advisor.cost;
