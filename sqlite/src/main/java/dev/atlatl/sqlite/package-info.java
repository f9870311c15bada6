/** The sqlite-vec backend: each shard is one SQLite file, searched exactly through a vec0 table. */
package dev.atlatl.sqlite;
