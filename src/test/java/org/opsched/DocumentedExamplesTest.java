package org.opsched;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Compiles and runs the programs in the docs. A comment, or the next block, says what each prints.
 */
class DocumentedExamplesTest {
  @ParameterizedTest
  @CsvSource({
    "README.md, Example",
    "docs/calcite-costs.md, ScorePlan",
    "docs/calcite.md, ParallelisePlan",
    "docs/research.md, Study"
  })
  void printsWhatThePageSays(String page, String program, @TempDir Path folder) throws Exception {
    Matcher block =
        Pattern.compile("```java\\R(import .*?)```", Pattern.DOTALL)
            .matcher(Files.readString(Path.of(page)));
    assertThat(block.find()).isTrue();
    Path source = Files.writeString(folder.resolve(program + ".java"), block.group(1));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-cp",
                    System.getProperty("java.class.path"),
                    source.toString()))
        .isZero();
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream original = System.out;
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
      loader
          .loadClass(program)
          .getMethod("main", String[].class)
          .invoke(null, (Object) new String[] {folder.toString()});
    } finally {
      System.setOut(original);
    }
    String output = printed.toString(StandardCharsets.UTF_8).strip();
    assertThat(Files.readString(Path.of(page)))
        .containsAnyOf("); // " + output + "\n", "```text\n" + output + "\n```");
  }
}
