package org.opsched.view.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Queries give the answers that PostgreSQL gave, which {@link AgainstPostgresCheck} confirms. */
class RecordedAnswersTest {
  record Case(String query, String rows) {}

  static List<Case> cases() throws IOException {
    return Files.readAllLines(Path.of("src/test/resources/sql/postgres-answers.txt")).stream()
        .map(line -> line.split(" ==> ", 2))
        .map(halves -> new Case(halves[0], halves[1]))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("cases")
  void givesPostgresAnswer(Case each) {
    LiveView view = LiveView.ofSql("SET TIME ZONE 'Europe/Paris';" + each.query);
    assertThat(Postgres.comparable(view.rows())).hasToString(each.rows);
  }
}
