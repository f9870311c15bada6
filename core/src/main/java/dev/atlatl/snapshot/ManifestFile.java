package dev.atlatl.snapshot;

/**
 * A manifest as it is stored.
 *
 * @param forced its build was told to pass the guards, so publishing it later passes them too
 */
record ManifestFile(boolean forced, Manifest manifest) {
  static final JsonFile<ManifestFile> JSON = new JsonFile<>("atlatl-manifest", ManifestFile.class);
}
