package org.opsched.engine.flink.submit;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.streaming.api.graph.StreamNode;

/** Gives operators names that are the same each time that their job is planned. */
final class OperatorNames {
  /** SQL numbers its operators from a counter that runs on from one planning to the next. */
  private static final Pattern SQL_COUNTER = Pattern.compile("\\[\\d+]");

  private static final Pattern SQL_UID = Pattern.compile("\\d+_.*");

  private OperatorNames() {}

  static Map<StreamNode, String> of(List<StreamNode> nodes) {
    Map<String, Long> uses =
        nodes.stream().collect(Collectors.groupingBy(OperatorNames::name, Collectors.counting()));
    Set<String> taken = new HashSet<>(uses.keySet());
    Map<StreamNode, String> names = new LinkedHashMap<>();
    for (StreamNode node : nodes) {
      names.put(node, uses.getOrDefault(name(node), 0L) == 1 ? name(node) : unique(node, taken));
    }
    return names;
  }

  private static String name(StreamNode node) {
    return SQL_COUNTER.matcher(node.getOperatorName()).replaceAll("");
  }

  /** Tells equal names apart by uid, or else by their order in the program. */
  private static String unique(StreamNode node, Set<String> taken) {
    String uid = node.getTransformationUID();
    if (uid != null
        && !SQL_UID.matcher(uid).matches()
        && !JobDescriber.isTable(node.getTypeSerializerOut())
        && taken.add(name(node) + "#" + uid)) {
      return name(node) + "#" + uid;
    }
    int number = 1;
    while (!taken.add(name(node) + "#" + number)) {
      number++;
    }
    return name(node) + "#" + number;
  }
}
