package org.opsched;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("org.opsched");

  /** The row of each package in the manual's table, from the top. */
  private static final Map<String, Integer> ROWS =
      new HashMap<>(Map.of("org.opsched", Integer.MAX_VALUE));

  @BeforeAll
  static void readTheTable() throws IOException {
    List<String> rows =
        Files.readAllLines(Path.of("docs/architecture.md")).stream()
            .dropWhile(line -> !line.startsWith("|"))
            .takeWhile(line -> line.startsWith("|"))
            .skip(2)
            .toList();
    for (String row : rows) {
      Pattern.compile("`(.*?)`")
          .matcher(row.substring(0, row.indexOf('|', 1)))
          .results()
          .forEach(name -> ROWS.put("org.opsched." + name.group(1), rows.indexOf(row)));
    }
  }

  private static int rowOf(JavaClass type) {
    String name = type.getPackageName();
    while (!ROWS.containsKey(name)) {
      name = name.substring(0, name.lastIndexOf('.'));
    }
    return ROWS.get(name);
  }

  @Test
  void theTableListsOnlyPackagesThatExist() {
    assertThat(ROWS.keySet()).allMatch(SOURCE::containPackage);
  }

  @Test
  void importsRunDownwards() {
    assertThat(
            SOURCE.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith("org.opsched"))
                .filter(use -> rowOf(use.getTargetClass()) < rowOf(use.getOriginClass())))
        .isEmpty();
  }

  @Test
  void noPackageIsInACycle() {
    slices().matching("org.opsched.(**)").should().beFreeOfCycles().check(SOURCE);
  }

  @Test
  void theJarForFlinkHoldsAllThatItUses() {
    String packages = "org\\.opsched(\\.text|\\.engine\\.flink\\.(entry|job|probe|submit))?";
    assertThat(
            SOURCE.stream()
                .filter(type -> type.getPackageName().matches(packages))
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .map(use -> use.getTargetClass().getBaseComponentType().getPackageName())
                .distinct())
        .allMatch(
            name ->
                name.matches(
                    packages
                        + "|(java|com.sun|com.fasterxml|io.github.classgraph|org.apache.flink|org.slf4j|org.jspecify).*"));
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.calcite.., org.opsched..calcite..",
    "org.apache.flink.., ..engine.flink..",
    "picocli.., ..cli.."
  })
  void optionalLibrariesStayInOnePackage(String library, String home) {
    noClasses()
        .that()
        .resideOutsideOfPackage(home)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(SOURCE);
  }
}
