package org.opsched.cli.command;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.cli.output.OutputFiles;
import org.opsched.io.GraphFile;
import org.opsched.run.NoSolutionException;
import org.opsched.text.Json;
import org.opsched.text.TextInput;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** A command that answers each of its files in turn. One file's failure does not stop the rest. */
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields
public abstract class FileCommand implements Callable<Integer> {
  public static final int BAD_INPUT = 2;
  private static final int CONSTRAINTS_NOT_MET = 3;

  enum OutputFormat {
    TEXT,
    JSON,
    CSV
  }

  /** Writes the fields of one result line. */
  public interface JsonFields {
    void writeTo(JsonGenerator json) throws IOException;
  }

  /** Prints the answer for one graph. */
  public interface GraphAnswer {
    void print(String name, GraphFile graph) throws IOException;
  }

  /** Prints the answer for one value of an option that takes a list. */
  public interface Variant<T> {
    void print(String name, T value) throws IOException;
  }

  private interface Step {
    void run() throws IOException;
  }

  @ParentCommand Console console;
  @Spec CommandSpec spec;

  @Option(
      names = "--format",
      paramLabel = "text|json|csv",
      description =
          "A readable report (default), a line of JSON for each result, or one table of all.")
  public OutputFormat format = OutputFormat.TEXT;

  @Option(
      names = "--charset",
      paramLabel = "NAME",
      description = "The charset of the input (default UTF-8).")
  public Charset charset = StandardCharsets.UTF_8;

  private List<String> inputs;
  private OutputFiles outputFiles;
  private @Nullable CsvTable table;
  private boolean badInput;
  private boolean unmet;

  /** The file that is being answered. */
  private String current = "";

  /** The number of the plan that is being answered, or 0 if its file holds just one. */
  private int plan;

  /** The values that are being tried of the options that were given several. */
  private final Map<String, Object> run = new LinkedHashMap<>();

  /** Returns the files and folders to answer; {@code -} is standard input. */
  protected abstract List<String> files();

  /** Returns whether a file that lies in a given folder is an input. */
  protected boolean readsFromFolder(Path file) {
    return hasExtension(file, "json");
  }

  public static boolean hasExtension(Path file, String extension) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith("." + extension);
  }

  /** Returns the files to answer, with each folder's in its place. */
  protected final List<String> inputs() {
    return inputs;
  }

  /** Returns the keys of a JSON result that make its row in a table; none if it has no row. */
  protected List<String> csvColumns() {
    return List.of();
  }

  /** Returns the options with several values that need a column of their own in a table. */
  protected List<String> listedOptions() {
    return List.of();
  }

  /** Returns the files that options name for reading. */
  protected List<String> otherInputs() {
    return List.of();
  }

  /** Returns the files that the command may {@link #save}. */
  protected List<Path> outputs() {
    return List.of();
  }

  /** Prints one file's answer. */
  protected abstract void answer(String file) throws IOException;

  /** Rejects bad combinations of options, once, before any file is read. */
  protected void checkOptions() {}

  @Override
  public final Integer call() throws IOException {
    if (format == OutputFormat.CSV && csvColumns().isEmpty()) {
      throw new InvalidInputException(
          "the results of " + spec.name() + " are no table; leave out --format csv");
    }
    inputs = Folders.expand(files(), this::readsFromFolder, this::warn);
    checkOptions();
    List<String> allRead = Stream.concat(inputs.stream(), otherInputs().stream()).toList();
    outputFiles = new OutputFiles(outputs(), allRead, out(), err());
    table =
        format == OutputFormat.CSV
            ? new CsvTable(
                out(), Stream.concat(csvColumns().stream(), listedOptions().stream()).toList())
            : null;
    for (String file : inputs) {
      current = file;
      if (!attempt(file, () -> answer(file))) {
        break;
      }
    }
    return badInput ? BAD_INPUT : unmet ? CONSTRAINTS_NOT_MET : 0;
  }

  /** Answers each graph of a file in turn. Several are told apart by number, from 1. */
  public final void answerEach(String file, List<GraphFile> graphs, GraphAnswer answer)
      throws IOException {
    if (graphs.size() > 1 && !takesSeveralGraphs()) {
      throw new InvalidInputException(
          "the file holds "
              + graphs.size()
              + " plans, but this run takes one; convert prints each on a line, to save and use");
    }
    try {
      for (int index = 0; index < graphs.size(); index++) {
        GraphFile graph = graphs.get(index);
        plan = graphs.size() == 1 ? 0 : index + 1;
        String name = plan == 0 ? file : file + ", plan " + plan;
        graph.warnings().forEach(warning -> warn(name, warning));
        if (!attempt(name, () -> answer.print(name, graph))) {
          break;
        }
      }
    } finally {
      plan = 0;
    }
  }

  /** Answers for each value of an option in turn. Several are told apart under {@code key}. */
  public final <T> void answerFor(String name, String key, List<T> values, Variant<T> answer)
      throws IOException {
    if (values.size() == 1) {
      answer.print(name, values.get(0));
      return;
    }
    try {
      for (T value : values) {
        run.put(key, value);
        String named = name + ", " + key + " " + value;
        if (!attempt(named, () -> answer.print(named, value))) {
          break;
        }
      }
    } finally {
      run.remove(key);
    }
  }

  /** Returns false where an output or another input belongs to just one graph. */
  protected boolean takesSeveralGraphs() {
    return outputs().isEmpty();
  }

  /** Reports the step's failure, if any, and returns whether more can be printed. */
  private boolean attempt(String name, Step step) throws IOException {
    try {
      step.run();
    } catch (InvalidInputException | InvalidPathException e) {
      reject(name, e.getMessage());
    } catch (IOException e) {
      reject(name, TextInput.explain(e).getMessage());
    } catch (OutOfMemoryError e) {
      reject(
          name, "the input needs more memory than the JVM has; raise it, as in JAVA_OPTS=-Xmx16g");
    } catch (NoSolutionException e) {
      unmet = true;
      reportUnmet(name, e);
    }
    return !out().checkError(); // flushes; Main reports the failure
  }

  private void reject(String file, @Nullable String message) throws IOException {
    badInput = true;
    err().println("opsched: " + file + ": " + message);
    if (json()) {
      printJson(json -> json.writeStringField("error", message));
    }
  }

  private void reportUnmet(String file, NoSolutionException outcome) throws IOException {
    if (json()) {
      printJson(
          json -> {
            json.writeStringField("status", outcome.status().name());
            json.writeStringField("stopReason", outcome.stopReason().name());
            json.writeStringField("reason", outcome.getMessage());
          });
    } else {
      out().println(file + ": " + outcome.status() + ": " + outcome.getMessage());
    }
  }

  /** Returns whether results go through {@link #printJson}. */
  protected boolean json() {
    return format != OutputFormat.TEXT;
  }

  public final BufferedReader open(String file) throws IOException {
    return file.equals("-")
        ? TextInput.open(console.standardInput(), charset)
        : TextInput.open(Path.of(file), charset);
  }

  public final void save(Path target, String text) {
    outputFiles.write(target, text);
  }

  /** Prints a result, as a line of JSON or as rows: what it answers, and the given fields. */
  public final void printJson(JsonFields fields) throws IOException {
    if (table == null) {
      writeJson(fields, out());
      out().println();
    } else {
      StringWriter line = new StringWriter();
      writeJson(fields, line);
      table.print(Json.readTree(new StringReader(line.toString())));
    }
  }

  private void writeJson(JsonFields fields, Writer target) throws IOException {
    try (JsonGenerator json = Json.FACTORY.createGenerator(target)) {
      json.writeStartObject();
      json.writeStringField("file", current);
      if (plan > 0) {
        json.writeNumberField("plan", plan);
      }
      if (!run.isEmpty()) {
        json.writeObjectFieldStart("run");
        for (Map.Entry<String, Object> option : run.entrySet()) {
          if (option.getValue() instanceof Number number) {
            json.writeNumberField(option.getKey(), new BigDecimal(number.toString()));
          } else {
            json.writeStringField(option.getKey(), option.getValue().toString());
          }
        }
        json.writeEndObject();
      }
      fields.writeTo(json);
      json.writeEndObject();
    }
  }

  public final void warn(String file, String warning) {
    err().println("opsched: " + file + ": warning: " + warning);
  }

  public final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  public final PrintWriter err() {
    return spec.commandLine().getErr();
  }

  protected final boolean isGiven(String option) {
    return spec.commandLine().getParseResult().hasMatchedOption(option);
  }
}
