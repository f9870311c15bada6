/** The contract of a backend: how it writes one shard, and searches a snapshot's shards. */
package dev.atlatl.shard;
