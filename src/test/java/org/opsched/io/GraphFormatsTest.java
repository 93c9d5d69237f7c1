package org.opsched.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.opsched.InvalidInputException;
import org.opsched.graph.OperatorGraph;

class GraphFormatsTest {
  private static final Map<GraphFormat, String> SAMPLES =
      Map.of(
          GraphFormat.HMETIS,
          "% a comment\n2 4 11\n5 1 2 3\n1 3 4\n6\n1\n3\n2\n",
          GraphFormat.DOT,
          """
          // a comment
          strict digraph "g" {
            node [cost=2]; "läs" [Weight=9, label=<<b>x</b>>];
            "läs":out -> {b; "c" + "d"} [cost=0.5] /* two edges */
            subgraph cluster_0 { b -> e }
          }
          """,
          GraphFormat.GRAPHML,
          """
          <?xml version="1.0" encoding="UTF-8"?>
          <graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="urn:y">
            <key id="k" attr.name="WEIGHT"><default>3</default></key>
            <key id="cost" for="edge"/>
            <graph>
              <!-- a comment -->
              <edge source="läs" target="b"><data key="cost"> 1.5 </data></edge>
              <node id="läs"><data key="k"><y:node>7</y:node>4</data></node>
              <node id="b"/>
            </graph>
          </graphml>
          """,
          GraphFormat.METIS,
          "% a comment\n3 1 011\n5 2 7\n6 1 7\n0\n",
          GraphFormat.PACE,
          "c a comment\np tw 3 2\n1 2\n3 2\n",
          GraphFormat.JSON,
          """
          {"vertices": [
            {"id": "aa", "name": "läs", "metrics": {"accumulated-busy-time": "NaN", "write-records": 30000}},
            {"id": "bb", "name": "b", "metrics": {"accumulated-busy-time": 2.0, "write-records": 10000}},
            {"id": "cc", "name": "join", "metrics": {"accumulated-busy-time": 91.0, "read-records": 40000}}],
           "plan": {"nodes": [
            {"id": "cc", "parallelism": 1, "inputs": [{"id": "aa"}, {"id": "bb"}]},
            {"id": "aa", "parallelism": 2}, {"id": "bb", "parallelism": 1}]}}
          """);

  private static GraphFile read(GraphFormat format, String text) throws IOException {
    return GraphFiles.read(new StringReader(text), ReadOptions.standard().withFormat(format));
  }

  /** Lists operators as id=cost, and edges as from>to=cost. */
  private static String summary(GraphFile file) {
    OperatorGraph<String> graph = file.graph();
    return Stream.concat(
            graph.operators().stream()
                .map(id -> id + "=" + file.inFileUnit(graph.costOf(id)).toPlainString()),
            graph.edges().stream()
                .map(
                    edge ->
                        edge.from()
                            + ">"
                            + edge.to()
                            + "="
                            + file.inFileUnit(edge.cost()).toPlainString()))
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource({
    "DOT, läs=2 b=2 cd=2 e=2 läs>b=0.5 läs>cd=0.5 b>e=1",
    "GRAPHML, läs=4 b=3 läs>b=1.5",
    "METIS, 1=5 2=6 3=0 1>2=7",
    "PACE, 1=1 2=1 3=1 1>2=1 3>2=1",
    "JSON, join#cc=91 läs#aa=1 b#bb=2 läs#aa>join#cc=3 b#bb>join#cc=1"
  })
  void readsASampleHoweverItWasSaved(GraphFormat format, String expected) throws IOException {
    String clean = SAMPLES.get(format);
    for (String text :
        List.of(
            clean,
            "\ufeff" + clean,
            clean.replace("\n", "\r\n"),
            clean.replace(" ", "\t"),
            "\n" + clean.replace("\n", " \n\n"),
            clean.strip())) {
      assertThat(summary(read(format, text))).as(text).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DOT | digraph { a; b; c -> {a b a} } | a=1 b=1 c=1 c>a=1 c>b=1
          DOT | digraph { {a -> b} -> b; a -> b } | a=1 b=1 a>b=3
          DOT | digraph { x -> subgraph s { a {b} } -> y } | x=1 a=1 b=1 y=1 x>a=1 x>b=1 a>y=1 b>y=1
          DOT | digraph { a; node [cost=5]; a -> b; a [color=red] } | a=1 b=5 a>b=1
          DOT | digraph { node [cost=5]; a [COST=1e3]; b; b [cost=6] {node [cost=7] c} d } | a=1000 b=6 c=7 d=5
          DOT | STRICT GRAPH { a -- b [cost=4]; edge [cost=9]; b -- a } | a=1 b=1 a>b=4
          DOT | graph { a--b [weight=4]; b--a [weight=2, cost=3]; a--a }; | a=1 b=1 a>b=7
          DOT | digraph { "node" -> "a\\"b" -> -1.5 -> 😀 } | node=1 a"b=1 -1.5=1 😀=1 node>a"b=1 a"b>-1.5=1 -1.5>😀=1
          DOT | digraph { a, b -> c, d; a, d [cost=3] } | a=3 b=1 c=1 d=3 a>c=1 a>d=1 b>c=1 b>d=1
          DOT | digraph { subgraph s { node [cost=4] a } b; subgraph s { c } -> b } | a=4 b=1 c=4 a>b=1 c>b=1
          DOT | graph { a--b [key=k cost=2]; b--a [key=k cost=3]; a--b [key=j cost=4]; a--b } | a=1 b=1 a>b=8
          DOT | digraph { node [cost=5]; a [cost="" weight=2]; b [cost=NaN]; c [cost=1e+1] } | a=2 b=1 c=10
          DOT | digraph { "x\\\\y" -> "z\\w" } | x\\y=1 z\\w=1 x\\y>z\\w=1
          METIS | 3 1~3~~1~~ | 1=1 2=1 3=1 1>3=1
          METIS | 2 1 111 2~9 4 8 2 5~9 3 8 1 5 | 1=4 2=3 1>2=5
          GRAPHML | <!DOCTYPE graphml SYSTEM "absent.dtd"><graphml><graph><node id="a"><graph><node id="b"/></graph></node></graph></graphml> | b=1 a=1
          JSON | == Physical Execution Plan ==~{~"nodes":[{"id":-1,"type":"s","parallelism":1},~{"id":2,"type":"IterationSink","parallelism":1,"predecessors":[{"id":-1},{"id":-1}]}]} | s#-1=1 IterationSink#2=1 s#-1>IterationSink#2=2
          JSON | {"plan":{"nodes":[{"id":"0123456789","parallelism":1,"description":"a &lt; b<br/>+- c"},{"id":"0123456700","parallelism":1,"description":"Calc(x)"}]}} | a < b#01234567=1 Calc#0123456700=1
          """)
  void readsTheCornersOfEachFormat(GraphFormat format, String text, String expected)
      throws IOException {
    assertThat(summary(read(format, text.replace('~', '\n')))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          DOT | digraph { a [cost="1,5"] } | operator 'a': "cost" must be a finite number
          DOT | digraph { a -> b [cost=-1] } | edge 'a' -> 'b' is negative
          DOT | digraph { a } digraph { b } | more follows the first graph
          DOT | digraph {~"a~b"~c -> [x=1]~} | line 4: broken DOT
          DOT | digraph { a | no closing brace
          DOT | digraph { "a } | never closed
          DOT | digraph { a [label=<b] } | never closed
          DOT | digraph { my-map -> b } | '-' is not DOT
          DOT | digraph { map-1 -> b } | '-' is not DOT
          DOT | digraph { a [cost=1,5] } | line 1: broken DOT
          GRAPHML | <graphml><graph><hyperedge/></graph></graphml> | <hyperedge> is not supported
          GRAPHML | <graphml><graph/><graph/></graphml> | a second graph
          GRAPHML | <graphml><graph><edge source="a" target="b"/></graph></graphml> | edges, but no <node>
          GRAPHML | <graphml><graph><node id="a"/><node id="a"/></graph></graphml> | appears twice
          GRAPHML | <graphml><graph><node/></graph></graphml> | <node> has no id
          GRAPHML | <graphml><node id="a"/></graphml> | has no <node> in a <graphml>
          GRAPHML | <graphml/> | holds no <graph>
          GRAPHML | <graphml>~<graph> | line 2: broken XML
          METIS | 2 1~2~~ | line 2: vertex 1 lists 2, which does not list it back
          METIS | 2 1 1~2 5~1 6 | with weight 5
          METIS | 2 2~2~1 | gives 2 edges, but there are 1
          METIS | 2 1~0~1 | there is no vertex 0
          METIS | 2 1 1~2~1 | lacks a weight
          METIS | 2 1 1~2 0.5~1 0.5 | expected a whole number
          METIS | 3 1~~~2~1 | each blank line counts
          METIS | 99999999999 1 | limit of 20000000 operators
          PACE | p tw 2 2~1 2 | gives 2 edges, but there are 1
          PACE | 1 2 | expected the header
          PACE | p tw 2 999999999999 | limit of 100000000 edges
          JSON | {"nodes":[{"id":1}],"links":[]} | nor a Flink plan
          JSON | {"nodes":[{"id":1,"parallelism":1,"inputs":[{"id":2}]}]} | unknown Flink node 2
          JSON | == Abstract Syntax Tree ==~LogicalProject | JSON_EXECUTION_PLAN
          """)
  void namesTheCauseOfBadInput(GraphFormat format, String text, String message) {
    assertThatThrownBy(() -> read(format, text.replace('~', '\n')))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void refusesDeepSubgraphs() {
    assertThatThrownBy(() -> read(GraphFormat.DOT, "graph" + "{".repeat(100_000)))
        .hasMessageContaining("100 levels");
  }

  @Test
  void refusesTooManyEdgesBeforeMakingThem() {
    String set =
        IntStream.rangeClosed(0, 10_000)
            .mapToObj(id -> "n" + id)
            .collect(Collectors.joining(" ", "{", "}"));
    assertThatThrownBy(() -> read(GraphFormat.DOT, "digraph {" + set + " -> " + set + "}"))
        .hasMessageContaining("limit of 100000000 edges");
  }

  @ParameterizedTest
  @EnumSource(names = {"DOT", "GRAPHML"})
  void streamsFromAReaderThatGivesLittleAtATimeAndLeavesItOpen(GraphFormat format)
      throws IOException {
    String text = SAMPLES.get(format).replace("\n", "\r\n");
    StringReader slow =
        new StringReader(text) {
          @Override
          public int read(char[] buffer, int offset, int length) throws IOException {
            return super.read(buffer, offset, Math.min(1, length));
          }

          @Override
          public boolean ready() {
            return false;
          }
        };
    assertThat(GraphFiles.read(slow, ReadOptions.standard().withFormat(format)).graph())
        .isEqualTo(read(format, text).graph());
    assertThat(slow.read()).isEqualTo(-1);
  }

  @Test
  void neverResolvesAnExternalEntity(@TempDir Path directory) throws IOException {
    Path outside = Files.writeString(directory.resolve("outside.txt"), "4711");
    String text =
        "<!DOCTYPE graphml [<!ENTITY x SYSTEM \""
            + outside.toUri()
            + "\">]><graphml><key id=\"cost\"/><graph><node id=\"a\"><data key=\"cost\">&x;</data></node></graph></graphml>";
    assertThatThrownBy(() -> read(GraphFormat.GRAPHML, text))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageNotContaining("4711");
  }

  @Test
  void warnsOnceOfMissingCosts() throws IOException {
    assertThat(read(GraphFormat.DOT, "digraph { a [cost=2]; a -> b -> c }").warnings())
        .containsExactly("2 of 3 operators and 2 of 2 edges have no cost; each counts as 1");
  }

  @Test
  void takesCostsFromNamedAttributes() throws IOException {
    ReadOptions named =
        ReadOptions.standard().withCostAttribute("time").withEdgeCostAttribute("bytes");
    String dot = "digraph { a [TIME=2, cost=9]; b [time=3]; a -> b [bytes=4, time=9] }";
    String json =
        "{\"operators\":[{\"id\":\"a\",\"time\":2},{\"id\":\"b\",\"time\":3}],\"edges\":[{\"from\":\"a\",\"to\":\"b\",\"bytes\":4}]}";
    assertThat(summary(GraphFiles.read(new StringReader(dot), named.withFormat(GraphFormat.DOT))))
        .isEqualTo(summary(GraphFiles.read(new StringReader(json), named)))
        .isEqualTo("a=2 b=3 a>b=4");
  }

  @ParameterizedTest
  @EnumSource(names = {"JSON", "DOT", "GRAPHML"})
  void awkwardIdsSurviveWritingAndReading(GraphFormat format) throws IOException {
    OperatorGraph.Builder<String> builder = OperatorGraph.<String>builder().operator("", 1L << 60);
    for (String id :
        List.of("a\"b", "<&amp;>", "end\\", "\\\"", "two\nlines\t", "graph", "日本😀", "// x")) {
      builder.operator(id, id.length()).edge(id, "", id.length() - 2);
    }
    StringWriter text = new StringWriter();
    assertThat(GraphFiles.write(builder.build(), format, text)).isEmpty();
    assertThat(read(format, text.toString()).graph()).isEqualTo(builder.build());
  }

  @Test
  void writingSaysWhatMetisCannotHold() throws IOException {
    GraphFile file =
        read(
            GraphFormat.JSON,
            """
            {"processors": 2, "operators": [{"id": "a", "cost": 1.5, "maxReplicas": 2}, {"id": "b", "cost": 3e9}, {"id": "c", "cost": 0}],
             "edges": [{"from": "a", "to": "b", "cost": 2}, {"from": "b", "to": "c", "cost": 0}]}
            """);
    StringWriter text = new StringWriter();
    List<String> warnings = GraphFiles.write(file, GraphFormat.METIS, text);
    assertThat(text).hasToString("3 1 011\n15 2 20\n30000000000 1 20\n0\n");
    assertThat(String.join("\n", warnings))
        .contains("10^1", "cost 0", "64-bit", "processors, maxReplicas");
  }

  @Test
  void writingRefusesOperatorsOfOneName() {
    OperatorGraph<Object> graph = OperatorGraph.builder().operator(1, 1).operator("1", 1).build();
    assertThatThrownBy(() -> GraphFiles.write(graph, GraphFormat.DOT, new StringWriter()))
        .hasMessageContaining("both named '1'");
  }

  @ParameterizedTest
  @EnumSource(
      value = GraphFormat.class,
      names = {"LP", "MPS"},
      mode = EnumSource.Mode.EXCLUDE)
  void aDamagedFileGivesAGraphOrACleanError(GraphFormat format) throws IOException {
    Random random = new Random(1);
    String sample = SAMPLES.get(format);
    int refused = 0;
    for (int round = 0; round < 600; round++) {
      StringBuilder text = new StringBuilder(sample);
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        int from = random.nextInt(sample.length() - 4);
        int at = random.nextInt(text.length());
        text.replace(at, at + random.nextInt(4), sample.substring(from, from + random.nextInt(5)));
      }
      try {
        read(format, text.toString());
      } catch (InvalidInputException e) {
        assertThat(e.getMessage())
            .as(text.toString())
            .doesNotContain("Exception", ": null", "Cannot invoke");
        refused++;
      }
    }
    assertThat(refused).isBetween(1, 599);
  }
}
