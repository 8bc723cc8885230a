/** What the dashboard and the file of {@code --report} both show of a job. The markup lies among the resources. */
@NullMarked
package dev.fanfold.page;

import org.jspecify.annotations.NullMarked;
