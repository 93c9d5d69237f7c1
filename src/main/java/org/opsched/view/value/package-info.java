/** Internal: PostgreSQL's types and values, and the functions on them. */
@NullMarked
package org.opsched.view.value;

import org.jspecify.annotations.NullMarked;
