/** For experiments from unit tests: seeded graphs, contracts for schedulers, and comparisons. */
@NullMarked
package org.opsched.testkit;

import org.jspecify.annotations.NullMarked;
