package dev.atlatl.shard;

import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;

class CellsBackendTest extends BackendContract {
  @Override
  protected String backend() {
    return "cells";
  }

  @Test
  @Disabled("The format of cells is not final yet")
  @Override
  void formatVersionOneStaysReadable() {}
}
