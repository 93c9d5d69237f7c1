package org.opsched.view.live;

/** What a {@link LiveView} takes: a whole row that comes or goes, or an edit by names and keys. */
public sealed interface TableChange permits Change, Edit {
  /** Returns the table's name. */
  String table();
}
