package org.opsched.cli.flink;

import static org.opsched.cli.flink.TextTable.number;

import java.nio.file.Path;
import java.util.List;
import org.opsched.cli.output.OutputFiles;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.ProfileFile;
import org.opsched.engine.flink.job.RecordJson;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Watches a job, and saves what it costs. */
@Command(name = "profile", description = "Measure what a running job's operators and edges cost.")
final class ProfileCommand extends ReportingCommand {
  @Mixin WatchOptions job = new WatchOptions();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Where to save the profile (default profile.json).")
  Path file = Path.of("profile.json");

  @Override
  public Integer call() {
    OutputFiles output = output(file, job.files());
    Profile profile = job.watch();
    if (format == Format.JSON) {
      out().println(RecordJson.write(profile));
    } else {
      print(profile);
    }
    output.write(file, ProfileFile.write(profile));
    if (format == Format.TEXT) {
      out()
          .println("Saved " + file + ". Next: opsched flink advise " + file + " -o placement.json");
    }
    return 0;
  }

  private void print(Profile profile) {
    out()
        .println(
            profile.job().name()
                + ": "
                + number(profile.rate(), 0)
                + " records/s over "
                + number(profile.seconds(), 0)
                + " s");
    TextTable operators =
        new TextTable("operator", ">CPU, µs", ">waiting, µs", ">subtasks", ">busiest");
    for (int index = 0; index < profile.operators().size(); index++) {
      Profile.OperatorCost operator = profile.operators().get(index);
      List<Double> shares = operator.subtaskShares();
      operators.add(
          profile.job().operators().get(index).id(),
          number(operator.cost(), 2),
          number(operator.waiting(), 2),
          number(shares.size(), 0),
          shares.stream()
              .max(Double::compare)
              .map(share -> number(100 * share, 0) + "%")
              .orElse("finished"));
    }
    operators.print(out());
    TextTable machines = new TextTable("TaskManager", ">slots", ">speed", ">cores busy");
    profile
        .machines()
        .forEach(
            machine ->
                machines.add(
                    machine.declared().name(),
                    number(machine.declared().slots(), 0),
                    number(machine.speed(), 2),
                    number(machine.cpu(), 2)));
    machines.print(out());
    out().println();
    out().println("Times are for each record of the sources.");
    profile.notes().forEach(note -> out().println("- " + note));
  }
}
