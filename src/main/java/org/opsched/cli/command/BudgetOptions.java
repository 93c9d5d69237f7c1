package org.opsched.cli.command;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.opsched.run.Budget;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that make a {@link Budget}. */
public final class BudgetOptions {
  @Option(
      names = "--time-limit",
      paramLabel = "TIME",
      converter = DurationConverter.class,
      description = "Search for this long, as in 500ms, 10s or 2m, instead of the default work.")
  @Nullable Duration timeLimit;

  @Option(
      names = "--time-cap",
      paramLabel = "TIME",
      converter = DurationConverter.class,
      description = "Search as usual, but for at most this long.")
  @Nullable Duration timeCap;

  @Option(
      names = "--work",
      paramLabel = "STEPS",
      description =
          "Search for this many steps: a limit that gives the same answer on any machine.")
  @Nullable Long work;

  @Option(
      names = "--gap",
      paramLabel = "G",
      description = "Stop once proven within 1 + G of the optimum.")
  double gap;

  @Option(
      names = "--seed",
      paramLabel = "S",
      description = "The seed of all random choices (default 0).")
  long seed;

  @Option(names = "--threads", paramLabel = "N", description = "Threads to use (default 1).")
  int threads = 1;

  public Budget toBudget() {
    Budget budget = Budget.standard().withSeed(seed).withThreads(threads).withTargetGap(gap);
    budget = work == null ? budget : budget.withWork(work);
    budget = timeCap == null ? budget : budget.withTimeCap(timeCap);
    return timeLimit == null ? budget : budget.withTimeLimit(timeLimit);
  }

  /** Reads a number with a unit; a bare number is seconds. */
  static final class DurationConverter implements ITypeConverter<Duration> {
    private static final Pattern TIME =
        Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)\\s*(ms|s|m|min|h|)");

    @Override
    public Duration convert(String text) {
      Matcher time = TIME.matcher(text.strip().toLowerCase(Locale.ROOT));
      if (!time.matches()) {
        throw new TypeConversionException("'" + text + "' is not a time such as 500ms, 10s or 2m");
      }
      double nanosPerUnit =
          switch (time.group(2)) {
            case "ms" -> 1e6;
            case "m", "min" -> 60e9;
            case "h" -> 3600e9;
            default -> 1e9;
          };
      return Duration.ofNanos(Math.round(Double.parseDouble(time.group(1)) * nanosPerUnit));
    }
  }
}
