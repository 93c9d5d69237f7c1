package org.opsched.io.mip;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.opsched.InvalidInputException;
import org.opsched.text.Printable;

/**
 * A mixed integer programme that is minimised, with exact coefficients. Every variable is 0 or
 * more.
 */
public final class LinearModel {
  public static final int MAX_COEFFICIENTS = 5_000_000;

  private static final int TERMS_PER_LINE = 6;
  private static final int MAX_COMMENT = 200;

  enum Domain {
    BINARY,
    INTEGER,
    REAL
  }

  enum Sense {
    AT_MOST("<=", "L"),
    EQUAL("=", "E"),
    AT_LEAST(">=", "G");

    private final String inLp;
    private final String inMps;

    Sense(String inLp, String inMps) {
      this.inLp = inLp;
      this.inMps = inMps;
    }
  }

  /** A sum of variables with factors. */
  final class Sum {
    private final Map<String, BigDecimal> terms = new LinkedHashMap<>();

    Sum plus(long factor, String variable) {
      return plus(BigDecimal.valueOf(factor), variable);
    }

    Sum plus(BigDecimal factor, String variable) {
      requireRoom(++coefficients);
      terms.compute(variable, (name, before) -> before == null ? factor : before.add(factor));
      return this;
    }

    Sum plus(Sum other) {
      other.terms.forEach((variable, factor) -> plus(factor, variable));
      return this;
    }

    /** Returns its value when every variable is 1. */
    BigDecimal total() {
      return terms.values().stream().reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    void require(String what, Sense sense, long limit) {
      require(what, sense, BigDecimal.valueOf(limit));
    }

    void require(String what, Sense sense, BigDecimal limit) {
      rows.add(new Row(what + "_" + rows.size(), terms, sense, limit));
    }
  }

  private record Row(String name, Map<String, BigDecimal> terms, Sense sense, BigDecimal limit) {}

  final Sum objective = new Sum();
  private final List<String> comments = new ArrayList<>();
  private final Map<String, Domain> variables = new LinkedHashMap<>();
  private final List<Row> rows = new ArrayList<>();
  private long coefficients;

  static void requireRoom(long coefficients) {
    if (coefficients > MAX_COEFFICIENTS) {
      throw new InvalidInputException(
          "the model would pass the limit of "
              + MAX_COEFFICIENTS
              + " coefficients; use fewer operators or processors");
    }
  }

  /** Declares a variable if it is new, and returns its name. */
  String variable(Domain type, String stem, int... indices) {
    String name =
        stem + Arrays.stream(indices).mapToObj(index -> "_" + index).collect(Collectors.joining());
    variables.putIfAbsent(name, type);
    return name;
  }

  Sum sum() {
    return new Sum();
  }

  /** Users' text goes only into comments, as short lines of ASCII. */
  void comment(String text) {
    String line = Printable.of(text).replaceAll("[^ -~]", "?");
    comments.add(line.substring(0, Math.min(MAX_COMMENT, line.length())));
  }

  private static String text(BigDecimal number) {
    BigDecimal plain = number.stripTrailingZeros();
    return Math.abs(plain.scale()) > 12 ? plain.toString() : plain.toPlainString();
  }

  public void writeLp(Writer out) throws IOException {
    for (String comment : comments) {
      out.write("\\ " + comment + "\n");
    }
    out.write("Minimize\n time:" + lpSum(objective.terms) + "\nSubject To\n");
    for (Row row : rows) {
      out.write(
          " "
              + row.name
              + ":"
              + lpSum(row.terms)
              + " "
              + row.sense.inLp
              + " "
              + text(row.limit)
              + "\n");
    }
    for (Domain type : List.of(Domain.INTEGER, Domain.BINARY)) {
      out.write(
          variables.containsValue(type) ? (type == Domain.BINARY ? "Binary\n" : "General\n") : "");
      for (Map.Entry<String, Domain> variable : variables.entrySet()) {
        out.write(variable.getValue() == type ? " " + variable.getKey() + "\n" : "");
      }
    }
    out.write("End\n");
  }

  private String lpSum(Map<String, BigDecimal> terms) {
    StringBuilder text = new StringBuilder();
    int written = 0;
    for (Map.Entry<String, BigDecimal> term : terms.entrySet()) {
      text.append(written > 0 && written % TERMS_PER_LINE == 0 ? "\n  " : "");
      text.append(term.getValue().signum() < 0 ? " - " : written > 0 ? " + " : " ")
          .append(text(term.getValue().abs()))
          .append(' ')
          .append(term.getKey());
      written++;
    }
    return written == 0 ? " 0 " + variables.keySet().iterator().next() : text.toString();
  }

  /** Writes the free form of MPS. */
  public void writeMps(Writer out) throws IOException {
    for (String comment : comments) {
      out.write("* " + comment + "\n");
    }
    out.write("NAME placement FREE\nROWS\n N time\n");
    Map<String, StringBuilder> columns = new HashMap<>();
    BiConsumer<String, Map<String, BigDecimal>> enter =
        (row, terms) ->
            terms.forEach(
                (variable, factor) ->
                    columns
                        .computeIfAbsent(variable, unused -> new StringBuilder())
                        .append("    " + variable + " " + row + " " + text(factor) + "\n"));
    enter.accept("time", objective.terms);
    for (Row row : rows) {
      out.write(" " + row.sense.inMps + " " + row.name + "\n");
      enter.accept(row.name, row.terms);
    }
    out.write("COLUMNS\n");
    StringBuilder bounds = new StringBuilder("BOUNDS\n");
    for (Domain type : Domain.values()) {
      out.write(
          type == Domain.BINARY
              ? "    first 'MARKER' 'INTORG'\n"
              : type == Domain.REAL ? "    last 'MARKER' 'INTEND'\n" : "");
      for (Map.Entry<String, Domain> variable : variables.entrySet()) {
        if (variable.getValue() == type && columns.containsKey(variable.getKey())) {
          out.append(columns.get(variable.getKey()));
          // Some readers take an integer without bounds to be binary.
          bounds.append(
              type == Domain.REAL
                  ? ""
                  : " UP limit "
                      + variable.getKey()
                      + (type == Domain.BINARY ? " 1\n" : " 1e30\n"));
        }
      }
    }
    out.write("RHS\n");
    for (Row row : rows) {
      out.write(
          row.limit.signum() == 0 ? "" : "    side " + row.name + " " + text(row.limit) + "\n");
    }
    out.append(bounds).write("ENDATA\n");
  }
}
