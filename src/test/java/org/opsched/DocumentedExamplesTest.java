package org.opsched;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.opsched.cli.CliRun;

/**
 * Compiles every Java block of the manual, runs those that are programs, and runs every command
 * that needs no cluster, database or benchmark.
 */
class DocumentedExamplesTest {
  private static final Pattern WORD = Pattern.compile("'([^']*)'|\\S+");

  /**
   * What a fragment may take for granted. Of each package, the classes with no namesake are meant.
   */
  private static final String IMPORTS =
      """
      java.io.* java.nio.file.* java.time.* java.util.* java.util.function.* java.util.stream.* net.jqwik.api.*
      org.apache.calcite.plan.* org.apache.calcite.plan.hep.* org.apache.calcite.rel.* org.apache.calcite.rel.rules.*
      org.apache.calcite.schema.Statistic org.apache.calcite.schema.Statistics org.apache.calcite.tools.Planner
      org.apache.calcite.util.ImmutableBitSet org.apache.flink.streaming.api.environment.*
      org.apache.flink.streaming.api.graph.* org.opsched.engine.calcite.* org.opsched.engine.flink.*
      org.opsched.filter.* org.opsched.filter.model.* org.opsched.graph.* org.opsched.io.* org.opsched.run.*
      org.opsched.solver.* org.opsched.solver.ptas.* org.opsched.solver.replication.* org.opsched.testkit.jqwik.*
      org.opsched.view.* org.opsched.view.eval.* org.opsched.view.live.* org.opsched.view.query.Query
      """;

  private static final String GIVEN =
      """
      OperatorGraph<String> graph; Cluster cluster; CalcitePlan plan; RelNode root; Planner planner; String sql;
      FilterApplication<String> application; StreamExecutionEnvironment env; Writer writer;
      long cost(Object nodeOrEdge) { return 1; }
      """;

  record Block(Path page, String text) {
    @Override
    public String toString() {
      return page + ": " + text.lines().findFirst().orElseThrow();
    }
  }

  private static List<Block> blocks(String languages) throws IOException {
    List<Block> blocks = new ArrayList<>();
    try (Stream<Path> manual = Files.walk(Path.of("docs"))) {
      for (Path page : Stream.concat(Stream.of(Path.of("README.md")), manual.sorted()).toList()) {
        if (page.toString().endsWith(".md")) {
          Pattern.compile("(?s)```(?:" + languages + ")\\R(.*?)```")
              .matcher(Files.readString(page))
              .results()
              .forEach(block -> blocks.add(new Block(page, block.group(1))));
        }
      }
    }
    return blocks;
  }

  /** A comment, or the next block, says what a program prints. */
  @Test
  void javaCompilesAndProgramsPrintWhatThePageSays(@TempDir Path folder) throws Exception {
    Map<String, String> sources = new LinkedHashMap<>();
    Map<String, Block> programs = new LinkedHashMap<>();
    for (Block block : blocks("java")) {
      Matcher program = Pattern.compile("(?m)^public class (\\w+)").matcher(block.text);
      if (program.find()) {
        sources.put(program.group(1), block.text);
        programs.put(program.group(1), block);
      } else {
        sources.put(
            "Fragment" + sources.size(), classAround("Fragment" + sources.size(), block.text));
      }
    }
    assertThat(programs).hasSizeGreaterThan(3);
    try (URLClassLoader loader = Compiled.of(sources, folder)) {
      for (Map.Entry<String, Block> program : programs.entrySet()) {
        String output = printedBy(loader.loadClass(program.getKey()), folder);
        assertThat(Files.readString(program.getValue().page))
            .containsAnyOf("); // " + output + "\n", "```text\n" + output + "\n```");
      }
    }
  }

  private static String classAround(String name, String fragment) {
    boolean members = fragment.startsWith("@") || fragment.startsWith("static ");
    return IMPORTS.replaceAll("\\S+", "import $0;")
        + "class "
        + name
        + " extends org.apache.calcite.schema.impl.AbstractTable {"
        + "public org.apache.calcite.rel.type.RelDataType getRowType(org.apache.calcite.rel.type.RelDataTypeFactory types) { return null; }"
        + GIVEN
        + (members ? fragment : "void run() throws Exception {\n" + fragment + "}")
        + "}";
  }

  private static String printedBy(Class<?> program, Path folder)
      throws ReflectiveOperationException {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream original = System.out;
    try {
      System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
      program
          .getMethod("main", String[].class)
          .invoke(null, (Object) new String[] {folder.toString()});
    } finally {
      System.setOut(original);
    }
    return printed.toString(StandardCharsets.UTF_8).strip();
  }

  static List<Block> commands() throws IOException {
    return blocks("console|sh").stream()
        .filter(
            block ->
                block.text.contains("./opsched")
                    && !block.text.matches("(?s).*(opsched flink|pg_recvlogical).*"))
        .toList();
  }

  /** The lines that a block shows must be printed in that order; an ellipsis stands for others. */
  @ParameterizedTest
  @MethodSource("commands")
  void commandsPrintWhatThePageSays(Block block, @TempDir Path folder) throws IOException {
    Files.copy(
        Path.of("src/test/resources/faults/plans/duck-wrongly-serial-full-join.json"),
        folder.resolve("profile.json"));
    StringBuilder printed = new StringBuilder();
    List<String> shown = new ArrayList<>();
    for (String line : block.text.replace("\\\n", "").lines().toList()) {
      if (line.matches("(\\$ )?(\\./opsched|echo) .*")) {
        printed.append(run(line.replaceFirst("^\\$ ", "").replaceFirst(" +# .*", ""), folder));
      } else if (block.text.startsWith("$") && !line.isBlank() && !line.equals("…")) {
        shown.add(line);
      }
    }
    if (!shown.isEmpty()) {
      assertThat(printed.toString().lines()).containsSubsequence(shown);
    }
  }

  /** Runs a pipeline, with the files that are no examples in a folder of their own. */
  private static String run(String line, Path folder) throws IOException {
    String[] redirected = line.split(" > ", -1);
    String output = "";
    for (String command : redirected[0].split(" \\| ", -1)) {
      List<String> words =
          WORD.matcher(command)
              .results()
              .map(word -> Objects.requireNonNullElse(word.group(1), word.group()))
              .map(
                  word ->
                      word.matches("\\w+\\.(json|svg)") ? folder.resolve(word).toString() : word)
              .toList();
      if (words.get(0).equals("echo")) {
        output = words.get(1);
      } else {
        CliRun run = CliRun.withInput(output, words.subList(1, words.size()).toArray());
        assertThat(run.status()).as(command + "\n" + run.err()).isZero();
        output = run.out();
      }
    }
    if (redirected.length > 1) {
      Files.writeString(folder.resolve(redirected[1]), output);
    }
    return output;
  }
}
