package org.opsched.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import java.util.Set;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.opsched.InvalidInputException;
import org.opsched.graph.OperatorGraph;
import org.opsched.solver.treewidth.TreeDecomposition;

class DecompositionFilesTest {
  private static final String PATH = "c a path\ns td 2 2 3\nb 1 1 2\nb 2 2 3\n1 2\n";

  private static TreeDecomposition<String> read(String text, String... path) throws IOException {
    OperatorGraph.Builder<String> graph = OperatorGraph.builder();
    for (int at = 0; at < path.length; at++) {
      graph.operator(path[at], 1).edge(path[Math.max(0, at - 1)], path[at], 1);
    }
    return DecompositionFiles.readPace(new StringReader(text), graph.build());
  }

  @Test
  void verticesAreIdsIfThoseAreOneToNAndElsePositions() throws IOException {
    assertThat(read(PATH, "3", "2", "1").bags())
        .containsExactly(Set.of("1", "2"), Set.of("2", "3"));
    assertThat(read(PATH, "3", "2", "0").bags())
        .containsExactly(Set.of("3", "2"), Set.of("2", "0"));
  }

  @Test
  void theWayAFileWasSavedDoesNotMatter() throws IOException {
    String untidy = "\ufeffs td 2 2 3\r\n\r\n2\t1\r\n  b  2 2 3 \r\nc größe\r\nb 1 1 2";
    assertThat(read(untidy, "a", "b", "c").bags()).isEqualTo(read(PATH, "a", "b", "c").bags());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "c nothing|no header",
        "p tw 3 2|line 1: expected the header",
        "s td 2 2 4|4 vertices, but the graph has 3",
        "s td 2000000000 2 3;b 1 1 2|announces 2000000000 bags, but the file has 1",
        "s td 2 2 3;b 1 0 1|line 2: expected a vertex from 1 to 3, not '0'",
        "s td 2 2 3;b 1 1 2 3|header allows 2",
        "s td 2 2 3;b 1 1;b 1 2|line 3: bag 1 appears twice",
        "s td 2 2 3;1 2 3|expected a bag, as in",
        "s td 2 2 3;1 99999999999|expected a bag from 1 to 2",
        "s td 2 2 3;b 1 1 2;b 2 2 3|hold 'b' are not connected",
      })
  void faultsAreNamed(String lines, String message) {
    assertThatThrownBy(() -> read(lines.replace(';', '\n'), "a", "b", "c"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }

  @Property(tries = 2000, seed = "1")
  void aMutatedFileGivesAResultOrACleanError(@ForAll long seed) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    StringBuilder text = new StringBuilder(PATH);
    for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
      int at = random.nextInt(text.length());
      String alphabet = "01239 \nbsc-é";
      int letter = random.nextInt(alphabet.length());
      text.replace(
          at, at + random.nextInt(2), alphabet.substring(letter, letter + random.nextInt(2)));
    }
    try {
      assertThat(read(text.toString(), "a", "b", "c").eliminationOrder()).hasSize(3);
    } catch (InvalidInputException e) {
      assertThat(e).hasMessageMatching("(line \\d+:|the|no bag|operator) .*");
    }
  }
}
