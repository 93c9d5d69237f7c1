package org.opsched.engine.flink.results;

import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.TemporaryClassLoaderContext;

/** The user's program: builds a job and submits it. It knows nothing of opsched. */
public final class Program {
  final Job job;
  final StreamExecutionEnvironment env;
  final String files;

  private Program(Job job, Map<String, String> settings, String files) {
    this.job = job;
    this.files = files;
    env = new StreamExecutionEnvironment(Configuration.fromMap(settings));
  }

  /** Submits SQL from the class loader that its planner needs, as {@link Query} explains. */
  static JobID submit(Job job, Map<String, String> settings, Path files, ClassLoader sqlClient)
      throws Exception {
    ClassLoader client =
        job.parts().stream().anyMatch(Part::isSql) ? sqlClient : Program.class.getClassLoader();
    try (var unused = TemporaryClassLoaderContext.of(client)) {
      return JobID.fromHexString(
          (String)
              client
                  .loadClass(Program.class.getName())
                  .getMethod("submitHere", byte[].class, Map.class, String.class)
                  .invoke(
                      null,
                      InstantiationUtil.serializeObject(job),
                      settings,
                      files.toUri().toString()));
    }
  }

  /** Takes and returns only types that both class loaders share. */
  public static String submitHere(byte[] job, Map<String, String> settings, String files)
      throws Exception {
    Program program =
        new Program(
            InstantiationUtil.deserializeObject(job, Program.class.getClassLoader()),
            settings,
            files);
    DataStream<Event> events = program.events();
    program.job.parts().forEach(part -> part.branch.accept(program, events));
    return program.env.executeAsync("results").getJobID().toString();
  }

  private DataStream<Event> events() {
    if (!job.traits().contains(Job.Trait.LATER_ASSIGNER)) {
      return slow("parse", source("topic", Topic.watermarks()));
    }
    return named(
        "assigner",
        slow("parse", source("topic", WatermarkStrategy.noWatermarks()))
            .assignTimestampsAndWatermarks(Topic.watermarks()));
  }

  DataStream<Event> source(String name, WatermarkStrategy<Event> watermarks) {
    return named(name, env.fromSource(job.topic(), watermarks, name, Types.POJO(Event.class)));
  }

  /** Adds an operator that passes its records on, and blocks for each. */
  <T> DataStream<T> slow(String name, DataStream<T> input) {
    return named(name, input.map(Run::slowly, input.getType()));
  }

  <T> SingleOutputStreamOperator<T> named(String name, SingleOutputStreamOperator<T> operator) {
    if (job.traits().contains(Job.Trait.UIDS)) {
      operator.uid(name);
    }
    if (job.pinned().containsKey(name)) {
      operator.setParallelism(job.pinned().get(name));
    }
    return operator.name(name);
  }

  void record(String output, DataStream<String> texts) {
    DataStreamSink<String> sink = texts.sinkTo(new Recorder(output)).name(output);
    if (job.traits().contains(Job.Trait.UIDS)) {
      sink.uid(output);
    }
  }
}
