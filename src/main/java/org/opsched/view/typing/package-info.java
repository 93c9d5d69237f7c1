/** PostgreSQL's rules for literals, casts, operators and functions. Internal. */
@NullMarked
package org.opsched.view.typing;

import org.jspecify.annotations.NullMarked;
