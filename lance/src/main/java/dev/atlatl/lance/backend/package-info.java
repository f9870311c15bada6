/** The lance backend: each shard is a Lance dataset with one of Lance's own vector indexes. */
package dev.atlatl.lance.backend;
