package org.opsched.engine.flink.submit;

import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;

/** Numbers its records from operator state. */
final class Counter implements MapFunction<Long, Long>, CheckpointedFunction {
  private static final long serialVersionUID = 1;

  private transient ListState<Long> saved;
  private long count;

  @Override
  public void initializeState(FunctionInitializationContext context) throws Exception {
    saved =
        context
            .getOperatorStateStore()
            .getListState(new ListStateDescriptor<>("count", Types.LONG));
    saved.get().forEach(part -> count += part);
  }

  @Override
  public Long map(Long one) {
    return ++count;
  }

  @Override
  public void snapshotState(FunctionSnapshotContext context) throws Exception {
    saved.clear();
    saved.add(count);
  }
}
