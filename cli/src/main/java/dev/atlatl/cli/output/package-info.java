/** Results as tables and JSON, and progress bars. No Spark. */
package dev.atlatl.cli.output;
