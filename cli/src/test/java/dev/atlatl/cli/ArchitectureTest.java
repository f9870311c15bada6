package dev.atlatl.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(
              location ->
                  !location.contains("/shaded/")
                      && !location.contains("test-classes")
                      && !location.contains("-tests.jar")
                      && !location.contains("/templates/"))
          .importPackages("dev.atlatl");

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.atlatl.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void onlyTheEntryPointsOfTheApiReachDown() {
    noClasses()
        .that()
        .resideInAPackage("dev.atlatl")
        .and()
        .haveNameNotMatching("dev\\.atlatl\\.Index(Reader|Admin).*")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.atlatl.*..")
        .check(PRODUCT);
  }
}
