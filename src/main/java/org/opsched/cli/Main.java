package org.opsched.cli;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.opsched.InvalidInputException;
import org.opsched.cli.command.Console;
import org.opsched.cli.command.FileCommand;
import org.opsched.cli.filter.FiltersCommand;
import org.opsched.cli.flink.FlinkCommand;
import org.opsched.cli.placement.ConvertCommand;
import org.opsched.cli.placement.DecideCommand;
import org.opsched.cli.placement.EvaluateCommand;
import org.opsched.cli.placement.GadgetCommand;
import org.opsched.cli.placement.GenerateCommand;
import org.opsched.cli.placement.ProcessorsCommand;
import org.opsched.cli.placement.ReplicateCommand;
import org.opsched.cli.placement.ScheduleCommand;
import org.opsched.cli.placement.TablesCommand;
import org.opsched.cli.view.ViewsCommand;
import org.opsched.text.Printable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code opsched} command. */
@Command(
    name = "opsched",
    description = "Places operators on processors, schedules streaming filters and splits views.",
    versionProvider = BuildVersion.class)
public final class Main implements Console {
  private static final List<Class<?>> COMMANDS =
      List.of(
          FiltersCommand.class,
          ViewsCommand.class,
          ScheduleCommand.class,
          EvaluateCommand.class,
          ProcessorsCommand.class,
          ReplicateCommand.class,
          DecideCommand.class,
          TablesCommand.class,
          GadgetCommand.class,
          GenerateCommand.class,
          ConvertCommand.class,
          FlinkCommand.class,
          CompletionCommand.class);

  private final InputStream standardInput;
  private final boolean onTerminal;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  private Main(InputStream standardInput, boolean onTerminal) {
    this.standardInput = standardInput;
    this.onTerminal = onTerminal;
  }

  @Override
  public InputStream standardInput() {
    return standardInput;
  }

  @Override
  public boolean onTerminal() {
    return onTerminal;
  }

  /** Runs a command and exits with its status. */
  public static void main(String[] args) {
    // Picocli would look for Groovy in every jar, and load converters that no option needs.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    // System.out would swallow a failed write.
    PrintWriter out =
        new PrintWriter(
            new BufferedWriter(
                new OutputStreamWriter(
                    new FileOutputStream(FileDescriptor.out), StandardCharsets.UTF_8)));
    PrintWriter err = new PrintWriter(System.err, true, StandardCharsets.UTF_8);
    System.exit(run(System.in, out, err, Boolean.getBoolean("opsched.terminal"), args));
  }

  /** Adds only the command that is called, if it runs alone: reflecting on each one takes time. */
  private static CommandLine withCommands(CommandLine top, String... args) {
    List<Class<?>> called =
        COMMANDS.stream()
            .filter(
                command ->
                    args.length > 0
                        && command != CompletionCommand.class
                        && command.getAnnotation(Command.class).name().equals(args[0]))
            .toList();
    (called.isEmpty() ? COMMANDS : called).forEach(top::addSubcommand);
    return top;
  }

  static int run(
      InputStream in, PrintWriter output, PrintWriter errors, boolean onTerminal, String... args) {
    PrintWriter out = Printable.lines(output, false);
    PrintWriter err = Printable.lines(errors, true);
    int status =
        withCommands(new CommandLine(new Main(in, onTerminal)), args)
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setParameterExceptionHandler(
                (failure, given) -> {
                  err.println(
                      "opsched: "
                          + failure.getMessage()
                          + " (see "
                          + failure.getCommandLine().getCommandSpec().qualifiedName()
                          + " --help)");
                  return FileCommand.BAD_INPUT;
                })
            .setExecutionExceptionHandler(
                (failure, command, parsed) -> {
                  if (!(failure instanceof InvalidInputException)) {
                    throw failure;
                  }
                  err.println("opsched: " + failure.getMessage());
                  return FileCommand.BAD_INPUT;
                })
            .execute(args);
    if (out.checkError()) {
      err.println("opsched: cannot write to standard output, so the output is incomplete");
      status = FileCommand.BAD_INPUT;
    }
    err.flush();
    return status;
  }
}
