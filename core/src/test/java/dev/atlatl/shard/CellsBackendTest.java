package dev.atlatl.shard;

class CellsBackendTest extends BackendContract {
  @Override
  protected String backend() {
    return "cells";
  }

  @Override
  protected int newestFormat() {
    return 3;
  }
}
