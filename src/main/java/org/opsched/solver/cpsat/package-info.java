/** Internal: the integer model for CP-SAT. */
@NullMarked
package org.opsched.solver.cpsat;

import org.jspecify.annotations.NullMarked;
