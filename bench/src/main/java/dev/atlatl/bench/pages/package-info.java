/** The pages benchmark: late fetch, fetch by hand and scans, on tables of heavy values. */
package dev.atlatl.bench.pages;
