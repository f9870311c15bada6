package dev.atlatl.cells;

/**
 * A region whose cells a search is ranking.
 *
 * @param number its place among the search's open regions, nearest first
 * @param query relative to the region's origin; for the dot product, to zero
 * @param centreScore what the centre itself would score
 */
record OpenRegion(
    int number, Visits.Visit visit, Region region, Workspace.Shifted query, float centreScore) {}
