package org.opsched.io;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.opsched.InvalidInputException;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.io.content.GraphCollector;
import org.opsched.io.content.GraphContent;
import org.opsched.io.content.ReadSettings;
import org.opsched.io.interchange.DotReader;
import org.opsched.io.interchange.GraphMlReader;
import org.opsched.io.interchange.GraphWriter;
import org.opsched.io.interchange.HmetisReader;
import org.opsched.io.interchange.MetisReader;
import org.opsched.io.interchange.PaceGraphReader;
import org.opsched.io.json.GraphJson;
import org.opsched.io.json.JsonShapes;
import org.opsched.io.mip.LinearModel;
import org.opsched.io.mip.PlacementModel;
import org.opsched.text.TextInput;

/**
 * Reads and writes operator graphs. Bad content throws {@link InvalidInputException}, naming the
 * culprit. Readers and writers that are passed in are left open.
 *
 * <p>When writing, an operator has the {@link OperatorGraph#nameOf name} that its graph gives it,
 * which must differ from every other's. JSON is written as one line. Each {@code write} returns
 * warnings about what the format could not hold.
 */
public final class GraphFiles {
  private GraphFiles() {}

  /** Reads a file with the standard options. */
  public static GraphFile read(Path file) throws IOException {
    return read(file, ReadOptions.standard());
  }

  /** Reads a file that holds one graph, in the format of its extension unless one is named. */
  public static GraphFile read(Path file, ReadOptions options) throws IOException {
    return only(readAll(file, options));
  }

  /** Reads text that holds one graph. It is JSON unless the options name a format. */
  public static GraphFile read(Reader text, ReadOptions options) throws IOException {
    return only(readAll(text, options));
  }

  /**
   * Reads each graph of a file, in order. There is at least one, and there are several where a log
   * of {@code auto_explain} or a psql session holds several plans.
   */
  public static List<GraphFile> readAll(Path file, ReadOptions options) throws IOException {
    try (BufferedReader text = TextInput.open(file, options.charset())) {
      return readAll(text, options.withFormat(options.format().orElse(GraphFormat.of(file))));
    } catch (CharacterCodingException e) {
      throw TextInput.explain(e);
    }
  }

  /** Reads each graph of a text, as {@link #readAll(Path, ReadOptions)} does of a file. */
  public static List<GraphFile> readAll(Reader text, ReadOptions options) throws IOException {
    ReadSettings settings = options.settings();
    GraphCollector collector = new GraphCollector(settings);
    try {
      BufferedReader content = TextInput.withoutByteOrderMark(text);
      switch (options.format().orElse(GraphFormat.JSON)) {
        case JSON -> {
          return JsonShapes.read(content, settings).stream().map(GraphFile::new).toList();
        }
        case DOT -> DotReader.read(content, settings, collector);
        case GRAPHML -> GraphMlReader.read(content, settings, collector);
        case METIS -> MetisReader.read(content, collector);
        case PACE -> PaceGraphReader.read(content, collector);
        case HMETIS -> HmetisReader.read(content, collector);
        case LP, MPS ->
            throw new InvalidInputException(
                "LP and MPS files are only written; give the graph as JSON");
      }
    } catch (JsonProcessingException | CharacterCodingException e) {
      throw TextInput.explain(e);
    }
    return List.of(new GraphFile(collector.finish()));
  }

  private static GraphFile only(List<GraphFile> graphs) {
    if (graphs.size() > 1) {
      throw new InvalidInputException(
          "a second plan follows the first; GraphFiles.readAll reads all " + graphs.size());
    }
    return graphs.get(0);
  }

  /** Writes what a file held, in its own units. */
  public static List<String> write(GraphFile file, GraphFormat format, Writer out)
      throws IOException {
    return write(file.content, format, out);
  }

  /** Writes a graph. */
  public static <V> List<String> write(OperatorGraph<V> graph, GraphFormat format, Writer out)
      throws IOException {
    return write(GraphContent.of(graph), format, out);
  }

  /**
   * Writes a problem. Only JSON, LP and MPS hold its processors and constraints, and that it is one
   * run.
   */
  public static <V> List<String> write(PlacementProblem<V> problem, GraphFormat format, Writer out)
      throws IOException {
    return write(GraphContent.of(problem, 0, 0), format, out);
  }

  /** Writes a problem that was derived from a file, in that file's units. */
  public static <V> List<String> write(
      PlacementProblem<V> problem, GraphFile origin, GraphFormat format, Writer out)
      throws IOException {
    return write(GraphContent.of(problem, origin.decimals(), origin.memoryDecimals()), format, out);
  }

  /** Writes each operator's processor on a line, in the graph's order, as METIS does. */
  public static void writePartition(Schedule<?> schedule, Writer out) throws IOException {
    for (int index = 0; index < schedule.problem().graph().operatorCount(); index++) {
      out.write(schedule.processorAt(index) + "\n");
    }
  }

  private static List<String> write(GraphContent<?> content, GraphFormat format, Writer out)
      throws IOException {
    if (format != GraphFormat.METIS && format != GraphFormat.LP && format != GraphFormat.MPS) {
      content.requireDistinctNames();
    }
    List<String> warnings = new ArrayList<>();
    Supplier<GraphWriter> writer =
        () -> new GraphWriter(content.withEdgesOnly(), content.decimals(), out);
    switch (format) {
      case JSON -> GraphJson.write(content, out);
      case DOT -> writer.get().writeDot();
      case GRAPHML -> writer.get().writeGraphMl();
      case METIS -> writer.get().writeMetis(warnings);
      case LP, MPS -> {
        LinearModel model =
            PlacementModel.of(content.toProblem(), content.decimals(), warnings::add);
        if (format == GraphFormat.LP) {
          model.writeLp(out);
        } else {
          model.writeMps(out);
        }
        return warnings;
      }
      case PACE ->
          throw new InvalidInputException(
              "PACE files hold no costs; write JSON, DOT, GraphML or METIS");
      case HMETIS ->
          throw new InvalidInputException(
              "hMETIS files are only read; write JSON, DOT, GraphML or METIS");
    }
    if (format != GraphFormat.JSON && !content.extras().isEmpty()) {
      warnings.add("left out, as only JSON holds them: " + String.join(", ", content.extras()));
    }
    return List.copyOf(warnings);
  }
}
