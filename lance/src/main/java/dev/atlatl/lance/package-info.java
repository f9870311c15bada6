/**
 * Lance tables without Spark: pin a version, scan it, fetch rows by id, and write in one commit.
 */
package dev.atlatl.lance;
