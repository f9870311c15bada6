/** The HTTP server of {@code atlatl serve}. */
package dev.atlatl.cli.server;
