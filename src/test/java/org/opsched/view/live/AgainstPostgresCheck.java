package org.opsched.view.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;
import org.opsched.InvalidInputException;
import org.opsched.io.ChangeLog;
import org.opsched.io.CsvLoader;

/**
 * Random schemas, queries and transactions give PostgreSQL's rows, through its own dump, COPY and
 * log. It needs a server, so it runs as {@code .ci/postgres mvn test -Dtest=AgainstPostgresCheck}.
 */
class AgainstPostgresCheck {
  private static final int EXPRESSIONS = 60;
  private static final int NESTED = 25;

  @Property(tries = 25, seed = "11", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
  void viewsFollowTheDatabase(@ForAll long seed) throws Exception {
    try (Postgres database = new Postgres()) {
      new Trial(new Random(seed + Long.getLong("seed", 0)), database).run();
    }
  }

  @Example
  void theRecordedAnswersAreItsOwn() throws Exception {
    try (Postgres database = new Postgres()) {
      database.execute("SET TIME ZONE 'Europe/Paris'");
      for (RecordedAnswersTest.Case each : RecordedAnswersTest.cases()) {
        assertThat(database.rows(each.query()).toString()).as(each.query()).isEqualTo(each.rows());
      }
    }
  }

  private static final class Trial {
    record Subject(String query, String form, LiveView view) {}

    final Random random;
    final Postgres database;
    final RandomDatabase tables;
    final List<Subject> subjects = new ArrayList<>();
    final List<String> faults = new ArrayList<>();

    Trial(Random random, Postgres database) {
      this.random = random;
      this.database = database;
      tables = new RandomDatabase(random);
    }

    void run() throws Exception {
      String setting =
          "SET TIME ZONE '"
              + List.of("UTC", "Europe/Paris", "America/New_York").get(random.nextInt(3))
              + "';";
      database.execute(setting + tables.schema());
      for (int row = 0; row < 30; row++) {
        database.attempt(tables.insertion(RandomNestedSql.TABLES.get(row % 3)));
      }
      RandomNestedSql sql = new RandomNestedSql(random, false);
      List<String> queries = new ArrayList<>();
      for (int drawn = 0; drawn < EXPRESSIONS + NESTED; drawn++) {
        String query = drawn < EXPRESSIONS ? sql.ofExpression() : sql.nested();
        if (database.attempt("CREATE VIEW v" + queries.size() + " AS " + query)) {
          queries.add(query);
        }
      }
      String dump = database.dump() + setting;
      for (int number = 0; number < queries.size(); number++) {
        String view = "v" + number;
        String query = queries.get(number);
        start(query, "as typed", () -> LiveView.ofSql(dump + query));
        start(query, "as dumped", () -> LiveView.ofView(dump, view, LiveOptions.standard()));
      }
      for (String table : RandomNestedSql.TABLES) {
        String csv = database.copy(table);
        for (Subject subject : subjects) {
          CsvLoader.load(subject.view, table, new StringReader(csv), rows -> {});
        }
      }
      database.startLog();
      for (int round = 0; round < 4; round++) {
        compare();
        Stream.generate(tables::transaction).limit(5).forEach(database::attempt);
        String log = database.takeLog();
        for (Subject subject : subjects) {
          ChangeLog.apply(subject.view, new StringReader(log));
        }
      }
      compare();
      assertThat(faults).isEmpty();
    }

    void start(String query, String form, Supplier<LiveView> view) {
      String refusal = null;
      try {
        subjects.add(new Subject(query, form, view.get()));
      } catch (InvalidInputException e) {
        refusal = e.getMessage();
        if (!refusal.matches(
            "(?s).*(is not supported in a view|is ambiguous; give|: expected a).*")) {
          faults.add(form + ": " + query + "\n is refused with " + refusal + "\n");
        }
      }
      Statistics.label("accepted")
          .collect(refusal == null)
          .coverage(seen -> seen.check(true).percentage(share -> share > 90));
    }

    /** A query that fails in PostgreSQL, say by dividing by zero, has no answer to compare with. */
    void compare() {
      Map<String, Optional<List<String>>> answers = new HashMap<>();
      subjects.removeIf(
          subject -> {
            Optional<List<String>> expected =
                answers.computeIfAbsent(subject.query, database::rowsUnlessError);
            Statistics.label("compared")
                .collect(expected.map(rows -> rows.isEmpty() ? "empty" : "rows").orElse("error"))
                .coverage(seen -> seen.check("rows").percentage(share -> share > 70));
            List<String> actual = Postgres.comparable(subject.view.rows());
            return expected.isPresent()
                && !expected.get().equals(actual)
                && faults.add(
                    subject.form
                        + ": "
                        + subject.query
                        + "\n gives "
                        + actual
                        + "\n   not "
                        + expected.get()
                        + "\n");
          });
    }
  }
}
