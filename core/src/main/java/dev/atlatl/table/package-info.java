/**
 * Shards that are tables of another engine, such as Lance or SQLite. The engine finds candidates
 * and reads rows; filters, exact distances, ties and types are handled here, once for all.
 */
package dev.atlatl.table;
