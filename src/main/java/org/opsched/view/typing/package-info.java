/** Internal: PostgreSQL's rules for literals, casts, operators and functions. */
@NullMarked
package org.opsched.view.typing;

import org.jspecify.annotations.NullMarked;
