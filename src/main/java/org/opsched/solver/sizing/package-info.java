/** Internal: the search for the fewest machines. */
@NullMarked
package org.opsched.solver.sizing;

import org.jspecify.annotations.NullMarked;
