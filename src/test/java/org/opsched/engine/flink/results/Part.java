package org.opsched.engine.flink.results;

import java.util.List;
import java.util.function.BiConsumer;
import org.apache.flink.streaming.api.datastream.DataStream;

/** A branch of a job, from its parsed events to the outputs that are compared. */
enum Part {
  WINDOWS(KeyedParts::windows, "windows", "late"),
  KEYED_STATE(KeyedParts::digests, "digests"),
  NARROWING_MAP(KeyedParts::narrowed, "narrowed"),
  SIDE_CHANGELOG(KeyedParts::sideChangelog, "totals", "changes"),
  TWO_INPUTS(KeyedParts::pairs, "pairs"),
  STATE_COUNTER(UnkeyedParts::stateCounter, "state numbers"),
  FIELD_COUNTER(UnkeyedParts::fieldCounter, "field numbers"),
  TENANTS(UnkeyedParts::tenants, "tenants"),
  BROADCAST_STATE(UnkeyedParts::broadcastState, "rated"),
  ASYNC_CALLS(UnkeyedParts::asyncCalls, "answers"),
  COMPACTED_FILES(UnkeyedParts::compactedFiles, "files"),
  SQL_AGGREGATE(SqlParts::aggregate, "sums"),
  SQL_TOP_TWO(SqlParts::topTwo, "top two");

  @SuppressWarnings("ImmutableEnumChecker") // a reference to a static method
  final BiConsumer<Program, DataStream<Event>> branch;

  @SuppressWarnings("ImmutableEnumChecker") // from List.of
  final List<String> outputs;

  Part(BiConsumer<Program, DataStream<Event>> branch, String... outputs) {
    this.branch = branch;
    this.outputs = List.of(outputs);
  }

  boolean isSql() {
    return this == SQL_AGGREGATE || this == SQL_TOP_TWO;
  }
}
