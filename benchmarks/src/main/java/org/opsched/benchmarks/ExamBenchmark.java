package org.opsched.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.opsched.io.GraphFiles;
import org.opsched.io.ReadOptions;
import org.opsched.run.Budget;
import org.opsched.solver.Schedulers;

/**
 * Public benchmarks with published values: {@code ExamBenchmark SECONDS EVERY PATH...}. A path is a
 * {@code .jsonl} file or a folder of them, and each line has a {@code name}, an {@code instance}
 * and its {@code lower} and {@code best} values. Plain CP-SAT runs on one instance in {@code
 * EVERY}, or on none for 0.
 */
public final class ExamBenchmark {
  private record Exam(Workload workload, long lower, long best) {}

  private record Row(Exam exam, Optional<Outcome> outcome) {}

  private ExamBenchmark() {}

  public static void main(String[] args) throws IOException {
    double seconds = Double.parseDouble(args[0]);
    int every = Integer.parseInt(args[1]);
    Budget timed = Budget.ofTime(Duration.ofMillis(Math.round(1000 * seconds)));
    Table table = new Table("Set", "Solver", "Solved", "Value / best", "Proven", "Mean ms");
    for (String argument : List.of(args).subList(2, args.length)) {
      try (Stream<Path> below = Files.walk(Path.of(argument))) {
        for (Path file : below.filter(f -> f.toString().endsWith(".jsonl")).sorted().toList()) {
          String set = file.getFileName().toString().replace(".jsonl", "");
          List<Exam> exams = read(file);
          Function<Workload, Optional<Outcome>> auto =
              each ->
                  Optional.of(
                      Outcome.of(Timed.once(() -> Schedulers.auto().schedule(each.problem()))));
          run(exams, auto); // warms up
          summarise(table, set, "auto", run(exams, auto));
          List<Row> exact =
              run(
                  exams,
                  each ->
                      Optional.of(
                          Outcome.of(
                              Timed.once(
                                  () -> Schedulers.exact().schedule(each.problem(), timed)))));
          summarise(table, set, "exact", exact);
          if (every > 0) {
            summarise(table, set, "exact, sample", sample(exact, every));
            summarise(
                table,
                set,
                "CP-SAT, sample",
                run(sample(exams, every), each -> PlainCpSat.measure(each, seconds)));
          }
        }
      }
    }
  }

  private static <T> List<T> sample(List<T> all, int every) {
    return IntStream.range(0, all.size()).filter(at -> at % every == 0).mapToObj(all::get).toList();
  }

  private static List<Exam> read(Path file) throws IOException {
    List<Exam> exams = new ArrayList<>();
    ObjectMapper json = new ObjectMapper();
    for (String line : Files.readAllLines(file)) {
      JsonNode exam = json.readTree(line);
      StringReader instance = new StringReader(exam.path("instance").toString());
      Workload workload =
          new Workload(
              exam.path("name").asText(),
              GraphFiles.read(instance, ReadOptions.standard()).toProblem());
      exams.add(new Exam(workload, exam.path("lower").asLong(), exam.path("best").asLong()));
    }
    return exams;
  }

  private static List<Row> run(List<Exam> exams, Function<Workload, Optional<Outcome>> solver) {
    List<Row> rows =
        exams.stream().map(exam -> new Row(exam, solver.apply(exam.workload))).toList();
    for (Row row : rows) {
      row.outcome
          .filter(found -> found.bound() > row.exam.best || found.value() < row.exam.lower)
          .ifPresent(
              found ->
                  System.err.printf(
                      Locale.ROOT,
                      "%s: %s contradicts the published %d to %d%n",
                      row.exam.workload.name(),
                      found,
                      row.exam.lower,
                      row.exam.best));
    }
    return rows;
  }

  private static void summarise(Table table, String set, String solver, List<Row> rows) {
    List<Row> solved = rows.stream().filter(row -> row.outcome.isPresent()).toList();
    List<Outcome> outcomes = solved.stream().map(row -> row.outcome.orElseThrow()).toList();
    double[] ratios =
        solved.stream()
            .mapToDouble(row -> (double) row.outcome.orElseThrow().value() / (double) row.exam.best)
            .toArray();
    table.row(
        set,
        solver,
        solved.size() + " of " + rows.size(),
        String.format(
            Locale.ROOT,
            "%.4f (%.3f)",
            Arrays.stream(ratios).average().orElse(Double.NaN),
            Arrays.stream(ratios).max().orElse(Double.NaN)),
        outcomes.stream().filter(Outcome::isProven).count(),
        outcomes.stream().mapToDouble(Outcome::millis).average().orElse(Double.NaN));
  }
}
