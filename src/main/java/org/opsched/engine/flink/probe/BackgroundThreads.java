package org.opsched.engine.flink.probe;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Sums the CPU time, in ns, of threads that work for some operators but belong to no task. Linux is
 * asked, since the JVM does not see RocksDB's. Elsewhere their time counts as upkeep.
 */
final class BackgroundThreads {
  /** Linux keeps the first 15 characters of a name. */
  private static final Pattern STATE =
      Pattern.compile("(?i)rocksdb|forst|AsyncOperations|Channel state");

  private static final String SINK = "kafka-producer";

  private Map<Path, Long> seen = Map.of();
  private long state;
  private long sinks;

  /** Adds what each thread has used since the last call, so that sums never fall. */
  void update() {
    Map<Path, Long> now = new HashMap<>();
    try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
      threads.forEach(thread -> add(thread, now));
    } catch (IOException e) {
      return;
    }
    seen = now;
  }

  private void add(Path thread, Map<Path, Long> now) {
    try {
      String name = Files.readString(thread.resolve("comm"), StandardCharsets.ISO_8859_1);
      boolean keepsState = STATE.matcher(name).find();
      if (keepsState || name.startsWith(SINK)) {
        long time = Long.parseLong(Files.readString(thread.resolve("schedstat")).split(" ", -1)[0]);
        long used = Math.max(0, time - seen.getOrDefault(thread, 0L));
        now.put(thread, time);
        state += keepsState ? used : 0;
        sinks += keepsState ? 0 : used;
      }
    } catch (IOException e) {
      // The thread has ended.
    }
  }

  long state() {
    return state;
  }

  long sinks() {
    return sinks;
  }
}
