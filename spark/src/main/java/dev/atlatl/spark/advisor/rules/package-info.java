/**
 * The advice: one class for each kind of finding. A rule fires only where its fix keeps the job's
 * rows. To add one, add a {@code Kind} and list the rule in {@code Rules}.
 */
package dev.atlatl.spark.advisor.rules;
