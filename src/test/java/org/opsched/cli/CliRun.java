package org.opsched.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.opsched.text.Json;

/** One in-process run of the command line. */
public record CliRun(int status, String out, String err) {
  public static CliRun of(Object... args) {
    return withInput("", args);
  }

  public static CliRun withInput(String standardInput, Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.run(
            new ByteArrayInputStream(standardInput.getBytes(StandardCharsets.UTF_8)),
            new PrintWriter(out),
            new PrintWriter(err),
            false,
            Arrays.stream(args).map(String::valueOf).toArray(String[]::new));
    return new CliRun(status, out.toString(), err.toString());
  }

  /** Parses one line of the output. */
  public JsonNode json(int line) {
    try {
      return Json.readTree(new StringReader(out.lines().toList().get(line)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
