/** The tables that commands read and write: Lance, Parquet, JSON Lines, CSV and NumPy files. */
package dev.atlatl.cli.table;
