/** Internal: the model of one run, in which phases are chosen together with the processors. */
@NullMarked
package org.opsched.solver.phases;

import org.jspecify.annotations.NullMarked;
