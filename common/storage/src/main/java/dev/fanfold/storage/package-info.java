/** Write-once objects and ranged reads, on files and on S3. */
@NullMarked
package dev.fanfold.storage;

import org.jspecify.annotations.NullMarked;
