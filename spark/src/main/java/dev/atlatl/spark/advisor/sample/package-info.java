/**
 * Estimates a DataFrame's figures before it runs. Each operator of its plan is run on a small
 * sample of its input, in one task, and the results are scaled up. Nothing is shuffled or cached.
 */
package dev.atlatl.spark.advisor.sample;
