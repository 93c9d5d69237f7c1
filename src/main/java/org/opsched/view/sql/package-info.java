/** Internal: resolves the names of a query, and writes it as a tree of operators. */
@NullMarked
package org.opsched.view.sql;

import org.jspecify.annotations.NullMarked;
