"""Builds the jars with Maven, and puts the release's files, without Spark, into the package."""

import os
import shutil
import subprocess
import zipfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ReleaseHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name == "sdist":
            raise SystemExit(
                "The jars need the whole repository. Build a wheel: pip wheel ./python"
            )
        name = f"atlatl-{self.metadata.version}"
        archive = os.environ.get("ATLATL_RELEASE") or self._build_release() / f"{name}.zip"
        folder = Path(self.root, "src/atlatl/jvm")
        shutil.rmtree(folder, ignore_errors=True)
        with zipfile.ZipFile(archive) as release:
            for entry in release.infolist():
                entry.filename = entry.filename.removeprefix(f"{name}/")
                if entry.filename and not entry.filename.startswith("lib/spark/"):
                    release.extract(entry, folder)
        build_data["artifacts"].append("/src/atlatl/jvm")

    def _build_release(self) -> Path:
        maven = shutil.which("mvn")
        if maven is None:
            raise SystemExit("Building Atlatl needs JDK 17 and Maven 3.8, or newer, on the PATH.")
        root = Path(self.root).parent
        flags = ["-B", "-q", "-P-lint", "-pl", "release", "-am", "-Dmaven.test.skip"]
        subprocess.run([maven, *flags, "package"], cwd=root, check=True)
        return root / "release/target"
