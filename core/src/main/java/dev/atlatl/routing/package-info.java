/** The four sharding strategies. Writer and reader route through the same code. */
package dev.atlatl.routing;
