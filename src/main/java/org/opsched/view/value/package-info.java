/** PostgreSQL's types and values, and the functions on them. Internal. */
@NullMarked
package org.opsched.view.value;

import org.jspecify.annotations.NullMarked;
