package org.opsched.cli.flink;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.cli.output.OutputFiles;
import org.opsched.engine.flink.advice.Advice;
import org.opsched.engine.flink.advice.Advisor;
import org.opsched.engine.flink.job.Consent;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.ProfileFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Chooses a deployment from a saved profile. */
@Command(
    name = "advise",
    description =
        "Choose groups, chains and machines from a profile, and parallelism if you vouch for it.")
final class AdviseCommand extends ReportingCommand {
  @Parameters(paramLabel = "PROFILE", description = "A file from opsched flink profile.")
  Path profileFile = Path.of("");

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Where to save the placement.")
  @Nullable Path file;

  @Option(
      names = "--rate",
      paramLabel = "RECORDS/S",
      description = "Find the fewest TaskManagers that reach this rate.")
  @Nullable Double rate;

  @Option(
      names = "--rescale",
      paramLabel = "OPERATOR",
      description =
          "Vouch that this operator need not see all of its records in one subtask, so that its parallelism may change. May be repeated.")
  List<String> rescale = new ArrayList<>();

  @Option(
      names = "--rescale-all",
      description =
          "Vouch that the job heeds flink run -p, and gives the right results at any value of it.")
  boolean rescaleAll;

  @Option(
      names = "--rebalance",
      paramLabel = "'FROM -> TO'",
      description =
          "Vouch that this edge's records may be dealt out in turn, which changes their order. May be repeated.")
  List<String> rebalance = new ArrayList<>();

  @Option(
      names = "--splits",
      paramLabel = "SOURCE=N",
      description = "This source has a split for N readers, if not as measured. May be repeated.")
  List<String> splits = new ArrayList<>();

  @Option(
      names = "--book",
      description =
          "Book TaskManagers to choose where groups run. Other jobs may then find no slots, and this one may not survive the loss of a TaskManager.")
  boolean book;

  @Override
  public Integer call() {
    OutputFiles output = output(file, List.of(profileFile));
    Profile profile = read(profileFile, ProfileFile::read);
    Advisor advisor = new Advisor(profile, new Advisor.Options(consent(), book));
    Advice advice = rate == null ? advisor.fastest() : advisor.fewestMachines(rate);
    AdviceReport report = new AdviceReport(profile, advice, rate);
    if (format == Format.JSON) {
      out().println(report.json());
    } else {
      report.print(out());
    }
    if (file != null) {
      output.write(file, advice.placement().toText());
    }
    if (format == Format.TEXT && advice.choice() != Advice.Choice.PRESENT) {
      out()
          .println(
              file == null
                  ? "Save it with -o placement.json."
                  : "Saved "
                      + file
                      + ". Submit the job with -t opsched -Dopsched.placement="
                      + file);
    }
    return report.isRateMet() ? 0 : NOT_MET;
  }

  private Consent consent() {
    Map<String, Integer> counts = new TreeMap<>();
    for (String given : splits) {
      // A source's name may hold an equals sign.
      Matcher parts = Pattern.compile("(.+?)\\s*=\\s*(\\d{1,9})").matcher(given);
      if (!parts.matches()) {
        throw new InvalidInputException("write --splits as 'Source: orders=12'");
      }
      counts.put(parts.group(1), Integer.valueOf(parts.group(2)));
    }
    return new Consent(rescale, rebalance, counts)
        .and(new Consent(rescaleAll ? List.of(Consent.WHOLE_JOB) : List.of(), List.of(), Map.of()));
  }
}
