package org.opsched.benchmarks.kafka;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a TaskManager's thread does, told by the first 15 bytes of its name, which Linux keeps. */
public enum ThreadKind {
  FETCHER("Kafka's fetchers", "Source Data Fet"),
  PRODUCER("Kafka's producers", "kafka-producer-"),
  FLUSH("RocksDB's flushes", "rocksdb:high"),
  COMPACTION("RocksDB's compactions", "rocksdb:(low|bottom)"),
  CHECKPOINT("checkpoints", "AsyncOperations|Flink-RocksDBSt|Channel state w"),
  TASK("tasks", "Source: |parse|model|history|sign|results"),
  NETWORK("Flink's network", "Flink Netty|OutputFlusher"),
  CONTROL("Flink's calls, timers and metrics", "flink-"),
  COLLECTOR("garbage collection", "VM Thread"),
  PROBE("opsched's probe", "opsched"),
  COMPILER("JIT compilers", "C[12] CompilerThre"),
  OTHER("others, and those that ended", "");

  private final String label;
  private final Pattern prefix;

  ThreadKind(String label, String prefix) {
    this.label = label;
    this.prefix = Pattern.compile(prefix);
  }

  static ThreadKind of(String name) {
    return Stream.of(values())
        .filter(kind -> kind.prefix.matcher(name).lookingAt())
        .findFirst()
        .orElseThrow();
  }

  public String label() {
    return label;
  }
}
