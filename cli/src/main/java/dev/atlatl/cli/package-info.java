/** The {@code atlatl} command: one class for each subcommand, over the public API. */
package dev.atlatl.cli;
