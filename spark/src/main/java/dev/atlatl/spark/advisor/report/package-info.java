/** The advice as text, as JSON, and as an HTML page, whose templates are in src/main/jte. */
package dev.atlatl.spark.advisor.report;
