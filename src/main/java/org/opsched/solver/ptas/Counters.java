package org.opsched.solver.ptas;

import java.util.LinkedHashMap;
import java.util.Map;

/** What one call of a scheme has done, for its statistics. */
final class Counters {
  /** The width of the decomposition, or -1 while there is none. */
  int width = -1;

  long tests;
  long sizeClasses;
  long rows;
  long largestTable;
  long rowsTrimmed;
  long rowsPruned;
  long ilpCalls;
  long packingSearches;
  boolean foundByTable;
  boolean outOfMemory;

  Map<String, Long> toMap(boolean guaranteeReached) {
    Map<String, Long> map = new LinkedHashMap<>();
    map.put("guaranteeReached", guaranteeReached ? 1L : 0L);
    map.put("foundByTable", foundByTable ? 1L : 0L);
    if (width >= 0) {
      map.put("width", (long) width);
    }
    map.put("tests", tests);
    map.put("sizeClasses", sizeClasses);
    map.put("rows", rows);
    map.put("largestTable", largestTable);
    map.put("rowsTrimmed", rowsTrimmed);
    map.put("rowsPruned", rowsPruned);
    map.put("packingSearches", packingSearches);
    map.put("ilpCalls", ilpCalls);
    return map;
  }
}
