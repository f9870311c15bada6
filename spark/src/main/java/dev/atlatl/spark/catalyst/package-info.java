/** What Java needs to work with the plans of Catalyst, which is written for Scala. */
package dev.atlatl.spark.catalyst;
