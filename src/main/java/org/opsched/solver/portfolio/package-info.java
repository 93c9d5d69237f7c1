/** Internal: the one search, which runs the parts that a model gives it. */
@NullMarked
package org.opsched.solver.portfolio;

import org.jspecify.annotations.NullMarked;
