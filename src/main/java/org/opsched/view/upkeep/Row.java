package org.opsched.view.upkeep;

import org.jspecify.annotations.Nullable;
import org.opsched.view.store.Words;

/**
 * A row as a view holds it.
 *
 * @param values one for each column, of which only those that the view needs count
 * @param fingerprint stands for the other columns
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record Row(@Nullable Object[] values, long fingerprint) {
  /** The fingerprint of a row of which some columns were never told. Real ones are odd. */
  static final long UNKNOWN = 2 * Words.ONE;
}
