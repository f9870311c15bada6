/** The steps of a build that need no engine: writing one shard, and measuring recall. */
package dev.atlatl.build;
