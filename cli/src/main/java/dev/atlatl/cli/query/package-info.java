/** Queries from JSON, for the command line and the server alike. */
package dev.atlatl.cli.query;
