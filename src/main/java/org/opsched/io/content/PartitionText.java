package org.opsched.io.content;

import java.io.IOException;
import java.io.Reader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.opsched.InvalidInputException;
import org.opsched.text.TextInput;

/** Reads the partition files of METIS and the fix files of hMETIS: a number for each operator. */
public final class PartitionText {
  private PartitionText() {}

  /** Returns each operator's processor, but for those whose line has -1. */
  public static <V> Map<V, Integer> read(Reader text, List<V> operators) throws IOException {
    List<String> lines = TextInput.readAll(TextInput.withoutByteOrderMark(text)).lines().toList();
    Map<V, Integer> processors = new LinkedHashMap<>();
    int count = 0;
    for (int number = 0; number < lines.size(); number++) {
      String line = lines.get(number).strip();
      if (line.isEmpty() || line.startsWith("%")) {
        continue;
      }
      if (!line.matches("-1|[0-9]{1,9}")) {
        throw new InvalidInputException(
            "line " + (number + 1) + ": expected one processor's number, from 0, or -1 for none");
      }
      if (count < operators.size() && !line.equals("-1")) {
        processors.put(operators.get(count), Integer.valueOf(line));
      }
      count++;
    }
    if (count != operators.size()) {
      throw new InvalidInputException(
          "it has " + count + " numbers for the graph's " + operators.size() + " operators");
    }
    return processors;
  }
}
