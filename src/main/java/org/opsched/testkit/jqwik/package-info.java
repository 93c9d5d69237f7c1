/** Arbitraries for jqwik, which you must have on your class path. */
@NullMarked
package org.opsched.testkit.jqwik;

import org.jspecify.annotations.NullMarked;
